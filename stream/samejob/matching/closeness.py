"""A rough likeness of two sketches, cheap enough for everything that the indexes return."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.sketch import (
    Items,
    Sketches,
    mass_of,
    role_of,
    same_role,
    skills_of,
    weight_of,
    words_of,
)
from samejob.features.tokens import STEMS
from samejob.matching.keys import Slots
from samejob.matching.sets import add_all, has, no_members
from samejob.matching.shelf import Places

Rarities = NDArray[np.uint8]
_Weights = NDArray[np.uint8]

_STOCK_DISCOUNT = 3


@njit(cache=True)
def closeness_to(
    sketches: Sketches,
    places: Places,
    slot: int,
    others: Slots,
    siblings: Slots,
    word_rarity: Rarities,
    skill_rarity: Rarities,
) -> NDArray[np.float64]:
    """From about 0 to 1.8. Words that `siblings` use for other roles count for less."""
    ours = sketches[places[slot]]
    stock = no_members()
    for sibling in siblings:
        theirs = sketches[places[sibling]]
        if sibling and not same_role(theirs, ours):
            add_all(stock, words_of(theirs))
    words, skills = np.zeros(STEMS, np.uint8), np.zeros(len(skill_rarity), np.uint8)
    for word in words_of(ours):
        weight = weight_of(word_rarity[word])
        words[word] = weight // _STOCK_DISCOUNT if has(stock, word) else weight
    for skill in skills_of(ours):
        skills[skill] = weight_of(skill_rarity[skill])
    word_mass, role_mass = _sum(words, words_of(ours)), mass_of(role_of(ours), word_rarity)

    closeness = np.empty(len(others))
    for at, other in enumerate(others):
        theirs = sketches[places[other]]
        shared_role = 0
        for word in role_of(theirs):
            for own in ours["role"]:
                shared_role += weight_of(word_rarity[word]) * (word == own)
        closeness[at] = (
            0.9 * _overlap(_sum(words, words_of(theirs)), word_mass, theirs["word_mass"])
            + 0.4
            * _overlap(_sum(skills, skills_of(theirs)), ours["skill_mass"], theirs["skill_mass"])
            + 0.3 * _overlap(shared_role, role_mass, mass_of(role_of(theirs), word_rarity))
            + 0.1 * (theirs["employer_word"] == ours["employer_word"] != 0)
            + 0.1 * (theirs["area"] == ours["area"] != 0)
            - 0.1 * elsewhere(ours, theirs)
        )
    return closeness


@njit(cache=True, inline="always")
def elsewhere(a: np.void, b: np.void) -> bool:
    return bool(a["area"] != b["area"] and a["area"] != 0 and b["area"] != 0)


@njit(cache=True, inline="always")
def _sum(weights: _Weights, items: Items) -> int:
    total = 0
    for at in range(len(items)):
        total += weights[items[at]]
    return total


@njit(cache=True, inline="always")
def _overlap(shared: int, mass: int, other_mass: int) -> float:
    """Between containment and cosine, since one side may be a summary of the other."""
    if not (shared and mass and other_mass):
        return 0.0
    return float(shared / min(mass, other_mass) + shared / np.sqrt(float(mass) * other_mass)) / 2
