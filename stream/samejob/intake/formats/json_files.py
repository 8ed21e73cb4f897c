"""JSON Lines, a line at a time, and JSON documents."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import IO, Any, BinaryIO

from samejob.errors import BadPosting, SamejobError
from samejob.intake import limits
from samejob.intake.envelopes import unwrap
from samejob.intake.formats.text import UTF_8, as_text
from samejob.intake.json_text import parse_json
from samejob.intake.records import Located

_OPENING = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
_OBJECT_LINE = re.compile(r'^\{\s*".*\},?[ \t]*$', re.MULTILINE)
# A first line that the second one continues.
_OPEN_LINE = re.compile(r'\[|[^\n]*([\[{]\s*\n|,\s*\n\s*")')
_FIRST_LINES = 3


def starts_json(start: str) -> bool:
    """Also when a log line or a broken one comes before the first posting."""
    lines = re.split(r"[\r\n]+", start, maxsplit=_FIRST_LINES)[:_FIRST_LINES]
    return bool(_OPENING.match(start) or any(map(_OBJECT_LINE.match, lines)))


def read_json(
    file: BinaryIO, encoding: str, start: str, name: str, mapped: tuple[str, ...]
) -> Iterator[Located]:
    # Python takes longer to decode a line than msgspec takes to parse its bytes.
    as_bytes = encoding == UTF_8 and not re.search(r"\r[^\n]", start[:65_536])
    stream: IO[Any] = file if as_bytes else as_text(file, encoding)
    if as_bytes and file.read(len(BOM_UTF8)) != BOM_UTF8:
        file.seek(0)
    if _OPENING.match(start) and _OPEN_LINE.match(start[:65_536].replace("\r", "\n")):
        value = parse_json(_within_limit(stream.read(limits.DOCUMENT_BYTES)))
        for number, record in enumerate(unwrap(value, mapped), 1):
            yield f"{name}#{number}", record
        return
    number = 0
    while line := stream.readline(limits.DOCUMENT_BYTES):
        number += 1
        _within_limit(line)
        try:
            records = list(unwrap(parse_json(line), mapped))
        except BadPosting as error:
            records = [BadPosting(error.cause)]
        if len(records) == 1:
            yield f"{name}:{number}", records[0]
        elif not records and line.strip():
            yield f"{name}:{number}", BadPosting("the line holds no postings")
        else:
            for index, record in enumerate(records, 1):
                yield f"{name}:{number}#{index}", record


def _within_limit(text: Any) -> Any:
    if len(text) == limits.DOCUMENT_BYTES:
        raise SamejobError(
            f"one JSON value is over {limits.DOCUMENT_BYTES:,} bytes; write one posting a line"
        )
    return text
