"""Text as a run of word hashes, blind to case, accents and punctuation."""

import unicodedata

import numpy as np
from numba import njit
from numpy.typing import NDArray

TOKEN = np.dtype([("word", np.uint32), ("stem", np.uint16), ("capital", np.bool_)], align=True)
Tokens = NDArray[np.void]

STEMS = 1 << 16
_STEM_LETTERS = 6
_ALPHABETS_END = 0x2000  # Punctuation and symbols follow, then scripts without spaces.
_IDEOGRAPHS = (0x3040, 0xD7FF)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_S, _SHARP_S, _PLUS, _HASH, _NINE = map(ord, "sß+#9")


def _folded(character: str) -> int:
    """The plain small letter that stands for `character`, or 0 if it ends a word."""
    if unicodedata.category(character)[0] not in "LMN":
        return 0
    return ord(unicodedata.normalize("NFD", character.lower())[0])


_CHARACTERS = [chr(code) for code in range(_ALPHABETS_END)]
_FOLDED = np.array([_folded(character) for character in _CHARACTERS], np.uint16)
_CAPITAL = np.array([character.isupper() for character in _CHARACTERS])


def tokenize(text: str) -> Tokens:
    """Each word's hash, the hash of its first letters, and whether it starts with a capital.

    A trailing + or # belongs to its word (C++, C#), and each ideograph is a word.
    """
    return tokenize_utf8(text.encode() + b" ")


@njit(cache=True, inline="always")
def decode(utf8: bytes, at: int) -> tuple[int, int]:
    """The character that starts at `at`, and where the next one starts."""
    code = np.int64(utf8[np.uint64(at)])
    if code < 0x80:
        return int(code), at + 1
    size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> size
    for following in range(at + 1, at + size):
        code = code << 6 | utf8[following] & 0x3F
    return int(code), at + size


@njit(cache=True)
def tokenize_utf8(utf8: bytes) -> Tokens:
    """`utf8` ends in white space, so looking one character ahead is always safe."""
    tokens = np.empty(len(utf8) // 2 + 1, TOKEN)
    count = at = 0
    while at < len(utf8):
        first, after = decode(utf8, at)
        ideograph = _IDEOGRAPHS[0] <= first <= _IDEOGRAPHS[1]
        if not ideograph and (first >= _ALPHABETS_END or not _FOLDED[first]):
            at = after
            continue

        word = stem = singular = np.uint64(0)
        letters = last = 0
        if ideograph:
            word = stem = np.uint64(first) * _MIX
            at = after
        while not ideograph:
            code, after = decode(utf8, at)
            letter = np.int64(_FOLDED[code]) if code < _ALPHABETS_END else 0
            if not letter:
                if code != _PLUS and code != _HASH:
                    break
                joins_two_words = utf8[after] < 0x80 and _FOLDED[utf8[after]]
                if last != _PLUS and (last <= _NINE or joins_two_words):
                    break
                letter = np.int64(code)
            elif letter == _SHARP_S:
                word, letter = (word + np.uint64(_S)) * _MIX, np.int64(_S)
            singular, word = word, (word + np.uint64(letter)) * _MIX
            letters += int(letter > _NINE)  # Numbers are never cut short.
            if letters <= _STEM_LETTERS:
                stem = word
            last, at = int(letter), after

        if last == _S and 3 < letters <= _STEM_LETTERS:
            stem = singular
        token = tokens[count]
        token["word"] = word >> np.uint64(32)
        token["stem"] = (stem ^ stem >> np.uint64(29)) * _MIX >> np.uint64(48)
        token["capital"] = first < _ALPHABETS_END and _CAPITAL[first]
        count += 1
    return tokens[:count]
