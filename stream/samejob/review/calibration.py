"""Refits the model's bias, scale, linear weights and threshold to decisions. The units stay.

Decisions are few and come from the doubtful middle, so the fit starts at the present model and
pays for each step away from it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from samejob.errors import SamejobError
from samejob.evaluation.measures import Measures, measure
from samejob.evaluation.outcomes import Flags
from samejob.intake.posting import Ref
from samejob.matching.evidence import SCORES
from samejob.matching.model import Model, Weights, logistic
from samejob.review.decisions import Review

Floats = NDArray[np.float64]

LEAST, LEAST_OF_EACH = 30, 5
FOLDS = 5
# How far, in log-odds, the bias and the effect of one score's usual spread are expected to move,
# and by what share the units' say.
_BIAS_SPREAD, _SCORE_SPREAD, _SCALE_SPREAD = 1.0, 0.1, 0.15
_STRANGER_SPREAD = 0.25  # The same, for the log-odds of a pair whose scores are all 0.
_LEAST_DEVIATION = 0.25  # A score that hardly varies among the decisions may well vary elsewhere.
_THRESHOLDS = np.arange(30, 71, 2) / 100
_STEPS = 50


class Quality(msgspec.Struct):
    """On decisions that were not fitted. `log_loss` also counts how sure a mistake was."""

    measures: Measures
    mistakes: int
    log_loss: float


class Calibration(NamedTuple):
    weights: Weights
    decisions: int
    before: Quality
    after: Quality


class _Decisions(NamedTuple):
    values: Floats
    same: Flags

    def only(self, rows: Flags) -> "_Decisions":
        return _Decisions(self.values[rows], self.same[rows])


def calibrate(weights: Weights, reviews: Iterable[Review]) -> Calibration:
    """`after` is cross-validated; the weights that are returned are fitted to all decisions."""
    standing = list(reviews)
    usable = [r for r in standing if r.scores and r.scores.keys() <= set(SCORES)]
    values = np.array([[r.scores.get(name, np.nan) for name in SCORES] for r in usable])
    decisions = _Decisions(values, np.array([bool(r.same) for r in usable], np.bool_))
    folds = _folds(usable)
    _require_enough(decisions.same, len(standing), len(set(folds)))

    chances, matched = np.empty(len(usable)), np.empty(len(usable), np.bool_)
    for fold in set(folds):
        held_out = np.array(folds) == fold
        refitted = _refit(weights, decisions.only(~held_out))
        chances[held_out] = _chances(refitted, values[held_out])
        matched[held_out] = chances[held_out] >= refitted.threshold
    present = _chances(weights, values)
    return Calibration(
        _refit(weights, decisions),
        len(usable),
        before=_quality(decisions.same, present, present >= weights.threshold),
        after=_quality(decisions.same, chances, matched),
    )


def _require_enough(same: Flags, standing: int, folds: int) -> None:
    yes, no = int(same.sum()), int((~same).sum())
    if len(same) < LEAST or min(yes, no) < LEAST_OF_EACH:
        unusable = standing - len(same)
        raise SamejobError(
            f'too few decisions to calibrate: {yes} say "same" and {no} "different". It takes '
            f"{LEAST}, with at least {LEAST_OF_EACH} of each."
            + (f" Another {unusable} carry no scores of this model." if unusable else "")
        )
    if folds < FOLDS:
        raise SamejobError(
            f"too few decisions to calibrate: it takes some on at least {FOLDS} unrelated jobs"
        )


def _folds(reviews: Sequence[Review]) -> list[int]:
    """Pairs that are linked through a posting share a fold, or the test would flatter the fit."""
    leader: dict[Ref, Ref] = {}

    def root(posting: Ref) -> Ref:
        while (above := leader.setdefault(posting, posting)) != posting:
            leader[posting] = posting = leader[above]
        return posting

    for review in reviews:
        leader[root(review.b)] = root(review.a)
    numbers: dict[Ref, int] = {}
    return [numbers.setdefault(root(review.a), len(numbers)) % FOLDS for review in reviews]


def _refit(weights: Weights, decisions: _Decisions) -> Weights:
    present = _log_odds(weights, decisions.values)
    # A missing score counts as 0 in the model's linear term.
    scores = np.nan_to_num(decisions.values)
    mean, deviation = scores.mean(0), np.maximum(scores.std(0), _LEAST_DEVIATION)
    inputs = np.column_stack([np.ones(len(present)), present, (scores - mean) / deviation])
    spreads = np.array([_BIAS_SPREAD, _SCALE_SPREAD, *[_SCORE_SPREAD] * len(SCORES)])
    # Nobody reviews pairs that share nothing, so nothing in the decisions would keep them apart.
    nothing = np.zeros((1, len(SCORES)))
    stranger = np.array([1, *_log_odds(weights, nothing), *(-mean / deviation)]) / _STRANGER_SPREAD
    precision = np.diag(spreads**-2.0) + np.outer(stranger, stranger)
    shift, stretch, *pulls = _logistic_steps(present, inputs, decisions.same, precision).tolist()

    added = np.array(pulls) / deviation
    linear = {
        name: round((1 + stretch) * weights.linear.get(name, 0) + float(more), 5)
        for name, more in zip(SCORES, added, strict=True)
    }
    refitted = msgspec.structs.replace(
        weights,
        bias=round((1 + stretch) * weights.bias + shift - float(added @ mean), 5),
        scale=round((1 + stretch) * weights.scale, 5),
        linear={name: weight for name, weight in linear.items() if weight},
    )
    refitted.threshold = _threshold(_chances(refitted, decisions.values), decisions.same)
    return refitted


def _logistic_steps(offset: Floats, inputs: Floats, same: Flags, precision: Floats) -> Floats:
    """The likeliest coefficients under a normal prior around 0.

    The curvature is bounded rather than measured, so no step can overshoot.
    """
    step = np.linalg.inv(inputs.T @ inputs / 4 + precision)
    found = np.zeros(len(precision))
    for _ in range(_STEPS):
        errors = same - logistic(offset + inputs @ found)
        found += step @ (inputs.T @ errors - precision @ found)
    return found


def _threshold(chances: Floats, same: Flags) -> float:
    """One half suits a calibrated chance. Another must save more mistakes than luck would."""
    at_half, best, most_gain = chances >= 0.5, 0.5, 0.0
    for threshold in _THRESHOLDS.tolist():
        moved = (chances >= threshold) != at_half
        saved = np.sum(moved & (at_half != same)) - np.sum(moved & (at_half == same))
        if (gain := saved - 2 * np.sqrt(moved.sum())) > most_gain:
            best, most_gain = threshold, gain
    return best


def _quality(same: Flags, chances: Floats, matched: Flags) -> Quality:
    loss = -np.log(np.maximum(np.where(same, chances, 1 - chances), 1e-9)).mean()
    return Quality(measure(same, matched), int((same != matched).sum()), float(loss))


def _log_odds(weights: Weights, values: Floats) -> Floats:
    return np.array([*map(Model(weights).log_odds, values)])


def _chances(weights: Weights, values: Floats) -> Floats:
    return logistic(_log_odds(weights, values))
