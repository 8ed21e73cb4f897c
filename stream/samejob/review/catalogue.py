"""One market's postings, indexed for people. The text stays with the supply."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from samejob.detector import Detector
from samejob.intake.posting import Posting, Ref
from samejob.matching.drift import Drift
from samejob.matching.market import Market
from samejob.matching.messages import Verdict
from samejob.review.decisions import Ledger
from samejob.review.listing import Listing, make_listing
from samejob.review.queue import Queue
from samejob.review.search import Search
from samejob.review.supply import Supply
from samejob.review.tally import Tally

_STEP = 100  # Postings filed at a time; a request waits for no more than that.


class Catalogue:
    def __init__(self, supply: Supply, name: str, ledger: Ledger) -> None:
        self.supply, self.name, self._ledger = supply, name, ledger
        self._clear()

    def _clear(self) -> None:
        self.listings: dict[Ref, Listing] = {}
        self.queue = Queue(self.name, self.listings, self._ledger)
        self.jobs: dict[str, dict[int, Listing]] = {}
        self.tally, self.drift = Tally(), Drift()
        self._search = Search()
        self._numbered: dict[int, Listing] = {}
        self._unfiled: deque[Ref] = deque()

    @property
    def detector(self) -> Detector:
        return self.supply.detector(self.name)

    @property
    def market(self) -> Market:
        return self.detector.market(self.name)

    def step(self) -> bool:
        """Take in some of what has changed. Returns whether more is waiting."""
        if not self._unfiled:
            self._follow()
        postings = [self._unfiled[at] for at in range(min(_STEP, len(self._unfiled)))]
        if postings:
            firsts = self.supply.first_verdicts(self.name, postings)
            for ref, first, latest in zip(postings, firsts, self.verdicts(postings), strict=True):
                self._refile(ref, first or latest, latest)
                self.queue.reconsider(self._unfiled.popleft())
        return bool(self._unfiled)

    def verdicts(self, postings: Sequence[Ref]) -> list[Verdict | None]:
        return self.supply.verdicts(self.name, postings)

    def with_text(self, listings: Sequence[Listing]) -> list[tuple[Listing, Posting]]:
        """Without those that were erased a moment ago."""
        verdicts = self.verdicts([listing.ref for listing in listings])
        pairs = zip(listings, verdicts, strict=True)
        return [(listing, verdict.posting) for listing, verdict in pairs if verdict]

    def members(self, job_id: str) -> list[Listing]:
        """The employer's own ad first."""
        return sorted(self.jobs.get(job_id, {}).values(), key=lambda listing: listing.merit)

    def skills(self, listing: Listing) -> list[str]:
        vocabulary = self.market.window.vocabulary
        terms = np.frombuffer(listing.skills, np.uint16)
        return [vocabulary.names[term] for term in terms[~vocabulary.is_role[terms]].tolist()]

    def find(
        self, text: str = "", *, source: str | None = None, id: str = "", link: str = ""
    ) -> Iterator[Listing]:
        """The latest arrival first."""
        numbers = self._search.find(text, source=source, id=id, link=link)
        return map(self._numbered.__getitem__, numbers)

    def _follow(self) -> None:
        changed = self.supply.follow(self.name)
        if changed is None:
            self._clear()
            arrivals = {entry.ref: entry.arrived for entry in self.market.members()}
        else:
            find = self.market.window.find
            arrivals = {ref: entry.arrived if (entry := find(ref)) else 0 for ref in changed}
        self._unfiled += sorted(arrivals, key=arrivals.__getitem__)

    def _refile(self, ref: Ref, first: Verdict | None, latest: Verdict | None) -> None:
        if known := self.listings.get(ref):
            self._remove(known)
        window = self.market.window
        slot = window.slot_of(ref.source, ref.id)
        if not (slot and first and latest and (entry := window[slot]).job_id):
            return
        listing = make_listing(window, slot, entry, first, latest.posting)
        if known and known.arrived == listing.arrived:
            listing.first_seen = known.first_seen
        else:
            self.drift.observe(first)
        self.listings[listing.ref] = self._numbered[listing.arrived] = listing
        self.jobs.setdefault(listing.job_id, {})[listing.arrived] = listing
        self.tally.count(listing, 1)
        self._search.add(listing.arrived, latest.posting, self.skills(listing))

    def _remove(self, listing: Listing) -> None:
        job = self.jobs[listing.job_id]
        del self.listings[listing.ref], self._numbered[listing.arrived], job[listing.arrived]
        if not job:
            del self.jobs[listing.job_id]
        self.tally.count(listing, -1)
        self._search.remove(listing.arrived)
