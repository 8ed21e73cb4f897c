"""The words that the table of shapes is written in.

A path such as "company.name" says where a record keeps a value, and a tuple takes the first of
its paths that has one. A `Rule` makes one value out of others.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from operator import itemgetter
from typing import Any

import msgspec

from samejob.intake.values import few, is_missing, plain, read_label, read_text

Getter = Callable[[Mapping[Any, Any]], Any]


class Rule(msgspec.Struct):
    combine: Callable[..., Any]
    parts: "tuple[Spec, ...]"


Spec = str | Rule | tuple["Spec", ...]


class Bound(msgspec.Struct):
    """A spec fitted to one set of columns, and those of them that it reads."""

    get: Getter
    columns: tuple[Any, ...]


def column_key(name: Any) -> str:
    """One key for "job_url", "jobUrl" and "Job URL "."""
    return re.sub(r"[^\w@.]|_", "", unicodedata.normalize("NFKC", str(name)[:200]).casefold())


_path_key = cache(column_key)


def bind(spec: Spec, columns: Mapping[str, Any]) -> Bound | None:
    """None if the columns, which are listed by `column_key`, have nothing for the spec."""
    if isinstance(spec, str):
        return _bind_path(spec, columns)
    parts = [bind(part, columns) for part in (spec if isinstance(spec, tuple) else spec.parts)]
    present = [part for part in parts if part]
    if not present:
        return None
    read = tuple(dict.fromkeys(column for part in present for column in part.columns))
    if isinstance(spec, Rule):
        combine = spec.combine
        return Bound(lambda record: combine(*(p and p.get(record) for p in parts)), read)
    if len(read) == len(present) == 1:
        return present[0]
    return Bound(lambda record: _first(part.get(record) for part in present), read)


def paragraphs(*parts: Spec) -> Rule:
    """Texts one below the other. An object stands for its heading and its text."""

    def texts(value: Any) -> list[Any]:
        value = plain(value)
        sections = few(value) if isinstance(value, list) else [value]
        return [
            text
            for section in sections
            for text in (
                [section.get(key) for key in ("title", "text", "content")]
                if isinstance(section, Mapping)
                else [section]
            )
        ]

    def combine(*values: Any) -> str:
        return "\n\n".join(filter(None, (read_text(text) for v in values for text in texts(v))))

    return Rule(combine, parts)


def joined(separator: str, *parts: Spec, prefix: str = "") -> Rule:
    """Names or places in a row, each once."""

    def combine(*values: Any) -> str:
        return separator.join(filter(None, dict.fromkeys([prefix, *map(read_label, values)])))

    return Rule(combine, parts)


def found_in(part: Spec, pattern: str) -> Rule:
    """The pattern's group in a link."""

    def combine(link: Any) -> str | None:
        found = re.search(pattern, link) if isinstance(link, str) else None
        return found[1] if found else None

    return Rule(combine, (part,))


def edited(part: Spec, edit: Callable[[str], str]) -> Rule:
    return Rule(lambda value: edit(value) if isinstance(value, str) else value, (part,))


def remote_if(place: Spec, flag: Spec) -> Rule:
    """The place, which says "Remote" when the flag does."""

    def combine(where: Any, mode: Any) -> str | None:
        label = read_label(where)
        mode = plain(mode)
        said = isinstance(mode, str) and mode.strip().lower() in ("true", "remote", "telecommute")
        if not (mode is True or said) or (label and "remote" in label.lower()):
            return label
        return f"{label} (Remote)" if label else "Remote"

    return Rule(combine, (place, flag))


def _bind_path(path: str, columns: Mapping[str, Any]) -> Bound | None:
    if (key := _path_key(path)) in columns:  # also "company.name" in a flattened table
        return Bound(itemgetter(columns[key]), (columns[key],))
    root, *steps = path.split(".")
    if (key := _path_key(root)) not in columns:
        return None
    column = columns[key]

    def get(record: Mapping[Any, Any]) -> Any:
        value = record[column]
        for step in steps:
            value = plain(value)
            if isinstance(value, list):
                value = [item.get(step) for item in value if isinstance(item, Mapping)]
            else:
                value = value.get(step) if isinstance(value, Mapping) else None
        return value

    return Bound(get, (column,))


def _first(values: Any) -> Any:
    return next((value for value in values if not is_missing(value)), None)
