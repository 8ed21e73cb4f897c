"""A layout is a shape and the user's `--map`, fitted to one set of columns."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import msgspec

from samejob.errors import SamejobError
from samejob.intake import limits, values
from samejob.intake.paths import Bound, Getter, Spec, bind, column_key, joined, paragraphs
from samejob.intake.shapes import OURS, SHAPES, Shape

_READERS: dict[str, Callable[[Any], Any]] = {
    "source": values.read_name,
    "id": values.read_id,
    "title": values.read_line,
    "description": values.read_text,
    "company": values.read_label,
    "location": values.read_label,
    "url": values.read_line,
    "direct_url": values.read_line,
    "closed": values.read_flag,
    "market": values.read_name,
    "meta": values.read_meta,
}
_MARKS = [(set(map(column_key, mark.split())), shape) for shape in SHAPES for mark in shape.marks]
_NO_CHANCE = 3  # so many known names in one record are no coincidence
_LISTED_COLUMNS = 40
_KEPT_LAYOUTS, _KEPT_CHARACTERS = 512, 20_000


class Layout(msgspec.Struct):
    shape: Shape
    fields: dict[str, Bound]
    steps: list[tuple[str, Getter, Callable[[Any], Any]]]  # for every field but the dates
    unread: list[Any]
    problem: str | None  # why no record with these columns can be a posting


_kept: dict[tuple[tuple[Any, ...], tuple[str, ...]], Layout] = {}


def layout_for(columns: tuple[Any, ...], mapped: tuple[str, ...]) -> Layout:
    layout = _kept.get((columns, mapped))
    if layout is None:
        layout = _fit(columns, mapped)
        # Not `lru_cache`, which would hold on to megabytes of keys from each odd message.
        if sum(len(str(column)) + 1 for column in columns) <= _KEPT_CHARACTERS:
            if len(_kept) >= _KEPT_LAYOUTS:
                _kept.clear()
            _kept[columns, mapped] = layout
    return layout


def _fit(columns: tuple[Any, ...], mapped: tuple[str, ...]) -> Layout:
    if len(columns) > limits.COLUMNS:
        return Layout(OURS, {}, [], [], f"{len(columns):,} fields; the limit is {limits.COLUMNS:,}")
    by_key = _by_key(columns)
    shape = next((shape for mark, shape in _MARKS if mark <= by_key.keys()), OURS)
    users = parse_map(mapped)
    fields: dict[str, Bound] = {}
    is_mapped = False
    for name, ours in OURS.fields.items():
        if users.get(name) == ():
            continue
        theirs = () if shape is OURS else shape.fields.get(name, ())
        if bound := bind(users.get(name, ()), by_key):
            is_mapped = True
        elif name in ("source", "id"):  # an identity that the user added beats the board's
            bound = bind((ours, theirs), by_key)
        else:
            bound = bind(theirs, by_key) or bind(ours, by_key)
        if bound:
            fields[name] = bound
    read = {column for bound in fields.values() for column in bound.columns}
    unread = [column for column in columns if column not in read]
    # "Description" alone among French columns is a chance hit, and would lose all the others.
    known = (
        "title" in fields
        or ("closed" in fields and not fields.keys().isdisjoint(("id", "url")))
        or ("description" in fields and (is_mapped or len(read) >= min(len(unread), _NO_CHANCE)))
    )
    steps = [(name, fields[name].get, how) for name, how in _READERS.items() if name in fields]
    return Layout(shape, fields, steps, unread, None if known else _unknown(columns, unread))


@lru_cache(maxsize=16)
def parse_map(mapped: tuple[str, ...]) -> dict[str, Spec]:
    """A field that is named twice joins its columns, and `FIELD=` leaves it unread."""
    columns: dict[str, list[str]] = {}
    for item in mapped:
        field, equals, column = (part.strip() for part in item.partition("="))
        if not equals or field.lower() not in OURS.fields:
            raise SamejobError(
                f"--map {item}: write FIELD=COLUMN, where FIELD is one of {', '.join(OURS.fields)}"
            )
        columns.setdefault(field.lower(), []).extend([column] if column else [])
    return {field: _spec(field, paths) for field, paths in columns.items()}


def unmatched(columns: tuple[Any, ...], mapped: tuple[str, ...]) -> list[str]:
    """A note for each `--map` that names a column which is not there."""
    by_key = _by_key(columns)
    return [
        f"--map {item}: no such field among {_listed(columns)}"
        for item in mapped
        if (column := item.partition("=")[2].strip()) and not bind(column, by_key)
    ]


def _spec(field: str, paths: list[str]) -> Spec:
    if len(paths) < 2:
        return tuple(paths)
    return paragraphs(*paths) if field == "description" else joined(", ", *paths)


def _by_key(columns: tuple[Any, ...]) -> dict[str, Any]:
    """Of "ID" and "id", the one that is spelt our way wins, and else the first."""
    ranked = sorted(columns, key=lambda column: column not in OURS.fields)
    return {key: column for column in reversed(ranked) if (key := column_key(column))}


def _unknown(columns: tuple[Any, ...], unread: list[Any]) -> str:
    if not columns:
        return "needs a title or a description, and has no fields"
    if not unread:
        return f"needs a title or a description, and has only {_listed(columns)}"
    return (
        f"unknown shape: no title among the fields {_listed(columns)}. Say which field holds "
        f"what, as in --map title={values.shown(str(unread[0]))} --map description=..."
    )


def _listed(columns: Iterable[Any]) -> str:
    names = [values.shown(str(column)) for column in columns]
    more = len(names) - _LISTED_COLUMNS
    return ", ".join(names[:_LISTED_COLUMNS]) + (f" and {more} more" if more > 0 else "")
