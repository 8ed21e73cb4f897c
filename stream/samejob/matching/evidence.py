"""Everything that the model knows about a pair of postings."""

from collections.abc import Callable
from functools import lru_cache
from math import nan
from struct import Struct

import numpy as np
from rapidfuzz import fuzz

from samejob.features.employers import employer_likeness
from samejob.features.places import Nearness
from samejob.features.titles import levels_conflict, shifts_conflict
from samejob.matching.candidates import Candidate
from samejob.matching.conflicts import SAME_EMPLOYER, nearness
from samejob.matching.overlap import OVERLAPS, Values, measure
from samejob.matching.window import Entry, Window

SCORES = (
    *OVERLAPS,
    *("title_spelling", "title_verbatim", "level", "shift", "employer", "agency", "place"),
    *("same_source", "days_apart", "listed_together", "lead", "lead_over_crowd"),
)
_FIELD_SCORES = Struct("d" * (len(SCORES) - len(OVERLAPS)))
_FIELDS_START = Struct("d" * len(OVERLAPS)).size
_DAY = 86_400
_UNKNOWN = 0.5


def gather(window: Window, slot: int, a: Entry, candidate: Candidate, b: Entry) -> Values:
    """The values of `SCORES` for the posting `a` in `slot` and the candidate `b`."""
    ours, theirs = a.offer, b.offer
    index, shelf, values = window.index, window.shelf, np.empty(len(SCORES))
    measure(
        shelf.sketches,
        shelf.places,
        slot,
        candidate.slot,
        index.heads,
        index.nodes,
        window.counts,
        window.vocabulary.vectors,
        values,
    )
    named = ours.employer and theirs.employer
    employer = employer_likeness(ours.employer, theirs.employer) if named else _UNKNOWN
    days = None if a.time is None or b.time is None else abs(a.time - b.time) / _DAY
    _FIELD_SCORES.pack_into(
        values.data,
        _FIELDS_START,
        fuzz.token_sort_ratio(a.role, b.role) / 100 if a.role and b.role else nan,
        fuzz.ratio(a.title.lower(), b.title.lower()) / 100 if a.title and b.title else nan,
        _agreement(ours.level, theirs.level, levels_conflict),
        _agreement(ours.shift, theirs.shift, shifts_conflict),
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


@lru_cache(1 << 12)
def _agreement(a: int, b: int, conflict: Callable[[int, int], bool]) -> float:
    return 1 if a == b else 0 if conflict(a, b) else _UNKNOWN
