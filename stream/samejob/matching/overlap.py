"""How much of their passages, words and skills two sketches share.

Every measure is symmetric. Overlap comes as a share of the smaller side and of the larger, since
a summary lies wholly inside the full ad. NaN means that a side has nothing to compare.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.lookups import EMPLOYER
from samejob.features.sketch import (
    Items,
    Sketches,
    passages_of,
    role_of,
    same_role,
    skills_of,
    words_of,
)
from samejob.matching.counts import FIRST_SKILL, Counts, rarity
from samejob.matching.keys import Heads, Nodes, key_of, newest
from samejob.matching.memory import prefetch
from samejob.matching.sets import Bitmap, add_all, has, no_members, set_of
from samejob.matching.shelf import USUAL_BYTES, Places

Values = NDArray[np.float64]
# The weights of the smaller side, of the larger, and of what they share.
Sums = tuple[float, float, float]

_PARTS = ("text", "own_text", "words", "own_words", "skills", "title")
OVERLAPS = (
    *(f"{part}_{measure}" for part in _PARTS for measure in ("of_smaller", "of_larger", "missing")),
    *("rare_words_shared", "skills_shared", "skills_extra", "title_extra"),
    *("skill_order", "skill_embedding", "employer_in_text", "other_language"),
)

# Weight counts from this rarity up: a word in a third of all postings says nothing.
_COMMONPLACE = 1.0
_RARE_WEIGHT = 0.75
_UNWEIGHTED = -1
_SIBLINGS = 8
_SAME_AD = 0.75


@njit(cache=True)
def measure(
    sketches: Sketches,
    places: Places,
    slot: int,
    other: int,
    heads: Heads,
    nodes: Nodes,
    counts: Counts,
    vectors: NDArray[np.int8],
    out: Values,
) -> None:
    """Fill the start of `out` in the order of `OVERLAPS`.

    What recent postings of both advertisers say for other vacancies is stock text, and the rest of
    a posting is its "own".
    """
    ours, theirs = key_of(nodes, slot, EMPLOYER), key_of(nodes, other, EMPLOYER)
    employers = np.array([ours, 0 if theirs == ours else theirs])
    siblings = newest(heads, nodes, employers, _SIBLINGS).ravel()
    for sibling in siblings:
        prefetch(sketches, places[sibling], USUAL_BYTES)
    a, b = sketches[places[slot]], sketches[places[other]]
    stock_passages, stock_words, no_stock = no_members(), no_members(), no_members()
    in_a, in_b = set_of(passages_of(a)), set_of(passages_of(b))
    for sibling in siblings:
        third = sketches[places[sibling]]
        if sibling and _other_vacancy(third, a, in_a) and _other_vacancy(third, b, in_b):
            add_all(stock_passages, passages_of(third))
            add_all(stock_words, words_of(third))

    text, own_text, _ = _weigh(passages_of(a), passages_of(b), stock_passages, counts, _UNWEIGHTED)
    words, own_words, rare_words = _weigh(words_of(a), words_of(b), stock_words, counts, 0)
    skills = _weigh(skills_of(a), skills_of(b), no_stock, counts, FIRST_SKILL)[0]
    title = _weigh(role_of(a), role_of(b), no_stock, counts, 0)[0]

    # A little doubt is added to each side, so that one shared skill of one is not "all of them".
    parts = (
        (text, 0.5),
        (own_text, 1.0),
        (words, 2.0),
        (own_words, 4.0),
        (skills, 1.0),
        (title, 0.0),
    )
    at = 0
    for (smaller, larger, shared), doubt in parts:
        out[at] = min(shared / (smaller + doubt), 1.0) if smaller else np.nan
        out[at + 1] = min(shared / (larger + doubt), 1.0) if smaller else np.nan
        out[at + 2] = max(smaller - shared, 0.0) if smaller else np.nan
        at += 3
    for value in (
        rare_words,
        skills[2],
        skills[1] - skills[2],
        title[1] - title[2],
        _shared_order(skills_of(a), skills_of(b)),
        _cosine(skills_of(a), skills_of(b), counts, vectors),
        max(_names(a, b, counts), _names(b, a, counts)),
        1.0 if a["language"] != b["language"] and min(a["language"], b["language"]) else 0.0,
    ):
        out[at] = value
        at += 1


@njit(cache=True)
def rarest_shared_skills(
    sketches: Sketches, places: Places, slot: int, other: int, counts: Counts, most: int
) -> list[int]:
    theirs = set_of(skills_of(sketches[places[other]]))
    skills, rarities = np.empty(most + 1, np.uint16), np.empty(most + 1)
    count = 0
    for skill in skills_of(sketches[places[slot]]):
        if has(theirs, skill):
            at, own = count, rarity(counts, FIRST_SKILL + skill)
            while at and own > rarities[at - 1]:
                skills[at], rarities[at] = skills[at - 1], rarities[at - 1]
                at -= 1
            skills[at], rarities[at] = skill, own
            count = min(count + 1, most)
    return list(skills[:count])


@njit(cache=True)
def _other_vacancy(sibling: np.void, sketch: np.void, passages: Bitmap) -> bool:
    """Some employers give every vacancy one title, so much other wording counts too."""
    if not same_role(sibling, sketch):
        return True
    shared = 0
    for passage in passages_of(sibling):
        shared += has(passages, passage)
    return bool(shared < _SAME_AD * min(sibling["passage_count"], sketch["passage_count"]))


@njit(cache=True)
def _weigh(
    a: Items, b: Items, stock: Bitmap, counts: Counts, first_row: int
) -> tuple[Sums, Sums, float]:
    """The sums over all items and over those not in `stock`, and how many rare ones are shared."""
    total_a, shared_a, own_a, own_shared_a, rare = _side(a, set_of(b), stock, counts, first_row)
    total_b, shared_b, own_b, own_shared_b, _ = _side(b, set_of(a), stock, counts, first_row)
    return (
        (min(total_a, total_b), max(total_a, total_b), (shared_a + shared_b) / 2),
        (min(own_a, own_b), max(own_a, own_b), (own_shared_a + own_shared_b) / 2),
        rare,
    )


@njit(cache=True)
def _side(
    items: Items, others: Bitmap, stock: Bitmap, counts: Counts, first_row: int
) -> tuple[float, float, float, float, float]:
    total = shared = own = own_shared = rare = 0.0
    for at in range(len(items)):
        weight = 1.0
        if first_row != _UNWEIGHTED:
            weight = (max(rarity(counts, first_row + items[at]) - _COMMONPLACE, 0.25) / 4) ** 2
        is_shared, is_own = has(others, items[at]), 1 - has(stock, items[at])
        total += weight
        shared += weight * is_shared
        own += weight * is_own
        own_shared += weight * (is_own & is_shared)
        rare += is_own & is_shared & (weight > _RARE_WEIGHT)
    return total, shared, own, own_shared, rare


@njit(cache=True)
def _shared_order(a: Items, b: Items) -> float:
    """The longest common subsequence of two lists of at most 64 skills, over the shorter."""
    if not len(a) or not len(b):
        return np.nan
    unmatched = ~np.uint64(0)
    for skill in b:
        at_skill = np.uint64(0)
        for at in range(len(a)):
            at_skill |= np.uint64(a[at] == skill) << np.uint64(at)
        taken = unmatched & at_skill
        unmatched = unmatched + taken | unmatched - taken
    length = 0
    for at in range(len(a)):
        length += not unmatched >> np.uint64(at) & np.uint64(1)
    return length / min(len(a), len(b))


@njit(cache=True)
def _cosine(a: Items, b: Items, counts: Counts, vectors: NDArray[np.int8]) -> float:
    if not len(a) or not len(b):
        return np.nan
    pooled = np.zeros((2, vectors.shape[1]), np.int32)
    for side, skills in enumerate((a, b)):
        for skill in skills:
            weight = np.int32(16 * rarity(counts, FIRST_SKILL + skill) + 1)
            for column in range(vectors.shape[1]):
                pooled[side, column] += weight * vectors[skill, column]
    dot = square_a = square_b = 0
    for column in range(vectors.shape[1]):
        dot += pooled[0, column] * pooled[1, column]
        square_a += pooled[0, column] * pooled[0, column]
        square_b += pooled[1, column] * pooled[1, column]
    return float(dot / np.sqrt(float(square_a) * square_b + 1))


@njit(cache=True)
def _names(sketch: np.void, other: np.void, counts: Counts) -> float:
    """How rare the name of the other's employer is, if this posting mentions it."""
    name, mentions = other["employer_word"], 0
    words = words_of(sketch)
    for at in range(len(words)):
        mentions += words[at] == name
    return float(counts[name]["prior"]) if name and mentions else 0.0
