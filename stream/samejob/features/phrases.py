"""Folding, splitting and rewriting of short fields: titles, places and employers' names."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path

DATA = Path(__file__).with_name("data")

# `\w` leaves out the vowel signs of Indic and South-East Asian scripts.
LETTER = r"[\w\u0900-\u0dff\u0e00-\u0eff]"
_WORD = re.compile(f"{LETTER}+")
_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\ufe0f\ufeff]")
_UNDECOMPOSED = re.compile("[øłđıæœ’‘–—]")
_PLAIN = dict(zip("øłđıæœ’‘–—", ["o", "l", "d", "i", "ae", "oe", "'", "'", "-", "-"], strict=True))


def fold(text: str) -> str:
    """Lower-case `text` and take the accents off its letters."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text.replace("™", "")).casefold())
    return _UNDECOMPOSED.sub(lambda letter: _PLAIN[letter[0]], unicodedata.normalize("NFC", bare))


def words_of(folded: str) -> list[str]:
    return _WORD.findall(folded.replace("'", "").replace("_", " "))


def read_lists(name: str) -> dict[str, dict[str, list[str]]]:
    """Read a data file: sections of named lists, each a string of comma-separated entries."""
    sections = tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
    return {
        section: {key: [entry.strip() for entry in text.split(",")] for key, text in lists.items()}
        for section, lists in sections.items()
    }


class Phrasebook:
    """Replaces phrases in a list of words, the longest first, in one pass."""

    def __init__(self, spellings: Mapping[str, list[str]]) -> None:
        """`spellings` maps each replacement, which may be empty, to the phrases it stands for."""
        self._by_first_word: dict[str, list[tuple[list[str], list[str]]]] = {}
        pairs = [(old.split(), new.split()) for new, olds in spellings.items() for old in olds]
        for old, new in sorted(pairs, key=lambda pair: -len(pair[0])):
            self._by_first_word.setdefault(old[0], []).append((old, new))

    def rewrite(self, words: list[str]) -> list[str]:
        rewritten: list[str] = []
        done = 0
        for at, word in enumerate(words):
            if word in self._by_first_word and at >= done:
                for old, new in self._by_first_word[word]:
                    if words[at : at + len(old)] == old:
                        rewritten += words[done:at] + new
                        done = at + len(old)
                        break
        return rewritten + words[done:]
