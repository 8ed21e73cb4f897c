"""Reads the name of a company, and says how alike two names are."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from samejob.features.phrases import Phrasebook, fold, read_lists, words_of


class Employer(NamedTuple):
    """`name` is empty for a placeholder. `agency` says that it advertises for someone else."""

    name: str
    agency: bool


_LONGEST_NAME = 200
_LISTS = read_lists("employers")
_SPELLINGS = Phrasebook(_LISTS["spellings"])
_WORDS = {name: frozenset(words) for name, words in _LISTS["words"].items()}
_AGENCY_STEMS = tuple(_LISTS["words"]["agency_stems"])
_GENERIC = _WORDS["generic"] | _WORDS["agency"] | _WORDS["branch"]


@lru_cache(maxsize=1 << 14)
def read_employer(company: str) -> Employer:
    """'ACME GmbH & Co. KG' is named 'acme'; 'Confidential' and 'Our Client' have no name."""
    text = fold(company[:_LONGEST_NAME])
    if text.startswith(("urn:", "http:", "https:")):
        return Employer("", False)
    if not text.isascii():
        for form in _LISTS["words"]["unspaced_legal_forms"]:
            text = text.replace(form, " ")
    words = _SPELLINGS.rewrite(words_of(text))
    if words and words[-1] in _WORDS["client"]:
        return Employer("", True)
    words = _without_legal_form(words)
    if _is_placeholder(words):
        return Employer("", not _WORDS["client"].isdisjoint(words))
    agency = any(word in _WORDS["agency"] or word.startswith(_AGENCY_STEMS) for word in words)
    return Employer(" ".join(words), agency)


def _without_legal_form(words: list[str]) -> list[str]:
    # Short forms count only at the end: "AB Electric" and "SAS Institute" keep their first word.
    kept = [word for word in words if word not in _WORDS["legal_anywhere"]] or words
    while len(kept) > 1 and kept[-1] in _WORDS["legal_at_end"]:
        kept.pop()
    return kept


def _is_placeholder(words: list[str]) -> bool:
    if not words:
        return True
    rest = [word for word in words if word not in _WORDS["placeholder"]]
    return len(rest) < len(words) and _WORDS["beside_placeholder"].issuperset(rest)


@lru_cache(maxsize=1 << 15)
def employer_likeness(a: str, b: str) -> float:
    """Compare two names from `read_employer`: 1 if equal, 0.8 or more if surely one employer."""
    if a == b:
        return 1.0
    short, long = sorted((a.split(), b.split()), key=lambda words: (len("".join(words)), words))
    if (added := _added(short, long)) is not None:
        if _WORDS["branch"].issuperset(added):
            return 0.95
        if _brand(short) and len(_brand(added)) <= 1:
            return 0.8 if _brand(added) else 0.9
    if _abbreviates(short, long):
        return 0.8
    if not _brand(short) or not _brand(long):
        return 0.3 * fuzz.ratio(a, b) / 100
    # "Apex Health" and "Apex Logistics" each name a trade of their own.
    trades = [_WORDS["generic"].intersection(words) for words in (short, long)]
    one_trade = trades[0] <= trades[1] or trades[1] <= trades[0]
    return min(_brand_likeness(_brand(short), _brand(long)), 0.9 if one_trade else 0.6)


def _brand(words: list[str]) -> list[str]:
    return [word for word in words if word not in _GENERIC]


def _added(short: list[str], long: list[str]) -> list[str] | None:
    """The words that `long` has after `short`, however the two are spaced; None if it differs."""
    start = "".join(short)
    for at in range(1, len(long) + 1):
        spelt = "".join(long[:at])
        if spelt.startswith(start):
            glued = spelt[len(start) :]
            if not glued:
                return long[at:]
            return [glued, *long[at:]] if len(glued) > 2 and glued in _GENERIC else None
    return None


def _abbreviates(short: list[str], long: list[str]) -> bool:
    letters = "".join(word for word in short if word not in _WORDS["branch"])
    initials = "".join(word[0] for word in long if word not in _WORDS["joining"])
    return len(letters) > 1 and letters in (initials, "".join(word[0] for word in long))


def _brand_likeness(a: list[str], b: list[str]) -> float:
    spelt_a, spelt_b = "".join(a), "".join(b)
    spelling = fuzz.ratio(spelt_a, spelt_b) / 100
    if spelling == 1 or sorted(a) == sorted(b):
        return 0.9
    if spelling > 0.94:  # one letter in a name of nine or more
        return 0.85
    if a[:2] == b[:2] or set(a) <= set(b) or set(b) <= set(a):
        return 0.7
    if a[0] == b[0] or spelt_a.startswith(spelt_b) or spelt_b.startswith(spelt_a):
        return 0.5
    return 0.5 * spelling**2
