"""A finding, written up for the CRM."""

from math import isnan

import msgspec

from samejob.intake.posting import Posting
from samejob.matching.judge import Comparison, Finding
from samejob.matching.messages import Evidence, Match, Verdict
from samejob.matching.overlap import rarest_shared_skills
from samejob.matching.scorer import Scorer
from samejob.matching.window import ARRIVAL, Entry, Window

REVIEW_BELOW = 0.8
_SHARED_SKILLS = 6


class Stamp(msgspec.Struct, gc=False):
    """The fields that every message starts with."""

    verdict_id: str
    market: str
    sequence: int
    source: str
    id: str


def write_verdict(
    stamp: Stamp, job_id: str, finding: Finding, posting: Posting, window: Window, scorer: Scorer
) -> Verdict:
    """The posting must still be staged."""
    match = finding.match
    if finding.closest:
        evidence = evidence_of(finding.closest, window, scorer)
    else:
        evidence = Evidence(_match(match) if match else None)
    return Verdict(
        verdict_id=stamp.verdict_id,
        market=stamp.market,
        sequence=stamp.sequence,
        source=stamp.source,
        id=stamp.id,
        job_id=job_id,
        verdict="duplicate" if match else "unique",
        duplicate_of=match.ref if match else None,
        reason=finding.reason,
        confidence=round(finding.confidence * 1000) / 1000,
        evidence=evidence,
        needs_review=finding.confidence < REVIEW_BELOW,
        related=[*map(_match, finding.related)],
        scorer=scorer.fingerprint,
        posting=posting,
    )


def evidence_of(closest: Comparison, window: Window, scorer: Scorer) -> Evidence:
    shelf = window.shelf
    shared = rarest_shared_skills(
        shelf.sketches, shelf.places, ARRIVAL, closest.slot, window.counts, _SHARED_SKILLS
    )
    skills = [*map(window.vocabulary.names.__getitem__, shared)]
    return Evidence(_match(closest.entry), named_scores(closest, scorer), skills, closest.conflict)


def named_scores(comparison: Comparison, scorer: Scorer) -> dict[str, float]:
    """Without those that could not be taken, which are NaN."""
    values = comparison.score.values.tolist()
    scores = dict(zip(scorer.names, values, strict=True))
    if isnan(sum(values)):
        return {name: value for name, value in scores.items() if not isnan(value)}
    return scores


def _match(entry: Entry) -> Match:
    return Match(entry.source, entry.id, entry.job_id)
