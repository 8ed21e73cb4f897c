"""The pair model: one small layer of units plus a linear term, stored as plain JSON."""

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

# Each score, damped so that counts grow slowly, and for each score whether it is missing.
INPUTS = (*SCORES, *(f"no {score}" for score in SCORES))
_PATH_STEPS = 64


class Unit(msgspec.Struct):
    """Adds `output * max(0, bias + sum(weights[input] * input))` to the log-odds."""

    output: float
    bias: float
    weights: dict[str, float]


class Weights(msgspec.Struct, kw_only=True):
    """The log-odds of "same job" are `bias + scale * units + sum(linear[score] * score)`."""

    format: int = MODEL_FORMAT
    threshold: float = 0.5
    bias: float = 0.0
    scale: float = 1.0
    linear: dict[str, float] = {}
    # The inputs of an average labelled pair, which explanations start from.
    typical: dict[str, float] = {}
    units: list[Unit] = []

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
        """A unit a line."""
        path.write_bytes(msgspec.json.encode(self).replace(b'{"output"', b'\n{"output"') + b"\n")


class Model:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        units = weights.units
        self._linear = _in_order(weights.linear, SCORES)
        # A column for each unit: its weights, then its bias, then its output.
        self._layer = np.zeros((len(INPUTS) + 2, len(units)))
        for column, unit in enumerate(units):
            own = _in_order(unit.weights, INPUTS)
            self._layer[:, column] = *own, unit.bias, unit.output * weights.scale

    def log_odds(self, values: Values) -> float:
        """Also rounds `values` in place, so that the published evidence is the model's input."""
        return self.weights.bias + _log_odds(self._layer, self._linear, values)

    def chance(self, values: Values) -> float:
        return 0.5 + math.tanh(self.log_odds(values) / 2) / 2

    def pulls(self, values: Values) -> dict[str, float]:
        """How far each score moved the log-odds from a typical pair's, the strongest first.

        These are integrated gradients, so they add up to the whole difference.
        """
        start = _in_order(self.weights.typical, INPUTS)
        change = inputs_of(values) - start
        *weights, bias, output = self._layer
        path = start + np.outer((np.arange(_PATH_STEPS) + 0.5) / _PATH_STEPS, change)
        active = (path @ np.array(weights) + bias > 0).mean(axis=0)
        pulls = (change * (np.array(weights) @ (active * output))).reshape(2, -1).sum(axis=0)
        pulls += (np.nan_to_num(values) - np.expm1(start[: len(SCORES)])) * self._linear
        return dict(sorted(zip(SCORES, pulls.tolist(), strict=True), key=lambda p: -abs(p[1])))


def logistic(log_odds: Values) -> Values:
    """`Model.chance` for many pairs at once."""
    return 0.5 + np.tanh(log_odds / 2) / 2


def _in_order(named: dict[str, float], names: tuple[str, ...]) -> Values:
    if unknown := named.keys() - names:
        raise SamejobError(f"the model uses an unknown score, {min(unknown)!r}: fit it again")
    return np.array([named.get(name, 0.0) for name in names], np.float64)


@njit(cache=True)
def inputs_of(values: Values) -> Values:
    inputs = np.zeros(2 * len(values))
    for at, value in enumerate(values):
        if np.isnan(value):
            inputs[len(values) + at] = 1
        else:
            inputs[at] = math.log1p(value) if value > 0 else value
    return inputs


@njit(cache=True)
def _log_odds(layer: NDArray[np.float64], linear: Values, values: Values) -> float:
    total = 0.0
    for at in range(len(values)):
        values[at] = np.rint(values[at] * 1000) / 1000
        total += 0.0 if np.isnan(values[at]) else values[at] * linear[at]
    sums = layer[-2].copy()
    for at, value in enumerate(inputs_of(values)):
        for unit in range(len(sums) if value else 0):
            sums[unit] += value * layer[at, unit]
    for unit in range(len(sums)):
        total += max(sums[unit], 0.0) * layer[-1, unit]
    return total
