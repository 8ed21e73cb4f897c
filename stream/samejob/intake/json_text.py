"""JSON as programs really write it."""

import json
import re
from typing import Any

import msgspec

from samejob.errors import BadPosting

_decode = msgspec.json.Decoder().decode
_lenient = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,\ufeff]*")


def parse_json(text: bytes | str) -> Any:
    """The value in the text; several in a row give a list of them. Raises BadPosting."""
    try:
        return _decode(text)
    except (ValueError, RecursionError):
        pass
    # Python's own `json` writes NaN, which msgspec refuses. Broken characters get through as
    # surrogates, so that the rejection can name the field that holds them.
    if isinstance(text, bytes):
        text = text.decode(errors="surrogateescape")
    values = []
    try:
        position = _skip(text, 0)
        while position < len(text):
            value, end = _lenient.raw_decode(text, position)
            values.append(value)
            position = _skip(text, end)
    except RecursionError:
        raise BadPosting("JSON nested too deeply") from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        cause = error.msg.removesuffix(" at")
        raise BadPosting(f"not JSON: {cause} at {line}column {error.colno}") from None
    except ValueError:
        raise BadPosting("JSON with a number of thousands of digits") from None
    return values[0] if len(values) == 1 else values


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position
