"""What the scorer could not tell, as one question for each job or pair of jobs."""

import heapq
from collections.abc import Mapping

import msgspec

from samejob.intake.posting import Ref
from samejob.review.decisions import Ledger
from samejob.review.listing import Listing

Jobs = frozenset[str]


class Question(msgspec.Struct):
    """Are `a` and the later `b` one job? The answer also settles the postings in `also`."""

    a: Ref
    b: Ref
    verdict: str
    confidence: float
    also: list[Ref]
    # The queue is sorted by this. Ask for what comes `after` it to skip.
    place: int


class Queue:
    """Kept up to date posting by posting: call `reconsider` for each one that changed."""

    def __init__(self, market: str, listings: Mapping[Ref, Listing], ledger: Ledger) -> None:
        self._market, self._listings, self._ledger = market, listings, ledger
        self._doubts: dict[Ref, Ref] = {}
        self._doubters: dict[Ref, set[Ref]] = {}
        self._open: dict[Ref, Jobs] = {}
        self._places: dict[Jobs, dict[Ref, int]] = {}

    def __len__(self) -> int:
        return len(self._places)

    def about(self, jobs: Jobs) -> list[Listing]:
        """The open doubts within one job or between two, the greatest first."""
        places = self._places.get(jobs, {})
        return [self._listings[ref] for ref in sorted(places, key=places.__getitem__)]

    def questions(self, most: int, after: int = -1) -> list[Question]:
        """The most doubtful first."""
        heads = ((min(places.values()), jobs) for jobs, places in self._places.items())
        ahead = heapq.nsmallest(most, (head for head in heads if head[0] > after))
        return [self._question(*head) for head in ahead]

    def reconsider(self, posting: Ref) -> None:
        if other := self._doubts.pop(posting, None):
            self._doubters[other].remove(posting)
            if not self._doubters[other]:
                del self._doubters[other]
        if (listing := self._listings.get(posting)) and listing.doubt:
            self._doubts[posting] = listing.doubt
            self._doubters.setdefault(listing.doubt, set()).add(posting)
        for doubter in (posting, *self._doubters.get(posting, ())):
            self._withdraw(doubter)
            self._ask(doubter)

    def _withdraw(self, posting: Ref) -> None:
        if jobs := self._open.pop(posting, None):
            del self._places[jobs][posting]
            if not self._places[jobs]:
                del self._places[jobs]

    def _ask(self, posting: Ref) -> None:
        if posting not in self._doubts or not (other := self._listings.get(self._doubts[posting])):
            return
        listing = self._listings[posting]
        # If they no longer stand as the scorer put them, a reviewer has moved one.
        moved = listing.duplicate != (listing.job_id == other.job_id)
        if not moved and not self._ledger.settles(self._market, posting, other.ref):
            jobs = self._open[posting] = frozenset((listing.job_id, other.job_id))
            place = round(listing.confidence * 1000) * 10**12 + listing.arrived
            self._places.setdefault(jobs, {})[posting] = place

    def _question(self, place: int, jobs: Jobs) -> Question:
        first, *others = self.about(jobs)
        verdict = "duplicate" if first.duplicate else "unique"
        also = [listing.ref for listing in others]
        return Question(self._doubts[first.ref], first.ref, verdict, first.confidence, also, place)
