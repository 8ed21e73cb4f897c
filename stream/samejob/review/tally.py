"""Running counts of a window, so that the overview need not go through it."""

from collections import Counter, defaultdict
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from samejob.review.listing import Listing

DAY = 86_400

Day = int | None
Key = TypeVar("Key")


class Tally:
    """A posting counts on the day when it was first seen."""

    def __init__(self) -> None:
        self.by_day: Counter[tuple[Day, bool]] = Counter()
        self.by_source: Counter[tuple[str, bool]] = Counter()
        # Of each day, the skills of the postings that founded a job: copies are no demand.
        self._skills: dict[Day, dict[int, bytes]] = defaultdict(dict)

    def count(self, listing: Listing, change: int) -> None:
        day = None if listing.first_seen is None else listing.first_seen // DAY
        _add(self.by_day, (day, listing.duplicate), change)
        _add(self.by_source, (listing.ref.source, listing.duplicate), change)
        if change > 0 and not listing.duplicate:
            self._skills[day][listing.arrived] = listing.skills
        elif not listing.duplicate:
            del self._skills[day][listing.arrived]

    def skills(self, days: range, terms: int) -> tuple[int, NDArray[np.int64]]:
        """How many jobs began on those days, and how many of them name each term."""
        jobs = [self._skills[day] for day in days if day in self._skills]
        named = b"".join(b"".join(of_day.values()) for of_day in jobs)
        return sum(map(len, jobs)), np.bincount(np.frombuffer(named, np.uint16), minlength=terms)


def _add(counter: Counter[Key], key: Key, change: int) -> None:
    counter[key] += change
    if not counter[key]:
        del counter[key]
