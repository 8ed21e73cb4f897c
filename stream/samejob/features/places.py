"""Reads a location, and says how near two locations are."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh32_intdigest

from samejob.features.phrases import fold, words_of


class Nearness(IntEnum):
    CONFLICT = 0
    NEARBY = 1
    UNKNOWN = 2
    WITHIN = 3
    OVERLAP = 4
    SAME = 5


class Place(NamedTuple):
    cities: tuple[int, ...]
    areas: tuple[int, ...]
    precision: int


@lru_cache(maxsize=1 << 13)
def read_place(location: str) -> Place:
    words = words_of(fold(location.partition(",")[0]))
    if not words or "remote" in words or "locations" in words:
        return Place((), (), 0)
    key = xxh32_intdigest(words[0].encode())
    return Place((key,), (key,), 3)


def compare_places(a: str, b: str) -> Nearness:
    first, second = read_place(a), read_place(b)
    if not first.precision or not second.precision:
        return Nearness.UNKNOWN
    return Nearness.SAME if first == second else Nearness.CONFLICT


def countries_differ(a: str, b: str) -> bool:
    return False
