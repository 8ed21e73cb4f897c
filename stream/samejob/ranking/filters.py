"""Which postings a recruiter wants to see at all."""

import time
from collections.abc import Callable
from functools import cache

import msgspec

from samejob.errors import SamejobError
from samejob.features.locations import places_in
from samejob.features.places import Nearness, compare_places, read_place
from samejob.features.workmode import Mode
from samejob.matching.window import Entry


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

    def test(self) -> Callable[[Entry], bool]:
        """The filters as of now."""
        earliest = time.time() - self.max_age_days * 86_400 if self.max_age_days else None
        in_reach = cache(self._in_reach)

        def passes(entry: Entry) -> bool:
            remote = entry.offer.mode == Mode.REMOTE
            return (
                self.remote in (None, remote)
                and (earliest is None or (entry.time is not None and entry.time >= earliest))
                and (not self.place or in_reach(self.place, entry.offer.location, remote))
            )

        return passes

    @staticmethod
    def _in_reach(place: str, location: str, remote: bool) -> bool:
        nearness = compare_places(place, location)
        if nearness == Nearness.WITHIN and not remote:
            # A desk somewhere in Germany is no job in Berlin.
            return read_place(location).precision > 1 or read_place(place).precision == 1
        return remote if nearness == Nearness.UNKNOWN else nearness != Nearness.CONFLICT
