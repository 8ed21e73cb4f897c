"""What a posting is filed under and looked up by: hashed keys, and a vector for the HNSW index."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from samejob.features.sketch import RARITY_STEPS, Items, passages_of, role_of, skills_of

# The columns of a posting's keys. 0 stands for "has no such key".
IDENTITY, URL, DIRECT_URL, CONTENT, JOB, VECTOR = range(6)
EMPLOYER, EMPLOYER_ROLE, EMPLOYER_AREA, ROLE, ROLE_AREA, TEXT_BAND = range(6, 12)
_BANDS = 4
# The rest pair the area with the rarest words of the title and with the rarest skills. A rewording
# need not keep the very rarest, so more of them are looked up than filed.
RARE = TEXT_BAND + _BANDS
_TITLE_WORDS, _FILED_SKILLS, _SKILLS = 2, 4, 10
FILED_KEYS = RARE + _TITLE_WORDS + _FILED_SKILLS
ALL_KEYS = RARE + _TITLE_WORDS + _SKILLS

VECTOR_SIZE = 32
_MIX = 0x5851F42D4C957F2D
KEY_BYTES = 8
_KEY_BITS = (1 << 63) - 1

Keys = NDArray[np.int64]


def text_key(text: str | None) -> int:
    return bytes_key(text.encode()) if text else 0


def bytes_key(data: bytes) -> int:
    """Keys have 63 bits, which Python, NumPy and Numba all take for the same kind of integer."""
    return xxh3_64_intdigest(data) >> 1


def posting_key(source: str, id: str) -> bytes:
    """A posting's identity as one string of bytes."""
    return f"{len(source)}:{source}:{id}".encode()


def identity_key(source: str, id: str) -> int:
    return bytes_key(posting_key(source, id))


@njit(cache=True, inline="always")
def _join(left: int, right: int) -> int:
    mixed = (left ^ left >> 31) * _MIX + right
    return (mixed ^ mixed >> 29) * _MIX & _KEY_BITS


@njit(cache=True)
def make_lookups(
    sketch: np.void,
    named: tuple[int, int, int, int, int, int],
    word_rarity: NDArray[np.uint8],
    skill_rarity: NDArray[np.uint8],
    skill_vectors: NDArray[np.int8],
) -> tuple[Keys, NDArray[np.int8]]:
    """`named` holds the first four keys, then the hashes of employer and role.

    Without skills the vector is empty.
    """
    employer, role, area = named[4], named[5], int(np.int64(sketch["area"]))
    keys = np.zeros(ALL_KEYS, np.int64)
    for column in range(CONTENT + 1):
        keys[column] = named[column]
    keys[ROLE], keys[ROLE_AREA] = role, _join(role, area)
    if employer:
        keys[EMPLOYER] = employer
        keys[EMPLOYER_ROLE] = _join(employer, role)
        keys[EMPLOYER_AREA] = _join(employer, area)
    _add_bands(keys, passages_of(sketch))
    skills = skills_of(sketch)
    _add_rarest(keys[RARE : RARE + _TITLE_WORDS], role_of(sketch), word_rarity, ~area)
    _add_rarest(keys[RARE + _TITLE_WORDS :], skills, skill_rarity, area)

    vector = _pool(skills, skill_rarity, skill_vectors)[: VECTOR_SIZE if len(skills) else 0]
    for value in vector:
        keys[VECTOR] = _join(keys[VECTOR], value)
    return keys, vector


@njit(cache=True)
def _add_bands(keys: Keys, passages: Items) -> None:
    """MinHash, two rows a band."""
    for row in range(2 * _BANDS if len(passages) else 0):
        least = 1 << 32
        for passage in passages:
            least = min(least, (passage + 1) * (0x9E3779B1 + 0x632BE5AA * row) & 0xFFFFFFFF)
        keys[TEXT_BAND + row // 2] = _join(keys[TEXT_BAND + row // 2], least + row)


@njit(cache=True)
def _add_rarest(keys: Keys, items: Items, rarity: NDArray[np.uint8], area: int) -> None:
    rarest = np.zeros(len(keys), np.int64)
    for item in items:
        ranked, at = np.int64(rarity[item]) << 16 | item, len(rarest) - 1
        if ranked > rarest[at]:
            while at and ranked > rarest[at - 1]:
                rarest[at] = rarest[at - 1]
                at -= 1
            rarest[at] = ranked
    for at in range(min(len(items), len(keys))):
        keys[at] = _join(area, rarest[at])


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
        vector[column] = np.rint(total[column] * 127 / np.sqrt(length))
    return vector
