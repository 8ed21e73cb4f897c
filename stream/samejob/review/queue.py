"""What the scorer could not tell, as one question for each job or pair of jobs."""

from collections import defaultdict

import msgspec

from samejob.intake.posting import Ref
from samejob.review.catalogue import Catalogue
from samejob.review.decisions import Ledger
from samejob.review.listing import Listing


class Question(msgspec.Struct):
    """Are `a` and the later `b` one job? The answer also settles the postings in `also`."""

    a: Ref
    b: Ref
    verdict: str
    confidence: float
    also: list[Ref]
    # The queue is sorted by this. Ask for what comes `after` it to skip.
    place: int


def questions(catalogue: Catalogue, ledger: Ledger, after: int = -1) -> list[Question]:
    """The most doubtful first."""
    asked = []
    for group in open_doubts(catalogue, ledger).values():
        first, *others = sorted(group, key=_place)
        if first.doubt and (place := _place(first)) > after:
            verdict = "duplicate" if first.duplicate else "unique"
            also = [listing.ref for listing in others]
            asked.append(Question(first.doubt, first.ref, verdict, first.confidence, also, place))
    return sorted(asked, key=lambda question: question.place)


def open_doubts(catalogue: Catalogue, ledger: Ledger) -> dict[frozenset[str], list[Listing]]:
    """By the one job or the two jobs that they concern."""
    groups = defaultdict(list)
    for listing in catalogue.doubtful.values():
        other = catalogue.listings.get(listing.doubt) if listing.doubt else None
        # If they no longer stand as the scorer put them, a reviewer has moved one.
        if not other or listing.duplicate != (listing.job_id == other.job_id):
            continue
        if not ledger.settles(catalogue.name, listing.ref, other.ref):
            groups[frozenset((listing.job_id, other.job_id))].append(listing)
    return groups


def _place(listing: Listing) -> int:
    return round(listing.confidence * 1000) * 10**12 + listing.arrived
