"""Finds the postings in a response: a list, `{"jobs": [...]}`, a JSON-LD graph."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.layouts import layout_for

# What an envelope says of these holds for each posting that does not say otherwise.
INHERITED = ("source", "publisher", "company", "market", "seen_at")

# Under these keys, a list of objects is the postings even if the envelope has a title of its own.
_LISTS = frozenset({"@graph", "jobs", "jobPostings", "postings"})
_LIKELY = _LISTS | {"data", "results", "items", "content", "itemListElement"}
_SAMPLE = 20  # items of a list that are tried before it is taken to hold no postings


def unwrap(value: Any, mapped: tuple[str, ...]) -> Iterable[Any]:
    """The records in a JSON value. If none has a known shape, the likeliest, to be rejected."""
    if isinstance(value, dict) and _is_posting(value, mapped):
        return (value,)
    found = _Search(mapped).postings(value, limits.ENVELOPE_DEPTH)
    for first in found:
        return chain([first], found)
    if isinstance(value, dict):
        lists = (items for key, items in value.items() if key in _LIKELY or len(value) == 1)
        value = next((items for items in lists if _has_objects(items) or items == []), value)
    return value if isinstance(value, list) else (value,)


class _Search:
    def __init__(self, mapped: tuple[str, ...]) -> None:
        self._mapped = mapped
        self._others: set[int] = set()  # fitting a layout to each new set of keys takes time

    def postings(self, value: Any, depth: int, least: int = 1) -> Iterator[Any]:
        """`least` is how many fields, beside id and link, an object needs to be taken for one."""
        if isinstance(value, dict):
            if self._takes(value, least):
                yield value
            elif depth:
                yield from self._in_object(value, depth - 1, least)
        elif depth and isinstance(value, list):
            yield from self._in_list(value, depth - 1, least)

    def _takes(self, value: dict[str, Any], least: int) -> bool:
        fields = layout_for(tuple(value), self._mapped).fields.keys() - {"id", "url"}
        if len(fields) >= least and _is_posting(value, self._mapped):
            return True
        self._others.add(hash(tuple(value)))
        if len(self._others) > limits.UNKNOWN_SHAPES:
            raise BadPosting(f"more than {limits.UNKNOWN_SHAPES:,} kinds of object, none a posting")
        return False

    def _in_list(self, items: list[Any], depth: int, least: int) -> Iterator[Any]:
        """Beside a posting, an item that holds none is yielded too, so that it gets an answer."""
        waiting: list[Any] = []
        has_postings = False
        for item in items:
            found = self.postings(item, depth, least)
            if (first := next(found, None)) is not None:
                has_postings = True
                yield from chain(waiting, [first], found)
                waiting.clear()
            elif _is_other_node(item):
                continue
            elif has_postings:
                yield item
            else:
                waiting.append(item)
                if len(waiting) == _SAMPLE:
                    return

    def _in_object(self, envelope: dict[str, Any], depth: int, least: int) -> Iterator[Any]:
        inner = {key: value for key, value in envelope.items() if isinstance(value, dict | list)}
        shared = {name: envelope[name] for name in INHERITED if name in envelope}
        if not _LIKELY.isdisjoint(inner):
            inner = {key: value for key, value in inner.items() if key in _LIKELY}
        else:
            least = 2  # `{"category": {"title": "IT"}}` holds no posting
        for value in inner.values():
            for record in self.postings(value, depth, least):
                yield shared | record if isinstance(record, dict) else record


def _is_posting(value: dict[str, Any], mapped: tuple[str, ...]) -> bool:
    if not _LISTS.isdisjoint(value) and any(_has_objects(value.get(key)) for key in _LISTS):
        return False
    return not (layout_for(tuple(value), mapped).problem or _is_other_node(value))


def _has_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_other_node(value: Any) -> bool:
    """JSON-LD puts the site, its owner and its breadcrumbs beside the posting."""
    if not isinstance(value, dict) or "@type" not in value:
        return False
    kinds = value["@type"] if isinstance(value["@type"], list) else [value["@type"]]
    return not any(isinstance(kind, str) and kind.endswith("JobPosting") for kind in kinds)
