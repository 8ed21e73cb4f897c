"""Which job an arrival belongs to. Reads the window and changes nothing.

A posting in the window keeps its job, which a reviewer's decision has already moved if need be.
For any other the precedence is: a reviewer, link or content, conflict, score.
"""

from collections.abc import Sequence, Set

import msgspec

from samejob.features.lookups import CONTENT, DIRECT_URL, IDENTITY, URL
from samejob.features.sighting import Sighting
from samejob.matching.candidates import Candidate, find_candidates
from samejob.matching.jobs import conflict_with_job
from samejob.matching.messages import Reason
from samejob.matching.rulings import Rulings
from samejob.matching.scorer import Score, Scorer
from samejob.matching.window import ARRIVAL, Entry, Window

# The assumed chance that a rule is wrong, where no score gives one.
_RULE_DOUBT = 0.01
_CONFLICT_DOUBT = 0.03
_WORTH_CHECKING = 0.1  # Below this chance a conflict would hardly change the confidence.
_EXACT = {URL: Reason.SAME_LINK, DIRECT_URL: Reason.SAME_LINK, CONTENT: Reason.SAME_CONTENT}
_EXACT_TRIED = 3
_RELATED = ("place", "work mode")


class Comparison(msgspec.Struct, gc=False):
    slot: int
    entry: Entry
    score: Score
    conflict: str | None

    @property
    def chance(self) -> float:
        return self.score.chance * (_CONFLICT_DOUBT if self.conflict else 1)

    @property
    def matches(self) -> bool:
        return self.score.same and not self.conflict


class Finding(msgspec.Struct, gc=False):
    reason: Reason
    confidence: float
    # A posting of the job that the arrival joins, if it joins one.
    match: Entry | None
    closest: Comparison | None = None
    related: Sequence[Entry] = ()


def judge(
    window: Window, rulings: Rulings, scorer: Scorer, arrival: Entry, sighting: Sighting
) -> Finding:
    """`arrival` is the staged `sighting`."""
    twins, keys_of = window.twins, window.index.keys_of
    expired = False
    if twins[IDENTITY] and (known := window[twins[IDENTITY]]).job_id:
        expired = window.outlived(known, arrival)
        if not expired:
            changed = keys_of(twins[IDENTITY])[CONTENT] != keys_of(ARRIVAL)[CONTENT]
            edited = changed and sighting.has_text
            return Finding(Reason.EDITED if edited else Reason.SEEN_AGAIN, 1.0, known)

    barred: set[str] = set()
    if rulings:
        partner, barred = _ruled(window, rulings, arrival)
        if partner:
            return Finding(Reason.REVIEWER, 1.0, partner)

    for column, reason in _EXACT.items():
        if twins[column]:
            slots = window.index.under(keys_of(ARRIVAL).item(column), _EXACT_TRIED)
            for entry in map(window.__getitem__, slots):
                if not window.reaches(arrival.time, entry.time):
                    expired = True
                elif entry.job_id not in barred:
                    return Finding(reason, 1 - _RULE_DOUBT, entry)

    finding = _by_score(window, scorer, arrival, sighting, barred)
    if expired and not finding.match:
        finding.reason = Reason.EXPIRED
    return finding


def weigh(
    window: Window, scorer: Scorer, arrival: Entry, candidate: Candidate, entry: Entry
) -> Comparison:
    score = scorer.score(window, ARRIVAL, arrival, candidate, entry)
    matters = score.same or score.chance > _WORTH_CHECKING
    conflict = conflict_with_job(window, arrival.offer, entry) if matters else None
    return Comparison(candidate.slot, entry, score, conflict)


def _ruled(window: Window, rulings: Rulings, arrival: Entry) -> tuple[Entry | None, set[str]]:
    """A posting that a reviewer called the same job, and the jobs that one called different."""
    partner, barred = None, set()
    for other, ruling in sorted(rulings.on(arrival.ref).items(), key=lambda item: item[1].number):
        slot = window.slot_of(other.source, other.id)
        if not slot or not (entry := window[slot]).job_id:
            continue
        if ruling.decision.same:
            partner = entry
        else:
            barred.add(entry.job_id)
            partner = None if partner and partner.job_id == entry.job_id else partner
    return partner, barred


def _by_score(
    window: Window, scorer: Scorer, arrival: Entry, sighting: Sighting, barred: Set[str]
) -> Finding:
    comparisons = []
    for candidate in find_candidates(window, sighting.features):
        entry = window[candidate.slot]
        if entry.job_id not in barred:
            comparisons.append(weigh(window, scorer, arrival, candidate, entry))
    if not comparisons:
        return Finding(Reason.NO_MATCH, 1 - _RULE_DOUBT, None)

    related = [c.entry for c in comparisons if c.score.same and c.conflict in _RELATED]
    best = max(comparisons, key=lambda c: (c.matches, c.chance))
    if best.matches:
        return Finding(Reason.SIMILAR, best.chance, best.entry, best, related)
    reason = Reason.CONFLICT if best.score.same else Reason.NO_MATCH
    return Finding(reason, 1 - max(best.chance, _RULE_DOUBT), None, best, related)
