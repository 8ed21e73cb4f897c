"""The text of an HTML fragment."""

import re

_BLOCKS = (
    "address|article|aside|blockquote|br|center|dd|div|dl|dt|figure|footer|h[1-6]|header|hr|li|main"
    "|nav|ol|p|pre|section|table|td|th|tr|ul"
)
_INLINE = "a|b|code|em|font|i|img|label|mark|small|span|strong|sub|sup|u|wbr"
_OTHERS = "body|head|html|link|meta|script|style|tbody|thead|title"

# A text is HTML if something closes or breaks: "know <div> and List<String>" is not.
_HTML = re.compile(r"<(?:/[a-z][\w:-]*\s*>|(?:br|p|li|hr)\s*/?>|[a-z]\w*\s+[\w-]+=[\"'])", re.I)
_BARE_TAG = re.compile(
    rf"<(?!(?:{_BLOCKS}|{_INLINE}|{_OTHERS})[\s/>])([a-z][\w.]*)(?=[^\w.:-])", re.I
)
_LESS_THAN = re.compile(r"<(?=[a-z] +\w[^<>=]*>)", re.I)  # a<b and c>d
_AMPERSAND = re.compile(r"&(?=\w+=)")  # In ?a=1&region=eu a browser would see "&reg".
_CLOSED = re.compile(r"</([a-z]\w*)", re.I)
_BLOCK_EDGE = re.compile(rf"</?(?:{_BLOCKS})(?=[\s/>])", re.I)
_INLINE_EDGE = re.compile(rf"</?(?:{_INLINE})(?=[\s/>])", re.I)
_ITEM = re.compile(r"(<li(?:\s[^<>]*)?>)\s*(?:<p(?:\s[^<>]*)?>)?", re.I)


def strip_html(text: str) -> str:
    """A line for each block, and a dash before each list item. Other text comes back as it is."""
    if not _HTML.search(text):
        return text
    from selectolax.lexbor import LexborHTMLParser

    text = _LESS_THAN.sub("&lt;", _AMPERSAND.sub("&amp;", text))
    closed = {name.lower() for name in _CLOSED.findall(text)}
    text = _BARE_TAG.sub(lambda tag: tag[0] if tag[1].lower() in closed else f"&lt;{tag[1]}", text)
    # Tags become breaks, which do not nest: the parser's time grows with the square of the depth.
    text = _INLINE_EDGE.sub("<wbr", _BLOCK_EDGE.sub("\n<br", _ITEM.sub(r"\1- ", text)))
    page = LexborHTMLParser(text.encode(errors="replace"))
    page.strip_tags(["script", "style", "head"])
    return page.text()
