"""Results as a table: the user's own columns, then the verdict."""

import pickle
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, islice
from typing import Any

import msgspec

from samejob.batch.scan import Refusal
from samejob.batch.spool import Spool
from samejob.detector import Answer
from samejob.intake.records import Row
from samejob.intake.values import plain
from samejob.matching.messages import Verdict
from samejob.output.unique import Result

Cell = str | int | float | bool | date | None

_VERDICT = (
    *("job_id", "verdict", "reason", "confidence", "needs_review"),
    *("duplicate_of_source", "duplicate_of_id", "notes"),
)


class Table:
    """Has every column that any row has. The cells wait on disk while their rows are scored."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._columns: dict[str, None] = {}

    def keep(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            cells = {_text(str(column)): _cell(value) for column, value in row.record.items()}
            self._columns |= dict.fromkeys(cells)
            self._spool.append(pickle.dumps((cells, row.notes)))  # MessagePack has no plain date
            yield row

    def lines(self, results: Iterator[Result]) -> Iterator[list[Any]]:
        """The header, then a line for each result."""
        first = list(islice(results, 1))  # by then every row has been read
        header = list(self._columns)
        for name in _VERDICT:
            while name in header:  # the user's own `job_id` keeps its name and its values
                name = f"samejob_{name}"
            header.append(name)
        yield header
        for at, answer in chain(first, results):
            cells, notes = pickle.loads(self._spool[at])
            verdict = {"notes": "; ".join(notes)} | _verdict(answer)
            yield [*map(cells.get, self._columns), *(_cell(verdict.get(n)) for n in _VERDICT)]


def _verdict(answer: Answer | Refusal) -> dict[str, Any]:
    if isinstance(answer, Refusal):
        return {"verdict": "rejected", "notes": str(answer)}
    if not isinstance(answer, Verdict):
        return {"job_id": answer.job_id, "verdict": "closed"}
    earlier = answer.duplicate_of
    return {
        "job_id": answer.job_id,
        "verdict": answer.verdict,
        "reason": answer.reason,
        "confidence": answer.confidence,
        "needs_review": answer.needs_review,
        "duplicate_of_source": earlier and earlier.source,
        "duplicate_of_id": earlier and earlier.id,
    }


def _cell(value: Any) -> Cell:
    if type(value) is not str:
        value = plain(value)
        if value is None or isinstance(value, int | float | date):
            return value
        if isinstance(value, dict | list):
            try:
                value = msgspec.json.encode(value, enc_hook=str).decode()
            except (ValueError, RecursionError):  # broken characters, or nested without end
                value = "(cannot be written)"
    return _text(str(value)) or None


def _text(text: str) -> str:
    """A rejected row can hold half a character, which no format takes."""
    return text if text.isascii() else text.encode(errors="replace").decode()
