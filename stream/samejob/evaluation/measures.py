"""Precision, recall and F1. They are None among pairs that are all different jobs."""

from collections.abc import Sequence

import msgspec
import numpy as np

from samejob.evaluation.outcomes import Flags, Outcome, Scores
from samejob.evaluation.pairs import Pair


class Measures(msgspec.Struct):
    pairs: int
    right: float
    precision: float | None
    recall: float | None
    f1: float | None


class Result(msgspec.Struct):
    method: str
    threshold: float
    overall: Measures
    # At the threshold that suits these very pairs best, so an upper bound.
    best_f1: float | None
    mean_error_by_kind: float
    kinds: dict[str, Measures]


def measure(same: Flags, matched: Flags) -> Measures:
    found, claimed, true = (int(flags.sum()) for flags in (same & matched, matched, same))
    return Measures(
        pairs=len(same),
        right=float(np.mean(same == matched)),
        precision=found / claimed if claimed and true else None,
        recall=found / true if true else None,
        f1=2 * found / (claimed + true) if true else None,
    )


def precision_and_recall(same: Flags, scores: Scores) -> tuple[Scores, Scores]:
    """At each distinct score as the threshold, from the highest down. Needs a same-job pair."""
    order = np.argsort(-scores)
    last_of_ties = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    found = np.cumsum(same[order])[last_of_ties]
    return found / (last_of_ties + 1), found / same.sum()


def summarise(pairs: Sequence[Pair], outcome: Outcome) -> Result:
    same = np.array([pair.same for pair in pairs])
    by_kind: dict[str, list[int]] = {}
    for number, pair in enumerate(pairs):
        by_kind.setdefault(pair.kind, []).append(number)
    kinds = {kind: measure(same[at], outcome.matched[at]) for kind, at in sorted(by_kind.items())}
    return Result(
        method=outcome.method,
        threshold=outcome.threshold,
        overall=measure(same, outcome.matched),
        best_f1=_best_f1(same, outcome.scores) if same.any() else None,
        mean_error_by_kind=1 - float(np.mean([kind.right for kind in kinds.values()])),
        kinds=kinds,
    )


def _best_f1(same: Flags, scores: Scores) -> float:
    precision, recall = precision_and_recall(same, scores)
    return float(np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12)))
