"""The one place where a window changes: decide, store, publish, in that order."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from samejob.batch.chunks import batches
from samejob.batch.deciding import Decided
from samejob.errors import BadPosting, SamejobError
from samejob.features.lookups import posting_key
from samejob.intake.posting import Posting, Ref
from samejob.matching.events import Event
from samejob.matching.journal import Changes
from samejob.matching.messages import Forgotten, Message, Reason, Verdict
from samejob.service.entries import Entry, Promoted, parse
from samejob.service.head import Head
from samejob.service.kafka import Record, Sender, read
from samejob.service.past import BATCH, Past
from samejob.service.prepare import Prepared, prepare_order
from samejob.service.published import Outgoing, deliver, outgoing, pack_outbox
from samejob.service.rejections import blame, reject
from samejob.service.replica import Replica
from samejob.service.store import TEXTS, Commit, Store
from samejob.service.topics import Topics
from samejob.settings import Settings

log = logging.getLogger(__name__)


class Taken(NamedTuple):
    """An entry that is to be decided."""

    record: Record
    entry: Entry
    event: Event


class Answer(NamedTuple):
    entry: Entry
    message: Message


class Step(Decided):
    """The new messages for each entry, and what has become of the market."""

    changes: Changes
    sequence: int
    size: int
    # In place of new messages, those that had been published, by the entry's position.
    restored: dict[int, list[Message]] = msgspec.field(default_factory=dict)


class Poison(Exception):
    """The detector failed halfway through an entry, so the window in memory is in doubt."""


class Writer(Replica):
    """A replica that takes steps of its own. Of two that race, one is `Overtaken`."""

    def __init__(
        self, settings: Settings, store: Store, topics: Topics, sender: Sender, output: str
    ) -> None:
        super().__init__(settings, store)
        self.topics, self.sender, self.output = topics, sender, output
        self.forgotten: dict[Ref, int] = {}  # no text of theirs from up to that time is written
        self.rejected = 0
        self._poison: dict[tuple[int, bytes | None], BadPosting] = {}

    def write(
        self, records: list[Record], head: Head, past: Past | None = None, *, publish: bool = True
    ) -> list[Answer]:
        """Apply entries and store the result under `head`, a successor of the present one."""
        # 1. Decide in memory. If anything fails before Redis has it, memory is ahead and must go.
        try:
            taken, step = self._decide(self._take(records, head, past), past)
        except BaseException:
            self.release()
            raise
        return self._commit(taken, step, head, publish)

    def _commit(self, taken: list[Taken], step: Step, head: Head, publish: bool) -> list[Answer]:
        # 2. Store the window, the position and the messages together. From here on the verdicts
        #    are final: whoever comes next finds them in the outbox.
        try:
            answers, outbox, texts = self._write_up(taken, step, head.history)
            if not publish:
                answers, outbox = [], []
            head.changed = self.head.changed + 1 + sum(map(len, step.changes.values()))
            head.sequence, head.size = step.sequence, step.size
            commit = Commit(self.head.version, head, step.changes)
            self.store.write(commit, texts, pack_outbox(outbox))
        except BaseException:
            self.release()
            raise
        self.head = head
        # 3. Publish, and wait for the brokers.
        deliver(outbox, self.sender, self.output)
        # 4. Empty the outbox. Only now may the caller commit its offset.
        if outbox:
            self.store.mark_delivered(head)
        return answers

    def write_history(
        self, records: list[Record], end: int, past: Past | None = None, *, publish: bool = True
    ) -> list[Answer]:
        """`write` records of the ordered topic, and move on to the offset `end`."""
        head = self.head.successor()
        head.offset = end
        return self.write(records, head, past, publish=publish)

    def restore(self, past: Past, end: int, *, publish: bool = True) -> Iterator[list[Answer]]:
        """Go through the past up to an offset, one step for each item that is asked for."""
        if past.has_gap:
            for orders in batches(self._orders_before(past.began), BATCH):
                self.write(orders, self.head.successor(), publish=False)
        for records in batches(past.records(end), BATCH):
            yield self.write_history(records, records[-1].offset + 1, past, publish=publish)
        past.take_until(end)
        self.write_history([], end)

    def _orders_before(self, timestamp: int) -> Iterator[Record]:
        """Decisions outlive the history, in a topic of their own."""
        topics = self.topics
        identity = topics.identity(topics.decisions)
        for partition in topics.partitions(topics.decisions):
            start = topics.offsets(topics.decisions, partition).start
            end = topics.offsets(topics.decisions, partition, timestamp).start
            for record in read(self.settings, topics.decisions, partition, range(start, end)):
                order = prepare_order(record, identity, self.settings)
                if isinstance(order, Prepared):
                    yield record._replace(key=order.market.encode(), value=order.entry)

    def _decide(self, entries: Iterable[Taken], past: Past | None) -> tuple[list[Taken], Step]:
        taken, messages, restored = [], [], {}
        for at, one in enumerate(entries):
            try:
                published = past.restore(one.record.offset, one.event) if past else None
                messages.append(self.detector.decide(one.event) if published is None else [])
            except (SamejobError, MemoryError):
                raise
            except Exception as bug:
                raise self._poisoned(one.record, bug) from bug
            taken.append(one)
            if published:
                restored[at] = published
        return taken, replace(self._step(messages), restored=restored)

    def _step(self, messages: list[list[Message]]) -> Step:
        return Step(messages, self.market.changes(), self.market.sequence, len(self.market))

    def _write_up(
        self, taken: list[Taken], step: Step, history: str
    ) -> tuple[list[Answer], list[Outgoing], Changes]:
        answers, outbox = [], []
        texts: Changes = {name: {} for name in TEXTS}
        for at, ((record, entry, _), new) in enumerate(zip(taken, step.messages, strict=True)):
            for message in new or step.restored.get(at, []):
                if self.forgotten and isinstance(message, Verdict):
                    message = self._without_forgotten_text(message, entry)
                ready = outgoing(message, history, record.offset)
                _keep_text(message, ready.packed, texts)
                if new:
                    answers.append(Answer(entry, message))
                    outbox.append(ready)
        evicted = {key: None for key, row in step.changes.get("postings", {}).items() if not row}
        return answers, outbox, {name: rows | evicted for name, rows in texts.items()}

    def _take(self, records: list[Record], head: Head, past: Past | None) -> Iterator[Taken]:
        """This market's entries, but for those that `prepare` sent twice."""
        key = self.store.market.encode()
        for record in records:
            if record.key != key:
                continue
            if self._poison and (failure := self._poison.get((record.offset, record.value))):
                self._reject(record, failure)
                continue
            if (entry := parse(record)) is None:
                self._reject(record, BadPosting("not an entry that samejob wrote"))
                continue
            if isinstance(entry, Promoted):
                if past:
                    past.take_until(record.offset)
                continue
            origin = entry.origin
            if (origin.offset, origin.index) <= head.origins.get(origin.log, (-1, 0)):
                head.repeats += 1
                continue
            head.origins[origin.log] = (origin.offset, origin.index)
            try:
                event = entry.event_for(self.detector)
            except BadPosting as error:  # prepared anew, and these settings do not take it
                self._reject(record, error)
                continue
            except MemoryError:
                raise
            except Exception as bug:
                raise self._poisoned(record, bug) from bug
            yield Taken(record, entry, event)

    def _poisoned(self, record: Record, bug: Exception) -> Poison:
        self._poison[record.offset, record.value] = blame(bug, record)
        return Poison()

    def _without_forgotten_text(self, verdict: Verdict, entry: Entry) -> Verdict:
        until = self.forgotten.get(Ref(verdict.source, verdict.id))
        if until is None or entry.timestamp > until:
            return verdict
        blank = Posting(source=verdict.source, id=verdict.id, market=verdict.market)
        return replace(verdict, posting=blank)

    def _reject(self, record: Record, error: BadPosting) -> None:
        log.error(f"skipped {record.topic} offset {record.offset}: {error}")
        self.rejected += 1
        if self.output == self.topics.dedup:
            self.sender.send(self.topics.rejected, None, msgspec.json.encode(reject(record, error)))
            self.sender.flush()


def _keep_text(message: Message, packed: bytes, texts: Changes) -> None:
    key = posting_key(message.source, message.id)
    if isinstance(message, Forgotten):
        texts["verdicts"][key] = texts["revisits"][key] = None
    elif isinstance(message, Verdict) and not message.stale:
        if message.reason in (Reason.SEEN_AGAIN, Reason.EDITED):
            texts["revisits"][key] = packed
        else:
            texts["verdicts"][key], texts["revisits"][key] = packed, None
