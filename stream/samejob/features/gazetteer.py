"""Looks up countries, regions, counties and towns by any of their names.

The tables derive from GeoNames (CC BY 4.0) and ISO 3166; scripts/build_gazetteer.py writes them.
"""

import math
from bisect import bisect_left
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from samejob.features.phrases import DATA, Phrasebook, fold, read_lists, words_of


class Kind(IntEnum):
    COUNTRY = 1
    REGION = 2
    COUNTY = 3  # or a metropolitan area: a stretch of land around a point
    TOWN = 4


class Naming(IntEnum):
    OWN = 0
    OTHER = 1
    CODE = 2


class Site(NamedTuple):
    """`country`, `region`, `city` and `area` are rows of the table, 0 for none.

    A district's `city` is the city that it is part of. `size` is 8 log2(population), and
    coordinates are in hundredths of a degree. A town that is not in the table has only a `name`.
    """

    kind: int
    size: int
    country: int
    region: int
    latitude: int = 0
    longitude: int = 0
    city: int = 0
    area: int = 0
    name: str = ""


SITES_FILE = DATA / "gazetteer_sites.npy"
NAMES_FILE = DATA / "gazetteer_names.npy"
SITE = np.dtype(
    list(zip(Site._fields, ["u1", "u1", "u1", "<u2", "<i2", "<i2", "<u4", "<u4"], strict=False))
)
LISTS = read_lists("places")

# An entry of the sorted names is 44 bits of hash, 2 of naming and 18 of row.
_ROW_BITS, _HASH_SHIFT = 18, 20
_SPELLINGS = Phrasebook(LISTS["spellings"])
_KM_PER_STEP = 1.112


def place_words(name: str) -> list[str]:
    return _SPELLINGS.rewrite(words_of(fold(name)))


def name_entry(spelling: str, naming: int = 0, row: int = 0) -> int:
    digest = xxh3_64_intdigest(spelling.encode())
    return digest >> _HASH_SHIFT << _HASH_SHIFT | naming << _ROW_BITS | row


@lru_cache(maxsize=1 << 12)
def sites_named(spelling: str) -> tuple[tuple[Site, int], ...]:
    """Each site, with its `Naming`, that bears a name; `spelling` is `place_words` run together."""
    sites, names = _tables()
    first = name_entry(spelling)
    entries = names[bisect_left(names, first) : bisect_left(names, first + (1 << _HASH_SHIFT))]
    return tuple(
        (Site(*sites.item(entry % (1 << _ROW_BITS))), (entry - first) >> _ROW_BITS)
        for entry in entries
    )


def town_key(row: int) -> int:
    """A 31-bit key from a town's coordinates, which, unlike its row, outlast a rebuild."""
    town = Site(*_tables()[0].item(row))
    return (town.latitude + 9000) << 16 | town.longitude + 18000


def kilometres(a: Site, b: Site) -> float:
    """The distance on a flat map, which is exact enough for a commute."""
    east = (a.longitude - b.longitude) * math.cos(math.radians((a.latitude + b.latitude) / 200))
    return _KM_PER_STEP * math.hypot(a.latitude - b.latitude, east)


def encloses(outer: Site, inner: Site) -> bool:
    """Whether `outer` is the country or the region of the smaller site `inner`."""
    if outer.kind >= inner.kind:
        return False
    if outer.kind == Kind.COUNTRY:
        return outer.country == inner.country
    return outer.kind == Kind.REGION and outer.region == inner.region


@cache
def _tables() -> tuple[NDArray[np.void], memoryview]:
    return np.load(SITES_FILE), np.load(NAMES_FILE).data
