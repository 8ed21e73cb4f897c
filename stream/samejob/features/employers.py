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
    words_a, words_b = sorted((a.split(), b.split()), key=lambda words: (len(words), words))
    if "".join(words_a) == "".join(words_b):
        return 0.98
    core_a, core_b = _core(words_a), _core(words_b)
    if not core_a or not core_b:
        return 0.85 if _is_branch(words_a, words_b) else 0.3 * fuzz.ratio(a, b) / 100
    brand_a, brand_b = "".join(core_a), "".join(core_b)
    if _is_branch(words_a, words_b):
        return 0.95
    if brand_a == brand_b:
        # "Apex Health" and "Apex Logistics" each add a trade of their own; "Apex" adds none.
        trades_a, trades_b = set(words_a) & _WORDS["generic"], set(words_b) & _WORDS["generic"]
        return 0.9 if trades_a <= trades_b or trades_b <= trades_a else 0.6
    if _abbreviates(core_a, words_b) or _abbreviates(core_b, words_a):
        return 0.8
    likeness = fuzz.ratio(brand_a, brand_b) / 100
    if likeness >= 0.9:
        return 0.85
    short, long = sorted((core_a, core_b), key=len)
    if set(short) <= set(long):
        return 0.8 if words_b[: len(words_a)] == words_a or len(short) > 1 else 0.6
    if core_a[0] == core_b[0] or brand_a.startswith(brand_b) or brand_b.startswith(brand_a):
        return 0.5
    return 0.5 * likeness**2


def _core(words: list[str]) -> list[str]:
    return [word for word in words if word not in _GENERIC]


def _is_branch(short: list[str], long: list[str]) -> bool:
    return long[: len(short)] == short and _WORDS["branch"].issuperset(long[len(short) :])


def _abbreviates(core: list[str], words: list[str]) -> bool:
    if len(core) > 1 or len(core[0]) < 2:
        return False
    initials = "".join(word[0] for word in words if word not in _WORDS["joining"])
    return core[0] in (initials, "".join(word[0] for word in words))
