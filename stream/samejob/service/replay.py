"""Scoring a topic again, into a window and a topic of its own."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from samejob.batch.beside import ProcessDied
from samejob.batch.chunks import batches
from samejob.batch.deciding import decide_beside, worth_a_process
from samejob.errors import SamejobError
from samejob.matching.events import Event
from samejob.service.head import Head, Plan
from samejob.service.kafka import Record, Sender, read
from samejob.service.orders import forgotten
from samejob.service.past import BATCH, Past
from samejob.service.published import deliver_leftovers
from samejob.service.raw_history import RawHistory
from samejob.service.store import Store, replay_window
from samejob.service.topics import Topics
from samejob.service.writer import Answer, Poison, Step, Taken, Writer
from samejob.settings import Settings


class _Batch(NamedTuple):
    records: list[Record]
    end: int  # the replay's offset after them
    publish: bool


class Replay(Writer):
    """One market of a replay. It reads the live topics and writes to none of them."""

    def __init__(
        self, name: str, market: str, topics: Topics, client: Any, settings: Settings
    ) -> None:
        store = Store(client, settings, market, replay_window(name))
        super().__init__(settings, store, topics, Sender(settings), topics.replay(name))
        self.name = name
        self.forgotten = forgotten(topics, market)

    @property
    def plan(self) -> Plan:
        if not self.head.plan:
            raise SamejobError(f"Redis no longer holds the replay {self.name!r}")
        return self.head.plan

    def begin(self, plan: Plan) -> None:
        self.follow()
        head = self.head.successor()
        head.plan, head.history = plan, self.topics.history(self.store.market)
        self.write([], head)
        self.release()

    def run(self, accept_loss: bool = False) -> Iterator[int]:
        """Go on from where it stands to the end of its plan. Yields how many records are done."""
        self.follow()
        two_cores = worth_a_process(self.plan.length, self.settings)
        while True:
            deliver_leftovers(self.store, self.sender, self.output)
            plan = self.plan
            try:
                if plan.topic == self.topics.ordered:
                    ((partition, first),) = plan.first.items()
                    yield from (offset - first for offset in self._warm_up(accept_loss))
                    work = self._ordered(plan.end[partition])
                else:
                    first, work = 0, self._raw(two_cores)
                for _ in self._score_beside(work) if two_cores else self._score(work):
                    yield min(self.head.offset - first, plan.length)
                break
            except (Poison, ProcessDied):
                two_cores = False  # here an entry that the detector fails on is found and skipped
                self.follow()
        head = replace(self.head.successor(), finished=True)
        self._commit([], Step([], {}, head.sequence, head.size), head, publish=False)

    def score_until(self, end: int) -> None:
        """Score the ordered topic up to an offset."""
        for _ in self._score(self._ordered(end)):
            pass

    def _score(self, work: Iterable[_Batch]) -> Iterator[list[Answer]]:
        for records, end, publish in work:
            yield self.write_history(records, end, publish=publish)

    def _score_beside(self, work: Iterable[_Batch]) -> Iterator[list[Answer]]:
        """As `_score`, but another process decides each batch while the one before is stored."""

        def tasks(head: Head) -> Iterator[tuple[tuple[list[Taken], Head, bool], list[Event]]]:
            for records, end, publish in work:
                head = replace(head.successor(), offset=end)
                taken = [*self._take(records, head, None)]
                yield (taken, head, publish), [one.event for one in taken]

        def decide(events: list[Event]) -> Step:
            return self._step([*map(self.detector.decide, events)])

        try:
            for (taken, head, publish), step in decide_beside(decide, tasks(self.head), Step):
                self.release()  # the window has moved to the other process
                yield self._commit(taken, step, head, publish)
        finally:
            self.release()

    def _warm_up(self, accept_loss: bool) -> Iterator[int]:
        (start,) = self.plan.start.values()
        if start and self.head.offset <= start:
            past = Past(self.topics, self, start, accept_loss=accept_loss)
            for _ in self.restore(past, start, publish=False):
                yield self.head.offset

    def _ordered(self, end: int) -> Iterator[_Batch]:
        (partition,) = self.plan.end
        offsets = range(self.head.offset, end)
        for records in batches(read(self.settings, self.topics.ordered, partition, offsets), BATCH):
            yield _Batch(records, records[-1].offset + 1, publish=True)

    def _raw(self, two_cores: bool) -> Iterator[_Batch]:
        """No verdict is tied to a raw record, so the warm-up scores too, and says nothing."""
        plan, done = self.plan, self.head.offset

        def in_range(record: Record) -> bool:
            return record.topic != plan.topic or record.offset >= plan.start[record.partition]

        history = RawHistory(self.topics, plan, self.detector, self.store.market)
        entries = history.entries(self.head.origins, two_cores)
        for publish, stretch in itertools.groupby(entries, in_range):
            for records in batches(stretch, BATCH):
                yield _Batch(records, done := done + len(records), publish)
        self.rejected += history.rejected
