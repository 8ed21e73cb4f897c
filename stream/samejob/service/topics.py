"""The topics: their names, their creation, and where they begin and end."""

import logging
import time
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import (  # type: ignore[attr-defined]
    AdminClient,
    ConfigResource,
    OffsetSpec,
    ResourceType,
)
from confluent_kafka.cimpl import NewTopic

from samejob.errors import SamejobError
from samejob.service.kafka import MESSAGE_LIMIT, PATIENCE, Record, client_config, read
from samejob.settings import Settings

DAY = 86_400_000  # in ms, as Kafka counts
_NO_BROKER = (KafkaError._TIMED_OUT, KafkaError._TRANSPORT, KafkaError._ALL_BROKERS_DOWN)

log = logging.getLogger(__name__)


class Topics:
    """The topics under one prefix. Making one fails at once if Kafka cannot be reached."""

    def __init__(self, settings: Settings, *, wait_for_ever: bool = False) -> None:
        self.settings, self._wait_for_ever = settings, wait_for_ever
        self.group = f"{settings.prefix}samejob"
        self.raw = f"{settings.prefix}postings.raw"
        self.decisions = f"{settings.prefix}postings.decisions"
        self.ordered = f"{settings.prefix}postings.ordered"
        self.dedup = f"{settings.prefix}postings.dedup"
        self.rejected = f"{settings.prefix}postings.rejected"
        errors: list[KafkaError] = []
        self._admin = self._connect(error_cb=errors.append)
        try:
            self._admin.list_topics(timeout=5)
        except KafkaException as error:
            self._admin.poll(0)
            causes = [cause for cause in errors if cause.code() != KafkaError._ALL_BROKERS_DOWN]
            raise SamejobError(
                f"cannot reach Kafka at {settings.brokers}: {(causes or error.args)[0].str()}\n"
                "Set SAMEJOB_BROKERS, or run `make services` for a local broker."
            ) from error

    def _connect(self, **more: Any) -> AdminClient:
        try:
            return AdminClient(client_config(self.settings) | {"socket.timeout.ms": 5000} | more)
        except KafkaException as error:
            raise SamejobError(f"bad Kafka setting: {error.args[0].str()}") from error

    def replay(self, name: str) -> str:
        return f"{self.settings.prefix}postings.replay.{name}"

    def replays(self) -> list[str]:
        stem = self.replay("")
        return sorted(name.removeprefix(stem) for name in self._names() if name.startswith(stem))

    def create_missing(self) -> None:
        for topic in (self.raw, self.decisions, self.ordered, self.dedup, self.rejected):
            self.create(topic)

    def create(self, topic: str) -> None:
        if self.exists(topic):
            return
        partitions, retention = self.settings.partitions, self._retention(topic)
        config = {"cleanup.policy": "delete", "retention.ms": str(retention)}
        if topic in (self.decisions, self.rejected):
            partitions = 1
        if topic == self.ordered:  # one clock, so that a time names one place in the history
            config["message.timestamp.type"] = "LogAppendTime"
        try:
            new = NewTopic(topic, partitions, config=config)
            self._admin.create_topics([new], request_timeout=PATIENCE)[topic].result()
        except KafkaException as error:
            if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                raise SamejobError(f"cannot create {topic}: {error.args[0].str()}") from error
        for partition in self.partitions(topic):
            self.offsets(topic, partition)  # waits until the partition has a leader

    def _retention(self, topic: str) -> int:
        return -1 if topic == self.decisions else int(max(3 * self.settings.window_days, 7) * DAY)

    def check(self) -> None:
        """Refuse topics, made or changed by someone else, that would lose or mix up postings."""
        for topic in (self.decisions, self.ordered, self.dedup, self.rejected):
            config = self._config(topic)
            if "compact" in config["cleanup.policy"]:
                raise SamejobError(f"{topic} is compacted; set its cleanup.policy to delete")
            if int(config["max.message.bytes"]) < MESSAGE_LIMIT:
                raise SamejobError(f"raise max.message.bytes of {topic} to {MESSAGE_LIMIT}")
            kept, needed = int(config["retention.ms"]), self._retention(topic)
            if topic != self.rejected and kept != -1 and not 0 <= needed <= kept:
                log.warning(f"a rebuild needs retention.ms={needed} on {topic}; it has {kept}")
        for partition in self.partitions(self.ordered):
            last = self.offsets(self.ordered, partition)[-1:]
            for record in read(self.settings, self.ordered, partition, last):
                market = (record.key or b"").decode(errors="replace")
                if market in self.settings.markets and self.partition_of(market) != partition:
                    raise SamejobError(
                        f"{self.ordered} has gained partitions, which parts the market "
                        f"{market!r} from its history. docs/operations.md says how to go on."
                    )

    def delete(self, topic: str) -> None:
        if self.exists(topic):
            self._ask(topic, lambda admin: admin.delete_topics([topic]))
        while self.exists(topic):
            time.sleep(0.05)

    def require(self, topic: str) -> None:
        if not self.exists(topic):
            raise SamejobError(f"there is no topic {topic} at {self.settings.brokers}")

    def exists(self, topic: str) -> bool:
        return topic in self._names()

    def _names(self) -> set[str]:
        try:
            return set(self._admin.list_topics(timeout=PATIENCE).topics)
        except KafkaException as error:
            raise SamejobError(f"Kafka does not answer: {error.args[0].str()}") from error

    def identity(self, topic: str) -> str:
        """Changes when the topic is deleted and made again, and its offsets start over."""
        return str(self._describe(topic).topic_id)

    def partitions(self, topic: str) -> range:
        return range(len(self._describe(topic).partitions))

    def partition_of(self, market: str) -> int:
        """The partition of the ordered topic that holds this market's history."""
        return zlib.crc32(market.encode()) % len(self.partitions(self.ordered))

    def history(self, market: str) -> str:
        """Names the log that the offsets of a market's window refer to."""
        return f"{self.identity(self.ordered)}/{self.partition_of(market)}"

    def offsets(self, topic: str, partition: int, since: int | None = None) -> range:
        """What a partition holds now, or the part of it from a time in ms."""
        specs: Any = OffsetSpec
        first = specs.earliest() if since is None else specs.for_timestamp(max(since, 0))
        start, end = (self._offset(topic, partition, spec) for spec in (first, specs.latest()))
        return range(end if start < 0 else start, end)

    def records(self, topic: str, since: int | None = None) -> Iterator[Record]:
        """What a topic holds now, partition after partition."""
        held = [self.offsets(topic, partition, since) for partition in self.partitions(topic)]
        for partition, offsets in enumerate(held):
            yield from read(self.settings, topic, partition, offsets)

    def committed(self, topic: str, partition: int) -> int:
        """The workers have answered every record before this offset."""
        group = [ConsumerGroupTopicPartitions(self.group, [TopicPartition(topic, partition)])]
        answer = self._ask(topic, lambda admin: admin.list_consumer_group_offsets(group))
        return max(int(answer.topic_partitions[0].offset), 0)

    def waiting(self, topic: str) -> int:
        """About how many records the workers have yet to answer."""
        count = 0
        for partition in self.partitions(topic):
            held = self.offsets(topic, partition)
            rest = range(max(held.start, self.committed(topic, partition)), held.stop)
            # A transaction ends in a marker, which has an offset and is nothing to answer.
            if next(read(self.settings, topic, partition, rest), None):
                count += len(rest)
        return count

    def workers(self) -> int:
        group = self._ask(self.group, lambda admin: admin.describe_consumer_groups([self.group]))
        return len(group.members)

    def _config(self, topic: str) -> dict[str, str]:
        resource = ConfigResource(ResourceType.TOPIC, topic)
        entries = self._ask(topic, lambda admin: admin.describe_configs([resource]))
        return {name: entry.value for name, entry in entries.items()}

    def _describe(self, topic: str) -> Any:
        return self._ask(topic, lambda admin: admin.describe_topics(TopicCollection([topic])))

    def _offset(self, topic: str, partition: int, spec: Any) -> int:
        query, level = {TopicPartition(topic, partition): spec}, IsolationLevel.READ_COMMITTED
        answer = self._ask(topic, lambda admin: admin.list_offsets(query, isolation_level=level))
        return int(answer.offset)

    def _ask(self, subject: str, request: Callable[[Any], dict[Any, Any]]) -> Any:
        """Send an admin request with one answer, again while brokers restart or elect leaders."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                admin = self._admin  # held, because another thread can replace it
                (answer,) = request(admin).values()
                return answer.result()
            except KafkaException as error:
                cause: KafkaError = error.args[0]
                if cause.code() in _NO_BROKER:
                    # After a broker's restart, a client can fail to find the coordinator for good.
                    self._admin = self._connect()
                    if self._wait_for_ever:
                        deadline = time.monotonic() + PATIENCE
                if "AUTHORIZATION" in cause.name() or time.monotonic() > deadline:
                    raise SamejobError(f"Kafka, asked about {subject}: {cause.str()}") from error
                time.sleep(0.1)
