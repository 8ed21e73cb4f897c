"""Rows are scored in time order and answered in row order."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec

from samejob.batch.ahead import ahead
from samejob.batch.spool import Spool
from samejob.detector import Answer, Detector
from samejob.errors import BadPosting
from samejob.features.sighting import Sighting
from samejob.features.times import time_of, time_order
from samejob.intake.posting import Posting
from samejob.intake.records import Row

_WORTH_A_PROCESS = 1000


class Refusal(msgspec.Struct, tag="refusal"):
    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


class _Parked(NamedTuple):
    where: str
    posting: Posting | str  # Or why there is none.


def scan_rows(
    rows: Iterable[Row], detector: Detector, progress: Callable[[int, int], None] | None = None
) -> Iterator[Answer | Refusal]:
    """One answer for each row. `progress` hears how many of how many are done."""
    with Spool(_Parked) as parked, Spool(Answer | Refusal) as early:
        times: list[int | None] = []
        for row in rows:
            posting = row.posting if isinstance(row.posting, Posting) else str(row.posting)
            parked.append((row.where, posting))
            times.append(time_of(posting) if isinstance(posting, Posting) else None)
        parked.flush()
        order = time_order(times)

        prepared: Iterable[Sighting | Refusal] = (_prepare(detector, parked[at]) for at in order)
        if len(order) >= _WORTH_A_PROCESS:
            prepared = ahead(prepared, Sighting | Refusal)
        waiting: dict[int, int] = {}
        due = 0
        for done, (at, item) in enumerate(zip(order, prepared, strict=True), 1):
            answer = detector.answer(item) if isinstance(item, Sighting) else item
            if progress:
                progress(done, len(order))
            if at != due:
                waiting[at] = early.append(answer)
                continue
            yield answer
            while (due := due + 1) in waiting:
                yield early[waiting.pop(due)]


def _prepare(detector: Detector, row: _Parked) -> Sighting | Refusal:
    if isinstance(row.posting, str):
        return Refusal(row.where, row.posting)
    try:
        return detector.prepare(row.posting)
    except BadPosting as problem:
        return Refusal(row.where, str(problem))
