"""Deduplicates a file's postings, and keeps all its jobs for ranking."""

from typing import Any

from samejob.detector import Answer, Detector
from samejob.errors import SamejobError
from samejob.features.sighting import Sighting
from samejob.matching.market import Market
from samejob.settings import Settings

_A_CENTURY = 100 * 365 * 86_400


class Collector(Detector):
    """`jobs` has the ids that `scan` gives, but nothing expires, however long a file runs."""

    def __init__(self, settings: Settings | None, market: str | None, **changes: Any) -> None:
        super().__init__(settings, **changes)
        name = choose_market(self.settings, market)
        self.jobs = Market(name, _A_CENTURY, self.extractor, self.scorer)

    def answer(self, sighting: Sighting) -> Answer:
        self.keep(sighting, answer := super().answer(sighting))
        return answer

    def keep(self, sighting: Sighting, answer: Answer) -> None:
        if answer.market == self.jobs.name:
            self.jobs.restore(sighting, answer)


def choose_market(settings: Settings, name: str | None) -> str:
    """Markets are never ranked together, and only a single one goes without saying."""
    if name is None and len(settings.markets) == 1:
        return settings.markets[0]
    if name not in settings.markets:
        raise SamejobError(f"choose a market to rank: {', '.join(settings.markets)}")
    return name
