"""Who may ask, and what a browser may do with the answer."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from flask import Flask, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

_COOKIE = "samejob_pass"
_COOKIE_SECONDS = 30 * 86_400
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def guard(app: Flask, token: str | None) -> None:
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    if token:
        _require(app, token)
    else:
        app.before_request(_refuse_other_hosts)


def _refuse_other_sites() -> None:
    """A browser says where a request comes from. A program says nothing, and is no browser."""
    if request.method in ("GET", "HEAD"):
        return
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site != "same-origin" if site else origin and origin.partition("://")[2] != request.host:
        abort(403, "another site cannot send this")


def _refuse_other_hosts() -> None:
    """Any site can point a name of its own at 127.0.0.1, and would then count as this one."""
    if not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
        abort(403, "without a token, this server answers only as localhost")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response


def _require(app: Flask, token: str) -> None:
    """Programs send the token. A browser trades it for a cookie, which does not reveal it."""
    ticket = hmac.new(token.encode(), b"samejob pages", "sha256").hexdigest()

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        if (
            request.endpoint in ("static", "sign_in")
            or (scheme.lower() == "bearer" and _equal(bearer, token))
            or _equal(request.cookies.get(_COOKIE, ""), ticket)
        ):
            return None
        if request.path.startswith("/api/"):
            abort(401, "send the token as `Authorization: Bearer TOKEN`")
        return render_template("sign_in.html", back=request.full_path.rstrip("?")), 401

    @app.post("/sign-in")
    def sign_in() -> ResponseReturnValue:
        back = request.form.get("back", "")
        if not _equal(request.form.get("token", ""), token):
            return render_template("sign_in.html", back=back, wrong=True), 401
        here = back.startswith("/") and back[1:2] not in ("/", "\\") and back.isprintable()
        response = redirect(back if here else url_for("pages.overview"), 303)
        secure = request.headers.get("Origin", "").startswith("https:")  # Also behind a proxy.
        response.set_cookie(
            _COOKIE, ticket, _COOKIE_SECONDS, httponly=True, samesite="Lax", secure=secure
        )
        return response


def _equal(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
