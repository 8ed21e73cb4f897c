"""What a posting is filed under and looked up by: hashed keys, and a vector for the HNSW index."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from samejob.features.sketch import RARITY_STEPS, Items, Sketches, passages_of, skills_of

# The columns of a posting's keys. 0 stands for "has no such key".
IDENTITY, URL, DIRECT_URL, CONTENT, JOB, VECTOR = range(6)
EMPLOYER, EMPLOYER_ROLE, EMPLOYER_AREA, ROLE, ROLE_AREA, TEXT_BAND = range(6, 12)
_BANDS = 2
RARE_SKILL = TEXT_BAND + _BANDS
FILED_KEYS = RARE_SKILL + 4
# A rewording need not keep the very rarest skills, so more are looked up than filed.
ALL_KEYS = RARE_SKILL + 10

VECTOR_SIZE = 32
_MIX = np.uint64(0x9E3779B97F4A7C15)

Keys = NDArray[np.uint64]


def text_key(text: str | None) -> int:
    return xxh3_64_intdigest(text.encode()) if text else 0


def posting_key(source: str, id: str) -> bytes:
    """A posting's identity as one string of bytes."""
    return f"{len(source)}:{source}:{id}".encode()


def identity_key(source: str, id: str) -> int:
    return xxh3_64_intdigest(posting_key(source, id))


@njit(cache=True, inline="always")
def _join(left: np.uint64, right: np.uint64) -> np.uint64:
    mixed = (left ^ left >> np.uint64(31)) * _MIX + right
    return (mixed ^ mixed >> np.uint64(29)) * _MIX


@njit(cache=True)
def make_lookups(
    sketches: Sketches,
    named: Keys,
    skill_rarity: NDArray[np.uint8],
    skill_vectors: NDArray[np.int8],
) -> tuple[Keys, NDArray[np.int8]]:
    """`named` holds the first four keys, then the hashes of employer and role."""
    sketch = sketches[0]
    employer, role, area = named[4], named[5], np.uint64(sketch["area"])
    keys = np.zeros(ALL_KEYS, np.uint64)
    for column in range(CONTENT + 1):
        keys[column] = named[column]
    keys[ROLE], keys[ROLE_AREA] = role, _join(role, area)
    if employer:
        keys[EMPLOYER] = employer
        keys[EMPLOYER_ROLE] = _join(employer, role)
        keys[EMPLOYER_AREA] = _join(employer, area)
    _add_bands(keys, passages_of(sketch))
    skills = skills_of(sketch)
    _add_rare_skills(keys, skills, skill_rarity, area)

    vector = _pool(skills, skill_rarity, skill_vectors)
    if sketch["skill_count"]:
        for value in vector:
            keys[VECTOR] = _join(keys[VECTOR], np.uint64(value + 128))
    return keys, vector


@njit(cache=True)
def _add_bands(keys: Keys, passages: Items) -> None:
    """MinHash, two rows a band."""
    for row in range(2 * _BANDS if len(passages) else 0):
        least = 1 << 32
        for passage in passages:
            least = min(least, (passage + 1) * (0x9E3779B1 + 0x632BE5AA * row) & 0xFFFFFFFF)
        keys[TEXT_BAND + row // 2] = _join(keys[TEXT_BAND + row // 2], np.uint64(least + row))


@njit(cache=True)
def _add_rare_skills(keys: Keys, skills: Items, rarity: NDArray[np.uint8], area: np.uint64) -> None:
    rarest = np.zeros(ALL_KEYS - RARE_SKILL, np.int64)
    for skill in skills:
        ranked, at = np.int64(rarity[skill]) << 16 | skill, len(rarest) - 1
        if ranked > rarest[at]:
            while at and ranked > rarest[at - 1]:
                rarest[at] = rarest[at - 1]
                at -= 1
            rarest[at] = ranked
    for at in range(min(len(skills), len(rarest))):
        keys[RARE_SKILL + at] = _join(area, np.uint64(rarest[at]))


@njit(cache=True)
def _pool(
    skills: Items,
    rarity: NDArray[np.uint8],
    vectors: NDArray[np.int8],
) -> NDArray[np.int8]:
    """The skills' mean direction, rare ones counting most.

    Whole numbers, so that distances are exact and the graph is the same on every machine.
    """
    total = np.zeros(VECTOR_SIZE, np.int64)
    for skill in skills:
        weight = np.int64(rarity[skill]) ** 2 // RARITY_STEPS
        for column in range(VECTOR_SIZE):
            total[column] += weight * vectors[skill, column]
    length = 1.0
    for value in total:
        length += value * value
    vector = np.zeros(VECTOR_SIZE, np.int8)
    for column in range(VECTOR_SIZE):
        vector[column] = round(total[column] * 127 / np.sqrt(length))
    return vector
