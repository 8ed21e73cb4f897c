"""A posting's time, and the order in which a file's rows are scored."""

from collections.abc import Sequence
from datetime import datetime

from samejob.intake.posting import Posting


def time_of(posting: Posting, fallback: datetime | None = None) -> int | None:
    """When the posting was seen, in seconds since 1970."""
    moment = posting.seen_at or fallback or posting.posted_at
    return int(moment.timestamp()) if moment else None


def time_order(times: Sequence[int | None]) -> list[int]:
    """The positions from the earliest to the latest, then the undated. Ties keep their order."""
    return sorted(range(len(times)), key=lambda at: (times[at] is None, times[at]))
