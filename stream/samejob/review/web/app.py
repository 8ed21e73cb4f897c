"""The web application."""

import io
from typing import IO, Any

from flask import Flask, Request, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from samejob.errors import BadPosting, SamejobError
from samejob.review.desk import Desk
from samejob.review.jobs import NotFound
from samejob.review.web import charts, wording
from samejob.review.web.api import api
from samejob.review.web.guard import guard
from samejob.review.web.openapi import Problem, reply
from samejob.review.web.pages import pages
from samejob.review.web.server import BODY_BYTES, UPLOAD_BYTES


class _Request(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        return io.BytesIO()  # By default a large résumé would go to a temporary file.


def create_app(desk: Desk, token: str | None = None) -> Flask:
    app = Flask(__name__)
    app.request_class = _Request
    app.extensions["desk"] = desk
    app.config.update(MAX_CONTENT_LENGTH=BODY_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(charts=charts)
    guard(app, token)
    app.before_request(_allow_uploads)
    app.register_blueprint(pages)
    app.register_blueprint(api.blueprint)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(SamejobError, _refuse)

    @app.get("/openapi.json")
    def openapi() -> Response:
        return reply(api.document())

    return app


def _allow_uploads() -> None:
    if request.endpoint in ("api.rank_jobs", "pages.match"):
        request.max_content_length = UPLOAD_BYTES


def _refuse(error: Exception) -> ResponseReturnValue:
    if isinstance(error, RequestEntityTooLarge):
        status, cause = 413, f"the request is over {request.max_content_length:,} bytes"
    elif isinstance(error, HTTPException):
        status, cause = error.code or 500, error.description or ""
    else:
        status = (
            404 if isinstance(error, NotFound) else 400 if isinstance(error, BadPosting) else 503
        )
        cause = str(error)
    cause = cause.encode(errors="replace").decode()
    if not request.path.startswith("/api/"):
        return render_template("error.html", status=status, cause=cause), status
    response = reply(Problem(cause), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
