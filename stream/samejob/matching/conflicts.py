"""What keeps two postings apart however alike they read."""

from samejob.features.employers import employer_likeness
from samejob.features.places import Nearness, compare_places, countries_differ
from samejob.features.sighting import Offer
from samejob.features.titles import levels_conflict, shifts_conflict
from samejob.features.workmode import Mode, modes_conflict

SAME_EMPLOYER = 0.8


def nearness(a: Offer, b: Offer) -> Nearness:
    """A fully remote role is one job under whichever of a country's cities it is listed."""
    near = compare_places(a.location, b.location)
    if near < Nearness.UNKNOWN and a.mode == b.mode == Mode.REMOTE:
        return near if countries_differ(a.location, b.location) else Nearness.OVERLAP
    return near


def conflict_between(a: Offer, b: Offer) -> str | None:
    if a == b:
        return None
    near = nearness(a, b)
    if near == Nearness.CONFLICT:
        return "place"
    if modes_conflict(a.mode, b.mode):
        return "work mode"
    # An agency may well name the next big city, or call "Engineer II" a "Senior Engineer".
    if a.employer and b.employer and employer_likeness(a.employer, b.employer) >= SAME_EMPLOYER:
        if near == Nearness.NEARBY:
            return "place"
        if levels_conflict(a.level, b.level):
            return "level"
        if shifts_conflict(a.shift, b.shift):
            return "shift"
    return None
