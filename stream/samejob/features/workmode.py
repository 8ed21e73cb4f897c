"""Reads whether a job is on site, hybrid or fully remote."""

import re
from enum import IntEnum
from functools import lru_cache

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
_PARTLY = re.compile(
    r"\b(?:partly|partial|partially|teilweise|anteilig|mostly|optional|option|possible|moglich"
    r"|friendly|not|non|no|kein|\d days?|[1-9]\d ?%)(?!\w)"
)

_JOB = r"(?:role|position|job|opportunity|internship|contract|stelle)"
_LABEL = (
    r"(?:location|work ?(?:mode|model|type|arrangement|setting|place)|mode(?: of work)?|job type"
    r"|arbeitsort|einsatzort|standort)\W{0,4}:[\s*]{0,6}"
)
_FULLY = r"(?:fully|100 ?%|completely|entirely|vollstandig|komplett)[ -]"
_STATED_BEFORE = re.compile(
    rf"(?:{_LABEL}(?:{_FULLY})?|\b{_JOB} is (?:{_FULLY})?"
    rf"|(?P<article>\bthis is an? (?:full-time,? )?(?:{_FULLY})?))$"
)
_JOB_AFTER = re.compile(rf"\w* (?:[\w-]+ )?{_JOB}")
_ALTERNATIVE = re.compile(r"\w*[ *]*(?:/|or\b|oder\b|-? ?(?:friendly|eligible|sensing))")
_STEMS = (
    ("emote", Mode.REMOTE, 1),
    ("ybrid", Mode.HYBRID, 1),
    ("n-site", Mode.ON_SITE, 1),
    ("nsite", Mode.ON_SITE, 1),
)


def read_mode(title: str, location: str, description: str) -> Mode:
    """The mode that the title or the location states, else the one that the description does."""
    stated = _modes_in_field(title) | _modes_in_location(location) or _modes_in_text(description)
    if len(stated) == 1:
        return next(iter(stated))
    return Mode.UNSTATED


def modes_conflict(a: Mode, b: Mode) -> bool:
    """On site conflicts with fully remote. Boards file one hybrid job under any of the three."""
    return a != b and Mode.REMOTE in (a, b) and Mode.ON_SITE in (a, b)


@lru_cache(maxsize=1 << 15)
def _modes_in_field(field: str) -> frozenset[Mode]:
    text = fold(field[:_LONGEST_FIELD])
    if not _FIELD_HINT.search(text):
        return frozenset()
    modes = {mode for mode, pattern in _IN_FIELD.items() if pattern.search(text)}
    if Mode.REMOTE in modes and _PARTLY.search(text):
        modes.add(Mode.HYBRID)
    return frozenset(modes)


@lru_cache(maxsize=1 << 13)
def _modes_in_location(location: str) -> frozenset[Mode]:
    modes = _modes_in_field(location)
    if Mode.REMOTE in modes and (cities := read_place(location).cities):
        if len(cities) > 1 or re.search(r"[;/|]| or | oder ", location):
            return modes | {Mode.ON_SITE}
    return modes


def _modes_in_text(text: str) -> frozenset[Mode]:
    modes = set()
    for stem, mode, lead in _STEMS:
        at = text.find(stem, 1)
        while at > 0:
            before = text[max(0, at - 50) : at - lead].lower()
            if stated := _STATED_BEFORE.search(before):
                after = text[at + len(stem) : at + 50].lower()
                if not _ALTERNATIVE.match(after) and (
                    not stated["article"] or _JOB_AFTER.match(after)
                ):
                    modes.add(mode)
                    break
            at = text.find(stem, at + 1)
    return frozenset(modes)
