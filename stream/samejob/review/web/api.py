"""The HTTP API."""

import io
from itertools import islice
from typing import Annotated

import msgspec
from flask import abort, request
from msgspec import Meta

from samejob.errors import BadPosting
from samejob.intake.json_text import parse_json
from samejob.intake.posting import DEFAULT_MARKET, Posting, Ref
from samejob.intake.records import read_record
from samejob.matching.messages import Verdict
from samejob.ranking.ranker import Match
from samejob.review import jobs, overview, queue
from samejob.review.decisions import Review, write_pairs
from samejob.review.web.context import desk, market, reading
from samejob.review.web.openapi import Api
from samejob.review.web.resumes import Wishes, rank_upload

_MOST_QUESTIONS = 100

api = Api()


class Name(msgspec.Struct, forbid_unknown_fields=True):
    id: Annotated[str, Meta(description="A posting's id.")] = ""
    source: Annotated[str | None, Meta(description="Its source, if the id is not unique.")] = None
    link: Annotated[str, Meta(description="Any posting's link, in any spelling.")] = ""


class Receipt(msgspec.Struct):
    """`verdict` is null for a close, and while the posting is `pending`."""

    posting: Ref
    pending: bool
    verdict: Verdict | None


class NewDecision(msgspec.Struct, forbid_unknown_fields=True):
    """`same: null` takes the last decision on the two postings back."""

    a: Ref
    b: Ref
    same: bool | None
    market: str | None = None
    reviewer: Annotated[str, Meta(max_length=100)] = ""


class Decided(msgspec.Struct):
    """The jobs that the two postings are in now."""

    pending: bool
    job_of_a: str | None
    job_of_b: str | None


class After(msgspec.Struct, forbid_unknown_fields=True):
    after: Annotated[int, Meta(description="The `place` of the last question that you saw.")] = -1


@api.route("GET", "/api/jobs")
def search_jobs(query: jobs.Query) -> jobs.Found:
    """Search the jobs."""
    with reading() as catalogue:
        return jobs.search(catalogue, query)


@api.route("GET", "/api/jobs/{job_id}")
def get_job(job_id: str) -> jobs.Job:
    """Get a job by its id, from whichever market."""
    with reading() as chosen:
        holding = (each for each in desk().catalogues.values() if job_id in each.jobs)
        return jobs.job(next(holding, chosen), job_id)


@api.route("GET", "/api/lookup")
def look_up_job(query: Name) -> jobs.Job:
    """Get the job of a posting, by the posting's id or link.

    The answer is 409 if that names postings of several jobs.
    """
    if not (query.id or query.link):
        abort(400, "give a posting's id or link")
    with reading() as catalogue:
        listings = catalogue.find(source=query.source, id=query.id, link=query.link)
        job_ids = list(islice(jobs.jobs_of(listings), 2))
        if not job_ids:
            abort(404, "the window holds no such posting")
        if len(job_ids) > 1:
            abort(409, "that names postings of several jobs: add the source, or use /api/jobs")
        return jobs.job(catalogue, job_ids[0])


@api.route("POST", "/api/check", Posting)
def check_posting() -> Verdict:
    """Score a posting and store nothing.

    A unique posting has an empty `job_id`. Scrapers' own field names work too.
    """
    return desk().check(_posting())


@api.route("POST", "/api/postings", Posting)
def submit_posting() -> Receipt:
    """Add a posting to the window, or close one."""
    return Receipt(*desk().submit(_posting()))


@api.route("POST", "/api/decisions", NewDecision)
def record_decision() -> Decided:
    """Say that two postings are one job, or are not, or take that back."""
    try:
        new = msgspec.json.decode(_body(), type=NewDecision)
    except (ValueError, RecursionError) as error:
        abort(400, str(error))
    name = market(new.market)
    applied = desk().record(name, new.a, new.b, new.same, new.reviewer)
    with desk().reading():
        a, b = map(desk().catalogues[name].listings.get, (new.a, new.b))
        return Decided(not applied, a.job_id if a else None, b.job_id if b else None)


@api.route("GET", "/api/decisions")
def list_decisions() -> list[Review]:
    """List the decisions that stand, the oldest first."""
    with reading() as catalogue:
        return [review for review in desk().ledger if review.market == catalogue.name]


@api.route("GET", "/api/decisions.csv", media="text/csv")
def export_decisions() -> bytes:
    """Export the decisions as the pairs that `samejob evaluate` reads."""
    write_pairs(file := io.BytesIO(), list_decisions())
    return file.getvalue()


@api.route("GET", "/api/queue")
def list_questions(query: After) -> list[queue.Question]:
    """List the 100 most doubtful pairs that nobody has decided."""
    with reading() as catalogue:
        return catalogue.queue.questions(_MOST_QUESTIONS, query.after)


@api.route("GET", "/api/overview")
def get_overview() -> overview.Overview:
    """Get the figures behind the overview page."""
    with reading() as catalogue:
        return overview.overview(desk(), catalogue)


@api.route("POST", "/api/rank", bytes)
def rank_jobs(query: Wishes) -> list[Match]:
    """Rank the open jobs for a résumé.

    Send a PDF, DOCX or text file as the body, or as the field `resume` of a form. It is neither
    stored nor logged.
    """
    return rank_upload(query)


def _body() -> bytes:
    return request.get_data() or abort(400, "the request has no body")


def _posting() -> Posting:
    record = parse_json(_body())
    if not isinstance(record, dict):
        raise BadPosting("expected one posting, as a JSON object")
    posting = read_record(record, desk().supply.settings)
    if posting.market == DEFAULT_MARKET and "market" in request.args:
        posting.market = market()
    market(posting.market)
    return posting
