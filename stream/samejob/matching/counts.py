"""How many postings in the window mention each word and each skill."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.extractor import Extractor
from samejob.features.sketch import RARITY_STEPS, Sketches, skills_of, words_of
from samejob.features.tokens import STEMS
from samejob.matching.shelf import Places

# A row for each word stem, then one for each skill, then one that counts the postings.
_COUNT = np.dtype([("postings", np.int32), ("prior", np.float32)])
Counts = NDArray[np.void]
FIRST_SKILL = STEMS

# Keeps a nearly empty window from making every word that it holds look common.
_UNSEEN_POSTINGS = 2000
_LN_PER_BIT = 0.6931471805599453 / (1 << 23)


def no_counts(extractor: Extractor) -> Counts:
    counts = np.zeros(STEMS + len(extractor.vocabulary) + 1, _COUNT)
    rarity = np.concatenate([extractor.word_rarity, extractor.skill_rarity])
    counts["prior"][:-1] = rarity / RARITY_STEPS
    return counts


def skill_counts(counts: Counts) -> NDArray[np.int32]:
    """By the term's number. A view, so it follows the window."""
    return counts["postings"][FIRST_SKILL:-1]


@njit(cache=True)
def count(counts: Counts, sketches: Sketches, places: Places, slot: int, change: int) -> None:
    sketch = sketches[places[slot]]
    for word in words_of(sketch):
        counts[word]["postings"] += change
    for skill in skills_of(sketch):
        counts[FIRST_SKILL + skill]["postings"] += change
    counts[-1]["postings"] += change


@njit(cache=True, inline="always")
def rarity(counts: Counts, row: int) -> float:
    """-ln(share of postings), by the prior or by the window, whichever finds it commoner."""
    in_window = _log(counts[-1]["postings"] + _UNSEEN_POSTINGS) - _log(counts[row]["postings"] + 1)
    return float(min(counts[row]["prior"], in_window))


@njit(cache=True, inline="always")
def _log(number: int) -> float:
    """ln, plus a constant, to within 0.06: a float's bits are its exponent and then a fraction.

    Far quicker than the C library's, and the same on every machine.
    """
    return float(np.float32(number).view(np.int32) * _LN_PER_BIT)
