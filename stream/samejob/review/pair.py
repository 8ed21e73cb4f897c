"""Two postings of the window side by side, with the evidence about them."""

from typing import NamedTuple

from samejob.errors import BadPosting
from samejob.features.lookups import text_key
from samejob.features.sighting import Sighting
from samejob.features.sketch import same_role
from samejob.intake.posting import Posting, Ref
from samejob.matching.market import Market
from samejob.matching.messages import Evidence
from samejob.matching.pairs import compare
from samejob.matching.verdicts import named_scores
from samejob.review.catalogue import Catalogue
from samejob.review.jobs import NotFound, moment
from samejob.review.listing import Listing
from samejob.review.passages import Passage, boilerplate_of, few_differences, mark

_SIBLINGS_SEEN, _SIBLINGS_READ = 40, 6
_HEADINGS = ("title", "company", "location")
_LONGEST_HEADING = 300


class Side(NamedTuple):
    listing: Listing
    posting: Posting
    job_size: int
    headings: dict[str, list[Passage]]
    passages: list[Passage]
    own_skills: list[str]

    @property
    def differences(self) -> list[str] | None:
        return few_differences(self.passages)


class Pair:
    """The earlier posting is `a`. Raises NotFound."""

    def __init__(self, catalogue: Catalogue, one: Ref, other: Ref) -> None:
        if one == other:
            raise BadPosting("a and b are the same posting")
        self._catalogue = catalogue
        held = [catalogue.listings[ref] for ref in (one, other) if ref in catalogue.listings]
        found = catalogue.with_text(sorted(held, key=lambda listing: listing.arrived))
        for ref in {one, other} - {listing.ref for listing, _ in found}:
            raise NotFound(f"the window holds no posting {ref.id[:80]!r} of {ref.source[:80]!r}")
        (self.a, self._text_a), (self.b, self._text_b) = found
        self._siblings = catalogue.with_text(self._other_roles())

    @property
    def together(self) -> bool:
        return self.a.job_id == self.b.job_id

    @property
    def jobs(self) -> frozenset[str]:
        return frozenset((self.a.job_id, self.b.job_id))

    @property
    def shared_skills(self) -> list[str]:
        theirs = set(self._catalogue.skills(self.b))
        return [skill for skill in self._catalogue.skills(self.a) if skill in theirs]

    def sides(self) -> list[Side]:
        catalogue, shared = self._catalogue, set(self.shared_skills)
        boilerplate = boilerplate_of(posting.description for _, posting in self._siblings)
        texts = self._text_a, self._text_b
        return [
            Side(
                listing,
                posting,
                len(catalogue.jobs[listing.job_id]),
                {name: _heading(name, posting, other) for name in _HEADINGS},
                mark(posting.description, other.description, boilerplate),
                [skill for skill in catalogue.skills(listing) if skill not in shared],
            )
            for listing, posting, other in zip((self.a, self.b), texts, texts[::-1], strict=True)
        ]

    def evidence(self) -> Evidence:
        """What the scorer saw when `b` arrived, if it looked at `a`; else what it sees now."""
        catalogue = self._catalogue
        (first,) = catalogue.supply.first_verdicts(catalogue.name, [self.b.ref])
        closest = first.evidence.closest if first and first.evidence.scores else None
        if first and closest and Ref(closest.source, closest.id) == self.a.ref:
            return first.evidence
        # In the window itself `b` would be its own best match, which skews the scores.
        detector = catalogue.detector
        seconds, scorer = catalogue.market.window.seconds, detector.scorer
        scratch = Market(catalogue.name, seconds, detector.extractor, scorer)
        for listing, posting in (*self._siblings, (self.a, self._text_a)):
            scratch.decide(self._sight(listing, posting))
        comparison = compare(scratch, self._sight(self.b, self._text_b), self.a.ref)
        assert comparison
        return Evidence(scores=named_scores(comparison, scorer), conflict=comparison.conflict)

    def _sight(self, listing: Listing, posting: Posting) -> Sighting:
        return self._catalogue.detector.prepare(posting, moment(listing.last_seen))

    def _other_roles(self) -> list[Listing]:
        """Recent ads of both advertisers, whose text shows what is boilerplate."""
        window, listings = self._catalogue.market.window, self._catalogue.listings
        own = [window.slot_of(side.ref.source, side.ref.id) for side in (self.a, self.b)]
        slots = [slot for slot in own if slot]
        found: dict[str, Listing] = {}
        for employer in sorted({window[slot].offer.employer for slot in slots} - {""}):
            enough = len(found) + _SIBLINGS_READ
            for sibling in window.index.under(text_key(employer), _SIBLINGS_SEEN):
                sketch, listing = window.shelf[sibling], listings.get(window[sibling].ref)
                if not listing or listing.job_id in (self.a.job_id, self.b.job_id):
                    continue
                if not any(same_role(sketch, window.shelf[slot]) for slot in slots):
                    found.setdefault(listing.job_id, listing)
                if len(found) == enough:
                    break
        return list(found.values())


def _heading(field: str, posting: Posting, other: Posting) -> list[Passage]:
    """Word by word. What the other leaves out altogether is no difference."""
    ours = getattr(posting, field)[:_LONGEST_HEADING]
    return mark(ours, getattr(other, field) or ours, set(), shortest=1)
