"""One record becomes one posting."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.dates import DateOrder, read_date
from samejob.intake.layouts import Layout
from samejob.intake.posting import Posting
from samejob.intake.values import AmbiguousValue, OddValue, shown

NOTES = "samejob_notes"

# Without one of these a posting would be taken for another, or scored at the wrong time.
_ESSENTIAL = frozenset({"source", "id", "title", "description", "seen_at", "closed", "market"})
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\.)?([\w.-]{1,253})", re.IGNORECASE)
_INLINE_IMAGE = re.compile(r"data:image/[\w+.-]{1,20};base64,[\w+/=]+")
_PROSE = 300  # characters; longer than any name or link that is likely to go unread

_JSON_GROWTH = 6  # at most, over MessagePack: one byte can become \u0001

_encode = msgspec.json.Encoder().encode
_pack = msgspec.msgpack.Encoder().encode


def build_posting(
    record: Mapping[Any, Any], layout: Layout, order: DateOrder, now: datetime | None
) -> Posting:
    """An odd optional value is left out, and named in `meta[NOTES]`. Raises BadPosting."""
    if layout.problem:
        raise BadPosting(layout.problem)
    fields: dict[str, Any] = {}
    notes: list[str] = []
    for name, get, read in layout.steps:
        try:
            if (value := read(get(record))) is not None:
                fields[name] = value
        except OddValue as error:
            notes.append(_note(name, error))
    posting = Posting(**fields)

    for name in ("seen_at", "posted_at"):
        if bound := layout.fields.get(name):
            try:
                time = read_date(bound.get(record), order, now)
                if time and now and time - now > limits.CLOCK_SKEW:
                    raise OddValue(f"{time:%Y-%m-%d} is in the future; it was {now:%Y-%m-%d} then")
                setattr(posting, name, time)
                now = time or now
            except OddValue as error:
                notes.append(_note(name, error))

    if not posting.source:
        posting.source = layout.shape.source or _host(posting.url)
    if not posting.description:
        _require_content(posting)
        notes += _unread_prose(record, layout)
    if "title" not in layout.fields and layout.unread and not posting.closed:
        notes.append("no title was read; if a field holds one, name it with --map title=...")
    if notes:
        posting.meta = (posting.meta or {}) | {NOTES: notes}
    _require_fit(posting)
    return posting


def _note(field: str, error: OddValue) -> str:
    if field in _ESSENTIAL and not isinstance(error, AmbiguousValue):
        raise BadPosting(str(error), field)
    return f"{field} left out: {error}"


def _host(url: str) -> str:
    found = _HOST.match(url)
    return found[1].lower() if found else ""


def _require_content(posting: Posting) -> None:
    if posting.title or (posting.closed and (posting.id or posting.url or posting.direct_url)):
        return
    if posting.closed:
        raise BadPosting("a close needs the id or the link of its posting", "id")
    raise BadPosting("needs a title or a description", "title")


def _unread_prose(record: Mapping[Any, Any], layout: Layout) -> list[str]:
    if "description" not in layout.fields:
        for column in layout.unread:
            if isinstance(text := record[column], str) and len(text) > _PROSE and " " in text:
                return [f"no description was read; try --map description={shown(str(column))}"]
    return []


def _require_fit(posting: Posting) -> None:
    """Every later step may take it that the posting can be encoded and sent."""
    try:
        if len(_pack(posting)) * _JSON_GROWTH <= limits.POSTING_BYTES:
            return
    except UnicodeEncodeError:
        raise _broken_text(posting) from None
    if len(_encode(posting)) > limits.POSTING_BYTES:
        posting.description = _INLINE_IMAGE.sub("", posting.description)
    if (size := max(len(_encode(posting)), len(_pack(posting)))) > limits.POSTING_BYTES:
        raise BadPosting(
            f"makes the posting {size:,} bytes; the limit is {limits.POSTING_BYTES:,}",
            max(("description", "meta"), key=lambda name: len(_encode(getattr(posting, name)))),
        )


def _broken_text(posting: Posting) -> BadPosting:
    for name in posting.__struct_fields__:
        try:
            _encode(getattr(posting, name))
        except UnicodeEncodeError as error:
            code = ord(error.object[error.start])
            if 0xDC80 <= code <= 0xDCFF:  # how "surrogateescape" marks a byte it could not decode
                return BadPosting(f"invalid UTF-8 (byte 0x{code - 0xDC00:02X})", name)
            return BadPosting(f"a lone surrogate (\\u{code:04x}), half of a character", name)
    raise AssertionError("every field can be encoded")
