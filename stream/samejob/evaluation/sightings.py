"""Labelled postings, in the order in which `scan` would score them."""

from collections.abc import Iterator, Sequence

from samejob.detector import Detector
from samejob.errors import BadPosting
from samejob.features.sighting import Sighting
from samejob.features.times import time_of, time_order
from samejob.intake.posting import Posting


def order_of(postings: Sequence[Posting]) -> list[int]:
    return time_order([*map(time_of, postings)])


def sighted(
    postings: Sequence[Posting], rows: Sequence[int], detector: Detector
) -> Iterator[tuple[int, Sighting]]:
    """These rows, prepared. One that `scan` would refuse, such as bare markup, is left out."""
    for row in rows:
        try:
            sighting = detector.prepare(postings[row])
        except BadPosting:
            continue
        yield row, sighting
