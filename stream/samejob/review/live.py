"""The live windows as a supply. It only reads Redis, so a worker never waits for it."""

import time
from collections.abc import Iterator, Sequence

import msgspec

from samejob.detector import Detector
from samejob.features.lookups import posting_key
from samejob.intake.posting import Posting, Ref
from samejob.matching.events import Forget
from samejob.matching.messages import Verdict
from samejob.review.decisions import Review
from samejob.review.supply import MOST_REJECTIONS, Backlog, News, Rejected
from samejob.service.kafka import Record, Sender, read
from samejob.service.orders import Orders
from samejob.service.rejections import Rejection
from samejob.service.replica import Replica
from samejob.service.store import Store, connect
from samejob.service.topics import DAY, Topics
from samejob.settings import Settings


class LiveSupply:
    name = "the live window"

    def __init__(self, settings: Settings) -> None:
        self.settings, self._topics = settings, Topics(settings)
        client = connect(settings)
        self._topics.create_missing()
        self._orders = Orders(settings)
        self._replicas = {
            market: Replica(settings, Store(client, settings, market))
            for market in settings.markets
        }
        self._idle_senders: list[Sender] = []  # A new one takes half a second to connect.
        self._read_to: dict[tuple[str, int], int] = {}

    def detector(self, market: str) -> Detector:
        return self._replicas[market].detector

    def follow(self, market: str) -> set[Ref] | None:
        keys = self._replicas[market].follow()
        return None if keys is None else {*map(_ref_of, keys)}

    def verdicts(self, market: str, postings: Sequence[Ref]) -> list[Verdict | None]:
        return self._replicas[market].store.verdicts(_keys(postings))

    def first_verdicts(self, market: str, postings: Sequence[Ref]) -> list[Verdict | None]:
        return self._replicas[market].store.first_verdicts(_keys(postings))

    def send(self, order: Review | Posting) -> None:
        if isinstance(order, Review):
            return self._orders.send(order)
        try:
            sender = self._idle_senders.pop()
        except IndexError:
            sender = Sender(self.settings)
        sender.send(self._topics.raw, order.market, msgspec.json.encode(order))
        sender.flush()
        return self._idle_senders.append(sender)  # One that failed takes nothing more.

    def news(self) -> News:
        topics, read_to = self._topics, dict(self._read_to)
        window_began = int(time.time() * 1000 - self.settings.window_days * DAY)
        waiting = sum(map(topics.waiting, (topics.raw, topics.decisions, topics.ordered)))
        backlog = Backlog(waiting, topics.workers())
        rejected = self._unread(topics.rejected, read_to, window_began, MOST_REJECTIONS)
        rejections = [*map(_rejected, rejected)]
        reviews = [*reviews_in(self._unread(topics.decisions, read_to))]
        self._read_to = read_to  # Only now, so that a failure above loses nothing.
        return News(reviews, rejections, backlog)

    def _unread(
        self,
        topic: str,
        read_to: dict[tuple[str, int], int],
        since: int | None = None,
        most: int = 0,
    ) -> Iterator[Record]:
        for partition in self._topics.partitions(topic):
            held = self._topics.offsets(topic, partition, since)
            unread = range(max(held.start, read_to.get((topic, partition), 0)), held.stop)
            yield from read(self.settings, topic, partition, unread[-most:])
            read_to[topic, partition] = held.stop


def reviews_in(records: Iterator[Record]) -> Iterator[Review]:
    """Those among the records of `postings.decisions`."""
    decode = msgspec.json.Decoder[Review | Forget](Review | Forget).decode
    for record in records:
        try:
            order = decode(record.value or b"")
        except (ValueError, RecursionError):
            continue  # A worker rejects it.
        if isinstance(order, Review):
            yield order


def _rejected(record: Record) -> Rejected:
    try:
        rejection = msgspec.json.decode(record.value or b"", type=Rejection)
    except ValueError as error:
        return Rejected(f"{record.topic} offset {record.offset}", f"not a rejection: {error}")
    where = f"{rejection.source} at {rejection.topic}/{rejection.partition}:{rejection.offset}"
    cause = f"{rejection.field}: {rejection.cause}" if rejection.field else rejection.cause
    return Rejected(where.removeprefix(" at "), cause)


def _keys(postings: Sequence[Ref]) -> list[bytes]:
    return [posting_key(posting.source, posting.id) for posting in postings]


def _ref_of(key: bytes) -> Ref:
    length, _, rest = key.decode().partition(":")
    return Ref(rest[: int(length)], rest[int(length) + 1 :])
