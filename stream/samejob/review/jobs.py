"""Jobs as the pages and the API show them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Annotated

import msgspec
from msgspec import Meta

from samejob.errors import SamejobError
from samejob.intake.posting import Posting, Ref
from samejob.review.catalogue import Catalogue
from samejob.review.listing import Listing

MOST_MEMBERS = 200
PAGE = 25


class NotFound(SamejobError):
    pass


class Summary(msgspec.Struct):
    """A job, in the words of its best posting. It is closed once all its postings are."""

    job_id: str
    market: str
    title: str
    company: str
    location: str
    link: str
    closed: bool
    first_seen: datetime | None
    last_seen: datetime | None
    posting_count: int
    sources: list[str]
    skills: list[str]


class Member(msgspec.Struct):
    """A posting of a job. `own_ad`: it comes from the employer's own site."""

    posting: Posting
    own_ad: bool
    agency: bool
    closed: bool
    first_seen: datetime | None
    last_seen: datetime | None


class Job(Summary):
    """A job with up to 200 of its postings, the employer's own ad first."""

    places: list[str]
    postings: list[Member]


class Query(msgspec.Struct, forbid_unknown_fields=True):
    q: Annotated[
        str, Meta(description="Words of the title, employer, place or skills; an id; or a link.")
    ] = ""
    source: Annotated[str | None, Meta(description="Only jobs posted on this source.")] = None
    copies: Annotated[bool, Meta(description="Only jobs with several postings.")] = False
    open: Annotated[bool, Meta(description="Only jobs with an open posting.")] = False
    offset: Annotated[int, Meta(ge=0, le=10**9, description="Jobs to pass over.")] = 0


class Found(msgspec.Struct):
    """The latest first. `next_offset` is null on the last page."""

    jobs: list[Summary]
    next_offset: int | None


def job(catalogue: Catalogue, job_id: str) -> Job:
    listings = catalogue.members(job_id)
    if not (found := catalogue.with_text(listings[:MOST_MEMBERS])):
        raise NotFound(f"the window holds no job {job_id[:80]!r}")
    members = [
        Member(
            posting, at.own_ad, at.agency, at.closed, moment(at.first_seen), moment(at.last_seen)
        )
        for at, posting in found
    ]
    places = _distinct(posting.location for _, posting in found)
    summary = msgspec.structs.asdict(_summary(catalogue, *found[0]))
    return Job(**summary, places=places, postings=members)


def related(catalogue: Catalogue, job_id: str) -> list[Summary]:
    """The same ad for other places, as far as this job's postings met it on arrival."""
    postings = [listing.ref for listing in catalogue.members(job_id)[:PAGE]]
    firsts = filter(None, catalogue.supply.first_verdicts(catalogue.name, postings))
    others = (catalogue.listings.get(Ref(m.source, m.id)) for v in firsts for m in v.related)
    return summaries(catalogue, (j for j in jobs_of(filter(None, others)) if j != job_id))


def summaries(catalogue: Catalogue, job_ids: Iterable[str]) -> list[Summary]:
    jobs = [catalogue.jobs[job_id].values() for job_id in job_ids if job_id in catalogue.jobs]
    best = [min(listings, key=lambda listing: listing.merit) for listings in jobs]
    return [_summary(catalogue, *found) for found in catalogue.with_text(best)]


def search(catalogue: Catalogue, query: Query) -> Found:
    text = query.q.strip()
    named = named_by(catalogue, text, query.source)
    worded = () if "://" in text else catalogue.find(text, source=query.source)
    job_ids = jobs_of(chain(named, worded))
    jobs = catalogue.jobs
    if query.copies:
        job_ids = (job_id for job_id in job_ids if len(jobs[job_id]) > 1)
    if query.open:
        job_ids = (job_id for job_id in job_ids if not _is_closed(jobs[job_id].values()))
    page = list(islice(job_ids, query.offset, query.offset + PAGE + 1))
    next_offset = query.offset + PAGE if len(page) > PAGE else None
    return Found(summaries(catalogue, page[:PAGE]), next_offset)


def named_by(catalogue: Catalogue, name: str, source: str | None = None) -> Iterator[Listing]:
    """By a job's id or the address of its page, or by a posting's id or link."""
    if name:
        yield from catalogue.members(name.rpartition("/jobs/")[2].partition("?")[0])
        yield from catalogue.find(id=name, source=source)
        yield from catalogue.find(link=name, source=source)


def jobs_of(listings: Iterable[Listing]) -> Iterator[str]:
    seen = set()
    for listing in listings:
        if listing.job_id not in seen:
            seen.add(listing.job_id)
            yield listing.job_id


def moment(time: int | None) -> datetime | None:
    return None if time is None else datetime.fromtimestamp(time, UTC)


def _summary(catalogue: Catalogue, best: Listing, posting: Posting) -> Summary:
    listings = catalogue.jobs[best.job_id].values()
    times = [t for at in listings for t in (at.first_seen, at.last_seen) if t is not None]
    return Summary(
        job_id=best.job_id,
        market=catalogue.name,
        title=posting.title,
        company=posting.company,
        location=posting.location,
        link=posting.direct_url or posting.url,
        closed=_is_closed(listings),
        first_seen=moment(min(times, default=None)),
        last_seen=moment(max(times, default=None)),
        posting_count=len(listings),
        sources=_distinct(listing.ref.source for listing in (best, *listings)),
        skills=catalogue.skills(best),
    )


def _is_closed(listings: Iterable[Listing]) -> bool:
    return all(listing.closed for listing in listings)


def _distinct(names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name]
