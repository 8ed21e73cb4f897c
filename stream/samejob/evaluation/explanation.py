"""Why two postings did or did not end up in one job."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from samejob.detector import Answer, Detector
from samejob.errors import SamejobError
from samejob.evaluation.sightings import order_of, sighted
from samejob.intake.posting import Posting, Ref
from samejob.matching.conflicts import conflict_between
from samejob.matching.judge import Comparison
from samejob.matching.messages import Verdict
from samejob.matching.pairs import compare
from samejob.matching.scorer import ModelScorer
from samejob.matching.verdicts import evidence_of
from samejob.matching.wording import describe

_PULLS = 8


def explain(postings: Sequence[Posting], rows: tuple[int, int], detector: Detector) -> list[str]:
    """Scans up to the later of two rows, since rarity and boilerplate depend on what came first."""
    order = order_of(postings)
    earlier, later = sorted(rows, key=order.index)
    first = None
    for row, sighting in sighted(postings, order[: order.index(later)], detector):
        answer = detector.answer(sighting)
        if row == earlier:
            first, offer = answer, sighting.features.offer
    if not first:
        raise SamejobError("the earlier posting has nothing to score")

    sighting = detector.prepare(postings[later])
    market = detector.market(sighting.posting.market)
    comparison = compare(market, sighting, Ref(first.source, first.id))
    if comparison and market.window.reaches(comparison.entry.time, sighting.time):
        conflict = comparison.conflict or conflict_between(sighting.features.offer, offer)
        details = [*_details(replace(comparison, conflict=conflict), detector, market.name)]
    else:
        details = ["Not compared: the first had left the window, or is in another market."]
    second = detector.answer(sighting)
    headline = "Same job." if first.job_id == second.job_id else "Different jobs."
    return [headline, "", *_sides(first), *_sides(second), "", *details]


def _sides(answer: Answer) -> Iterator[str]:
    if not isinstance(answer, Verdict):
        yield f"{answer.source}/{answer.id}: closed"
        return
    posting, earlier = answer.posting, answer.duplicate_of
    heading = " · ".join(filter(None, (posting.title, posting.company, posting.location)))
    of = f" of {earlier.source}/{earlier.id}" if earlier else ""
    yield f"{answer.source}/{answer.id}: {heading}"
    yield f"  {answer.verdict}{of} ({answer.reason}, confidence {answer.confidence:.2f})"


def _details(comparison: Comparison, detector: Detector, market: str) -> Iterator[str]:
    scorer, score = detector.scorer, comparison.score
    evidence = evidence_of(comparison, detector.market(market).window, scorer)
    yield f"The pair scores {score.chance:.2f}; a match needs {scorer.threshold:.2f}."
    if comparison.conflict:
        yield f"Their {comparison.conflict} conflicts, which rules a match out whatever the score."
    yield from (f"- {sentence}" for sentence in describe(evidence.scores))
    if evidence.shared_skills:
        yield f"- Rarest shared skills: {', '.join(evidence.shared_skills)}."
    if isinstance(scorer, ModelScorer):
        yield ""
        yield f"{'What moved the score':<22}{'value':>8}{'log-odds':>10}"
        for name, pull in list(scorer.model.pulls(score.values).items())[:_PULLS]:
            value = f"{evidence.scores[name]:.2f}" if name in evidence.scores else "none"
            yield f"{name:<22}{value:>8}{pull:>+10.2f}"
