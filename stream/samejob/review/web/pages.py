"""The pages."""

import secrets
from typing import Any, Literal

import msgspec
from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from samejob.intake.posting import Ref
from samejob.matching.wording import describe
from samejob.review import jobs
from samejob.review import overview as figures
from samejob.review.catalogue import Catalogue
from samejob.review.pair import Pair
from samejob.review.web.api import api
from samejob.review.web.context import desk, fields, market, reading
from samejob.review.web.resumes import Wishes, rank_upload

_REVIEWER = "samejob_reviewer"  # Tells browsers apart, so that nobody undoes another's decision.
_YEAR = 365 * 86_400
_MOST_ALSO = 30

pages = Blueprint("pages", __name__)


class _Turn(msgspec.Struct):
    """A place in the queue, perhaps a chosen pair, and perhaps the answer to it."""

    after: int = -1
    a_source: str = ""
    a: str = ""
    b_source: str = ""
    b: str = ""
    answer: Literal["same", "different", None] = None
    # The reviewer came from a job's page and goes back to it.
    from_job: bool = False

    @property
    def pair(self) -> tuple[Ref, Ref]:
        return Ref(self.a_source, self.a), Ref(self.b_source, self.b)


@pages.url_defaults
def _keep_market(_: str, values: dict[str, Any]) -> None:
    if request.args.get("market") in desk().catalogues:
        values.setdefault("market", request.args["market"])


@pages.app_template_global()
def pair_url(a: Ref, b: Ref, endpoint: str = "pages.review", **more: Any) -> str:
    return url_for(endpoint, a_source=a.source, a=a.id, b_source=b.source, b=b.id, **more)


@pages.app_template_global()
def page_url(step: int) -> str:
    """The search on screen, some pages further on."""
    offset = max(request.args.get("offset", 0, int) + step * jobs.PAGE, 0)
    query = msgspec.structs.replace(fields(request.args, jobs.Query), offset=offset)
    return url_for("pages.search", **{k: v for k, v in msgspec.to_builtins(query).items() if v})


@pages.get("/")
def overview() -> str:
    with reading() as catalogue:
        return page("overview.html", catalogue, figures=figures.overview(desk(), catalogue))


@pages.get("/review")
def review() -> str:
    turn = fields(request.args, _Turn)
    with reading() as catalogue:
        ledger = desk().ledger
        ahead = catalogue.queue.questions(1, turn.after)
        reviewer = request.cookies.get(_REVIEWER)
        last = ledger.last_by(catalogue.name, reviewer) if reviewer else None
        if not (turn.a or ahead):
            return page("reviewed.html", catalogue, turn=turn, last=last)
        pair = Pair(catalogue, *turn.pair) if turn.a else Pair(catalogue, ahead[0].a, ahead[0].b)
        also = [listing for listing in catalogue.queue.about(pair.jobs) if listing is not pair.b]
        evidence = pair.evidence()
        return page(
            "review.html",
            catalogue,
            turn=turn,
            last=last,
            pair=pair,
            place=next((asked.place for asked in ahead if asked.b == pair.b.ref), turn.after),
            ruling=ledger.on(catalogue.name, pair.a.ref, pair.b.ref),
            conflict=evidence.conflict,
            reasons=describe(evidence.scores),
            also=catalogue.with_text(also[:_MOST_ALSO]),
            also_count=len(also),
        )


@pages.post("/review")
def decide() -> ResponseReturnValue:
    turn = fields(request.values, _Turn)
    if not turn.answer:
        abort(400, "the answer is missing")
    reviewer = request.cookies.get(_REVIEWER, "")[:32] or secrets.token_hex(8)
    desk().record(market(), *turn.pair, turn.answer == "same", reviewer)
    with reading() as catalogue:
        listing = catalogue.listings.get(turn.pair[0])
    if turn.from_job and listing:
        response = redirect(url_for(".job", job_id=listing.job_id), 303)
    else:
        response = redirect(url_for(".review", after=turn.after if turn.after >= 0 else None), 303)
    response.set_cookie(_REVIEWER, reviewer, _YEAR, httponly=True, samesite="Lax")
    return response


@pages.post("/review/undo")
def undo() -> ResponseReturnValue:
    turn = fields(request.values, _Turn)
    desk().record(market(), *turn.pair, None)
    with reading() as catalogue:
        held = all(posting in catalogue.listings for posting in turn.pair)
    return redirect(pair_url(*turn.pair, after=turn.after) if held else url_for(".review"), 303)


@pages.get("/jobs")
def search() -> str:
    query = fields(request.args, jobs.Query)
    with reading() as catalogue:
        found, sources = jobs.search(catalogue, query), figures.sources(catalogue)
        return page("search.html", catalogue, query=query, found=found, sources=sources)


@pages.get("/jobs/<job_id>")
def job(job_id: str) -> str:
    with reading() as catalogue:
        return page(
            "job.html",
            catalogue,
            job=jobs.job(catalogue, job_id),
            related=jobs.related(catalogue, job_id),
        )


@pages.get("/jobs/<job_id>/compare")
def compare(job_id: str) -> ResponseReturnValue:
    """With the job that `q` names: the way to a duplicate that the scorer missed."""
    text = request.args.get("q", "").strip()
    with reading() as catalogue:
        ours = catalogue.members(job_id)
        named = jobs.named_by(catalogue, text)
        other = next((listing for listing in named if listing.job_id != job_id), None)
    if not (ours and other):
        abort(404, f"no other job has the link or id {text[:200]!r}")
    return redirect(pair_url(ours[0].ref, other.ref, from_job=1))


@pages.route("/match", methods=["GET", "POST"])
def match() -> ResponseReturnValue:
    matches, problem = None, None
    try:
        if request.method == "POST":
            matches = rank_upload(fields(request.form, Wishes))
    except BadRequest as refusal:
        problem = refusal.description
    with reading() as catalogue:
        shown = jobs.summaries(catalogue, (found.job_id for found in matches or ()))
        by_id = {job.job_id: job for job in shown}
        html = page("match.html", catalogue, matches=matches, jobs=by_id, problem=problem)
    return html, 400 if problem else 200


@pages.get("/api")
def manual() -> str:
    with reading() as catalogue:
        return page("api.html", catalogue, document=api.document())


def page(template: str, catalogue: Catalogue, **values: Any) -> str:
    """Adds what the frame around every page shows."""
    return render_template(
        template,
        desk=desk(),
        market=catalogue.name,
        to_review=len(catalogue.queue),
        **values,
    )
