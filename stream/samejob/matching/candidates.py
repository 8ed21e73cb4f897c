"""The few earlier jobs that are worth a full comparison."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.lookups import EMPLOYER, FILED_KEYS, JOB, VECTOR
from samejob.features.sighting import Features
from samejob.features.sketch import Sketches
from samejob.matching.keys import Nodes, Slots
from samejob.matching.overlap import same_role
from samejob.matching.sets import add_all, has, no_members, set_of
from samejob.matching.window import ARRIVAL, UNDATED, Window

SHORTLIST = 4
_PER_KEY = 5
_LEAST_CLOSENESS = 0.3
_CROWD = 6  # The rank whose closeness shows how ordinary the arrival is.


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
    word_rarity: NDArray[np.uint8],
    skill_rarity: NDArray[np.uint8],
    seconds: int,
    most: int,
    least_closeness: float,
) -> NDArray[np.float64]:
    arrival, time = sketches[ARRIVAL], times[ARRIVAL]
    words = arrival["words"][: arrival["word_count"]]
    skills = arrival["skills"][: arrival["skill_count"]]
    role = arrival["role"][: arrival["role_count"]]
    word_set, skill_set, role_set = set_of(words), set_of(skills), set_of(role)
    stock = no_members()
    for sibling in found[0]:
        if sibling and not same_role(sketches[sibling], arrival):
            add_all(stock, sketches[sibling]["words"][: sketches[sibling]["word_count"]])
    own_set = word_set & ~stock
    own_mass = _masses(own_set, words, word_rarity)[1]
    word_mass = _masses(word_set, words, word_rarity)[0]
    skill_mass = _masses(skill_set, skills, skill_rarity)[0]
    role_mass = _masses(role_set, role, word_rarity)[0]

    # The best of each job so far, closest first, with one place to spare.
    size = max(most, _CROWD) + 1
    slots, jobs, scores = np.zeros(size, np.int32), np.zeros(size, np.uint64), np.zeros(size)
    flat = found.ravel()
    for position, slot in enumerate(flat):
        if not slot or _is_among(slot, flat[:position]):
            continue
        if time != UNDATED and times[slot] != UNDATED and abs(time - times[slot]) > seconds:
            continue
        other = sketches[slot]
        closeness = (
            0.3 * _overlap(word_set, word_mass, other["words"][: other["word_count"]], word_rarity)
            + 0.6 * _overlap(own_set, own_mass, other["words"][: other["word_count"]], word_rarity)
            + 0.4
            * _overlap(skill_set, skill_mass, other["skills"][: other["skill_count"]], skill_rarity)
            + 0.3 * _overlap(role_set, role_mass, other["role"][: other["role_count"]], word_rarity)
            + 0.1 * (other["employer_word"] == arrival["employer_word"] != 0)
        )
        if other["area"] and arrival["area"]:
            closeness += 0.1 if other["area"] == arrival["area"] else -0.1

        job = nodes[slot * FILED_KEYS + JOB]["key"] | np.uint64(1)
        at = 0
        while at < size - 1 and jobs[at] != job:
            at += 1
        if closeness > scores[at]:
            while at and closeness > scores[at - 1]:
                slots[at], jobs[at], scores[at] = slots[at - 1], jobs[at - 1], scores[at - 1]
                at -= 1
            slots[at], jobs[at], scores[at] = slot, job, closeness

    count = 0
    while count < most and scores[count] > least_closeness:
        count += 1
    ranked = np.empty((count, 3))
    for at in range(count):
        ranked[at, 0] = slots[at]
        ranked[at, 1] = scores[at] - scores[0 if at else 1]
        ranked[at, 2] = scores[at] - scores[_CROWD - 1]
    return ranked


@njit(cache=True, inline="always")
def _is_among(slot: int, slots: Slots) -> bool:
    repeats = 0
    for at in range(len(slots)):
        repeats += slots[at] == slot
    return repeats > 0


@njit(cache=True, inline="always")
def _masses(
    members: NDArray[np.uint8], items: NDArray[np.uint16], rarity: NDArray[np.uint8]
) -> tuple[int, int]:
    """The weight of the items, and of those among the members."""
    total = shared = 0
    for at in range(len(items)):
        weight = np.int64(rarity[items[at]]) ** 2
        total += int(weight)
        shared += int(weight * has(members, items[at]))
    return total, shared


@njit(cache=True, inline="always")
def _overlap(
    members: NDArray[np.uint8], mass: int, items: NDArray[np.uint16], rarity: NDArray[np.uint8]
) -> float:
    """Between cosine and containment, since one side may be a summary of the other."""
    other_mass, shared = _masses(members, items, rarity)
    if not shared:
        return 0.0
    return float(shared / min(mass, other_mass) + shared / np.sqrt(float(mass) * other_mass)) / 2
