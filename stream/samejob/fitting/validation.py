"""Cross-validation by employer, end to end."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from samejob.detector import Answer, Detector
from samejob.features.sighting import Sighting
from samejob.fitting.examples import Example, Label
from samejob.fitting.network import fit_network
from samejob.matching.messages import Verdict
from samejob.matching.scorer import ModelScorer
from samejob.settings import Settings

_CONFIDENCES = (0.5, 0.8, 0.95, 1.0)


class Trial(NamedTuple):
    """What a model that never saw a pair's employer said of its two postings."""

    label: Label
    earlier: Answer
    later: Answer

    @property
    def matched(self) -> bool:
        return self.earlier.job_id == self.later.job_id


def cross_validate(
    sightings: Sequence[Sighting],
    labels: Sequence[Label],
    examples: Sequence[Example],
    folds: int,
    settings: Settings,
) -> Iterator[tuple[list[Trial], list[Answer]]]:
    """For each fold, a scan of all postings by a model fitted to the other folds."""

    def fold_of(label: Label) -> int:
        # An agency's rewording is the shorter text; the pair belongs to the employer behind it.
        pair = sightings[label.earlier], sightings[label.later]
        named = max(
            pair, key=lambda s: (s.features.offer.employer != "", len(s.posting.description))
        )
        name = named.features.offer.employer or named.features.role
        return xxh32_intdigest(name.partition(" ")[0].encode()) % folds

    fold_of_example = [fold_of(example.label) for example in examples]
    for fold in range(folds):
        seen = [e for e, own in zip(examples, fold_of_example, strict=True) if own != fold]
        detector = Detector(settings)
        detector.scorer = ModelScorer(fit_network(seen), settings.threshold)
        answers = [detector.answer(sighting) for sighting in sightings]
        unseen = [label for label in labels if fold_of(label) == fold]
        yield [Trial(u, answers[u.earlier], answers[u.later]) for u in unseen], answers


def on_doubt(trials: Sequence[Trial], flagged_share: float) -> Iterator[str]:
    """How far `confidence` and `needs_review` can be trusted."""
    verdicts = [(t, t.later) for t in trials if isinstance(t.later, Verdict)]
    wrong = [verdict.needs_review for t, verdict in verdicts if t.matched != t.label.same]
    yield (
        f"needs_review marks {flagged_share:.1%} of postings, "
        f"and the later posting of {sum(wrong)} of the {len(wrong)} wrong pairs."
    )
    # A label speaks for a verdict only where the verdict is about that very pair.
    judged = np.array(
        [
            (verdict.confidence, t.matched == t.label.same)
            for t, verdict in verdicts
            if (closest := verdict.evidence.closest) and closest.job_id == t.earlier.job_id
        ]
    ).reshape(-1, 2)
    yield f"{'confidence':<12}{'verdicts':>9}{'stated':>8}{'right':>7}"
    band_of = np.digitize(judged[:, 0], _CONFIDENCES[1:-1])
    for band in np.unique(band_of):
        stated, right = judged[band_of == band].mean(axis=0)
        bounds = f"{_CONFIDENCES[band]:.2f} to {_CONFIDENCES[band + 1]:.2f}"
        yield f"{bounds}{np.sum(band_of == band):>9,}{stated:>8.2f}{right:>7.2f}"
