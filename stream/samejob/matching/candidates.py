"""The few earlier jobs that are worth a full comparison."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.lookups import EMPLOYER, FILED_KEYS, JOB, VECTOR
from samejob.features.sighting import Features
from samejob.features.sketch import Sketches
from samejob.matching.closeness import Rarities, closeness_to, elsewhere
from samejob.matching.keys import Nodes, Slots
from samejob.matching.memory import prefetch
from samejob.matching.window import ARRIVAL, UNDATED, Window

SHORTLIST = 4
_PER_KEY = 5
# Below this sum of closeness and lead over the crowd, under one pair in 1,000 is a match.
_WORTH_SCORING = 0.8
_CROWD = 6  # The rank whose closeness shows how ordinary the arrival is.


class Candidate(NamedTuple):
    slot: int
    # By how much it is closer to the arrival than the best other job, and than the crowd.
    lead: float
    lead_over_crowd: float


def find_candidates(window: Window, features: Features) -> list[Candidate]:
    """The closest posting of each of the closest jobs, for the staged arrival."""
    return _ranked(window, _look_up(window, features), SHORTLIST, _WORTH_SCORING)


def candidate_for(window: Window, features: Features, slot: int) -> Candidate:
    """How a chosen posting's job would have ranked."""
    found = np.vstack([_look_up(window, features), np.full(_PER_KEY, slot, np.int32)])
    for candidate in _ranked(window, found, found.size, -np.inf):
        if window[candidate.slot].job_id == window[slot].job_id:
            return candidate._replace(slot=slot)
    return Candidate(slot, 0.0, 0.0)


def _look_up(window: Window, features: Features) -> Slots:
    keys = np.frombuffer(features.keys, np.int64)
    neighbours = window.neighbours.nearest(features.vector) if keys[VECTOR] else []
    return window.index.newest(np.concatenate([keys[EMPLOYER:], *neighbours]), _PER_KEY)


def _ranked(window: Window, found: Slots, most: int, least: float) -> list[Candidate]:
    ranked = _rank(
        found,
        window.sketches,
        window.times,
        window.index.nodes,
        window.word_rarity,
        window.skill_rarity,
        window.seconds,
        most,
        least,
    )
    return [Candidate(int(slot), lead, crowd) for slot, lead, crowd in ranked.tolist()]


@njit(cache=True)
def _rank(
    found: Slots,
    sketches: Sketches,
    times: NDArray[np.int64],
    nodes: Nodes,
    word_rarity: Rarities,
    skill_rarity: Rarities,
    seconds: int,
    most: int,
    least: float,
) -> NDArray[np.float64]:
    """A row for each `Candidate`. The first row of `found` is the employer's recent postings."""
    slots = _distinct_in_reach(found.ravel(), times, seconds)
    for slot in slots:
        prefetch(sketches, slot)
        prefetch(nodes, slot * FILED_KEYS + JOB)
    closeness = closeness_to(sketches, ARRIVAL, slots, found[0], word_rarity, skill_rarity)
    jobs = np.empty(len(slots), np.int64)
    for at, slot in enumerate(slots):
        jobs[at] = nodes[slot * FILED_KEYS + JOB]["key"] >> 1  # Open or closed alike.

    ranked = np.zeros((most, 3))
    rivals = np.zeros(_CROWD)
    count = rival_count = 0
    closest_rival = -1
    while len(slots) and (count < most or rival_count < _CROWD):
        at = int(closeness.argmax())
        slot, close = slots[at], closeness[at]
        if close <= 0:
            break
        # The same ad in other cities does not make the one in this city any less likely.
        if rival_count < _CROWD and not elsewhere(sketches[ARRIVAL], sketches[slot]):
            closest_rival = closest_rival if rival_count else count
            rivals[rival_count] = close
            rival_count += 1
        if count < most:
            ranked[count, 0], ranked[count, 1] = slot, close
            count += 1
        for other in range(len(slots)):
            closeness[other] *= jobs[other] != jobs[at]
    while count and 2 * ranked[count - 1, 1] - rivals[-1] <= least:
        count -= 1
    for at in range(count):
        ranked[at, 2] = ranked[at, 1] - rivals[-1]
        ranked[at, 1] -= rivals[int(at == closest_rival)]
    return ranked[:count]


@njit(cache=True)
def _distinct_in_reach(found: Slots, times: NDArray[np.int64], seconds: int) -> Slots:
    slots, count, now = np.empty(len(found), np.int32), 0, times[ARRIVAL]
    for slot in found:
        if slot and (UNDATED in (now, times[slot]) or abs(now - times[slot]) <= seconds):
            repeats = 0
            for at in range(count):
                repeats += slots[at] == slot
            slots[count] = slot
            count += not repeats
    return slots[:count]
