"""Comparing two chosen postings, whether or not the index would have paired them."""

from samejob.features.sighting import Sighting
from samejob.intake.posting import Ref
from samejob.matching.candidates import candidate_for
from samejob.matching.judge import Comparison, weigh
from samejob.matching.market import Market


def compare(market: Market, sighting: Sighting, earlier: Ref) -> Comparison | None:
    """Score a posting against one in the window, or give None if that one is not there."""
    window = market.window
    slot = window.slot_of(earlier.source, earlier.id)
    if not slot or not window[slot].job_id:
        return None
    arrival = window.stage(sighting)
    candidate = candidate_for(window, sighting.features, slot)
    return weigh(window, market.scorer, arrival, candidate, window[slot])
