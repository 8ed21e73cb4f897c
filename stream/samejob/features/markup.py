"""The text of an HTML fragment."""

import re
from functools import lru_cache

_BLOCKS = (
    "address article aside blockquote br center dd div dl dt figure footer h1 h2 h3 h4 h5 h6 "
    "header hr li main nav ol p pre section table td th tr ul"
)
_INLINE = "a b code em font i img label mark small span strong sub sup u wbr"
# Tags become breaks, which do not nest: the parser's time grows with the square of the depth.
_BREAKS = dict.fromkeys(_BLOCKS.split(), "\n<br") | dict.fromkeys(_INLINE.split(), "<wbr")
_OTHERS = {"body", "head", "html", "link", "meta", "script", "style", "tbody", "thead", "title"}

# A text is HTML if something closes or breaks: "know <div> and List<String>" is not.
_HTML = re.compile(r"<(?:/[a-z][\w:-]*\s*>|(?:br|p|li|hr)\s*/?>|[a-z]\w*\s+[\w-]+=[\"'])", re.I)
_TAG_START = re.compile(r"(</?[a-zA-Z][\w.]{0,40}[^<]?)")  # With the character after its name.
_NAME = re.compile(r"</?([\w.]*)")
_LESS_THAN = re.compile(r"<(?=[a-z] +\w[^<>=]*>)", re.I)  # a<b and c>d
_AMPERSAND = re.compile(r"&(?=\w+=)")  # In ?a=1&region=eu a browser would see "&reg".
_ITEM = re.compile(r"(<li(?:\s[^<>]*)?>)\s*(?:<p(?:\s[^<>]*)?>)?", re.I)


def strip_html(text: str) -> str:
    """A line for each block, and a dash before each list item. Other text comes back as it is."""
    if not _HTML.search(text):
        return text
    from selectolax.lexbor import LexborHTMLParser

    text = _LESS_THAN.sub("&lt;", _AMPERSAND.sub("&amp;", text))
    parts = _TAG_START.split(_ITEM.sub(lambda item: f"{item[1]}- ", text))
    starts = {start: _read(start) for start in parts[1::2]}  # Few of the many differ.
    closed = {name for start, (name, _) in starts.items() if start[1] == "/"}
    safe = {
        start: sure or (start if name in closed else f"&lt;{start[1:]}")
        for start, (name, sure) in starts.items()
    }
    parts[1::2] = map(safe.__getitem__, parts[1::2])
    page = LexborHTMLParser("".join(parts).encode(errors="replace"))
    page.strip_tags(["script", "style", "head"])
    return page.text()


@lru_cache(1 << 10)
def _read(start: str) -> tuple[str, str | None]:
    """A tag's name, and what the parser is to see. None: it is text, unless something closes it."""
    _, name, after = _NAME.split(start.lower())
    if after.isspace() or after in ("/", ">"):
        if name in _BREAKS:
            return name, _BREAKS[name] + after
        if name in _OTHERS:
            return name, start
    return name, start if start[1] == "/" or after in (":", "-") else None
