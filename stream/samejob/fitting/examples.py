"""What the model learns from: labelled pairs, and the strangers that the index really returns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from samejob.detector import Detector
from samejob.features.sighting import Sighting
from samejob.intake.posting import Ref
from samejob.matching.candidates import find_candidates
from samejob.matching.conflicts import SAME_EMPLOYER, conflict_between
from samejob.matching.evidence import SCORES
from samejob.matching.judge import weigh
from samejob.matching.overlap import Values
from samejob.matching.pairs import compare


class Label(NamedTuple):
    """Positions among the sightings, which are in time order."""

    earlier: int
    later: int
    same: bool
    kind: str


class Example(NamedTuple):
    label: Label
    values: Values
    weight: float


ASSUMED = "assumed"  # The kind of a pair that nobody labelled.
_MANY_PASSAGES = 12  # More than a summary has.


def examples_in_stream(
    detector: Detector, sightings: Sequence[Sighting], labels: Sequence[Label]
) -> list[Example]:
    """Pairs as the model meets them, among all the postings before them."""
    due = defaultdict(list)
    for label in labels:
        due[label.later].append(label)
    position: dict[Ref, int] = {}
    examples = []
    for at, sighting in enumerate(sightings):
        market = detector.market(sighting.posting.market)
        window = market.window
        labelled_jobs = set()
        for label in due[at]:
            if comparison := compare(market, sighting, ref_of(sightings[label.earlier])):
                labelled_jobs.add(comparison.entry.job_id)
                if _is_scored(sightings, label):
                    examples.append(Example(label, comparison.score.values, 1.0))
        arrival = window.stage(sighting)
        for candidate in find_candidates(window, sighting.features):
            entry = window[candidate.slot]
            values = weigh(window, market.scorer, arrival, candidate, entry).score.values
            if entry.job_id not in labelled_jobs and _probably_different(values):
                examples.append(Example(Label(position[entry.ref], at, False, ASSUMED), values, 1))
        position[ref_of(sighting)] = at
        detector.decide(sighting)
    return examples


def _is_scored(sightings: Sequence[Sighting], label: Label) -> bool:
    """A conflict, not the model, keeps the same ad in two cities apart."""
    a, b = sightings[label.earlier].features.offer, sightings[label.later].features.offer
    return label.same or not conflict_between(a, b)


def _probably_different(values: Values) -> bool:
    """Unlabelled is not different, but nearly always is where the wording or role differs."""
    score = dict(zip(SCORES, values, strict=True))
    if score["employer"] >= SAME_EMPLOYER:
        if score["title_of_smaller"] < 0.8:
            return not score["own_text_of_larger"] > 0.8
        reworded = score["own_text_of_smaller"] < 0.5 and score["text_missing"] > _MANY_PASSAGES
        return bool(
            reworded and score["own_words_of_smaller"] < 0.4 and not score["other_language"]
        )
    return not score["own_text_of_smaller"] > 0.3 or bool(score["title_of_smaller"] < 0.3)


def ref_of(sighting: Sighting) -> Ref:
    return Ref(sighting.posting.source, sighting.posting.id)
