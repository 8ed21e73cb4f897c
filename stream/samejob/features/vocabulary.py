"""The terms that count as skills and roles, and the search for them in a text."""

import json
from pathlib import Path

import numpy as np
import xxhash
from numba import njit
from numpy.typing import NDArray

from samejob.errors import SamejobError
from samejob.features.tokens import Tokens, tokenize

BUILT_IN = Path(__file__).parent / "data" / "vocabulary"
MAX_TERMS = 60_000
DIMENSIONS = 64

_FILES = ("terms.tsv", "vectors.npy", "blacklist.txt", "about.json")
_SEPARATOR = "0x0separator0x0"
_NO_TERM = 0xFFFF
_UNFINISHED = 0xFFFE
_MIX = 0x9E3779B1
# A hash table of the spellings and of their first words, with linear probing.
_PHRASE = np.dtype(
    [("hash", np.uint32), ("term", np.uint16), ("capital", np.bool_), ("goes_on", np.bool_)]
)
Phrases = NDArray[np.void]
# A bit for each hash of a whole spelling or of its first two words: small enough for the cache.
Openings = NDArray[np.uint8]
_OPENING_BITS = 18


class Vocabulary:
    """A vocabulary folder, loaded. A term's number is its row in `terms.tsv` and `vectors`."""

    def __init__(self, folder: Path | str | None = None) -> None:
        folder = Path(folder or BUILT_IN)
        try:
            files = [(folder / name).read_bytes() for name in _FILES]
            rows = [line.split("\t") for line in _lines(files[0])[1:]]
            self.names = [row[0].removeprefix("^") for row in rows]
            self.is_role = np.array([row[1] == "role" for row in rows], np.bool_)
            self.prior = np.array([row[2] for row in rows], np.float64) / 1e6
            self.vectors: NDArray[np.int8] = np.load(folder / "vectors.npy")
            self.encoder: str = json.loads(files[3])["encoder"]
            blacklist = _lines(files[2])
        except (OSError, ValueError, LookupError) as error:
            raise SamejobError(f"{folder} is not a vocabulary: {error}") from error
        if not 0 < len(rows) <= MAX_TERMS:
            raise SamejobError(f"{folder} needs 1 to {MAX_TERMS:,} terms, not {len(rows):,}")
        if self.vectors.shape != (len(rows), DIMENSIONS) or self.vectors.dtype != np.int8:
            raise SamejobError(f"the vectors in {folder} do not fit its terms: build them again")
        self.fingerprint = xxhash.xxh3_64_hexdigest(b"".join(files))

        # A blacklisted phrase still matches, as no term, and so hides the terms inside it.
        banned = {line.casefold() for line in blacklist}
        spellings, terms = blacklist, [_NO_TERM] * len(blacklist)
        for term, row in enumerate(rows):
            if self.names[term].casefold() not in banned:
                own = [row[0], *row[3].split("|")] if row[3:] else row[:1]
                spellings += own
                terms += [term] * len(own)
        self.phrases, self.openings = _index(
            tokenize(f" {_SEPARATOR} ".join([*spellings, ""])),
            tokenize(_SEPARATOR)["word"][0],
            np.array(terms, np.uint16),
            np.array([spelling.startswith("^") for spelling in spellings]),
        )

    def __len__(self) -> int:
        return len(self.names)

    def find(self, text: str) -> NDArray[np.uint16]:
        """The numbers of the terms in a cleaned text, in its order, with repeats."""
        return find_terms(tokenize(text), self.phrases, self.openings)


def _lines(content: bytes) -> list[str]:
    return [line for line in content.decode("utf-8-sig").splitlines() if line.strip()]


@njit(cache=True, inline="always")
def _extend(phrase: int, word: int) -> int:
    return (phrase * _MIX + word) & 0xFFFFFFFF or 1


@njit(cache=True, inline="always")
def _place(phrases: Phrases, phrase: int) -> int:
    mask = len(phrases) - 1
    at = phrase >> 8 & mask
    while phrases[at]["hash"] != phrase and phrases[at]["hash"]:
        at = at + 1 & mask
    return at


@njit(cache=True)
def _index(
    tokens: Tokens, separator: int, terms: NDArray[np.uint16], capital: NDArray[np.bool_]
) -> tuple[Phrases, Openings]:
    """Index spellings that each end in `separator`. The first to claim a phrase keeps it."""
    size = 16
    while size < 2 * len(tokens):
        size *= 2
    phrases = np.zeros(size, _PHRASE)
    claimed = np.zeros(size, np.bool_)
    openings = np.zeros(1 << _OPENING_BITS - 3, np.uint8)
    spelling = phrase = at = words = 0
    for token in tokens:
        ends = token["word"] == separator
        if words == 2 or (words == 1 and ends):
            openings[phrase >> 35 - _OPENING_BITS] |= 1 << (phrase & 7)
        words = 0 if ends else words + 1
        if ends:
            if phrase and not claimed[at]:
                claimed[at] = True
                phrases[at]["term"] = terms[spelling]
                phrases[at]["capital"] = capital[spelling]
            spelling, phrase = spelling + 1, 0
            continue
        if phrase:
            phrases[at]["goes_on"] = True
        phrase = _extend(phrase, token["word"])
        at = _place(phrases, phrase)
        if not phrases[at]["hash"]:
            phrases[at]["hash"] = phrase
            phrases[at]["term"] = _UNFINISHED
    return phrases, openings


@njit(cache=True, inline="always")
def _opens(openings: Openings, phrase: int) -> int:
    return int(openings[np.uint64(phrase >> 35 - _OPENING_BITS)] >> (phrase & 7) & 1)


@njit(cache=True)
def _likely_starts(tokens: Tokens, openings: Openings) -> NDArray[np.int32]:
    """Most words start no term, and this tells so without a branch."""
    starts, count = np.empty(len(tokens), np.int32), 0
    for at in range(len(tokens)):
        one = _extend(0, tokens[at]["word"])
        two = _extend(one, tokens[np.uint64(min(at + 1, len(tokens) - 1))]["word"])
        starts[np.uint64(count)] = at
        count += _opens(openings, one) | _opens(openings, two)
    return starts[:count]


@njit(cache=True)
def find_terms(tokens: Tokens, phrases: Phrases, openings: Openings) -> NDArray[np.uint16]:
    """Leftmost, longest matches that do not overlap."""
    found = np.empty(len(tokens), np.uint16)
    count = end = 0
    for start in _likely_starts(tokens, openings):
        if start < end:
            continue
        term, phrase = _NO_TERM, 0
        for at in range(start, len(tokens)):
            phrase = _extend(phrase, tokens[at]["word"])
            entry = phrases[_place(phrases, phrase)]
            if not entry["hash"]:
                break
            if entry["term"] != _UNFINISHED and tokens[start]["capital"] >= entry["capital"]:
                term, end = entry["term"], at + 1
            if not entry["goes_on"]:
                break
        if term != _NO_TERM:
            found[count] = term
            count += 1
    return found[:count]
