"""Reads whether a job is on site, hybrid or fully remote."""

import re
from enum import IntEnum
from functools import lru_cache

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from samejob.features.phrases import fold
from samejob.features.places import read_place


class Mode(IntEnum):
    UNSTATED = 0
    ON_SITE = 1
    HYBRID = 2
    REMOTE = 3


_LONGEST_FIELD = 1000
_REMOTE = r"(?:remot[eoa]|work from home|wfh|100 ?% home-? ?office|удаленно)"
_ON_SITE = r"(?:on-? ?site|in-office|vor ort|presencial|work from office|wfo)"
_HYBRID = r"(?:hybride?|hibrido)"
_FIELD_HINT = re.compile("remot|home|wf[ho]|site|office|vor ort|presencial|h[yi]brid|удал")
_IN_FIELD = {
    Mode.REMOTE: re.compile(
        rf"\b{_REMOTE}\b(?![ -](?:sens|monitor|patient|support|access|control|desktop|operat|site))"
    ),
    Mode.ON_SITE: re.compile(rf"\b{_ON_SITE}\b(?! (?:support|service|manag|coordinat|technic))"),
    Mode.HYBRID: re.compile(
        rf"\b{_HYBRID}\b(?![ -](?:cloud|mobile|app|integrat|vehicle|power|system|infra|or\b))"
    ),
}
_ALTERNATIVES = re.compile(r"(?i)[;/|&+]| (?:or|oder|and|und) |, ?(?=remote)|(?<=remote),")
_UNCLEAR = frozenset(Mode)
_PARTLY = re.compile(
    r"\b(?:partly|partial|partially|teilweise|anteilig|mostly|optional|option|possible|moglich"
    r"|friendly|not|non|no|kein|\d days?|[1-9]\d ?%)(?!\w)"
)

_JOB = r"(?:role|position|job|opportunity|internship|contract|engagement|stelle)"
_FULLY = r"(?:fully|100 ?%|completely|entirely|vollständig|komplett)[ -]"
_LABEL = (
    r"(?:location|mode|model|(?:work|job|opportunity|workplace) ?(?:type|arrangement|setting)"
    r"|workplace|mode of work|arbeitsort|einsatzort|standort)[ *]{0,4}:[\s*]{0,6}"
)
_HOURS = r"(?:(?:full|part)[ -]time,? |contract,? )?"
_STATED = re.compile(rf"\b(?:{_LABEL}|{_JOB} (?:is|ist) )(?:{_FULLY})?$")
_INTRODUCED = re.compile(rf"\b(?:(?:this|{_JOB}) is an?|dies ist eine) {_HOURS}(?:{_FULLY})?$")
_JOB_FOLLOWS = re.compile(rf",?[ -](?:[\w-]+,? ){{0,2}}{_JOB}")
_HEDGED = re.compile(
    r"\w* *(?:[/&+]|(?:or|oder|und)\b|-? ?(?:friendly|eligible|sensing|possible|möglich))"
    r"|[^.\n]*(?:\d ?%|\bhybrid|\bremote|on-?site|vor ort|\boffice)"
)
# The first letter of each word is left out, so that one search finds it in either case.
_STEMS = {
    b"emote": Mode.REMOTE,
    b"ybrid": Mode.HYBRID,
    b"n-site": Mode.ON_SITE,
    b"nsite": Mode.ON_SITE,
}
_STEM_SEARCH = BytesAhoCorasick(list(_STEMS), MatchKind.LeftmostFirst)
_CONTEXT = 45  # bytes


def read_mode(title: str, location: str, description: bytes) -> Mode:
    """The mode that the title or the location states, else the one that the UTF-8 text does."""
    stated = _modes_in_field(title) | _modes_in_location(location) or _modes_in_text(description)
    if len(stated) == 1:
        return next(iter(stated))
    return Mode.UNSTATED


def modes_conflict(a: Mode, b: Mode) -> bool:
    """Fully remote conflicts with the other two. One hybrid job is often also called on site."""
    return a != b and Mode.REMOTE in (a, b) and Mode.UNSTATED not in (a, b)


@lru_cache(maxsize=1 << 15)
def _modes_in_field(field: str) -> frozenset[Mode]:
    text = fold(field[:_LONGEST_FIELD])
    if not _FIELD_HINT.search(text):
        return frozenset()
    modes = {mode for mode, pattern in _IN_FIELD.items() if pattern.search(text)}
    if Mode.REMOTE in modes and _PARTLY.search(text):
        return _UNCLEAR
    return frozenset(modes)


@lru_cache(maxsize=1 << 13)
def _modes_in_location(location: str) -> frozenset[Mode]:
    modes = _modes_in_field(location)
    if Mode.REMOTE in modes and any(map(_is_office, _ALTERNATIVES.split(location))):
        return _UNCLEAR
    return modes


def _is_office(place: str) -> bool:
    """'Berlin (Remote)' is no office. In 'Berlin, Remote' and 'Berlin or Remote', Berlin is one."""
    return len(read_place(place).cities) > (Mode.REMOTE in _modes_in_field(place))


def _modes_in_text(text: bytes) -> set[Mode]:
    modes = set()
    for _, start, end in _STEM_SEARCH.find_matches_as_indexes(text):
        if start and _states_the_mode(text, start - 1, end):
            modes.add(_STEMS[text[start:end]])
    return modes


def _states_the_mode(text: bytes, start: int, end: int) -> bool:
    """'Location: Remote' and 'This is a hybrid role' do; 'we offer remote days' does not."""
    before = text[max(0, start - _CONTEXT) : start].decode(errors="ignore").lower()
    if ":" not in before and " is" not in before:
        return False
    after = text[end : end + _CONTEXT].decode(errors="ignore").lower()
    stated = _STATED.search(before) or (_INTRODUCED.search(before) and _JOB_FOLLOWS.match(after))
    return bool(stated) and not _HEDGED.match(after)
