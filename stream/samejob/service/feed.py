"""Feeding the raw topic from files or from rejections, and watching any topic."""

import time
from collections.abc import Iterable, Iterator

import msgspec
from confluent_kafka import KafkaError, TopicPartition

from samejob.batch.spool import Spool
from samejob.errors import SamejobError
from samejob.features.times import time_of, time_order
from samejob.intake.posting import Posting
from samejob.intake.records import Row
from samejob.service.kafka import MESSAGE_LIMIT, Record, Sender, new_reader, read
from samejob.service.rejections import Rejection
from samejob.service.topics import Topics

_ROOM = MESSAGE_LIMIT - 1000  # for the value, beside the key and Kafka's framing


def publish(rows: Iterable[Row], topics: Topics) -> tuple[int, list[str]]:
    """Send rows in the order and with the times that `scan` gives them.

    Returns how many were sent, and what is wrong with the others.
    """
    topics.create(topics.raw)
    times, problems = [], []
    with Spool(tuple[str, bytes]) as spool:
        for row in rows:
            if not isinstance(posting := row.posting, Posting):
                problems.append(f"{row.where}: {posting}")
                continue
            posting.seen_at = posting.seen_at or posting.posted_at
            if len(value := msgspec.json.encode(posting)) > _ROOM:
                problems.append(f"{row.where}: {len(value):,} bytes; the limit is {_ROOM:,}")
                continue
            spool.append((posting.market[:100], value))
            times.append(time_of(posting))
        sender = Sender(topics.settings)
        for at in time_order(times):
            sender.send(topics.raw, *spool[at])  # one key, so one partition keeps the order
        sender.flush()
    return len(times), problems


def resend(topics: Topics, since: int | None, cause: str) -> tuple[int, list[str]]:
    """Send messages again, each once, that have a rejection with this text in its field or cause.

    Returns how many were sent, and what is wrong with the others.
    """
    wanted = {
        _place(rejection)
        for rejection in _rejections(topics, since)
        if cause.casefold() in f"{rejection.field or ''}: {rejection.cause}".casefold()
    }
    sender, sent = Sender(topics.settings), 0
    for rejection in _rejections(topics, since):
        if _place(rejection) in wanted and (original := _original(rejection, topics)):
            sender.send(rejection.topic, rejection.key, original)
            wanted.remove(_place(rejection))
            sent += 1
    sender.flush()
    return sent, [
        f"{topic}/{partition} offset {offset}: empty, too large or no longer kept"
        for topic, partition, offset, _ in sorted(wanted)
    ]


def _rejections(topics: Topics, since: int | None) -> Iterator[Rejection]:
    for record in topics.records(topics.rejected, since):
        try:
            rejection = msgspec.json.decode(record.value or b"", type=Rejection)
        except ValueError as error:
            raise SamejobError(f"{record.topic} offset {record.offset}: {error}") from error
        if rejection.topic in (topics.raw, topics.decisions):
            yield rejection


def _place(rejection: Rejection) -> tuple[str, int, int, int]:
    return rejection.topic, rejection.partition, rejection.offset, rejection.timestamp


def _original(rejection: Rejection, topics: Topics) -> bytes | None:
    """The whole message: from the rejection, or else from its topic."""
    if not rejection.original or len(rejection.original) == rejection.size:
        return rejection.original
    topic, partition, offset, timestamp = _place(rejection)
    if rejection.size <= _ROOM and offset in topics.offsets(topic, partition):
        for record in read(topics.settings, topic, partition, range(offset, offset + 1)):
            return record.value if record.timestamp == timestamp else None
    return None


def watch(
    topics: Topics, topic: str, *, from_start: bool, idle: float | None
) -> Iterator[list[Record]]:
    """Batches of records as they come, until none has come for `idle` seconds."""
    reader = new_reader(topics.settings)
    try:
        held = [topics.offsets(topic, partition) for partition in topics.partitions(topic)]
        starts = [offsets.start if from_start else offsets.stop for offsets in held]
        reader.assign([TopicPartition(topic, *place) for place in enumerate(starts)])
        last = time.monotonic()
        while idle is None or time.monotonic() - last < idle:
            records = []
            for message in reader.consume(500, 0.05):
                if not (error := message.error()):
                    records.append(Record.of(message))
                elif error.code() != KafkaError._PARTITION_EOF:
                    raise SamejobError(f"cannot read {topic}: {error.str()}")
            if records:
                yield records
                last = time.monotonic()
    finally:
        reader.close()
