"""The pair model: shallow boosted trees plus a linear term, stored as plain JSON."""

import math
from pathlib import Path

import msgspec
import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.errors import SamejobError
from samejob.matching.evidence import SCORES
from samejob.matching.overlap import Values

BUILT_IN = Path(__file__).parent / "data" / "model.json"
MODEL_FORMAT = 1


class Split(msgspec.Struct, array_like=True):
    """A score above `limit` goes to `above`. A missing score does if `missing_above`."""

    score: str
    limit: float
    missing_above: bool
    mean: float
    below: "Split | float"
    above: "Split | float"


class Weights(msgspec.Struct, kw_only=True):
    """The log-odds of "same job" are `bias + scale * trees + sum(linear[score] * score)`."""

    format: int = MODEL_FORMAT
    threshold: float = 0.5
    bias: float = 0.0
    scale: float = 1.0
    linear: dict[str, float] = {}
    trees: list[Split] = []

    @classmethod
    def read(cls, path: Path | str | None = None) -> "Weights":
        path = Path(path or BUILT_IN)
        try:
            weights = msgspec.json.decode(path.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise SamejobError(f"{path} is not a model: {error}") from error
        if weights.format != MODEL_FORMAT:
            raise SamejobError(f"{path} has format {weights.format}; this is {MODEL_FORMAT}")
        return weights

    def write(self, path: Path) -> None:
        """A tree a line."""
        head = msgspec.json.encode(msgspec.structs.replace(self, trees=[])).removesuffix(b"]}")
        path.write_bytes(
            b"%s\n%s\n]}\n" % (head, b",\n".join(map(msgspec.json.encode, self.trees)))
        )


# A leaf leads to itself, so that every tree can be walked for the same number of steps.
_NODE = np.dtype(
    [
        ("limit", np.float64),
        ("mean", np.float64),
        ("next", np.int32, 2),
        ("score", np.int32),
        ("missing_above", np.int32),
    ]
)


class Model:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        nodes: list[tuple[float, float, list[int], int, bool]] = []
        self._depth = 0

        def lay_out(tree: Split | float, depth: int) -> int:
            at = len(nodes)
            self._depth = max(self._depth, depth)
            if isinstance(tree, Split):
                children: list[int] = []
                column = _column(tree.score)
                nodes.append((tree.limit, tree.mean, children, column, tree.missing_above))
                children += lay_out(tree.below, depth + 1), lay_out(tree.above, depth + 1)
            else:
                nodes.append((0, tree, [at, at], 0, False))
            return at

        self._roots = np.array([lay_out(tree, 0) for tree in weights.trees], np.int32)
        self._nodes = np.array(nodes, _NODE)
        self._nodes["mean"] *= weights.scale
        self._linear = np.zeros(len(SCORES))
        for score, weight in weights.linear.items():
            self._linear[_column(score)] = weight

    def log_odds(self, values: Values) -> float:
        """Also rounds `values` in place, so that the published evidence is the model's input."""
        return self.weights.bias + _walk(
            self._nodes, self._roots, self._depth, self._linear, values
        )

    def chance(self, values: Values) -> float:
        return 0.5 + math.tanh(self.log_odds(values) / 2) / 2

    def pulls(self, values: Values) -> dict[str, float]:
        """How far each score moved the log-odds, the strongest first."""
        pulls = np.nan_to_num(values) * self._linear
        for node in self._nodes[self._roots]:
            for _ in range(self._depth):
                child = self._nodes[node["next"][_side(node, values)]]
                pulls[node["score"]] += child["mean"] - node["mean"]
                node = child
        return dict(sorted(zip(SCORES, pulls.tolist(), strict=True), key=lambda p: -abs(p[1])))


def _column(score: str) -> int:
    if score not in SCORES:
        raise SamejobError(f"the model uses an unknown score, {score!r}: fit it again")
    return SCORES.index(score)


@njit(cache=True, inline="always")
def _side(node: np.void, values: Values) -> int:
    value = values[node["score"]]
    return int((value > node["limit"]) | np.isnan(value) & (node["missing_above"] != 0))


@njit(cache=True)
def _walk(
    nodes: NDArray[np.void], roots: NDArray[np.int32], depth: int, linear: Values, values: Values
) -> float:
    total = 0.0
    for column in range(len(values)):
        values[column] = np.rint(values[column] * 1000) / 1000
        total += 0.0 if np.isnan(values[column]) else values[column] * linear[column]
    reached = roots.copy()
    for _ in range(depth):
        for tree in range(len(reached)):
            node = nodes[np.uint32(reached[tree])]
            reached[tree] = node["next"][_side(node, values)]
    for at in reached:
        total += nodes[at]["mean"]
    return total
