"""Jobs for a résumé, which lives only as long as its request."""

from typing import Annotated

import msgspec
from flask import abort, request
from msgspec import Meta

from samejob.errors import SamejobError
from samejob.ranking.documents import BadResume
from samejob.ranking.filters import Filters
from samejob.ranking.ranker import Match, Ranker
from samejob.review.web.context import reading


class Wishes(msgspec.Struct):
    top: Annotated[int, Meta(ge=1, le=200, description="How many jobs.")] = 20
    place: Annotated[str | None, Meta(description="A town, region or country.")] = None
    remote: Annotated[bool | None, Meta(description="Only fully remote jobs, or none.")] = None
    max_age_days: Annotated[float | None, Meta(description="Days since it was last seen.")] = None


def rank_upload(wishes: Wishes) -> list[Match]:
    with reading() as catalogue:
        ranker = Ranker(catalogue.market)
    try:
        place, age = wishes.place, wishes.max_age_days
        filters = Filters(place=place, remote=wishes.remote, max_age_days=age)
        resume = ranker.read(_document())  # A large PDF takes long, and nobody need wait for it.
    except BadResume as problem:
        abort(400, f"cannot use the résumé: {problem}")
    except SamejobError as problem:
        abort(400, str(problem))
    with reading():
        return ranker.rank(resume, wishes.top, filters)


def _document() -> bytes | str:
    """The request's body, or the file or the text in its form."""
    if request.mimetype != "multipart/form-data":
        return request.get_data()
    file = request.files.get("resume")
    return file.read() if file else request.form.get("resume", "")
