"""Whether the latest verdicts look like the ones before them."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Literal

import msgspec

from samejob.matching.messages import Reason, Verdict

REPEATS = (Reason.SEEN_AGAIN, Reason.EDITED)

_RECENT, _USUAL = 500, 5000
_MOST_SOURCES = 200
# Scrapers deliver in bursts of one kind, so chance alone is no yardstick: a change must be large.
_RATE_CHANGE = 0.15
_SCORE_CHANGE = 0.25  # The population stability index that is commonly called a major shift.
_BANDS = 5


class Shift(msgspec.Struct):
    """The latest 500 new postings against up to 5,000 before them.

    `before` and `now` are the share of duplicates, or of scores in the doubtful middle.
    """

    measure: Literal["scores", "duplicate_rate"]
    source: str
    before: float
    now: float
    alarming: bool


class _Stretches:
    """How often each kind came in the recent stretch, and in the one before it."""

    def __init__(self, kinds: int) -> None:
        self._kinds: deque[int] = deque()
        self._earlier: deque[int] = deque()
        self._recent, self._usual = [0] * kinds, [0] * kinds
        self.last_heard = 0

    def add(self, kind: int) -> None:
        self._kinds.append(kind)
        self._recent[kind] += 1
        if len(self._kinds) > _RECENT:
            self._earlier.append(aged := self._kinds.popleft())
            self._recent[aged] -= 1
            self._usual[aged] += 1
        if len(self._earlier) > _USUAL:
            self._usual[self._earlier.popleft()] -= 1

    @property
    def comparable(self) -> bool:
        return len(self._earlier) >= _RECENT

    def shares(self) -> tuple[list[float], list[float]]:
        return [n / len(self._earlier) for n in self._usual], [n / _RECENT for n in self._recent]


class Drift:
    """Hears one market's verdicts in their order."""

    def __init__(self) -> None:
        self._scores = _Stretches(_BANDS)
        self._sources: dict[str, _Stretches] = {}
        self._heard = 0

    def observe(self, verdict: Verdict) -> None:
        if verdict.reason in REPEATS:
            return
        duplicate = verdict.verdict == "duplicate"
        chance = verdict.confidence if duplicate else 1 - verdict.confidence
        self._heard += 1
        self._scores.add(min(int(chance * _BANDS), _BANDS - 1))
        if verdict.source not in self._sources and len(self._sources) < _MOST_SOURCES:
            self._sources[verdict.source] = _Stretches(2)
        if source := self._sources.get(verdict.source):
            source.add(duplicate)
            source.last_heard = self._heard

    def shifts(self) -> Iterator[Shift]:
        """One for the scores and one for each source, once there are 1,000 postings to compare."""
        if self._scores.comparable:
            before, now = self._scores.shares()
            alarming = _instability(before, now) >= _SCORE_CHANGE
            yield Shift("scores", "", sum(before[1:-1]), sum(now[1:-1]), alarming)
        for name, source in list(self._sources.items()):
            if source.comparable:
                (_, usual), (_, recent) = source.shares()
                # A source that has fallen silent would otherwise alarm for ever.
                active = self._heard - source.last_heard < _USUAL
                alarming = active and abs(recent - usual) >= _RATE_CHANGE
                yield Shift("duplicate_rate", name, usual, recent, alarming)


def _instability(before: list[float], now: list[float]) -> float:
    floor = 1 / _RECENT  # An empty band would make it infinite.
    pairs = zip(before, now, strict=True)
    return sum((b - a) * math.log((b + floor) / (a + floor)) for a, b in pairs)
