"""The few earlier jobs that are worth a full comparison."""

from itertools import starmap

import msgspec
import numpy as np
from msgspec.structs import replace
from numba import njit
from numpy.typing import NDArray

from samejob.features.lookups import EMPLOYER, FILED_KEYS, JOB, KEY_BYTES
from samejob.features.sighting import Features
from samejob.features.sketch import Sketches
from samejob.matching.closeness import Rarities, closeness_to, elsewhere
from samejob.matching.keys import Heads, Nodes, Slots, key_of, newest
from samejob.matching.memory import prefetch
from samejob.matching.shelf import USUAL_BYTES, Places
from samejob.matching.window import ARRIVAL, UNDATED, Window

SHORTLIST = 4
_PER_KEY = 5
# Below this sum of closeness and lead over the crowd, under one pair in 1,000 is a match.
_WORTH_SCORING = 0.8
_CROWD = 6  # The rank whose closeness shows how ordinary the arrival is.


class Candidate(msgspec.Struct, gc=False):
    slot: int
    # By how much it is closer to the arrival than the best other job, and than the crowd.
    lead: float
    lead_over_crowd: float


def find_candidates(window: Window, features: Features) -> list[Candidate]:
    """The closest posting of each of the closest jobs, for the staged arrival."""
    return _ranked(window, features, 0, SHORTLIST, _WORTH_SCORING)


def candidate_for(window: Window, features: Features, slot: int) -> Candidate:
    """How a chosen posting's job would have ranked."""
    for candidate in _ranked(window, features, slot, len(window), -np.inf):
        if window[candidate.slot].job_id == window[slot].job_id:
            return replace(candidate, slot=slot)
    return Candidate(slot, 0.0, 0.0)


def _ranked(
    window: Window, features: Features, chosen: int, most: int, least: float
) -> list[Candidate]:
    keys = features.keys[EMPLOYER * KEY_BYTES :] + window.neighbours.nearest(features.vector)
    ranked = _rank(
        keys,
        chosen,
        window.index.heads,
        window.index.nodes,
        window.shelf.sketches,
        window.shelf.places,
        window.times,
        window.word_rarity,
        window.skill_rarity,
        window.seconds,
        most,
        least,
    )
    return [*starmap(Candidate, ranked)]


@njit(cache=True)
def _rank(
    keys: bytes,
    chosen: int,
    heads: Heads,
    nodes: Nodes,
    sketches: Sketches,
    places: Places,
    times: NDArray[np.int64],
    word_rarity: Rarities,
    skill_rarity: Rarities,
    seconds: int,
    most: int,
    least: float,
) -> list[tuple[int, float, float]]:
    """The candidates under these keys, of which the first is the employer's, and `chosen`."""
    found = newest(heads, nodes, np.frombuffer(keys, np.int64), _PER_KEY)
    slots = _distinct_in_reach(np.append(found, np.int32(chosen)), times, seconds)
    for slot in slots:
        prefetch(sketches, places[slot], USUAL_BYTES)
        prefetch(nodes, slot * FILED_KEYS + JOB)
    closeness = closeness_to(sketches, places, ARRIVAL, slots, found[0], word_rarity, skill_rarity)
    jobs = np.empty(len(slots), np.int64)
    for at, slot in enumerate(slots):
        jobs[at] = key_of(nodes, slot, JOB) >> 1  # Open or closed alike.

    ranked: list[tuple[int, float]] = []
    rivals, rival_count, closest_rival = np.zeros(_CROWD), 0, -1
    while len(slots) and (len(ranked) < most or rival_count < _CROWD):
        at = int(closeness.argmax())
        slot, close = slots[at], closeness[at]
        if close <= 0:
            break
        # The same ad in other cities does not make the one in this city any less likely.
        if rival_count < _CROWD and not elsewhere(
            sketches[places[ARRIVAL]], sketches[places[slot]]
        ):
            closest_rival = closest_rival if rival_count else len(ranked)
            rivals[rival_count] = close
            rival_count += 1
        if len(ranked) < most:
            ranked.append((slot, close))
        for other in range(len(slots)):
            closeness[other] *= jobs[other] != jobs[at]
    return [
        (slot, close - rivals[int(at == closest_rival)], close - rivals[-1])
        for at, (slot, close) in enumerate(ranked)
        if 2 * close - rivals[-1] > least
    ]


@njit(cache=True)
def _distinct_in_reach(found: Slots, times: NDArray[np.int64], seconds: int) -> Slots:
    slots, count, now = np.empty(len(found), np.int32), 0, times[ARRIVAL]
    for slot in found:
        prefetch(times, slot)
    for slot in found:
        if slot and (UNDATED in (now, times[slot]) or abs(now - times[slot]) <= seconds):
            repeats = 0
            for at in range(count):
                repeats += slots[at] == slot
            slots[count] = slot
            count += not repeats
    return slots[:count]
