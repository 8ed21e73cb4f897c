"""What a server keeps: a catalogue for each market, the decisions, and the intake's health."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import msgspec

from samejob.errors import SamejobError
from samejob.intake.posting import Posting, Ref
from samejob.matching.messages import Verdict
from samejob.review.catalogue import Catalogue
from samejob.review.decisions import Ledger, Review
from samejob.review.pair import Pair
from samejob.review.supply import MOST_REJECTIONS, Backlog, Rejected, Supply

_FOLLOW_SECONDS, _NEWS_SECONDS = 0.05, 5
_BACKLOG_SAMPLES = 3600 // _NEWS_SECONDS
_PATIENCE = 2  # Seconds that a caller waits to see its order take effect.
_MOST_SETTLED = 200

log = logging.getLogger(__name__)


class Desk:
    """Threads share it. Read its fields and catalogues only inside `with desk.reading()`."""

    def __init__(self, supply: Supply) -> None:
        self.supply = supply
        self.ledger = Ledger()
        markets = supply.settings.markets
        self.catalogues = {name: Catalogue(supply, name, self.ledger) for name in markets}
        self.rejections: deque[Rejected] = deque(maxlen=MOST_REJECTIONS)
        self.backlogs: deque[Backlog] = deque(maxlen=_BACKLOG_SAMPLES)
        self.troubles: dict[str, str] = {}
        self._lock, self._turnstile = threading.Lock(), threading.Lock()
        self.catch_up()
        self.read_news()
        # Loads the compiled kernels, which the first caller would otherwise wait for.
        self.check(Posting(title="Data Engineer", market=markets[0]))

    @contextmanager
    def reading(self) -> Iterator[None]:
        # Without the turnstile, a thread that files in a loop would win the lock every time.
        with self._turnstile:
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Keep up with the supply in the background."""
        stop = threading.Event()
        for chore, seconds in ((self.catch_up, _FOLLOW_SECONDS), (self.read_news, _NEWS_SECONDS)):
            threading.Thread(target=self._repeat, args=(chore, seconds, stop), daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def catch_up(self) -> None:
        for catalogue in self.catalogues.values():
            more = True
            while more:
                with self.reading():
                    more = catalogue.step()

    def read_news(self) -> None:
        news = self.supply.news()
        with self.reading():
            for review in news.reviews:
                self._note(review)
            self.rejections += news.rejections
            self.backlogs += [news.backlog] if news.backlog else []

    def record(self, market: str, a: Ref, b: Ref, same: bool | None, reviewer: str = "") -> bool:
        """Make a decision durable. Returns whether it has taken effect yet."""
        catalogue = self.catalogues[market]
        now = datetime.now(UTC)
        review = Review(a=a, b=b, same=same, market=market, decided_at=now, reviewer=reviewer)
        with self.reading():
            if same is not None:
                self._annotate(review, catalogue)
            elif not (self.ledger.on(market, a, b) or catalogue.market.rulings.on(a).get(b)):
                return True
        self.supply.send(review)
        with self.reading():
            self._note(review)

        def applied() -> bool:
            ruling = catalogue.market.rulings.on(a).get(b)
            return ruling.decision.decided_at == now if ruling else same is None

        return self._wait_until(applied)

    def check(self, posting: Posting) -> Verdict:
        """Without `seen_at`, a posting is compared with the whole window."""
        catalogue = self.catalogues[posting.market]
        with self.reading():
            # Against a window that is old or half loaded, "unique" would be a guess.
            if trouble := self.troubles.get(self.catch_up.__name__):
                raise SamejobError(trouble)
            sighting = catalogue.detector.prepare(posting)
            time = sighting.time if posting.seen_at else None
            return catalogue.market.peek(msgspec.structs.replace(sighting, time=time))

    def submit(self, posting: Posting) -> tuple[Ref, bool, Verdict | None]:
        """Make a posting durable. Returns its identity, whether it is pending, and its verdict."""
        catalogue = self.catalogues[posting.market]
        with self.reading():
            ref = Ref(posting.source, catalogue.detector.prepare(posting).posting.id)
            before = catalogue.market.sequence
        self.supply.send(posting)

        def verdict() -> Verdict | None:
            (latest,) = catalogue.verdicts([ref])
            followed = catalogue.market.sequence
            return latest if latest and before < latest.sequence <= followed else None

        def closed() -> bool:
            entry = catalogue.market.window.find(ref)
            return posting.closed and bool(entry and entry.closed)

        if not self._wait_until(lambda: bool(verdict()) or closed()):
            return ref, True, None
        with self.reading():
            return ref, False, verdict()

    def _note(self, review: Review) -> None:
        for posting in self.ledger.add(review):
            if catalogue := self.catalogues.get(review.market):
                catalogue.queue.reconsider(posting)

    def _annotate(self, review: Review, catalogue: Catalogue) -> None:
        pair = Pair(catalogue, review.a, review.b)
        evidence = pair.evidence()
        # A conflict overrules the model, so such a pair teaches it nothing.
        review.scores = {} if evidence.conflict else evidence.scores
        # A split tells nothing about the rest of the job.
        if review.same or not pair.together:
            doubts = catalogue.queue.about(pair.jobs)
            review.settles = [listing.ref for listing in doubts[:_MOST_SETTLED]]
            if earlier := self.ledger.on(review.market, review.a, review.b):
                review.settles = [*dict.fromkeys(earlier.settles + review.settles)]

    def _wait_until(self, condition: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                self.catch_up()
                with self.reading():
                    met = condition()
            except SamejobError:
                return False  # The order is safe all the same, and the pages tell of the trouble.
            if met or time.monotonic() > deadline:
                return met
            time.sleep(0.01)

    def _repeat(self, chore: Callable[[], None], seconds: float, stop: threading.Event) -> None:
        while not stop.wait(seconds):
            try:
                chore()
                self.troubles.pop(chore.__name__, None)
            except Exception as error:
                if chore.__name__ not in self.troubles:
                    log.error(error, exc_info=not isinstance(error, SamejobError))
                self.troubles[chore.__name__] = str(error)
                stop.wait(1)
