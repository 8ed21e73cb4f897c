"""Results as a table: the user's own columns, then the verdict."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import msgspec

from samejob.intake.values import plain
from samejob.matching.messages import Closed, Verdict
from samejob.output.results import Result

Cell = str | int | float | bool | date | None

_VERDICT = (
    *("job_id", "verdict", "reason", "confidence", "needs_review"),
    *("duplicate_of_source", "duplicate_of_id", "notes"),
)


class Table:
    """Has every column that any row has. Can be read more than once."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._results = results
        self._own = list(dict.fromkeys(column for row, _ in results for column in row.record))
        self.header = [_text(str(column)) for column in self._own]
        for name in _VERDICT:
            while name in self.header:  # the user's `job_id` keeps its name and its values
                name = f"samejob_{name}"
            self.header.append(name)

    def __len__(self) -> int:
        return len(self._results)

    def __iter__(self) -> Iterator[list[Cell]]:
        for result in self._results:
            record, verdict = result[0].record, _verdict(result)
            yield [_cell(record.get(column)) for column in self._own] + [
                _cell(verdict.get(name)) for name in _VERDICT
            ]


def _verdict(result: Result) -> dict[str, Any]:
    row, message = result
    if isinstance(message, Verdict):
        earlier = message.duplicate_of
        return {
            "job_id": message.job_id,
            "verdict": message.verdict,
            "reason": message.reason.value,
            "confidence": message.confidence,
            "needs_review": message.needs_review,
            "duplicate_of_source": earlier and earlier.source,
            "duplicate_of_id": earlier and earlier.id,
            "notes": "; ".join(row.notes),
        }
    if isinstance(message, Closed):
        return {"job_id": message.job_id, "verdict": "closed"}
    return {"verdict": "rejected", "notes": f"{row.where}: {row.posting}"}


def _cell(value: Any) -> Cell:
    value = plain(value)
    if isinstance(value, dict | list):
        try:
            value = msgspec.json.encode(value, enc_hook=str).decode()
        except (ValueError, RecursionError):  # as in a row that was rejected for just that
            value = "(cannot be written)"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)  # a workbook's numbers are all floats, its ids too
    if value is None or isinstance(value, int | float | date):
        return value
    return _text(str(value)) or None


def _text(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()
