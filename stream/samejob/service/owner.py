"""A live market as a worker keeps it, whatever has happened to Redis or to other workers."""

import logging
import time
from collections import deque
from collections.abc import Callable

from samejob.errors import SamejobError
from samejob.matching.messages import Forgotten
from samejob.service import metrics
from samejob.service.head import Head
from samejob.service.kafka import Record, Sender
from samejob.service.past import Past
from samejob.service.published import deliver_leftovers
from samejob.service.store import Overtaken, Store
from samejob.service.topics import Topics
from samejob.service.writer import Answer, Poison, Writer
from samejob.settings import Settings

# The followers' log holds titles and employers, so it is cut this long after a forget.
FOLLOW_SECONDS = 3

log = logging.getLogger(__name__)


class Owner(Writer):
    """`checkpoint` is called wherever long work can be given up, which it does by raising."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        topics: Topics,
        sender: Sender,
        checkpoint: Callable[[], None],
        accept_loss: bool,
    ) -> None:
        super().__init__(settings, store, topics, sender, topics.dedup)
        self._checkpoint, self._accept_loss = checkpoint, accept_loss
        self.partition = topics.partition_of(store.market)
        self._history = topics.history(store.market)
        self._reached = 0  # Redis has been this far; if it no longer is, it has lost data
        self._settled: str | None = None  # the last version that this worker left in order
        self._forgets: deque[tuple[float, Head]] = deque()
        self._check_fit()

    def _check_fit(self) -> None:
        if not (head := self.store.head()):
            return
        if head.fingerprint != self.detector.fingerprint and not head.offset:
            self.store.delete()  # it has not seen a posting yet
        elif head.fingerprint != self.detector.fingerprint:
            raise SamejobError(
                f"these settings do not fit the stored window of {self.store.market!r}: "
                f"{head.misfit(self.settings)}. Start with the window's settings, or switch it to "
                "these: run `samejob replay NAME` with them, then `samejob promote NAME`."
            )
        self._check_history(head.history)

    def _check_history(self, history: str) -> None:
        if history not in ("", self._history) and not self._accept_loss:
            raise SamejobError(
                f"the window of {self.store.market!r} in Redis was built from another "
                f"{self.topics.ordered}, or from another partition of it. Check the brokers and "
                "the prefix, or pass --accept-loss to keep the window and go on with this topic."
            )

    def _discard(self, why: str) -> None:
        log.error(why)
        self.store.delete()

    def advance(self, records: list[Record]) -> None:
        """Return once all of this partition is answered, up to the last of these records."""
        if records:
            self._reached = max(self._reached, records[0].offset)
        while True:
            self._checkpoint()
            try:
                return self._advance(records)
            except Overtaken as error:
                log.warning(str(error))
            except Poison:
                pass  # the next attempt rejects that entry

    def _advance(self, records: list[Record]) -> None:
        while self.store.is_held():
            self._checkpoint()
            time.sleep(0.05)
        self.follow()
        if self.head.version != self._settled:
            deliver_leftovers(self.store, self.sender, self.output)
            self._reached = max(self._reached, self._committed())
        if self.head.history != self._history:
            self._check_history(self.head.history)
            self.head.history, self.head.offset = self._history, 0
            self._catch_up()
        elif self.head.offset < self._reached:
            self._catch_up()
        if fresh := [record for record in records if record.offset >= self.head.offset]:
            self._on_step(self.write_history(fresh, fresh[-1].offset + 1))
        self._reached, self._settled = self.head.offset, self.head.version
        while self._forgets and self._forgets[0][0] < time.monotonic():
            self.store.trim_log(self._forgets.popleft()[1])

    def _on_step(self, answers: list[Answer]) -> None:
        metrics.count_answers(answers)
        if any(isinstance(answer.message, Forgotten) for answer in answers):
            self._forgets.append((time.monotonic() + FOLLOW_SECONDS, self.head))

    def _committed(self) -> int:
        return self.topics.committed(self.topics.ordered, self.partition)

    def _catch_up(self) -> None:
        delivered = self._committed()
        past = Past(self.topics, self, delivered, accept_loss=self._accept_loss)
        if self._reached > past.offsets.stop and not self._accept_loss:
            raise SamejobError(f"{self.topics.ordered} is shorter than it was: Kafka has lost data")
        if self.head.offset < self._reached:
            facts = {"market": self.store.market, "entries": len(past.offsets)}
            log.warning("Redis is behind the history: rebuilding", extra={"facts": facts})
        for answers in self.restore(past, past.offsets.stop):
            self._on_step(answers)
            self._checkpoint()
