"""What a posting is filed under and looked up by: hashed keys, and a vector for the HNSW index."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from samejob.features.sketch import RARITY_STEPS, Sketches

# The columns of a posting's keys. 0 stands for "has no such key".
IDENTITY, URL, DIRECT_URL, CONTENT, JOB, VECTOR = range(6)
EMPLOYER, EMPLOYER_ROLE, ROLE_AREA, EMPLOYER_AREA, TEXT_BAND = range(6, 11)
_BANDS = 2
RARE_WORD = TEXT_BAND + _BANDS
FILED_KEYS = RARE_WORD + 3
# A rewording need not keep the very rarest words, so more are looked up than filed.
ALL_KEYS = RARE_WORD + 10

VECTOR_SIZE = 32
_AREA_SIZE = 4
_AREA_PULL = 30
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
    word_rarity: NDArray[np.uint8],
    skill_rarity: NDArray[np.uint8],
    skill_vectors: NDArray[np.int8],
) -> tuple[Keys, NDArray[np.int8]]:
    """`named` holds the first four keys, then the hashes of employer and role."""
    sketch = sketches[0]
    employer, role, area = named[4], named[5], np.uint64(sketch["area"])
    keys = np.zeros(ALL_KEYS, np.uint64)
    for column in range(CONTENT + 1):
        keys[column] = named[column]
    keys[ROLE_AREA] = _join(role, area)
    if employer:
        keys[EMPLOYER] = employer
        keys[EMPLOYER_ROLE] = _join(employer, role)
        keys[EMPLOYER_AREA] = _join(employer, area)
    _add_bands(keys, sketch["passages"][: sketch["passage_count"]])
    _add_rare_words(keys, sketch["words"][: sketch["word_count"]], word_rarity, area)

    vector = _pool(sketch["skills"][: sketch["skill_count"]], skill_rarity, skill_vectors, area)
    if sketch["skill_count"]:
        for value in vector:
            keys[VECTOR] = _join(keys[VECTOR], np.uint64(value + 128))
    return keys, vector


@njit(cache=True)
def _add_bands(keys: Keys, passages: NDArray[np.uint16]) -> None:
    """MinHash, two rows a band."""
    for row in range(2 * _BANDS if len(passages) else 0):
        least = 1 << 32
        for passage in passages:
            least = min(least, (passage + 1) * (0x9E3779B1 + 0x632BE5AA * row) & 0xFFFFFFFF)
        keys[TEXT_BAND + row // 2] = _join(keys[TEXT_BAND + row // 2], np.uint64(least + row))


@njit(cache=True)
def _add_rare_words(
    keys: Keys, words: NDArray[np.uint16], rarity: NDArray[np.uint8], area: np.uint64
) -> None:
    rarest = np.zeros(ALL_KEYS - RARE_WORD, np.int64)
    for word in words:
        ranked, at = np.int64(rarity[word]) << 16 | word, len(rarest) - 1
        if ranked > rarest[at]:
            while at and ranked > rarest[at - 1]:
                rarest[at] = rarest[at - 1]
                at -= 1
            rarest[at] = ranked
    for at in range(min(len(words), len(rarest))):
        keys[RARE_WORD + at] = _join(area, np.uint64(rarest[at]))


@njit(cache=True)
def _pool(
    skills: NDArray[np.uint16],
    rarity: NDArray[np.uint8],
    vectors: NDArray[np.int8],
    area: np.uint64,
) -> NDArray[np.int8]:
    """The skills' mean direction, rare ones counting most, then a code for the area.

    Whole numbers, so that distances are exact and the graph is the same on every machine.
    """
    meaning = VECTOR_SIZE - _AREA_SIZE
    total = np.zeros(meaning, np.int64)
    for skill in skills:
        weight = np.int64(rarity[skill]) ** 2 // RARITY_STEPS
        for column in range(meaning):
            total[column] += weight * vectors[skill, column]
    length = 1.0
    for value in total:
        length += value * value
    vector = np.zeros(VECTOR_SIZE, np.int8)
    for column in range(meaning):
        vector[column] = round(total[column] * 127 / np.sqrt(length))
    for column in range(_AREA_SIZE if area else 0):
        code = np.int64(_join(area, np.uint64(column)) >> np.uint64(62))
        vector[meaning + column] = (2 * code - 3) * _AREA_PULL // 2
    return vector
