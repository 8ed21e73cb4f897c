"""The model's units from examples. Seeded, so the same examples give the same weights."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samejob.errors import SamejobError
from samejob.fitting.examples import ASSUMED, Example
from samejob.fitting.small_files import DAMAGED
from samejob.matching.model import INPUTS, Unit, Weights, inputs_of, logistic

Floats = NDArray[np.float64]

# Several small networks, averaged, vary far less from fit to fit than one large one.
_NETWORKS, _UNITS = 8, 16
_STEPS, _BATCH, _RATE = 2000, 256, 0.01
_DECAY = 1.2e-3
# Jitter on the inputs, in standard deviations, keeps the model from hinging on any one of them.
_JITTER = 0.22
# Labelled different-job pairs are picked for being hard, so they are commoner than in life.
_SAME_WEIGHT = 1.3
_ASSUMED_WEIGHT = 0.15
_SUSPECT_LOG_ODDS = -1.0
# Networks are surer of unseen pairs than they should be. This is set by cross-validation.
_SCALE = 0.9


class _Network(NamedTuple):
    weights: Floats
    biases: Floats
    outputs: Floats
    bias: Floats

    def hidden(self, inputs: Floats) -> Floats:
        return np.maximum(inputs @ self.weights + self.biases, 0)

    def log_odds(self, inputs: Floats) -> Floats:
        return self.hidden(inputs) @ self.outputs + self.bias


def fit_network(examples: Sequence[Example]) -> Weights:
    same = np.array([example.label.same for example in examples], np.bool_)
    if same.all() or not same.any():
        raise SamejobError("fitting needs both same-job and different-job pairs")
    raw = np.array([inputs_of(example.values) for example in examples])
    assumed = np.array([example.label.kind == ASSUMED for example in examples])
    centre, spread = raw[~assumed].mean(axis=0), raw[~assumed].std(axis=0)
    varies = spread > 0
    inputs = (raw - centre)[:, varies] / spread[varies]
    weights = _weights(examples) * np.where(same, _SAME_WEIGHT, 1)

    # Some pairs assumed different are true matches. Drop those that a network which has not seen
    # them takes for likely ones, or the model would learn to miss just such matches.
    half = np.array([example.label.later // 50 % 2 for example in examples], np.bool_)
    suspect = np.zeros(len(examples), np.bool_)
    for judged in (half & assumed, ~half & assumed):
        network = _train(inputs, same, weights * ~judged, seed=0)
        suspect[judged] = network.log_odds(inputs[judged]) > _SUSPECT_LOG_ODDS
    networks = [_train(inputs, same, weights * ~suspect, seed) for seed in range(_NETWORKS)]

    def named(values: Floats) -> dict[str, float]:
        return dict(zip(np.array(INPUTS)[varies].tolist(), values.round(4).tolist(), strict=True))

    units = [
        Unit(
            round(float(output) / _NETWORKS, 4),
            round(float(bias - own @ centre[varies]), 4),
            named(own),
        )
        for network in networks
        for own, bias, output in zip(
            network.weights.T / spread[varies], network.biases, network.outputs, strict=True
        )
    ]
    return Weights(
        bias=round(_SCALE * float(np.mean([network.bias for network in networks])), 4),
        scale=_SCALE,
        typical=named(centre[varies]),
        units=[unit for unit in units if unit.output],
    )


def _weights(examples: Sequence[Example]) -> Floats:
    """A rare kind of pair counts for more each, though not for as much in all as a common one."""
    of_kind = Counter(e.label.kind for e in examples if e.label.kind not in (ASSUMED, DAMAGED))
    usual = np.mean(list(of_kind.values()))
    weight_of = {kind: max(1, (usual / count) ** 0.5) for kind, count in of_kind.items()}
    weight_of |= {ASSUMED: _ASSUMED_WEIGHT, DAMAGED: 1}
    return np.array([example.weight * weight_of[example.label.kind] for example in examples])


def _train(inputs: Floats, same: NDArray[np.bool_], weights: Floats, seed: int) -> _Network:
    """Adam on the logistic loss, with examples drawn by weight."""
    chance = np.random.default_rng(seed)
    shape = inputs.shape[1], _UNITS
    network = _Network(
        chance.normal(0, 0.15, shape), np.zeros(_UNITS), chance.normal(0, 0.2, _UNITS), np.zeros(1)
    )
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in network]
    batches = chance.choice(len(same), (_STEPS, _BATCH), p=weights / weights.sum())
    for step, rows in enumerate(batches):
        batch = chance.normal(inputs[rows], _JITTER)
        hidden = network.hidden(batch)
        error = (logistic(network.log_odds(batch)) - same[rows]) / _BATCH
        blame = np.outer(error, network.outputs) * (hidden > 0)
        gradients = (
            batch.T @ blame + _DECAY * network.weights,
            blame.sum(axis=0),
            hidden.T @ error + _DECAY * network.outputs,
            error.sum(),
        )
        for part, (mean, square), gradient in zip(network, moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square) + 1e-7)
    return network
