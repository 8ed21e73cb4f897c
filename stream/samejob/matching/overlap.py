"""How much of their passages, words and skills two sketches share.

Every measure is symmetric. Overlap comes as a share of the smaller side and of the larger, since
a summary lies wholly inside the full ad. NaN means that a side has nothing to compare.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.sketch import Sketches
from samejob.matching.counts import FIRST_SKILL, Counts, rarity
from samejob.matching.keys import Slots
from samejob.matching.sets import Bitmap, add_all, has, no_members, set_of

Values = NDArray[np.float64]
Items = NDArray[np.uint16]

# Weight counts from here up: a word in a third of all postings says nothing.
_COMMONPLACE = 1.0
_RARE = 4.5
_TYPICAL_WEIGHT = 16.0

OVERLAPS = (
    *("text_of_smaller", "text_of_larger"),
    *("own_text_of_smaller", "own_text_of_larger", "own_text_shared", "own_text_missing"),
    *("words_of_smaller", "words_of_larger", "words_shared"),
    *("own_words_of_smaller", "own_words_of_larger", "own_words_shared", "own_words_missing"),
    "rare_words_shared",
    *("skills_of_smaller", "skills_of_larger", "skills_shared", "skills_missing"),
    *("skill_order", "skill_embedding"),
    *("title_of_smaller", "title_of_larger", "title_shared", "title_missing"),
    *("title_in_text", "title_embedding", "employer_in_text", "other_language"),
)


@njit(cache=True)
def measure(
    sketches: Sketches,
    slot: int,
    other: int,
    siblings: Slots,
    counts: Counts,
    vectors: NDArray[np.int8],
    out: Values,
) -> None:
    """Fill the start of `out` in the order of `OVERLAPS`.

    `siblings` are recent postings of both advertisers. What they say for other roles is
    boilerplate, and the rest of a text is its "own".
    """
    a, b = sketches[slot], sketches[other]
    stock_passages, stock_words, nothing = no_members(), no_members(), no_members()
    for sibling in siblings:
        third = sketches[sibling]
        if sibling and not same_role(third, a) and not same_role(third, b):
            add_all(stock_passages, _passages(third))
            add_all(stock_words, _words(third))

    text = _weigh(_passages(a), _passages(b), stock_passages, counts, -1)
    _report(text[:3], out[0:2])
    _report(text[3:], out[2:6])

    words = _weigh(_words(a), _words(b), stock_words, counts, 0)
    _report(words[:3], out[6:9])
    _report(words[3:6], out[9:13])
    out[13] = words[6]

    _report(_weigh(_skills(a), _skills(b), nothing, counts, FIRST_SKILL), out[14:18])
    out[18] = _shared_order(_skills(a), _skills(b))
    out[19] = _cosine(_skills(a), _skills(b), counts, vectors)

    _report(_weigh(_role(a), _role(b), nothing, counts, 0), out[20:24])
    words_a, words_b = set_of(_words(a)), set_of(_words(b))
    out[24] = (_found(_role(a), words_b, counts) + _found(_role(b), words_a, counts)) / 2
    title_a, title_b = a["skills"][: a["title_skill_count"]], b["skills"][: b["title_skill_count"]]
    out[25] = _cosine(title_a, title_b, counts, vectors)
    out[26] = max(
        _named(a["employer_word"], words_b, counts), _named(b["employer_word"], words_a, counts)
    )
    out[27] = a["language"] != b["language"] and min(a["language"], b["language"]) > 0


@njit(cache=True)
def rarest_shared_skills(
    sketches: Sketches, slot: int, other: int, counts: Counts, most: int
) -> Items:
    theirs = set_of(_skills(sketches[other]))
    skills, rarities = np.empty(most + 1, np.uint16), np.empty(most + 1)
    count = 0
    for skill in _skills(sketches[slot]):
        if has(theirs, skill):
            at, own = count, rarity(counts, FIRST_SKILL + skill)
            while at and own > rarities[at - 1]:
                skills[at], rarities[at] = skills[at - 1], rarities[at - 1]
                at -= 1
            skills[at], rarities[at] = skill, own
            count = min(count + 1, most)
    return skills[:count]


@njit(cache=True, inline="always")
def _passages(sketch: np.void) -> Items:
    return sketch["passages"][: sketch["passage_count"]]


@njit(cache=True, inline="always")
def _words(sketch: np.void) -> Items:
    return sketch["words"][: sketch["word_count"]]


@njit(cache=True, inline="always")
def _skills(sketch: np.void) -> Items:
    return sketch["skills"][: sketch["skill_count"]]


@njit(cache=True, inline="always")
def _role(sketch: np.void) -> Items:
    return sketch["role"][: sketch["role_count"]]


@njit(cache=True, inline="always")
def same_role(a: np.void, b: np.void) -> bool:
    differences = 0
    for at in range(len(a["role"])):
        differences += a["role"][at] != b["role"][at]
    return not differences


@njit(cache=True, inline="always")
def _weight(counts: Counts, row: int) -> float:
    return float(max(rarity(counts, row) - _COMMONPLACE, 0.25) ** 2 / _TYPICAL_WEIGHT)


@njit(cache=True)
def _weigh(a: Items, b: Items, stock: Bitmap, counts: Counts, first_row: int) -> Values:
    """The weights of a, of b and of what they share; the same without `stock`; rare shared items.

    With a negative `first_row` every item weighs 1.
    """
    sums = np.zeros(7)
    for side, (items, others) in enumerate(((a, b), (b, a))):
        in_other = set_of(others)
        total = shared = own = own_shared = rare = 0.0
        for item in items:
            weight = _weight(counts, first_row + item) if first_row >= 0 else 1.0
            is_shared, is_own = has(in_other, item), 1 - has(stock, item)
            total += weight
            shared += weight * is_shared
            own += weight * is_own
            own_shared += weight * is_own * is_shared
            rare += is_own * is_shared * (weight * _TYPICAL_WEIGHT > (_RARE - _COMMONPLACE) ** 2)
        sums[side], sums[3 + side] = total, own
        sums[2] += shared / 2
        sums[5] += own_shared / 2
        sums[6] += rare / 2
    return sums


@njit(cache=True)
def _report(sums: Values, out: Values) -> None:
    """Shares of the smaller and the larger side, the weight shared and the smaller's remainder."""
    smaller, larger, shared = min(sums[0], sums[1]), max(sums[0], sums[1]), sums[2]
    out[0] = min(shared / smaller, 1.0) if smaller else np.nan
    out[1] = min(shared / larger, 1.0) if smaller else np.nan
    if len(out) > 2:
        out[2] = shared
    if len(out) > 3:
        out[3] = max(smaller - shared, 0.0)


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
def _found(role: Items, words: Bitmap, counts: Counts) -> float:
    """The share of a title's weight that the other posting mentions anywhere."""
    total = found = 0.0
    for word in role:
        total += _weight(counts, word)
        found += _weight(counts, word) * has(words, word)
    return found / total if total else np.nan


@njit(cache=True, inline="always")
def _named(employer_word: np.uint16, words: Bitmap, counts: Counts) -> float:
    """How rare an employer's name is, if the other posting has it."""
    return float(counts[employer_word]["prior"] * has(words, employer_word) * (employer_word != 0))
