"""What the two agents do with their records. It blocks, so each stage has a thread of its own."""

import logging
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

import msgspec

from samejob.batch.chunks import batches
from samejob.errors import SamejobError
from samejob.service import metrics
from samejob.service.entries import parse
from samejob.service.health import Pulse
from samejob.service.kafka import Record, Sender
from samejob.service.owner import Owner
from samejob.service.past import BATCH
from samejob.service.preparer import Preparer, Route
from samejob.service.store import Store, connect
from samejob.service.topics import Topics
from samejob.settings import Settings

log = logging.getLogger(__name__)


class TopicRecreated(SamejobError):
    """Its offsets have started over, so what the worker remembers of them is wrong."""


class _Interrupted(Exception):
    """The worker stops or has lost the partition. Whoever has it next starts from the commit."""


class Prepare:
    """From `postings.raw` and `postings.decisions` to `postings.ordered` or `postings.rejected`."""

    def __init__(self, settings: Settings, topics: Topics, preparer: Preparer) -> None:
        self.pulse = Pulse()
        self._topics, self._preparer = topics, preparer
        self._route = Route(
            topics.ordered,
            topics.rejected,
            topics.decisions,
            {market: topics.partition_of(market) for market in settings.markets},
            {name: topics.identity(name) for name in (topics.raw, topics.decisions)},
        )
        preparer.forward([], self._route)  # it connects now, while no posting waits

    def handle(self, runs: Collection[list[Record]]) -> Iterator[Record]:
        """Yield each run's last record once the brokers have all entries and rejections."""
        for rejection in self._preparer.forward([*chain.from_iterable(runs)], self._route):
            metrics.count_rejection(rejection)
        return (records[-1] for records in runs)

    def check_identities(self) -> None:
        """Under its old identity, a new topic's records are dropped as repeats."""
        for topic, identity in self._route.identities.items():
            if self._topics.identity(topic) != identity:
                raise TopicRecreated(f"{topic} was deleted and made again")


class Decide:
    """From `postings.ordered` to `postings.dedup`, for the partitions that this worker is given."""

    def __init__(self, settings: Settings, topics: Topics, accept_loss: bool) -> None:
        self.pulse = Pulse()
        self.assigned: set[int] | None = None  # None while the group deals out the partitions
        self.stopping = False
        self._settings, self._topics, self._accept_loss = settings, topics, accept_loss
        self._client, self._sender = connect(settings), Sender(settings, wait_for_ever=True)
        _check_redis(self._client.info())
        self._owners: dict[bytes, Owner] = {}
        for market in settings.markets:
            self._take_on(market)

    def _take_on(self, market: str) -> None:
        settings = msgspec.structs.replace(self._settings, markets=(market,))
        store = Store(self._client, settings, market, on_failure=self._wait)
        checkpoint = partial(self._checkpoint, self._topics.partition_of(market))
        self._owners[market.encode()] = Owner(
            settings, store, self._topics, self._sender, checkpoint, self._accept_loss
        )

    def handle(self, runs: Iterable[list[Record]]) -> Iterator[Record]:
        """Yield a record once the brokers have the answers to it and to all before it."""
        for records in runs:
            with suppress(_Interrupted):
                for batch in batches(records, BATCH):
                    # While a new market is rolled out, other workers know of it before this one.
                    for record in batch:
                        if record.key not in self._owners and record.key and parse(record):
                            self._take_on(record.key.decode())
                    for owner in self._owners.values():
                        if owner.partition == batch[0].partition:
                            owner.advance(batch)
                    yield batch[-1]

    def tend(self) -> None:
        """Between records: repair our windows, and follow or drop those of other workers."""
        for owner in self._owners.values():
            with suppress(_Interrupted):
                if (assigned := self.assigned) and owner.partition in assigned:
                    owner.advance([])
                elif self._settings.standby:
                    owner.follow()
                elif assigned is not None:
                    owner.release()
            metrics.show_window(owner.store.market, len(owner.market))

    def _checkpoint(self, partition: int) -> None:
        self.pulse.beat()
        if self.stopping or ((assigned := self.assigned) is not None and partition not in assigned):
            raise _Interrupted

    def _wait(self, cause: str) -> None:
        if self.stopping:
            raise _Interrupted
        if not self.pulse.trouble:
            log.error(f"waiting for Redis: {cause}")
        self.pulse.trouble = f"waiting for Redis: {cause}"
        time.sleep(0.5)


def _check_redis(info: dict[str, object]) -> None:
    if str(info.get("maxmemory_policy")).startswith("allkeys"):
        raise SamejobError("Redis may evict the window: set its maxmemory-policy to noeviction")
    if not info.get("aof_enabled"):
        log.warning("Redis runs without appendonly, so each crash of it costs a rebuild")
