"""The few earlier jobs that are worth a full comparison."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.lookups import EMPLOYER, FILED_KEYS, JOB, VECTOR
from samejob.features.sighting import Features
from samejob.features.sketch import Items, Sketches, role_of, same_role, skills_of, words_of
from samejob.matching.keys import Nodes, Slots
from samejob.matching.sets import Bitmap, add_all, has, no_members, set_of
from samejob.matching.window import ARRIVAL, UNDATED, Window

SHORTLIST = 4
_PER_KEY = 5
_LEAST_CLOSENESS = 0.3
_CROWD = 6  # The rank whose closeness shows how ordinary the arrival is.

Rarities = NDArray[np.uint8]


class Candidate(NamedTuple):
    slot: int
    # By how much it is closer to the arrival than the best other job, and than the crowd.
    lead: float
    lead_over_crowd: float


def find_candidates(window: Window, features: Features) -> list[Candidate]:
    """The closest posting of each of the closest jobs, for the staged arrival."""
    return _ranked(window, _look_up(window, features), SHORTLIST, _LEAST_CLOSENESS)


def candidate_for(window: Window, features: Features, slot: int) -> Candidate:
    """How a chosen posting's job would have ranked."""
    found = np.vstack([_look_up(window, features), np.full(_PER_KEY, slot, np.int32)])
    for candidate in _ranked(window, found, found.size, 0.0):
        if window[candidate.slot].job_id == window[slot].job_id:
            return candidate._replace(slot=slot)
    return Candidate(slot, 0.0, 0.0)


def _look_up(window: Window, features: Features) -> Slots:
    keys = np.frombuffer(features.keys, np.uint64)
    neighbours = window.neighbours.nearest(features.vector) if keys[VECTOR] else []
    return window.index.newest(np.concatenate([keys[EMPLOYER:], *neighbours]), _PER_KEY)


def _ranked(window: Window, found: Slots, most: int, least_closeness: float) -> list[Candidate]:
    ranked = _rank(
        found,
        window.sketches,
        window.times,
        window.index.nodes,
        window.word_rarity,
        window.skill_rarity,
        window.seconds,
        most,
        least_closeness,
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
    least_closeness: float,
) -> NDArray[np.float64]:
    """A row for each `Candidate`. The first row of `found` is the employer's recent postings."""
    slots = _distinct_in_reach(found.ravel(), times, seconds)
    closeness = _closeness(slots, found[0], sketches, word_rarity, skill_rarity)

    ranked = np.zeros((most, 3))
    rivals = np.zeros(_CROWD)
    count = rival_count = 0
    closest_rival = -1
    while len(slots) and (count < most or rival_count < _CROWD):
        at = closeness.argmax()
        slot, close = slots[at], closeness[at]
        if close <= 0:
            break
        # The same ad in other cities does not make the one in this city any less likely.
        if rival_count < _CROWD and not _elsewhere(sketches[ARRIVAL], sketches[slot]):
            closest_rival = closest_rival if rival_count else count
            rivals[rival_count] = close
            rival_count += 1
        if count < most and close > least_closeness:
            ranked[count, 0], ranked[count, 1] = slot, close
            count += 1
        job = _job(nodes, slot)
        for at in range(len(slots)):
            closeness[at] *= _job(nodes, slots[at]) != job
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


@njit(cache=True)
def _closeness(
    slots: Slots, siblings: Slots, sketches: Sketches, word_rarity: Rarities, skill_rarity: Rarities
) -> NDArray[np.float64]:
    """A rough likeness to the arrival, from about 0 to 1.8."""
    arrival = sketches[ARRIVAL]
    stock = no_members()
    for sibling in siblings:
        if sibling and not same_role(sketches[sibling], arrival):
            add_all(stock, words_of(sketches[sibling]))
    words, skills, role = words_of(arrival), skills_of(arrival), role_of(arrival)
    word_set, skill_set, role_set = set_of(words), set_of(skills), set_of(role)
    word_mass, stock_mass, _ = _masses(words, word_rarity, stock, stock)
    skill_mass = _masses(skills, skill_rarity, stock, stock)[0]
    role_mass = _masses(role, word_rarity, stock, stock)[0]

    closeness = np.empty(len(slots))
    for at, slot in enumerate(slots):
        other = sketches[slot]
        mass, shared, shared_stock = _masses(words_of(other), word_rarity, word_set, stock)
        close = 0.3 * _overlap(shared, word_mass, mass)
        close += 0.6 * _overlap(shared - shared_stock, word_mass - stock_mass, mass)
        mass, shared, _ = _masses(skills_of(other), skill_rarity, skill_set, stock)
        close += 0.4 * _overlap(shared, skill_mass, mass)
        mass, shared, _ = _masses(role_of(other), word_rarity, role_set, stock)
        close += 0.3 * _overlap(shared, role_mass, mass)
        close += 0.1 * (other["employer_word"] == arrival["employer_word"] != 0)
        close += 0.1 * (other["area"] == arrival["area"] != 0) - 0.1 * _elsewhere(arrival, other)
        closeness[at] = close
    return closeness


@njit(cache=True, inline="always")
def _masses(items: Items, rarity: Rarities, members: Bitmap, stock: Bitmap) -> tuple[int, int, int]:
    """The weight of the items, of those among the members, and of those also in stock."""
    total = shared = shared_stock = 0
    for at in range(len(items)):
        weight = np.int64(rarity[items[at]]) * np.int64(rarity[items[at]])
        if_shared = weight * has(members, items[at])
        total += int(weight)
        shared += int(if_shared)
        shared_stock += int(if_shared * has(stock, items[at]))
    return total, shared, shared_stock


@njit(cache=True, inline="always")
def _overlap(shared: int, mass: int, other_mass: int) -> float:
    """Between containment and cosine, since one side may be a summary of the other."""
    if not shared:
        return 0.0
    return float(shared / min(mass, other_mass) + shared / np.sqrt(float(mass) * other_mass)) / 2


@njit(cache=True, inline="always")
def _elsewhere(a: np.void, b: np.void) -> bool:
    return bool(a["area"] != b["area"] and a["area"] != 0 and b["area"] != 0)


@njit(cache=True, inline="always")
def _job(nodes: Nodes, slot: int) -> np.uint64:
    """Without the bit that tells open from closed."""
    return np.uint64(nodes[slot * FILED_KEYS + JOB]["key"] >> np.uint64(1))
