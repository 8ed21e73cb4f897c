"""The little that stays in memory of each posting, for lists, counts and the queue."""

import re
import sys

import msgspec

from samejob.features.links import link_key
from samejob.features.sketch import skills_of
from samejob.features.times import time_of
from samejob.intake.posting import Posting, Ref
from samejob.matching.messages import Verdict
from samejob.matching.window import Entry, Window

# A source or host with such a word is an employer's own site, or the system that runs it.
_OWN_SITES = frozenset(
    {"career", "careers", "karriere", "employer", "company"}
    | {"ashby", "ashbyhq", "breezy", "eightfold", "greenhouse", "icims", "jibe", "lever"}
    | {"myworkdayjobs", "myworkdaysite", "oraclecloud", "personio", "recruitee", "rippling"}
    | {"smartrecruiters", "softgarden", "successfactors", "teamtailor", "workable", "workday"}
)
_HOST = re.compile(r"(?:https?://)?([^/?#]*)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


class Listing(msgspec.Struct, gc=False):
    ref: Ref
    arrived: int
    job_id: str
    closed: bool
    first_seen: int | None
    last_seen: int | None
    # As the scorer saw it on arrival.
    duplicate: bool
    confidence: float
    # The posting that it may or may not be a copy of, if the scorer could not tell.
    doubt: Ref | None
    skills: bytes
    own_ad: bool
    direct_link: bool
    agency: bool
    length: int

    @property
    def merit(self) -> tuple[int, ...]:
        """Sorts a job's postings: the employer's own ad first, a summary last."""
        indirect = not self.own_ad, self.agency, self.closed, not self.direct_link
        return *indirect, -self.length, self.arrived


def make_listing(
    window: Window, slot: int, entry: Entry, first: Verdict, posting: Posting
) -> Listing:
    closest, sketch = first.evidence.closest, window.shelf[slot]
    doubt = Ref(closest.source, closest.id) if closest and first.needs_review else None
    first_seen = time_of(first.posting) if first.posting.seen_at else entry.time
    return Listing(
        ref=Ref(sys.intern(entry.source), entry.id),
        arrived=entry.arrived,
        job_id=entry.job_id,
        closed=entry.closed,
        first_seen=first_seen,
        last_seen=entry.time,
        duplicate=first.verdict == "duplicate",
        confidence=first.confidence,
        doubt=doubt,
        skills=skills_of(sketch).tobytes(),
        own_ad=not entry.agency and _is_own_ad(posting, entry.offer.employer),
        direct_link=bool(posting.direct_url),
        agency=entry.agency,
        length=len(posting.description),
    )


def link_name(url: str) -> str:
    """What all the spellings of a link have in common."""
    return link_key(url) or url.strip().partition("://")[2].removeprefix("www.").rstrip("/") or url


def _is_own_ad(posting: Posting, employer: str) -> bool:
    url, direct = posting.url, posting.direct_url
    if url and direct and link_name(url) == link_name(direct):
        return True
    host = found[1] if (found := _HOST.match(url)) else ""
    words = _WORD.findall(f"{posting.source} {host}".lower())
    return not _OWN_SITES.isdisjoint(words) or employer.replace(" ", "") in words
