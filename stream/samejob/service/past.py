"""Putting a window back to what was published, without scoring again."""

import time
from collections.abc import Iterator

from samejob.errors import SamejobError
from samejob.features.sighting import Sighting
from samejob.intake.posting import Ref
from samejob.matching.events import Event
from samejob.matching.jobs import slots_of
from samejob.matching.market import Market
from samejob.matching.messages import Closed, Correction, Message, Verdict
from samejob.service.kafka import Record, read
from samejob.service.published import decode_message, last_sequence_elsewhere, read_in_sequence
from samejob.service.replica import Replica
from samejob.service.topics import DAY, Topics

BATCH = 500  # entries in one step, at most; only the last step can be published in part
CLOCK_SKEW = 3_600_000  # ms by which a worker's clock may lag the brokers'


class Past:
    """The history of a market from where a replica stands, with the answers that it was given.

    Entries before `delivered` are known to have been answered. If the answer to one is gone, or
    the entry itself, that matters only while it is younger than the window.
    """

    def __init__(
        self, topics: Topics, replica: Replica, delivered: int, *, accept_loss: bool = False
    ) -> None:
        self._topics, self._replica = topics, replica
        self._delivered, self._accept_loss = delivered, accept_loss
        self._partition = partition = topics.partition_of(replica.store.market)
        held = topics.offsets(topics.ordered, partition)
        window_began = int(time.time() * 1000 - replica.settings.window_days * DAY)
        self._recent = topics.offsets(topics.ordered, partition, window_began).start
        self.offsets = range(max(held.start, replica.head.offset), held.stop)
        self.has_gap = replica.head.offset < held.start
        if self.has_gap and self._recent == held.start:
            self._lost(f"{topics.ordered} has dropped entries that the window may need")
        first = next(read(topics.settings, topics.ordered, partition, self.offsets[:1]), None)
        self.began = first.timestamp if first else int(time.time() * 1000)
        head, market = replica.head, replica.store.market
        since = self.began - CLOCK_SKEW
        self._published = read_in_sequence(topics, since, head.history, market, head.sequence)
        self._next = next(self._published, None)
        if not head.version and not self.has_gap:
            self._check_beginning(young=self._recent == held.start)

    def _check_beginning(self, young: bool) -> None:
        """An empty window is a first start only if the market had no history before this one."""
        topics, market = self._topics, self._replica.market
        if earlier := last_sequence_elsewhere(topics, self._replica.head.history, market.name):
            market.sequence = earlier
        elif self._next:  # a sighting has at most two answers
            earlier = self._next.sequence > 2 * (self._next.offset + 1)
        if earlier and young:
            self._lost(f"{topics.dedup} has answers that {topics.ordered} does not account for")

    def records(self, end: int) -> Iterator[Record]:
        offsets = range(self.offsets.start, end)
        return read(self._topics.settings, self._topics.ordered, self._partition, offsets)

    def restore(self, offset: int, event: Event) -> list[Message] | None:
        """Apply an event as it was answered. None: it is still to be answered, and not applied."""
        market, answers = self._replica.market, self.take_until(offset)
        if self._next:
            self._delivered = max(self._delivered, self._next.offset - BATCH)
        if offset >= self._delivered and not _is_whole(answers):
            return None
        first = answers[0] if answers else None
        nothing_missing = self._next and self._next.sequence == market.sequence + 1
        if isinstance(event, Sighting) and isinstance(first, Verdict | Closed):
            market.restore(event, first)
        elif isinstance(event, Sighting) and nothing_missing:
            pass  # it was rejected
        elif isinstance(event, Sighting) and offset >= self._recent:
            self._lost(f"{self._topics.dedup} no longer has the answer to entry {offset}")
            return None
        else:
            market.sequence = first.sequence - 1 if first else market.sequence
            made = market.decide(event)
            answers = answers or made
        self._impose(answers)
        return answers

    def take_until(self, offset: int) -> list[Message]:
        """Apply what was published before an entry, and return the entry's own answers."""
        earlier: list[Message] = []
        answers: list[Message] = []
        while self._next and self._next.offset <= offset:
            message = decode_message(self._next.value)
            promoted = isinstance(message, Correction) and message.cause == "promote"
            (earlier if promoted or self._next.offset < offset else answers).append(message)
            self._next = next(self._published, None)
        self._impose(earlier)
        return answers

    def _impose(self, messages: list[Message]) -> None:
        if not messages:
            return
        market = self._replica.market
        market.sequence = messages[-1].sequence
        if moves := {Ref(m.source, m.id): m.job_id for m in messages if isinstance(m, Correction)}:
            regroup(market, moves)

    def _lost(self, what: str) -> None:
        if not self._accept_loss:
            raise SamejobError(
                f"cannot restore the window of {self._replica.store.market!r}: {what}. Restore "
                "Redis from a backup, or pass --accept-loss to go on with what is left, in which "
                "case known jobs can be called unique again."
            )


def regroup(market: Market, moves: dict[Ref, str]) -> None:
    """Put those of these postings that the window holds into the jobs named."""
    window, touched = market.window, set()
    for posting, job_id in moves.items():
        if (entry := window.find(posting)) and entry.job_id not in ("", job_id):
            touched |= {entry.job_id, job_id}
    entries = [window[slot] for job_id in sorted(touched) for slot in slots_of(window, job_id)]
    market.relabel({entry.ref: moves.get(entry.ref, entry.job_id) for entry in entries})


def _is_whole(answers: list[Message]) -> bool:
    """Whether these are certainly all the answers to a sighting."""
    last = answers[-1] if answers else None
    return isinstance(last, Closed) or (isinstance(last, Verdict) and not last.posting.closed)
