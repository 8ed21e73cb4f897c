"""What a request is about, read and checked."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import msgspec
from flask import abort, current_app, request

from samejob.review.catalogue import Catalogue
from samejob.review.desk import Desk

T = TypeVar("T")


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def market(named: str | None = None) -> str:
    """The one named here or in the query, or else the first that is configured."""
    known = desk().catalogues
    name = named or request.args.get("market") or next(iter(known))
    if name not in known:
        abort(400, f"the market {name[:80]!r} is not configured (known: {', '.join(known)})")
    return name


@contextmanager
def reading() -> Iterator[Catalogue]:
    with desk().reading():
        yield desk().catalogues[market()]


def fields(values: Mapping[str, str], kind: type[T]) -> T:
    """A query or a form. A field that was left empty counts as not given."""
    given = {name: value for name, value in values.items() if value and name != "market"}
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        abort(400, str(error))
