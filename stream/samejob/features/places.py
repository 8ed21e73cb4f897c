"""Reads a location, and says how near two locations are."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from xxhash import xxh32_intdigest

from samejob.features.gazetteer import Kind, Site, encloses, kilometres, town_key
from samejob.features.locations import Readings, places_in


class Nearness(IntEnum):
    CONFLICT = 0
    NEARBY = 1  # different towns within a short commute
    UNKNOWN = 2
    WITHIN = 3  # one lies in the other's metropolitan area, region or country
    OVERLAP = 4  # several places, some of them shared
    SAME = 5


class Place(NamedTuple):
    """32-bit keys of the stated cities and of their metropolitan areas, each key once.

    `precision` is that of the finest stated place: 0 none, 1 country, 2 region, 3 city.
    """

    cities: tuple[int, ...]
    areas: tuple[int, ...]
    precision: int


_PRECISION: dict[int, int] = {Kind.COUNTRY: 1, Kind.REGION: 2, Kind.COUNTY: 2, Kind.TOWN: 3}
_COMMUTE_KM = 35
_METRO_KM = 80


@lru_cache(maxsize=1 << 13)
def read_place(location: str) -> Place:
    """An ambiguous name gets the keys of its likeliest reading."""
    sites = [readings[0] for readings in places_in(location)]
    cities = [_key(site.city, site.name) for site in sites if site.kind == Kind.TOWN]
    areas = [_key(site.area, site.name) for site in sites if site.kind >= Kind.COUNTY]
    precision = max((_PRECISION[site.kind] for site in sites), default=0)
    return Place(tuple(dict.fromkeys(cities)), tuple(dict.fromkeys(areas)), precision)


@lru_cache(maxsize=1 << 15)
def compare_places(a: str, b: str) -> Nearness:
    """Compare two locations as written. An ambiguous name gets the benefit of the doubt."""
    places_a, places_b = places_in(a), places_in(b)
    if not places_a or not places_b:
        return Nearness.UNKNOWN
    if places_a == places_b:
        return Nearness.SAME
    table = [[_nearest(one, other) for other in places_b] for one in places_a]
    best = [*map(max, table), *map(max, zip(*table, strict=True))]
    if max(best) == Nearness.SAME != min(best):
        return Nearness.OVERLAP
    return max(best)


@lru_cache(maxsize=1 << 13)
def countries_differ(a: str, b: str) -> bool:
    """Whether both locations imply countries, and no country is in both."""
    countries_a, countries_b = (
        {site.country for readings in places_in(location) for site in readings}
        for location in (a, b)
    )
    stated = countries_a and countries_b and 0 not in countries_a | countries_b
    return bool(stated) and countries_a.isdisjoint(countries_b)


def _key(row: int, name: str) -> int:
    return town_key(row) if row else xxh32_intdigest(name.encode()) | 1 << 31


def _nearest(one: Readings, other: Readings) -> Nearness:
    return max(_compare(a, b) if a.kind <= b.kind else _compare(b, a) for a in one for b in other)


def _compare(wide: Site, narrow: Site) -> Nearness:
    if wide.name or narrow.name:
        return _compare_unlisted(wide, narrow)
    if wide == narrow:
        return Nearness.SAME
    if wide.kind <= Kind.REGION:
        return Nearness.WITHIN if encloses(wide, narrow) else Nearness.CONFLICT
    if wide.kind == Kind.COUNTY:
        return Nearness.WITHIN if kilometres(wide, narrow) <= _METRO_KM else Nearness.CONFLICT
    if wide.city == narrow.city:
        return Nearness.SAME
    return Nearness.NEARBY if kilometres(wide, narrow) <= _COMMUTE_KM else Nearness.CONFLICT


def _compare_unlisted(wide: Site, narrow: Site) -> Nearness:
    """A name that the gazetteer lacks may be a village, a quarter, a building or a misspelling."""
    for one, other in ((wide.country, narrow.country), (wide.region, narrow.region)):
        if one and other and one != other:
            return Nearness.CONFLICT
    if wide.name and narrow.name:
        if fuzz.ratio(wide.name, narrow.name) >= 90:
            return Nearness.SAME
        return (
            Nearness.UNKNOWN
            if fuzz.partial_ratio(wide.name, narrow.name) == 100
            else Nearness.CONFLICT
        )
    if encloses(wide, narrow):
        return Nearness.WITHIN
    return Nearness.NEARBY if wide.region and narrow.region else Nearness.UNKNOWN
