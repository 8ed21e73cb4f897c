"""One reader for each kind of value. None means missing; an unreadable value raises OddValue."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import date
from enum import Enum
from typing import Any

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.json_text import parse_json

# What pandas, R, SQL and spreadsheets write where there is no value.
_MISSING = frozenset(
    {"", "-", "na", "n/a", "<na>", "nan", "nat", "none", "null", "\\n"}
    | {"#n/a", "#nv", "#name?", "#ref!", "#value!", "#div/0!"}
)
_FLAGS = dict.fromkeys(("true", "yes", "y", "1", "1.0", "wahr", "ja"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "0.0", "falsch", "nein"), False
)
_WHOLE = re.compile(r"\d+\.0")
_ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
_EXACT_FLOATS = 1e15  # spreadsheets keep 15 digits

# Where schema.org and the job boards keep a name, or the parts of an address.
_NAMES = ("address", "fullLocation", "display_name", "name", "descriptor", "location")
_ADDRESS = (
    *("addressLocality", "addressRegion", "addressCountry"),
    *("city", "region", "state", "country"),
)


class OddValue(ValueError):
    """A value that its field cannot hold."""


class AmbiguousValue(OddValue):
    """A value with more than one reading. It never costs a posting its verdict."""


def plain(value: Any) -> Any:
    """Python's own type for a value from a data frame, and None for its kinds of nothing."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Enum):
        value = value.value
    if hasattr(value, "tolist"):
        value = value.tolist()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def is_missing(value: Any) -> bool:
    value = plain(value)
    if isinstance(value, str):
        return value.strip().lower() in _MISSING
    return value is None or (isinstance(value, list | dict) and not value)


def shown(value: Any) -> str:
    """A value as a message quotes it: short, and safe for any terminal or encoding."""
    if isinstance(value, str):
        return repr(value[:60]) + ("..." if len(value) > 60 else "")
    if isinstance(value, Mapping):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    if value is None:
        return "null"
    return str(value) if isinstance(value, int | float | date) else f"a {type(value).__name__}"


def few(items: Sequence[Any]) -> Sequence[Any]:
    if len(items) > limits.LIST_ITEMS:
        raise OddValue(f"a list of {len(items):,} items; the limit is {limits.LIST_ITEMS:,}")
    return items


def read_text(value: Any, limit: int = limits.DOCUMENT_BYTES) -> str | None:
    if type(value) is not str:
        value = plain(value)
        if is_missing(value):
            return None
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            value = "\n".join(value)  # Scrapy's item loaders make a list of every field
        if not isinstance(value, str):
            raise OddValue(f"expected text, got {shown(value)}")
        value = str(value)
    text: str = value.strip()
    if len(text) < 8:
        if text.lower() in _MISSING:
            return None
    elif len(text) > limit:
        raise OddValue(f"{len(text):,} characters; the limit is {limit:,}")
    return text


def read_line(value: Any) -> str | None:
    return read_text(value, limits.LINE_CHARACTERS)


def read_name(value: Any) -> str | None:
    """A source, a market or an id, which may well be a number."""
    if type(value) is not str:
        value = plain(value)
        if isinstance(value, float) and abs(value) >= _EXACT_FLOATS:
            raise AmbiguousValue(f"{value} has lost digits; save it as text")
        if isinstance(value, list) and len(value) == 1 and isinstance(value[0], str | int):
            value = value[0]
        if isinstance(value, list) and value:
            raise OddValue("expected text, got a list")
        value = _number_as_text(value)
    return read_text(value, limits.NAME_CHARACTERS)


def read_id(value: Any) -> str | None:
    text = read_name(value)
    if text and ("." in text or "+" in text):
        if _WHOLE.fullmatch(text):  # pandas makes floats of a column with a gap
            return text[:-2]
        if _ROUNDED.fullmatch(text):  # taken as it is, it would give many postings one identity
            raise AmbiguousValue(f"{text} has lost digits; save it as text")
    return text


def read_label(value: Any, depth: int = 0) -> str | None:
    """An employer or a place: text, an object that names one, or a list of them."""
    if type(value) is not str:
        value = _number_as_text(plain(value))
        if depth > limits.DEPTH:
            raise OddValue(f"nested deeper than {limits.DEPTH} levels")
        if isinstance(value, list | tuple):
            value = _joined("; ", value, depth)
        elif isinstance(value, Mapping) and value:
            value = _label_of(value, depth)
    return read_text(value, limits.LINE_CHARACTERS)


def read_flag(value: Any) -> bool | None:
    value = plain(value)
    if isinstance(value, bool):
        return value
    if is_missing(value):
        return None
    text = _number_as_text(value)
    if not isinstance(text, str) or (flag := _FLAGS.get(text.strip().lower())) is None:
        raise OddValue(f"expected true or false, got {shown(value)}")
    return flag


def read_meta(value: Any) -> dict[str, Any] | None:
    if is_missing(value):
        return None
    if isinstance(value, str) and value.lstrip().startswith("{"):  # a cell of a table
        try:
            value = parse_json(value)
        except BadPosting as error:
            raise OddValue(error.cause) from None
    if not isinstance(value, Mapping):
        raise OddValue(f"expected an object, got {shown(value)}")
    meta: dict[str, Any] = _portable(value, 1)
    return meta


def _portable(value: Any, depth: int) -> Any:
    """The value in types that come back the same from both JSON and MessagePack."""
    value = plain(value)
    if isinstance(value, Mapping | list | tuple):
        if depth > limits.DEPTH:
            raise BadPosting(f"nested deeper than {limits.DEPTH} levels", "meta")
        if isinstance(value, Mapping):
            return {str(key): _portable(item, depth + 1) for key, item in value.items()}
        return [_portable(item, depth + 1) for item in value]
    if isinstance(value, int) and not -(1 << 63) <= value < 1 << 64:
        return _number_as_text(value)
    if value is None or type(value) in (bool, int, float):
        return value
    return value.isoformat() if isinstance(value, date) else str(value)


def _number_as_text(value: Any) -> Any:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if type(value) is int and value.bit_length() > 4 * limits.NAME_CHARACTERS:
        raise OddValue("a huge number")
    return str(value) if type(value).__name__ in ("int", "Decimal", "UUID") else value


def _label_of(thing: Mapping[str, Any], depth: int) -> str:
    for key in _NAMES:
        if label := read_label(thing.get(key), depth + 1):
            return label
    if not any(key in thing for key in _NAMES + _ADDRESS):
        raise OddValue("expected text, got an object with no name or address")
    return _joined(", ", [thing.get(key) for key in _ADDRESS], depth)


def _joined(separator: str, parts: Sequence[Any], depth: int) -> str:
    labels = dict.fromkeys(read_label(part, depth + 1) for part in few(parts))
    return separator.join(filter(None, labels))
