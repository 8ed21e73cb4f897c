"""Scoring a topic again, into a window and a topic of its own."""

import heapq
import itertools
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from samejob.batch.chunks import batches
from samejob.errors import SamejobError
from samejob.service.head import Plan
from samejob.service.kafka import Record, Sender, read
from samejob.service.orders import forgotten
from samejob.service.past import BATCH, Past
from samejob.service.prepare import Prepared, prepare_order, prepare_postings
from samejob.service.published import deliver_leftovers
from samejob.service.store import Store, replay_window
from samejob.service.topics import Topics
from samejob.service.writer import Poison, Writer
from samejob.settings import Settings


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
        while True:
            self.follow()
            deliver_leftovers(self.store, self.sender, self.output)
            try:
                ordered = self.plan.topic == self.topics.ordered
                yield from self._history(accept_loss) if ordered else self._raw()
                break
            except Poison:
                pass  # the next attempt skips that entry
        head = self.head.successor()
        head.finished = True
        self.write([], head)

    def score_until(self, end: int) -> Iterator[int]:
        """Score the ordered topic up to an offset. Yields each offset reached."""
        (partition,) = self.plan.end
        offsets = range(self.head.offset, end)
        history = read(self.settings, self.topics.ordered, partition, offsets)
        for records in batches(history, BATCH):
            self.write_history(records, records[-1].offset + 1)
            yield self.head.offset

    def _history(self, accept_loss: bool) -> Iterator[int]:
        plan = self.plan
        ((partition, start),) = plan.start.items()
        first = plan.first[partition]
        if start and self.head.offset <= start:
            past = Past(self.topics, self, start, accept_loss=accept_loss)
            for _ in self.restore(past, start, publish=False):
                yield self.head.offset - first
        for offset in self.score_until(plan.end[partition]):
            yield offset - first

    def _raw(self) -> Iterator[int]:
        """No verdict is tied to a raw record, so the warm-up scores too, and says nothing."""
        plan, decisions = self.plan, self.topics.decisions
        logs = [self._prepared(plan.topic, p, range(plan.first[p], plan.end[p])) for p in plan.end]
        for partition, end in plan.decisions.items():
            start = self.topics.offsets(decisions, partition).start
            logs.append(self._prepared(decisions, partition, range(start, end)))

        def in_range(record: Record) -> bool:
            return record.topic == decisions or record.offset >= plan.start[record.partition]

        merged = heapq.merge(*logs, key=attrgetter("timestamp"))
        for publish, stretch in itertools.groupby(merged, in_range):
            for records in batches(stretch, BATCH):
                self.write_history(records, self.head.offset + len(records), publish=publish)
                yield min(self.head.offset, plan.length)

    def _prepared(self, topic: str, partition: int, offsets: range) -> Iterator[Record]:
        """What `prepare` would make of a partition for this market, after what is done."""
        identity, settings = self.topics.identity(topic), self.settings
        done = self.head.origins.get(f"{identity}/{partition}", (-1, 0))
        for record in read(settings, topic, partition, offsets[max(done[0] - offsets.start, 0) :]):
            if topic == self.topics.decisions:
                answers = [prepare_order(record, identity, settings)]
            else:
                answers = [*prepare_postings(record, identity, self.detector)]
            for index, answer in enumerate(answers):
                if not isinstance(answer, Prepared):
                    self.rejected += 1
                elif answer.market == self.store.market and (record.offset, index) > done:
                    yield record._replace(key=answer.market.encode(), value=answer.entry)
