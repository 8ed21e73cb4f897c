"""What the two agents do with their records. It blocks, so each stage has a thread of its own."""

import time
from collections.abc import Iterable

import msgspec

from samejob.detector import Detector
from samejob.errors import SamejobError
from samejob.service import metrics
from samejob.service.health import Pulse
from samejob.service.kafka import Record, Sender, log
from samejob.service.owner import Owner
from samejob.service.prepare import Prepared, prepare_order, prepare_postings
from samejob.service.rejections import Rejection
from samejob.service.store import Store, connect
from samejob.service.topics import Topics
from samejob.service.writer import Answer, batches
from samejob.settings import Settings


class Prepare:
    """From `postings.raw` and `postings.decisions` to `postings.ordered` or `postings.rejected`."""

    def __init__(self, settings: Settings, topics: Topics) -> None:
        self.pulse = Pulse()
        self._settings, self._topics = settings, topics
        self._detector = Detector(settings)
        self._sender = Sender(settings, wait_for_ever=True)
        self._partitions = {market: topics.partition_of(market) for market in settings.markets}
        self._identities = {name: topics.identity(name) for name in (topics.raw, topics.decisions)}
        self._next: dict[tuple[str, int], int] = {}

    def handle(self, partitions: Iterable[list[Record]]) -> None:
        """Return once the brokers have an entry or a rejection for all that the records hold."""
        for records in partitions:
            first = records[0]
            if first.offset < self._next.get((first.topic, first.partition), first.offset + 1):
                self._check_identity(first.topic)
            self._next[first.topic, first.partition] = records[-1].offset + 1
            for record in records:
                for answer in self._answers(record):
                    self._send(answer)
        self._sender.flush()

    def tend(self) -> None:
        self._check_identity(self._topics.raw)

    def _check_identity(self, topic: str) -> None:
        """Under its old identity, a new topic's records would be dropped as repeats."""
        if self._topics.identity(topic) != self._identities[topic]:
            raise SamejobError(f"{topic} was deleted and made again; start the worker anew")

    def _answers(self, record: Record) -> Iterable[Prepared | Rejection]:
        identity = self._identities[record.topic]
        if record.topic == self._topics.decisions:
            return [prepare_order(record, identity, self._settings)]
        return prepare_postings(record, identity, self._detector, self._settings)

    def _send(self, answer: Prepared | Rejection) -> None:
        if isinstance(answer, Rejection):
            self._sender.send(self._topics.rejected, None, msgspec.json.encode(answer))
            metrics.count_rejection(answer)
        else:
            partition = self._partitions[answer.market]
            self._sender.send(self._topics.ordered, *answer, partition=partition)


class Decide:
    """From `postings.ordered` to `postings.dedup`, for the partitions that this worker is given."""

    def __init__(self, settings: Settings, topics: Topics, accept_loss: bool) -> None:
        self.pulse = Pulse()
        self._settings = settings
        client, sender = connect(settings), Sender(settings, wait_for_ever=True)
        _check_redis(client.info())
        stores = [Store(client, settings, m, on_failure=self._wait) for m in settings.markets]
        self._owners = [
            Owner(settings, store, topics, sender, self._stepped, accept_loss) for store in stores
        ]

    def handle(self, partitions: Iterable[list[Record]]) -> None:
        """Return once the brokers have the answers to all of these entries."""
        for records in partitions:
            for batch in batches(records):
                for owner in self._owners:
                    if owner.partition == batch[0].partition:
                        owner.advance(batch)

    def tend(self, assigned: set[int] | None) -> None:
        """Between records: repair our windows, and follow or drop those of other workers.

        `assigned` is None while the group is dealing out the partitions.
        """
        for owner in self._owners:
            if assigned and owner.partition in assigned:
                owner.advance([])
            elif self._settings.standby:
                owner.follow()
            elif assigned is not None:
                owner.release()
            metrics.WINDOW.labels(owner.store.market).set(len(owner.market))

    def _stepped(self, answers: list[Answer]) -> None:
        self.pulse.beat()
        metrics.count_answers(answers)

    def _wait(self, cause: str) -> None:
        if not self.pulse.trouble:
            log.error(f"waiting for Redis: {cause}")
        self.pulse.trouble = f"waiting for Redis: {cause}"
        time.sleep(0.5)


def _check_redis(info: dict[str, object]) -> None:
    if str(info.get("maxmemory_policy")).startswith("allkeys"):
        raise SamejobError("Redis may evict the window: set its maxmemory-policy to noeviction")
    if not info.get("aof_enabled"):
        log.warning("Redis runs without appendonly, so each crash of it costs a rebuild")
