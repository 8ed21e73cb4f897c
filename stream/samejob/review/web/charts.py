"""The arithmetic of the charts. The templates draw them as SVG, in percent."""

import math
from collections.abc import Sequence

from samejob.review.jobs import Job, Member


def ceiling(values: Sequence[float]) -> float:
    """A round top for an axis, whose half is whole too."""
    highest = max([*values, 2])
    unit = 10.0 ** math.floor(math.log10(highest))
    tops = (step * unit for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
    return next(top for top in tops if top >= highest and round(top, 6) % 2 == 0)


def line(values: Sequence[float], top: float) -> str:
    """The points of a polyline in a box of 100 by 100."""
    values = [*values] * 2 if len(values) == 1 else values
    last = len(values) - 1
    return " ".join(
        f"{100 * at / last:.2f},{100 - 100 * v / top:.2f}" for at, v in enumerate(values)
    )


def stretch(member: Member, job: Job) -> tuple[float, float] | None:
    """Where a posting starts and ends on its job's timeline."""
    if not (job.first_seen and job.last_seen and member.first_seen and member.last_seen):
        return None
    whole = (job.last_seen - job.first_seen).total_seconds() or 1
    start, end = (
        (when - job.first_seen).total_seconds() for when in (member.first_seen, member.last_seen)
    )
    return 100 * start / whole, 100 * end / whole
