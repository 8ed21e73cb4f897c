"""Boosted trees from examples."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from samejob.errors import SamejobError
from samejob.fitting.examples import ASSUMED, DAMAGED, Example
from samejob.matching.evidence import SCORES
from samejob.matching.model import Split, Weights

# More overlap never makes a match less likely. This keeps the trees from learning the quirks of
# a few employers, and makes their explanations read true.
_AGAINST = {score for score in SCORES if score.endswith(("_missing", "_extra"))}
_EITHER_WAY = {"employer", "same_source", "days_apart"}
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "max_depth": 4,
    "num_leaves": 16,
    "min_data_in_leaf": 15,
    "min_sum_hessian_in_leaf": 0.5,
    "lambda_l2": 3,
    "feature_fraction": 0.35,
    "max_bin": 63,
    "monotone_constraints": [0 if s in _EITHER_WAY else -1 if s in _AGAINST else 1 for s in SCORES],
    "bagging_fraction": 0.6,
    "bagging_freq": 1,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_TREES = 250
_ASSUMED_WEIGHT = 0.1
_SUSPECT = 0.15


def fit_trees(examples: Sequence[Example]) -> Weights:
    values = np.array([example.values for example in examples])
    same = np.array([example.label.same for example in examples])
    if same.all() or not same.any():
        raise SamejobError("fitting needs both same-job and different-job pairs")
    assumed = np.array([example.label.kind == ASSUMED for example in examples])
    weights = _weights(examples)

    def train(rows: np.ndarray) -> lightgbm.Booster:
        data = lightgbm.Dataset(values[rows], same[rows], weight=weights[rows])
        return lightgbm.train(_PARAMETERS, data, _TREES)

    # Some pairs assumed different are true matches. Drop those that a model which has not seen
    # them takes for likely ones, or it would learn to miss just such matches.
    half = np.array([example.label.later // 50 % 2 for example in examples], np.bool_)
    suspect = np.zeros(len(examples), np.bool_)
    for rows in (half, ~half):
        if (judged := rows & assumed).any():
            suspect[judged] = np.asarray(train(~judged).predict(values[judged])) > _SUSPECT
    trees = [_tree(tree["tree_structure"]) for tree in train(~suspect).dump_model()["tree_info"]]
    return Weights(
        bias=sum(tree for tree in trees if not isinstance(tree, Split)),
        trees=[tree for tree in trees if isinstance(tree, Split)],
    )


def _weights(examples: Sequence[Example]) -> np.ndarray:
    """A rare kind of pair counts for more each, though not for as much in all as a common one."""
    of_kind = Counter(e.label.kind for e in examples if e.label.kind not in (ASSUMED, DAMAGED))
    usual = np.mean(list(of_kind.values()))
    weight_of = {kind: max(1, (usual / count) ** 0.5) for kind, count in of_kind.items()}
    weight_of |= {ASSUMED: _ASSUMED_WEIGHT, DAMAGED: 1}
    return np.array([e.weight * weight_of[e.label.kind] for e in examples])


def _tree(node: dict[str, Any]) -> Split | float:
    if "leaf_value" in node:
        return float(round(node["leaf_value"], 4))
    # Where training met no missing value, LightGBM reads one as 0.
    missing_above = (
        not node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] < 0
    )
    return Split(
        SCORES[node["split_feature"]],
        round(min(node["threshold"], 1e9), 4),
        missing_above,
        round(node["internal_value"], 4),
        _tree(node["left_child"]),
        _tree(node["right_child"]),
    )
