"""Finds the postings in a response: a list, `{"jobs": [...]}`, a JSON-LD graph."""

from typing import Any

from samejob.intake.layouts import layout_for

# Under these keys, a list of objects is the postings even if the envelope has a title of its own.
_LISTS = frozenset({"@graph", "jobs", "jobPostings", "postings"})
_LIKELY = _LISTS | {"data", "results", "items", "content", "itemListElement"}
# What an envelope says of these holds for each posting that does not say otherwise.
INHERITED = ("source", "publisher", "company", "market", "seen_at")
_DEPTH = 4
_SAMPLE = 20  # items of a list, or values of an object, that are searched for a posting


def unwrap(value: Any, mapped: tuple[str, ...]) -> list[Any]:
    """The records in a JSON value. One with no known posting in it is returned to be rejected."""
    found = _postings(value, mapped, _DEPTH)
    if found is not None:
        return found
    if isinstance(value, dict):
        lists = (items for key, items in value.items() if key in _LIKELY)
        value = next((items for items in lists if isinstance(items, list)), [value])
    return value if isinstance(value, list) else [value]


def _postings(value: Any, mapped: tuple[str, ...], depth: int) -> list[Any] | None:
    if isinstance(value, dict):
        wraps = not _LISTS.isdisjoint(value) and any(_objects(value.get(key)) for key in _LISTS)
        if not (wraps or layout_for(tuple(value), mapped).problem or _is_other_node(value)):
            return [value]
        return _inside(value, mapped, depth) if depth else None
    if not (depth and isinstance(value, list)):
        return None
    if all(_postings(item, mapped, depth - 1) is None for item in value[:_SAMPLE]):
        return None
    records = []
    for item in value:
        found = _postings(item, mapped, depth - 1)
        if found is not None:
            records += found
        elif not _is_other_node(item):
            records.append(item)
    return records


def _inside(envelope: dict[str, Any], mapped: tuple[str, ...], depth: int) -> list[Any] | None:
    keys = [key for key, value in envelope.items() if isinstance(value, dict | list)]
    for key in sorted(keys, key=lambda key: key not in _LIKELY)[:_SAMPLE]:
        value = envelope[key]
        if key in _LIKELY and value == []:
            return []
        # `{"category": {"title": "IT"}}` does not hold a posting.
        if key not in _LIKELY and not _is_promising(value, mapped):
            continue
        if (records := _postings(value, mapped, depth - 1)) is not None:
            shared = {name: envelope[name] for name in INHERITED if name in envelope}
            shared.pop(key, None)
            return [shared | record if isinstance(record, dict) else record for record in records]
    return None


def _is_promising(value: Any, mapped: tuple[str, ...]) -> bool:
    """It has more of a posting than a title, or nothing of one and may be a further envelope."""
    first = value[0] if _objects(value) else value
    if not isinstance(first, dict):
        return False
    layout = layout_for(tuple(first), mapped)
    return bool(layout.problem) or len(layout.fields.keys() - {"id", "url"}) > 1


def _objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_other_node(value: Any) -> bool:
    """JSON-LD puts the site, its owner and its breadcrumbs beside the posting."""
    if not isinstance(value, dict) or "@type" not in value:
        return False
    kinds = value["@type"] if isinstance(value["@type"], list) else [value["@type"]]
    return not any(isinstance(kind, str) and kind.endswith("JobPosting") for kind in kinds)
