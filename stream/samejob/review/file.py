"""Files of postings as a supply: scored once at the start, with no server."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from queue import SimpleQueue

from samejob.batch.scan import Refusal, scan_rows
from samejob.batch.spool import Spool
from samejob.detector import Answer, Detector
from samejob.errors import BadPosting
from samejob.features.sighting import Sighting
from samejob.intake.posting import Posting, Ref
from samejob.intake.records import Row
from samejob.matching.drift import REPEATS
from samejob.matching.messages import Message, Verdict
from samejob.matching.watermark import Watermark
from samejob.review.decisions import Review
from samejob.review.logbook import Logbook
from samejob.review.supply import News, Rejected
from samejob.settings import Settings


class _Standstill(Watermark):
    """Nothing is evicted, so a file that spans years can be reviewed to its first row."""

    def observe(self, time: int) -> bool:
        return False


class FileSupply:
    """The rows get the verdicts of `scan`. Then the logbook is applied, line by line."""

    def __init__(
        self,
        name: str,
        rows: Iterable[Row],
        logbook: Logbook,
        settings: Settings,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.name, self.settings, self._logbook = name, settings, logbook
        self._detector = Detector(settings)
        for market in settings.markets:
            self._detector.market(market).window.watermark = _Standstill()
        self._spool = Spool(Verdict)
        self._first: dict[tuple[str, Ref], int] = {}
        self._latest: dict[tuple[str, Ref], int] = {}
        self._changed: dict[str, set[Ref]] = defaultdict(set)
        self._news: SimpleQueue[Review | Rejected] = SimpleQueue()

        for answer in scan_rows(rows, Detector(settings), progress, self._keep):
            if isinstance(answer, Refusal):
                self._news.put(Rejected(answer.where, answer.cause))
        self._apply_logbook()

    def detector(self, market: str) -> Detector:
        return self._detector

    def follow(self, market: str) -> set[Ref]:
        self._apply_logbook()
        return self._changed.pop(market, set())

    def verdicts(self, market: str, postings: Sequence[Ref]) -> list[Verdict | None]:
        return list(self._fetch(self._latest, market, postings))

    def first_verdicts(self, market: str, postings: Sequence[Ref]) -> list[Verdict | None]:
        return list(self._fetch(self._first, market, postings))

    def send(self, order: Review | Posting) -> None:
        self._logbook.append(order)

    def news(self) -> News:
        items = [self._news.get() for _ in range(self._news.qsize())]
        reviews = [item for item in items if isinstance(item, Review)]
        return News(reviews, [item for item in items if isinstance(item, Rejected)])

    def _fetch(
        self, places: dict[tuple[str, Ref], int], market: str, postings: Sequence[Ref]
    ) -> Iterator[Verdict | None]:
        for posting in postings:
            place = places.get((market, posting))
            yield None if place is None else self._spool[place]

    def _keep(self, sighting: Sighting, answer: Answer) -> None:
        self._detector.market(answer.market).restore(sighting, answer)
        self._note(answer)

    def _apply_logbook(self) -> None:
        for order in self._logbook.unread():
            if not isinstance(order, Posting):
                self._news.put(order)
            if isinstance(order, Rejected):
                continue
            try:
                event = self._detector.prepare(order) if isinstance(order, Posting) else order
            except BadPosting as problem:  # Submitted under other settings.
                self._news.put(Rejected(self._logbook.path.name, str(problem)))
                continue
            for message in self._detector.decide(event):
                self._note(message)

    def _note(self, message: Message) -> None:
        posting = Ref(message.source, message.id)
        self._changed[message.market].add(posting)
        if isinstance(message, Verdict) and not message.stale:
            key = message.market, posting
            self._latest[key] = self._spool.append(message)
            if message.reason not in REPEATS:
                self._first[key] = self._latest[key]
