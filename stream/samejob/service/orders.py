"""Reviewers' decisions and forgets, on their way into a market's history.

They go through `postings.decisions`, which is kept for ever; a worker orders them among the
postings.
"""

import threading

import msgspec

from samejob.errors import SamejobError
from samejob.features.lookups import posting_key
from samejob.intake.posting import Ref
from samejob.matching.events import Decision, Forget
from samejob.service.kafka import Sender
from samejob.service.prepare import decode_order
from samejob.service.store import LIVE, Store, connect, replay_window
from samejob.service.topics import Topics
from samejob.settings import Settings


class Orders:
    """Keep one for many orders; threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._topics = settings, Topics(settings)
        self._topics.create(self._topics.decisions)
        self._sender, self._lock = Sender(settings), threading.Lock()

    def send(self, *orders: Decision | Forget) -> None:
        """Return once Kafka has them. They take effect when a worker gets to them."""
        for order in orders:
            if order.market not in self._settings.markets:
                raise SamejobError(f"the market {order.market!r} is not configured")
        topic = self._topics.decisions
        with self._lock:
            try:
                for order in orders:
                    self._sender.send(topic, order.market, msgspec.json.encode(order))
                self._sender.flush()
            except SamejobError:
                self._sender = Sender(self._settings)  # one that has failed takes nothing more
                raise

    def forget(self, *orders: Forget) -> None:
        """Also erase the text now, from replays too, which no worker looks after."""
        client = connect(self._settings)
        self.send(*orders)
        for window in (LIVE, *map(replay_window, self._topics.replays())):
            for order in orders:
                store = Store(client, self._settings, order.market, window)
                store.erase_text(posting_key(order.posting.source, order.posting.id))


def forgotten(topics: Topics, market: str) -> dict[Ref, int]:
    """When each posting was last ordered to be forgotten."""
    times = {}
    for record in topics.records(topics.decisions):
        try:
            order = decode_order(record.value or b"")
        except (ValueError, RecursionError):
            continue  # a worker rejects it
        if isinstance(order, Forget) and order.market == market:
            times[order.posting] = record.timestamp
    return times
