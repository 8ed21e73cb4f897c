"""A scorer tells how likely it is that two postings advertise one job."""

from collections.abc import Sequence
from typing import Protocol

import msgspec
from xxhash import xxh3_64_hexdigest

from samejob.matching.candidates import Candidate
from samejob.matching.evidence import SCORES, gather
from samejob.matching.model import Model, Weights
from samejob.matching.overlap import Values
from samejob.matching.window import Entry, Window


class Score(msgspec.Struct, gc=False):
    chance: float
    same: bool
    values: Values


class Scorer(Protocol):
    fingerprint: str
    threshold: float
    names: Sequence[str]  # Of `Score.values`.

    def score(self, window: Window, slot: int, a: Entry, candidate: Candidate, b: Entry) -> Score:
        """Compare the posting `a` in `slot` with `b` in the candidate's slot."""


class ModelScorer:
    """The default: a small model over the evidence."""

    names: Sequence[str] = SCORES

    def __init__(self, weights: Weights, threshold: float | None) -> None:
        self.model = Model(weights)
        self.threshold = threshold or weights.threshold
        self.fingerprint = xxh3_64_hexdigest(msgspec.json.encode([weights, self.threshold]))

    def score(self, window: Window, slot: int, a: Entry, candidate: Candidate, b: Entry) -> Score:
        values = gather(window, slot, a, candidate, b)
        chance = self.model.chance(values)
        return Score(chance, chance >= self.threshold, values)
