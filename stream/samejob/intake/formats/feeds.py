"""XML feeds, a posting at a time. No entity is expanded, and nothing outside the file is read."""

from collections.abc import Iterator
from typing import Any, NoReturn, TextIO
from xml.parsers import expat

import msgspec

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.envelopes import INHERITED, unwrap
from samejob.intake.records import Located

_POSTING_TAGS = frozenset({"job", "jobposting", "posting", "vacancy", "record", "item", "row"})
# Markup that a feed did not escape stays part of its description.
_HTML_TAGS = frozenset(
    {"a", "b", "br", "div", "em", "i", "li", "ol", "p", "span", "strong", "u", "ul"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "font", "hr", "table", "tbody", "td", "th", "tr"}
)
# XML forbids most control characters, and text pasted from Word has them.
_SPACES = bytes(byte if byte >= 0x20 or byte in b"\t\n\r" else 0x20 for byte in range(256))


class _Element(msgspec.Struct):
    line: int
    is_posting: bool
    children: dict[str, Any]
    text: list[str] = []


def read_feed(file: TextIO, name: str, mapped: tuple[str, ...]) -> Iterator[Located]:
    """Raises BadPosting where the XML breaks, after the postings that came before."""
    feed = _Feed()
    pending = count = 0
    chunk = file.read(1 << 16).lstrip()
    while True:
        problem = feed.parse(chunk)
        for line, record in feed.postings:
            yield f"{name}:{line}", record
        count += len(feed.postings)
        pending = 0 if feed.postings else pending + len(chunk)
        feed.postings.clear()
        if problem:
            raise problem
        if pending > limits.ROW_CHARACTERS:
            raise BadPosting(f"no <job> ends within {limits.ROW_CHARACTERS:,} characters")
        if not chunk:
            break
        chunk = file.read(1 << 16)
    if not count:  # its postings have another tag, if it has any
        (root,) = feed.open[0].children.values()
        if isinstance(root, dict):
            nested = {tag: value for tag, value in root.items() if not isinstance(value, str)}
            for number, record in enumerate(unwrap(nested or root, mapped), 1):
                yield f"{name}#{number}", record


class _Feed:
    """Builds a dict of each element, and takes out those that are postings."""

    def __init__(self) -> None:
        self.open = [_Element(0, False, {})]
        self.postings: list[tuple[int, dict[str, Any]]] = []
        self._markup = 0  # how many HTML tags are open
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # makes HTML's &nbsp; a skipped entity, and no error
        parser.SkippedEntityHandler = lambda entity, _: self._text(f"&{entity};")
        parser.EntityDeclHandler = self._refuse_entity
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text

    def parse(self, chunk: str) -> BadPosting | None:
        try:
            self._parser.Parse(chunk.encode(errors="surrogateescape").translate(_SPACES), not chunk)
        except expat.ExpatError as error:
            return BadPosting(f"broken XML: {error}")
        except BadPosting as error:
            return error
        return None

    def _refuse_entity(self, entity: str, *_: Any) -> NoReturn:
        raise BadPosting("XML that declares entities of its own is not read")

    def _text(self, text: str) -> None:
        self.open[-1].text.append(text)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._markup or (tag.lower() in _HTML_TAGS and len(self.open) > 2):
            self._markup += 1
            self._text(f"<{tag}>")
            return
        if len(self.open) > limits.DEPTH:
            raise BadPosting(f"XML nested deeper than {limits.DEPTH} levels")
        is_posting = tag.lower() in _POSTING_TAGS and not any(e.is_posting for e in self.open)
        children = attributes if is_posting else {}
        self.open.append(_Element(self._parser.CurrentLineNumber, is_posting, children))

    def _end(self, tag: str) -> None:
        if self._markup:
            self._markup -= 1
            self._text(f"</{tag}>")
            return
        element = self.open.pop()
        parent = self.open[-1]
        if element.is_posting:
            shared = {k: e.children[k] for e in self.open for k in INHERITED if k in e.children}
            self.postings.append((element.line, shared | element.children))
            parent.text.clear()
            return
        value = element.children or "".join(element.text).strip()
        if tag not in parent.children:
            parent.children[tag] = value
        elif isinstance(parent.children[tag], list):
            parent.children[tag].append(value)
        else:
            parent.children[tag] = [parent.children[tag], value]
