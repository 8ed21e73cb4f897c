"""Splits the text of a location into the places that it names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from samejob.features.gazetteer import (
    LISTS,
    Kind,
    Naming,
    Site,
    encloses,
    kilometres,
    place_words,
    sites_named,
)
from samejob.features.phrases import Phrasebook

# What one stated place may mean, the likeliest first: there are many Springfields.
Readings = tuple[Site, ...]

# A longer list means "anywhere", and cutting it short would invent conflicts.
_LONGEST_LOCATION, _MOST_PLACES = 4000, 60
_MOST_READINGS = 8
_LONGEST_NAME = 4  # words
_BETWEEN_PLACES = re.compile(r"[;|\n•·]| (?:or|oder|und|ou|\+) (?!Um[gl])|(?<=[a-z]) OR (?=[A-Z])")
_BETWEEN_PARTS = re.compile(r"[,)\[\]:>、]|[/(](?!Oder\b)| [-–] ?|[-–] |  | (?=bei |near )")
_HYPHENATED_PATH = re.compile(r" ?[A-Z]{2,3}-")  # US-TX-Austin
_JOINED = re.compile(r" (?:and|&|en|y|et) ")
_ADDITION = re.compile(r"(?<=\w{3})(?:-| am | an de| im | ob der )")  # Ulm-Lehr, Lindau am Bodensee
_NOISE = Phrasebook(LISTS["noise"])
_WORDS = {name: frozenset(words) for name, words in LISTS["words"].items()}
_QUALIFIERS = _WORDS["division"] | _WORDS["metro"] | _WORDS["quarter"]

# In steps of `Site.size`, where 8 is a factor of two.
_HANDICAP: dict[int, int] = {Naming.OWN: 0, Naming.OTHER: 16, Naming.CODE: 16}
_REGION_HANDICAP = 16  # ads name towns more often than regions: Münster, not Munster
_UNLIKELY = 28
_LARGE_CITY = 144  # 260,000 people
_BESIDE_KM = 30


class _Part(NamedTuple):
    """The text between two commas: all the `sites` that it may name, and the `likely` ones."""

    name: str
    sites: Readings = ()
    likely: Readings = ()


@lru_cache(maxsize=1 << 13)
def places_in(location: str) -> tuple[Readings, ...]:
    """Each place that a location states, as its possible readings."""
    if len(location) > _LONGEST_LOCATION:
        return ()
    places: list[Readings] = []
    for listed in _BETWEEN_PLACES.split(location):
        if _HYPHENATED_PATH.match(listed):
            listed = listed.replace("-", ",", 2)
        parts = [part for text in _BETWEEN_PARTS.split(listed) for part in _parts_of(text.strip())]
        places += _group(parts)
    distinct = tuple(dict.fromkeys(places))
    return distinct if len(distinct) <= _MOST_PLACES else ()


@lru_cache(maxsize=1 << 12)
def _parts_of(text: str) -> tuple[_Part, ...]:
    if len(text) < 2 and text.isascii():  # each half of "N/A"
        return ()
    written = place_words(text)
    if _NOISE.rewrite(written) and (whole := _look_up(written)):  # "Home" is also a town
        return (whole,)
    if len(joined := _JOINED.split(text)) > 1:
        return tuple(part for piece in joined for part in _parts_of(piece))
    words = [word for word in _NOISE.rewrite(_after_street(written)) if not _has_digit(word)]
    if not _WORDS["building"].isdisjoint(words):  # often named after a person or another town
        return (_Part("".join(words)),)
    core = [word for word in words if word not in _QUALIFIERS]
    parts = [found] if (found := _look_up(words) or _look_up(core)) else _names_among(core)
    if core and not parts and (addition := _ADDITION.search(text)):
        found = _look_up(place_words(text[: addition.start()]))
        parts = [found] if found else []
    if not _WORDS["metro"].isdisjoint(words):
        parts = [_widened(part) for part in parts]
    return tuple(parts) or ((_Part("".join(core)),) if core else ())


def _has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))


def _after_street(words: list[str]) -> list[str]:
    """'25 Lincoln Ave Albany' is in Albany, not in Lincoln."""
    if any(map(_has_digit, words)):
        for at in range(len(words) - 1, -1, -1):
            if words[at] in _WORDS["street"] or words[at].endswith(("strasse", "str")):
                return words[at + 1 :]
    return words


def _look_up(words: list[str]) -> _Part | None:
    name = "".join(words)
    if not name or not (named := sites_named(name)):
        return None
    weights = {
        site: site.size - _HANDICAP[naming] - _REGION_HANDICAP * (site.kind == Kind.REGION)
        for site, naming in named
    }
    sites = sorted(weights, key=lambda site: (-weights[site], site))
    if len(name) == 2:  # a code: CA is as likely California as Canada, whatever their sizes
        return _Part(name, tuple(sites), tuple(sites))
    likely = [site for site in sites if weights[site] >= weights[sites[0]] - _UNLIKELY]
    # Alone, "New York" and "Singapore" are the cities and not what surrounds them.
    towns = [site for site in likely if site.kind == Kind.TOWN]
    likely = [site for site in likely if not any(encloses(site, town) for town in towns)]
    return _Part(name, tuple(dict.fromkeys(likely + sites)), tuple(likely))


def _names_among(words: list[str]) -> list[_Part]:
    """Read 'Berlin Mitte' or 'Austin TX' from the left, and 'Office Park Leeds' from its end."""
    parts: list[_Part] = []
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
            part = _look_up(words[start:end])
            if part and _stands_out(part, last=end == len(words), beside=parts):
                if not parts and (town := _look_up(words[:start])) and _inside(town, part.sites):
                    parts.append(town)  # a small town that its country vouches for
                parts.append(part)
                start = end - 1
                break
        start += 1
    return parts


def _stands_out(part: _Part, last: bool, beside: list[_Part]) -> bool:
    """Almost every word is a village somewhere, so among other words only large places count."""
    if len(part.name) <= 3:
        return last and any(encloses(a, b) for p in beside for a in part.sites for b in p.sites)
    return part.likely[0].size >= _LARGE_CITY - 20 and part.name not in _WORDS["common"]


def _widened(part: _Part) -> _Part:
    def around(sites: Readings) -> Readings:
        return tuple(s._replace(kind=Kind.COUNTY) if s.kind == Kind.TOWN else s for s in sites)

    return _Part(part.name, around(part.sites), around(part.likely))


def _group(parts: list[_Part]) -> Iterator[Readings]:
    """Join neighbours that describe one place, as in 'Austin, TX' or 'US, TX, Austin'."""
    place: _Part | None = None
    for at, part in enumerate(parts):
        joined = place and _join(place, part, parts[at + 1 : at + 2])
        if place and not joined:
            yield _readings(place)
        place = joined or part
    if place:
        yield _readings(place)


def _readings(place: _Part) -> Readings:
    return place.likely[:_MOST_READINGS] or (Site(Kind.TOWN, 0, 0, 0, name=place.name),)


def _join(place: _Part, part: _Part, following: list[_Part]) -> _Part | None:
    """What `place` means once `part` follows it, or None if `part` starts another place."""
    if not place.sites:
        return _unknown_town(place.name, part) or (part if part.sites else None)
    if not part.sites:
        return place if len(part.name) <= 3 else _unknown_town(part.name, place) or place
    if inside := _inside(place, part.sites):
        return inside
    if place.likely[0].kind < Kind.TOWN and (inside := _inside(part, place.likely)):
        return inside
    if not set(place.likely).isdisjoint(part.sites):
        return place
    if place.name and place.likely[0].kind >= Kind.COUNTY and _is_territory(part):
        return _outside_territory(place, part, following[0].sites if following else ())
    return None


def _outside_territory(town: _Part, territory: _Part, country: Readings) -> _Part | None:
    """No town of this name is known there: the territory is wrong, or a second place, or the
    town is a small namesake."""
    large = town.likely[0].size >= _LARGE_CITY
    qualified = _inside(territory, country)
    if _inside(town, country) and (large or not qualified):
        return town
    if large and not qualified and len(territory.name) > 2:
        return None
    return _unknown_town(town.name, territory)


def _inside(part: _Part, outer: Readings) -> _Part | None:
    sites = [site for site in part.sites if any(_holds(other, site) for other in outer)]
    if not sites:
        return None
    if any(site.kind == Kind.TOWN for site in sites):
        sites = [site for site in sites if site.kind != Kind.COUNTY]
    # "New York, United States" may be the state, so what surrounds a town is no longer dropped.
    likely = tuple(site for site in sites if site.size >= sites[0].size - _UNLIKELY // 2)
    return _Part("", tuple(sites), likely)


def _holds(outer: Site, inner: Site) -> bool:
    if outer.kind == Kind.COUNTY and inner.kind == Kind.TOWN and not inner.name:
        return kilometres(outer, inner) <= 2 * _BESIDE_KM
    return encloses(outer, inner)


def _is_territory(part: _Part) -> bool:
    return bool(part.likely) and part.likely[0].kind <= Kind.REGION


def _unknown_town(name: str, territory: _Part) -> _Part | None:
    if not _is_territory(territory):
        return None
    towns = tuple(
        Site(Kind.TOWN, site.size, site.country, site.region, name=name)
        for site in territory.likely
        if site.kind <= Kind.REGION
    )
    return _Part("", towns, towns)
