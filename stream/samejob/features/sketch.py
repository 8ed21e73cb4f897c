"""The digest of a posting's text that the window keeps in place of the text."""

from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.tokens import STEMS, Tokens

MAX_WORDS = 192
MAX_PASSAGES = 160
MAX_SKILLS = 64
MAX_ROLE_WORDS = 12
ONE_PASSAGE_IN = 6

SKETCH = np.dtype(
    [
        ("area", np.uint32),
        ("role", np.uint16, MAX_ROLE_WORDS),
        # The summed weights of the words and of the skills.
        ("word_mass", np.uint16),
        ("skill_mass", np.uint16),
        ("employer_word", np.uint16),
        ("word_count", np.uint8),
        ("passage_count", np.uint8),
        ("skill_count", np.uint8),
        ("title_skill_count", np.uint8),
        ("role_count", np.uint8),
        ("language", np.uint8),
        # The skills, the words and the passages in turn. A packed sketch ends where they do.
        ("items", np.uint16, MAX_SKILLS + MAX_WORDS + MAX_PASSAGES),
    ]
)
HEADER_BYTES = SKETCH.itemsize - SKETCH["items"].itemsize
Sketches = NDArray[np.void]
Items = NDArray[np.uint16]

# For each stem: -ln(share of postings that have it) in 16ths, and the language it tells, or 0.
STEM = np.dtype([("rarity", np.uint8), ("language", np.uint8)])
STEMS_FILE = Path(__file__).parent / "data" / "stems.npy"
RARITY_STEPS = 16
_LANGUAGES = 16
_WORDS_TO_TELL = 8
_STOP_WORD = 14  # Stems in more than two of five postings.
_MIX = np.uint64(0x9E3779B97F4A7C15)


@njit(cache=True, inline="always")
def skills_of(sketch: np.void) -> Items:
    """Vocabulary terms in the order of first mention, the title's first."""
    skills: Items = sketch["items"][: sketch["skill_count"]]
    return skills


@njit(cache=True, inline="always")
def words_of(sketch: np.void) -> Items:
    """Stems, without repeats: the rarest ones of the title and the description."""
    words: Items = sketch["items"][sketch["skill_count"] :][: sketch["word_count"]]
    return words


@njit(cache=True, inline="always")
def passages_of(sketch: np.void) -> Items:
    """Runs of three words, sampled by hash so that every text samples the same ones."""
    start = sketch["skill_count"] + sketch["word_count"]
    passages: Items = sketch["items"][start:][: sketch["passage_count"]]
    return passages


@njit(cache=True, inline="always")
def size_of(sketch: np.void) -> int:
    """In bytes, once packed."""
    items = sketch["skill_count"] + sketch["word_count"] + sketch["passage_count"]
    return HEADER_BYTES + 2 * int(np.int64(items))


@njit(cache=True, inline="always")
def role_of(sketch: np.void) -> Items:
    role: Items = sketch["role"][: sketch["role_count"]]
    return role


@njit(cache=True, inline="always")
def same_role(a: np.void, b: np.void) -> bool:
    differences = 0
    for at in range(MAX_ROLE_WORDS):
        differences += a["role"][at] != b["role"][at]
    return not differences


@njit(cache=True, inline="always")
def weight_of(rarity: np.uint8) -> int:
    """The square of a prior rarity, scaled to fit a byte."""
    return min(int(np.int64(rarity) * np.int64(rarity) >> 7), 255)


@njit(cache=True, inline="always")
def mass_of(items: Items, rarity: NDArray[np.uint8]) -> int:
    mass = 0
    for at in range(len(items)):
        mass += weight_of(rarity[items[at]])
    return mass


@njit(cache=True)
def make_sketch(
    tokens: Tokens,
    title_terms: Items,
    terms: Items,
    role: Items,
    employer_word: int,
    area: int,
    rarity: NDArray[np.uint8],
    skill_rarity: NDArray[np.uint8],
    languages: NDArray[np.uint8],
) -> Sketches:
    """One sketch, in an array. `tokens` and `terms` are the description's."""
    sketches = np.zeros(1, SKETCH)
    sketch = sketches[0]
    sketch["area"], sketch["employer_word"] = area, employer_word
    skills = sketch["items"][:MAX_SKILLS]
    sketch["title_skill_count"] = in_title = _append_new(skills, 0, title_terms)
    sketch["skill_count"] = used = _append_new(skills, in_title, terms)
    stems = _distinct_stems(role, tokens)
    sketch["word_count"] = words = _keep_rarest(sketch["items"][used:][:MAX_WORDS], stems, rarity)
    passages = sketch["items"][used + words :][:MAX_PASSAGES]
    sketch["passage_count"] = _sample_passages(passages, tokens)
    sketch["language"] = _language(stems, languages)
    sketch["role_count"] = _append_new(sketch["role"], 0, role)
    sketch["word_mass"] = mass_of(words_of(sketch), rarity)
    sketch["skill_mass"] = mass_of(skills_of(sketch), skill_rarity)
    return sketches


@njit(cache=True)
def _distinct_stems(role: Items, tokens: Tokens) -> Items:
    seen = np.zeros(STEMS // 8, np.uint8)
    stems = np.empty(len(role) + len(tokens) + 1, np.uint16)
    count = 0
    for at in range(len(role) + len(tokens)):
        stem = role[at] if at < len(role) else tokens[np.uint64(at - len(role))]["stem"]
        stems[np.uint64(count)] = stem
        count += ~seen[stem >> 3] >> (stem & 7) & 1
        seen[stem >> 3] |= 1 << (stem & 7)
    return stems[:count]


@njit(cache=True)
def _keep_rarest(kept: Items, stems: Items, rarity: NDArray[np.uint8]) -> int:
    with_rarity = np.zeros(256, np.int32)
    for stem in stems:
        with_rarity[rarity[stem]] += 1
    floor, room = 255, len(kept)
    while floor > _STOP_WORD and with_rarity[floor] <= room:
        room -= with_rarity[floor]
        floor -= 1

    count = 0
    for stem in stems:
        if count == len(kept):
            break
        fills_up = (rarity[stem] == floor) & (floor > _STOP_WORD) & (room > 0)
        room -= fills_up
        kept[np.uint64(count)] = stem
        count += int((rarity[stem] > floor) | fills_up)
    return count


@njit(cache=True)
def _language(stems: Items, languages: NDArray[np.uint8]) -> int:
    votes = np.zeros(_LANGUAGES, np.int32)
    for stem in stems:
        votes[languages[stem]] += 1
    votes[0] = _WORDS_TO_TELL
    best = 0
    for language in range(_LANGUAGES):
        best = language if votes[language] > votes[best] else best
    return best


@njit(cache=True)
def _sample_passages(kept: Items, tokens: Tokens) -> int:
    count = 0
    for end in range(2, len(tokens)):
        passage = np.uint64(0)
        for back in (2, 1, 0):
            passage = (passage + np.uint64(tokens[np.uint64(end - back)]["word"])) * _MIX
        kept[np.uint64(count)] = passage >> np.uint64(24) & np.uint64(0xFFFF)
        count += int(passage >> np.uint64(48) < 0x10000 // ONE_PASSAGE_IN)
        if count == len(kept):
            break
    return count


@njit(cache=True)
def _append_new(kept: Items, count: int, values: Items) -> int:
    for value in values:
        if count == len(kept):
            break
        repeats = 0
        for at in range(count):
            repeats += kept[at] == value
        kept[count] = 0 if repeats else value
        count += not repeats
    return count
