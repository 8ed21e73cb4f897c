"""Deciding is sequential, so it gets a core to itself while the other reads and writes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from samejob.batch.beside import beside, has_second_core
from samejob.features.sighting import Sighting
from samejob.intake.posting import Posting
from samejob.matching.events import Event
from samejob.matching.messages import Message, Verdict
from samejob.settings import Settings

_WORTH_A_PROCESS = 2000  # events


class Decided(msgspec.Struct):
    """The messages for each event of a batch."""

    messages: list[list[Message]]


Kept = TypeVar("Kept")
Outcome = TypeVar("Outcome", bound=Decided)


def worth_a_process(events: int, settings: Settings) -> bool:
    """The other scorers run torch, which can hang after a fork and uses every core anyway."""
    return events >= _WORTH_A_PROCESS and settings.scorer == "default" and has_second_core()


def decide_beside(
    decide: Callable[[list[Event]], Outcome],
    batches: Iterable[tuple[Kept, list[Event]]],
    kind: type[Outcome],
) -> Iterator[tuple[Kept, Outcome]]:
    """Decide in another process, which is spared the postings' texts. No window here changes."""
    tasks = (((kept, events), [*map(_outline, events)]) for kept, events in batches)
    for (kept, events), outcome in beside(decide, tasks, (list[Event], kind)):
        for event, messages in zip(events, outcome.messages, strict=True):
            if isinstance(event, Sighting) and isinstance(verdict := messages[0], Verdict):
                verdict.posting = replace(event.posting, closed=verdict.posting.closed)
        yield kept, outcome


def _outline(event: Event) -> Event:
    """All that a market reads of an event. Of the description, that is whether there is one."""
    if not isinstance(event, Sighting):
        return event
    whole = event.posting
    posting = Posting(
        source=whole.source,
        id=whole.id,
        title=whole.title,
        description=whole.description[:1],
        closed=whole.closed,
        market=whole.market,
    )
    return Sighting(posting, event.time, event.features)
