"""The library's front door."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from samejob.errors import BadPosting, SamejobError
from samejob.features.extractor import Extractor
from samejob.features.sighting import Sighting
from samejob.features.times import time_of, time_order
from samejob.features.vocabulary import Vocabulary
from samejob.intake.posting import DEFAULT_MARKET, Posting, Ref
from samejob.intake.records import read_record, read_records
from samejob.matching.events import Event
from samejob.matching.market import Market
from samejob.matching.messages import Closed, Message, Verdict
from samejob.matching.model import Weights
from samejob.matching.scorer import ModelScorer, Scorer
from samejob.settings import Settings

Record = Posting | Mapping[str, Any]
Answer = Verdict | Closed


class Detector:
    """Tells, for each posting, whether an earlier one advertises the same job.

    >>> detector = Detector(window_days=30)
    >>> ad = {"title": "Data Engineer", "company": "Acme", "description": "Spark and dbt."}
    >>> detector.add({**ad, "source": "board", "id": "1"}).verdict
    'unique'
    >>> detector.add({**ad, "source": "careers", "id": "7"}).duplicate_of
    Ref(source='board', id='1')

    It keeps its window in memory, reads no clock, and is not thread-safe.
    """

    def __init__(self, settings: Settings | None = None, **changes: Any) -> None:
        try:
            merged = msgspec.structs.asdict(settings or Settings()) | changes
            self.settings = msgspec.convert(merged, Settings)
        except msgspec.ValidationError as error:
            raise SamejobError(f"bad setting: {error}") from error
        folder = self.settings.vocabulary
        self.extractor = Extractor(Vocabulary(folder)) if folder else _built_in_extractor()
        self.scorer = self._scorer()
        self._markets: dict[str, Market] = {}

        scoring = f"{self.extractor.fingerprint} {self._seconds} {self.scorer.fingerprint}".encode()
        self.fingerprint = f"{self.settings.scorer}-{xxh3_64_hexdigest(scoring)[:10]}"
        self.scorer.fingerprint = self.fingerprint

    def add(self, posting: Record) -> Answer:
        """Score a posting and remember it. One with `closed` set may be answered with `Closed`."""
        return self.answer(self.prepare(read_record(posting, self.settings)))

    def check(self, posting: Record) -> Verdict:
        """Score a posting without remembering it. A unique one has no `job_id` yet."""
        sighting = self.prepare(read_record(posting, self.settings))
        return self.market(sighting.posting.market).peek(sighting)

    def scan(self, postings: Iterable[Record] | Any) -> list[Answer | BadPosting]:
        """Add dicts, or the rows of a frame, in time order. The answers come in row order."""
        rows = [row.posting for row in read_records(postings, self.settings)]
        answers: dict[int, Answer | BadPosting] = {}
        for at in time_order([time_of(row) if isinstance(row, Posting) else None for row in rows]):
            row = rows[at]
            try:
                answers[at] = self.answer(self.prepare(row)) if isinstance(row, Posting) else row
            except BadPosting as problem:
                answers[at] = problem
        return [answers[at] for at in range(len(rows))]

    def job_of(self, source: str, id: str, market: str = DEFAULT_MARKET) -> str | None:
        """The job that a posting in the window belongs to now."""
        entry = self.market(market).window.find(Ref(source, id))
        return (entry.job_id or None) if entry else None

    def prepare(self, posting: Posting, fallback_time: datetime | None = None) -> Sighting:
        """The stateless half of `add`: clean a posting and extract its features."""
        if posting.market not in self.settings.markets:
            known = ", ".join(self.settings.markets)
            raise BadPosting(
                f"{posting.market[:80]!r} is not configured (known: {known})", "market"
            )
        return self.extractor.sight(posting, fallback_time)

    def decide(self, event: Event) -> list[Message]:
        """The stateful half of `add`, which also takes a `Decision` or a `Forget`."""
        name = event.posting.market if isinstance(event, Sighting) else event.market
        return self.market(name).decide(event)

    def answer(self, sighting: Sighting) -> Answer:
        """The first of the messages that `decide` gives."""
        first = self.decide(sighting)[0]
        assert isinstance(first, Answer)
        return first

    def market(self, name: str = DEFAULT_MARKET) -> Market:
        if name not in self._markets:
            self._markets[name] = Market(name, self._seconds, self.extractor, self.scorer)
        return self._markets[name]

    def drop(self, name: str) -> None:
        """Let go of a market's window."""
        self._markets.pop(name, None)

    @property
    def _seconds(self) -> int:
        return round(self.settings.window_days * 86_400)

    def _scorer(self) -> Scorer:
        settings = self.settings
        if settings.scorer == "default":
            return ModelScorer(Weights.read(settings.model), settings.threshold)
        from samejob.matching.paper import PaperScorer

        production = settings.scorer == "paper-production"
        return PaperScorer(self.extractor.vocabulary, production, settings.threshold)


@cache
def _built_in_extractor() -> Extractor:
    return Extractor(Vocabulary())
