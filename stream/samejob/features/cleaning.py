"""HTML, escaped HTML and Markdown become plain text, a paragraph or list item a line."""

import html
import re
import unicodedata
from functools import lru_cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.markup import strip_html
from samejob.features.tokens import decode

_ESCAPINGS = 3
_ENTITY = re.compile(r"(&#?\w{1,32};)")
_unescape = lru_cache(1 << 10)(html.unescape)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\((?:https?:|mailto:|/|#)[^()\n]{0,2000}\)")
# Decomposed accents, ligatures, full-width and "bold" letters. Not all of NFKC: ™ is no "TM".
_UNCOMPOSED_RANGES = (
    (0x300, 0x36F),
    (0x1100, 0x11FF),
    (0x3099, 0x309A),
    (0xFB00, 0xFB06),
    (0xFF01, 0xFF9F),
    (0x1D400, 0x1D7FF),
)
_UNCOMPOSED = re.compile(f"[{''.join(f'{chr(a)}-{chr(b)}' for a, b in _UNCOMPOSED_RANGES)}]")
_UNCOMPOSED_RUN = re.compile(f".?{_UNCOMPOSED.pattern}+")
_NEWLINE, _SPACE, _BACKSLASH, _STAR, _HASH, _DASH = b"\n \\*#-"
_ESCAPABLE = tuple(b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")
_BULLETS = tuple(map(ord, "*+-•·●▪◦"))
_RULES = tuple(b"-=_")
_INVISIBLE = (0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFE0F, 0xFEFF)
# 2 for a byte that is copied as it is, 1 for a space, 0 for one that needs a look.
_PLAIN = np.array([2 * (_SPACE < byte < 0x7F) for byte in range(256)], np.uint8)
_PLAIN[[_SPACE, _STAR, _BACKSLASH]] = 1, 0, 0


def clean_text(text: str) -> str:
    """Remove markup and keep what only resembles it: C#, `List<String>`, salary > 100k."""
    return clean_utf8(text).decode()


def clean_utf8(text: str) -> bytes:
    for _ in range(_ESCAPINGS):
        before = text
        if "<" in text:
            text = strip_html(text)
        if "&" in text and ";" in text:
            parts = _ENTITY.split(text)
            parts[1::2] = map(_unescape, parts[1::2])
            text = "".join(parts)
        if text == before:
            break
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if "]" in text and "](" in text:  # One character is far quicker to look for than two.
        text = _MARKDOWN_LINK.sub(r"\1", text)
    tidy, uncomposed = _tidy(text.encode(errors="replace") + b"\n\n", _PLAIN)
    if uncomposed:
        return "\n".join(map(_composed, tidy.tobytes().decode().split("\n"))).encode()
    return tidy.tobytes()


def _composed(line: str) -> str:
    if line.isascii() or not _UNCOMPOSED.search(line):
        return line
    return _UNCOMPOSED_RUN.sub(lambda run: unicodedata.normalize("NFKC", run[0]), line)


def clean_line(text: str) -> str:
    """`clean_text` for a title, a company or a place."""
    return clean_text(text).replace("\n", " ") if text else ""


@njit(cache=True)
def _tidy(utf8: bytes, plain: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], bool]:
    """Drop Markdown's marks and invisible characters, and collapse white space.

    `utf8` ends in two newlines, so looking one character ahead is always safe.
    Also tells whether the text may match `_UNCOMPOSED`.
    """
    out = np.empty(len(utf8), np.uint8)
    size = at = 0
    gap = _NEWLINE  # The white space that is owed before the next character, or 0.
    uncomposed = False
    while at < len(utf8) - 2:
        code, after = decode(utf8, at)
        start, at = at, after
        if code == _NEWLINE or code == 0x0D or code == 0x2028 or code == 0x2029:
            gap = _NEWLINE
            continue
        if code <= _SPACE or code in (0xA0, 0x202F, 0x3000) or 0x2000 <= code <= 0x200A:
            gap = gap or _SPACE
            continue
        if code in _INVISIBLE:
            continue
        if gap == _NEWLINE or code == _STAR:
            while utf8[after] == code:
                after += 1
            run = after - start
            if (
                (code == _STAR and run > 1)
                or (code == _HASH and utf8[after] == _SPACE)
                or (code in _RULES and run > 2)
            ):
                at = after
                continue
        if code == _BACKSLASH and utf8[at] in _ESCAPABLE:
            start, at = at, at + 1
        for first, last in _UNCOMPOSED_RANGES:
            uncomposed |= first <= code <= last

        if gap and size:
            out[size] = gap
            size += 1
        if gap == _NEWLINE and code in _BULLETS and utf8[at] == _SPACE:
            out[size] = _DASH
            size += 1
        else:
            for byte in range(start, at):
                out[size] = utf8[byte]
                size += 1
            # Most of a text is plain words, a space apart. A sum tells that without a branch.
            while plain[utf8[np.uint64(at)]] + plain[utf8[np.uint64(at + 1)]] // 2 >= 2:
                out[np.uint64(size)] = utf8[np.uint64(at)]
                size, at = size + 1, at + 1
        gap = 0
    return out[:size], uncomposed
