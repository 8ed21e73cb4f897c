"""The figures of the overview."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta

import msgspec
import numpy as np

from samejob.matching.drift import Shift
from samejob.review.catalogue import Catalogue
from samejob.review.desk import Desk
from samejob.review.supply import Backlog, Rejected

_MOST_BARS, _MOST_SOURCES, _MOST_CAUSES, _MOST_SKILLS = 70, 12, 6, 10
_STRAYS = 0.005  # The share of postings at either end whose dates may be wrong.
_RECENT_SHARE = 0.25
_LEAST_SURPRISE = 3  # Standard errors.
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\d[\d,]*""")
_EPOCH = date(1970, 1, 1)


class Volume(msgspec.Struct):
    """The postings first seen in `days` days from `start`."""

    start: date
    days: int
    postings: int
    duplicates: int


class SourceCount(msgspec.Struct):
    source: str
    postings: int
    duplicates: int


class Cause(msgspec.Struct):
    """Rejections that differ only in their particulars."""

    count: int
    latest: Rejected


class Rise(msgspec.Struct):
    """The share of new jobs that name a skill: in the latest quarter of them, and before."""

    skill: str
    before: float
    now: float


class Overview(msgspec.Struct):
    """`rejections` (at most the latest 10,000) and `backlog` cover all markets.

    `backlog` has a sample for every five seconds of the last hour, and none over a file.
    """

    postings: int
    jobs: int
    to_review: int
    decisions: int
    volume: list[Volume]
    sources: list[SourceCount]
    rejections: int
    causes: list[Cause]
    backlog: list[Backlog]
    rising_skills: list[Rise]
    drift: list[Shift]


def overview(desk: Desk, catalogue: Catalogue) -> Overview:
    days = _days(catalogue)
    return Overview(
        postings=len(catalogue.listings),
        jobs=len(catalogue.jobs),
        to_review=len(catalogue.queue),
        decisions=sum(review.market == catalogue.name for review in desk.ledger),
        volume=_volume(catalogue, days),
        sources=sources(catalogue)[:_MOST_SOURCES],
        rejections=len(desk.rejections),
        causes=_causes(desk.rejections),
        backlog=list(desk.backlogs),
        rising_skills=_rising(catalogue, days),
        drift=list(catalogue.drift.shifts()),
    )


def sources(catalogue: Catalogue) -> list[SourceCount]:
    """The largest first."""
    tally = catalogue.tally.by_source
    counts = [
        SourceCount(name, tally[name, False] + tally[name, True], tally[name, True])
        for name in {name for name, _ in tally}
    ]
    return sorted(counts, key=lambda count: (-count.postings, count.source))


def _days(catalogue: Catalogue) -> range:
    start, last = _day_at(catalogue, _STRAYS), _day_at(catalogue, 1 - _STRAYS)
    if start is None or last is None:
        return range(0)
    # Strays are cut off only where they would stretch the chart.
    reach = max((last - start) // 10, 7)
    near = [d for d, _ in catalogue.tally.by_day if d is not None and -reach <= d - start]
    near = [day for day in near if day - last <= reach]
    return range(min(near), max(near) + 1)


def _day_at(catalogue: Catalogue, share: float) -> int | None:
    """The day by which that share of the dated postings had been seen."""
    counts = sorted((day, n) for (day, _), n in catalogue.tally.by_day.items() if day is not None)
    if not counts:
        return None
    totals = np.cumsum([count for _, count in counts])
    return counts[int(np.searchsorted(totals, share * totals[-1]))][0]


def _volume(catalogue: Catalogue, days: range) -> list[Volume]:
    step = 1 if len(days) <= _MOST_BARS else 7 * -(-len(days) // (7 * _MOST_BARS))
    bars = [Volume(_EPOCH + timedelta(start), step, 0, 0) for start in days[::step]]
    for (day, duplicate), count in catalogue.tally.by_day.items():
        if day is not None and day in days:
            bar = bars[(day - days.start) // step]
            bar.postings += count
            bar.duplicates += count * duplicate
    return bars


def _causes(rejections: Iterable[Rejected]) -> list[Cause]:
    counts: Counter[str] = Counter()
    latest = {}
    for rejection in rejections:
        kind = _PARTICULARS.sub("", rejection.cause[:100])
        counts[kind] += 1
        latest[kind] = rejection
    return [Cause(count, latest[kind]) for kind, count in counts.most_common(_MOST_CAUSES)]


def _rising(catalogue: Catalogue, days: range) -> list[Rise]:
    vocabulary, turn = catalogue.market.window.vocabulary, _day_at(catalogue, 1 - _RECENT_SHARE)
    if turn is None:
        return []
    old_jobs, old = catalogue.tally.skills(range(days.start, turn), len(vocabulary))
    new_jobs, new = catalogue.tally.skills(range(turn, days.stop), len(vocabulary))
    if not (old_jobs and new_jobs):
        return []
    before, now, overall = old / old_jobs, new / new_jobs, (old + new) / (old_jobs + new_jobs)
    error = np.sqrt(overall * (1 - overall) * (1 / old_jobs + 1 / new_jobs))
    surprise = np.where(vocabulary.is_role, 0, (now - before) / np.maximum(error, 1e-9))
    return [
        Rise(vocabulary.names[term], float(before[term]), float(now[term]))
        for term in np.argsort(-surprise)[:_MOST_SKILLS].tolist()
        if surprise[term] >= _LEAST_SURPRISE
    ]
