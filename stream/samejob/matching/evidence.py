"""Everything that the model knows about a pair of postings."""

from math import nan
from struct import Struct

import numpy as np
from numba import njit
from rapidfuzz import fuzz

from samejob.features.employers import employer_likeness
from samejob.features.lookups import text_key
from samejob.features.places import Nearness
from samejob.features.titles import levels_conflict, shifts_conflict
from samejob.matching.candidates import Candidate
from samejob.matching.conflicts import SAME_EMPLOYER, nearness
from samejob.matching.keys import Heads, Nodes, Slots, newest
from samejob.matching.overlap import OVERLAPS, Values, measure
from samejob.matching.window import Entry, Window

SCORES = (
    *OVERLAPS,
    *("title_spelling", "title_verbatim", "level", "shift", "employer", "agency", "place"),
    *("same_source", "days_apart", "listed_together", "lead", "lead_over_crowd"),
)
_FIELD_SCORES = Struct("d" * (len(SCORES) - len(OVERLAPS)))
_SIBLINGS = 8
_DAY = 86_400
_UNKNOWN = 0.5


def gather(window: Window, slot: int, a: Entry, candidate: Candidate, b: Entry) -> Values:
    """The values of `SCORES` for the posting `a` in `slot` and the candidate `b`."""
    ours, theirs = a.offer, b.offer
    index, shelf, values = window.index, window.shelf, np.empty(len(SCORES))
    siblings = _siblings(
        index.heads, index.nodes, text_key(ours.employer), text_key(theirs.employer)
    )
    vectors = window.vocabulary.vectors
    measure(
        shelf.sketches, shelf.places, slot, candidate.slot, siblings, window.counts, vectors, values
    )
    named = ours.employer and theirs.employer
    employer = employer_likeness(ours.employer, theirs.employer) if named else _UNKNOWN
    days = None if a.time is None or b.time is None else abs(a.time - b.time) / _DAY
    _FIELD_SCORES.pack_into(
        values.data,
        values.itemsize * len(OVERLAPS),
        fuzz.token_sort_ratio(a.role, b.role) / 100 if a.role and b.role else nan,
        fuzz.ratio(a.title.lower(), b.title.lower()) / 100 if a.title and b.title else nan,
        _agreement(ours.level, theirs.level, levels_conflict(ours.level, theirs.level)),
        _agreement(ours.shift, theirs.shift, shifts_conflict(ours.shift, theirs.shift)),
        employer,
        a.agency or b.agency,
        # Conflicts are ruled on apart, so that the same ad in another city still scores high.
        nearness(ours, theirs) or Nearness.UNKNOWN,
        a.source == b.source,
        days or 0,
        # An employer that lists two ads on one board at once usually has two vacancies.
        a.source == b.source and employer >= SAME_EMPLOYER and days is not None and days < 1,
        candidate.lead,
        candidate.lead_over_crowd,
    )
    return values


@njit(cache=True)
def _siblings(heads: Heads, nodes: Nodes, employer: int, other: int) -> Slots:
    keys = np.array([employer, 0 if other == employer else other])
    return newest(heads, nodes, keys, _SIBLINGS).ravel()


def _agreement(a: int, b: int, conflict: bool) -> float:
    return 1 if a == b else 0 if conflict else _UNKNOWN
