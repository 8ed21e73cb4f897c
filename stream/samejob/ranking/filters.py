"""Which postings a recruiter wants to see at all."""

import math
import time
from collections.abc import Callable
from functools import cache

import msgspec

from samejob.errors import SamejobError
from samejob.features.locations import places_in
from samejob.features.places import Nearness, compare_places, read_place
from samejob.features.sighting import Offer
from samejob.features.workmode import Mode


class Filters(msgspec.Struct, frozen=True, kw_only=True):
    """A job passes if one of its open postings passes all that are set."""

    place: str | None = None
    remote: bool | None = None  # True: only fully remote jobs. False: none of them.
    max_age_days: float | None = None  # Since the posting was last seen, by the clock.

    def __post_init__(self) -> None:
        if self.place and not places_in(self.place):
            raise SamejobError(f"{self.place[:80]!r} names no town, region or country")
        if self.max_age_days is not None and not self.max_age_days > 0:
            raise SamejobError("the age must be more than 0 days")

    def earliest(self) -> float:
        """In seconds since 1970."""
        return time.time() - self.max_age_days * 86_400 if self.max_age_days else -math.inf

    def offer_test(self) -> Callable[[Offer], bool]:
        """It judges each location once: a window has many postings but few places."""
        passes = cache(self._passes)
        return lambda offer: passes(offer.location, offer.mode)

    def _passes(self, location: str, mode: int) -> bool:
        remote = mode == Mode.REMOTE
        if self.remote not in (None, remote):
            return False
        if not self.place:
            return True
        nearness = compare_places(self.place, location)
        if nearness == Nearness.WITHIN and not remote:
            # A desk somewhere in Germany is no job in Berlin.
            return read_place(location).precision > 1 or read_place(self.place).precision == 1
        return remote if nearness == Nearness.UNKNOWN else nearness != Nearness.CONFLICT
