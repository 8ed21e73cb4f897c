"""Messages on their way to `postings.dedup`, and read back from there.

A header ties each message to the entry that it answers, so that a lost window can be restored to
what the CRM was told.
"""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from samejob.matching.messages import Message
from samejob.service.kafka import Sender, read
from samejob.service.store import Store, pack, unpack
from samejob.service.topics import Topics
from samejob.settings import Settings

HEADER = "samejob-answers"

encode_message = msgspec.json.Encoder().encode
decode_message = msgspec.json.Decoder[Message](Message).decode


class Outgoing(NamedTuple):
    key: str
    header: str
    value: bytes
    packed: bytes


class Published(NamedTuple):
    sequence: int
    offset: int
    value: bytes


def outgoing(message: Message, history: str, offset: int) -> Outgoing:
    value = encode_message(message)
    header = f"{message.sequence} {offset} {history} {message.market}"
    return Outgoing(message.job_id or message.verdict_id, header, value, pack(value))


def pack_outbox(messages: list[Outgoing]) -> bytes:
    rows = [(message.key, message.header, message.packed) for message in messages]
    return msgspec.msgpack.encode(rows) if rows else b""


def deliver(messages: Iterable[Outgoing], sender: Sender, topic: str) -> None:
    for message in messages:
        sender.send(topic, message.key, message.value, headers=[(HEADER, message.header)])
    sender.flush()


def deliver_leftovers(store: Store, sender: Sender, topic: str) -> None:
    """Publish what a writer stored and did not live to see delivered."""
    if (head := store.head()) and (outbox := store.outbox(head)):
        rows = msgspec.msgpack.decode(outbox)
        messages = (Outgoing(key, header, unpack(packed), packed) for key, header, packed in rows)
        deliver(messages, sender, topic)
        store.mark_delivered(head)


def read_partition(
    settings: Settings, topic: str, partition: int, offsets: range, history: str, market: str
) -> Iterator[Published]:
    """One market's messages in a partition, with any redeliveries."""
    ours = f"{history} {market}".encode()
    for record in read(settings, topic, partition, offsets):
        fields = (dict(record.headers).get(HEADER) or b"").split(b" ", 2)
        if fields[-1] == ours and record.value:
            yield Published(int(fields[0]), int(fields[1]), record.value)


def read_in_sequence(
    topics: Topics, since: int, history: str, market: str, after: int
) -> Iterator[Published]:
    """A market's live messages from a time and past a sequence number, in order and once each."""
    topic, logs = topics.dedup, []
    for partition in topics.partitions(topic):
        offsets = topics.offsets(topic, partition, since)
        logs.append(read_partition(topics.settings, topic, partition, offsets, history, market))
    for message in heapq.merge(*logs):
        if message.sequence > after:
            after = message.sequence
            yield message


def last_sequence_elsewhere(topics: Topics, history: str, market: str) -> int:
    """The highest sequence number near the live topic's end that answers another history, or 0."""
    highest = 0
    for partition in topics.partitions(topics.dedup):
        end = topics.offsets(topics.dedup, partition)[-1000:]
        for record in read(topics.settings, topics.dedup, partition, end):
            fields = (dict(record.headers).get(HEADER) or b"").split(b" ", 3)
            if fields[3:] == [market.encode()] and fields[2] != history.encode():
                highest = max(highest, int(fields[0]))
    return highest
