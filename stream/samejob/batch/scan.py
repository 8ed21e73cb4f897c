"""Rows are scored in time order and answered in row order."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, cast

import msgspec

from samejob.batch.chunks import batches_weighing
from samejob.batch.deciding import Decided, decide_beside, worth_a_process
from samejob.batch.spool import Spool
from samejob.detector import Answer, Detector
from samejob.errors import BadPosting
from samejob.features.sighting import Sighting
from samejob.features.times import time_of, time_order
from samejob.intake.posting import Posting
from samejob.intake.records import Row
from samejob.matching.events import Event

_CHUNK_CHARACTERS = 1 << 21


class Refusal(msgspec.Struct, tag="refusal"):
    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


class _Parked(NamedTuple):
    where: str
    posting: Posting | str  # Or why there is none.


def scan_rows(
    rows: Iterable[Row],
    detector: Detector,
    progress: Callable[[int, int], None] | None = None,
    on_answer: Callable[[Sighting, Answer], None] | None = None,
) -> Iterator[Answer | Refusal]:
    """One answer for each row. The deciding may happen in a copy of `detector`.

    `progress` hears how many of how many are done, and `on_answer` each answer in time order.
    """
    with Spool(_Parked) as parked, Spool(Answer | Refusal) as early:
        times: list[int | None] = []
        for row in rows:
            posting = row.posting if isinstance(row.posting, Posting) else str(row.posting)
            parked.append((row.where, posting))
            times.append(time_of(posting) if isinstance(posting, Posting) else None)
        order = time_order(times)

        prepared = (_prepare(detector, parked[at]) for at in order)
        answered = _answered(prepared, detector, worth_a_process(len(order), detector.settings))
        waiting: dict[int, int] = {}
        due = 0
        for done, (at, (item, answer)) in enumerate(zip(order, answered, strict=True), 1):
            if progress:
                progress(done, len(order))
            if on_answer and isinstance(item, Sighting) and isinstance(answer, Answer):
                on_answer(item, answer)
            if at != due:
                waiting[at] = early.append(answer)
                continue
            yield answer
            while (due := due + 1) in waiting:
                yield early[waiting.pop(due)]


def _answered(
    items: Iterable[Sighting | Refusal], detector: Detector, on_two_cores: bool
) -> Iterator[tuple[Sighting | Refusal, Answer | Refusal]]:
    """By chunks even on one core, as each stage then keeps its tables in the processor's cache."""

    def decide(events: list[Event]) -> Decided:
        return Decided([*map(detector.decide, events)])

    chunks: Iterator[tuple[list[Sighting | Refusal], list[Event]]] = (
        (chunk, [item for item in chunk if isinstance(item, Sighting)])
        for chunk in batches_weighing(items, _CHUNK_CHARACTERS, _size)
    )
    here = ((chunk, decide(events)) for chunk, events in chunks)
    for chunk, decided in decide_beside(decide, chunks, Decided) if on_two_cores else here:
        messages = iter(decided.messages)
        for item in chunk:
            yield item, cast(Answer, next(messages)[0]) if isinstance(item, Sighting) else item


def _size(item: Sighting | Refusal) -> int:
    return 1000 + (len(item.posting.description) if isinstance(item, Sighting) else 0)


def _prepare(detector: Detector, row: _Parked) -> Sighting | Refusal:
    if isinstance(row.posting, str):
        return Refusal(row.where, row.posting)
    try:
        return detector.prepare(row.posting)
    except BadPosting as problem:
        return Refusal(row.where, str(problem))
