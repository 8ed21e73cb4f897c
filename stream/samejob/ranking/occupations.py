"""A space in which a text lies near the job titles that usually head such a text."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samejob.features.sketch import RARITY_STEPS
from samejob.features.tokens import STEMS

OCCUPATIONS_FILE = Path(__file__).parent / "data" / "occupations.npz"
Floats = NDArray[np.float32]


class Side(NamedTuple):
    """A vector for each word stem of titles, or of texts. Row 0, all zeros, is for the rest."""

    row_of: NDArray[np.uint16]
    vectors: Floats
    centre: Floats

    def locate(self, weights: Floats) -> Floats:
        """Where words with these weights, one for each stem, point. Zeros if none is known."""
        stems = np.flatnonzero(weights * self.row_of > 0)
        return unit(weights[stems]) @ self.vectors[self.row_of[stems]]


class Occupations(NamedTuple):
    titles: Side
    texts: Side


@cache
def load_occupations() -> Occupations:
    with np.load(OCCUPATIONS_FILE) as file:
        sides = []
        for side in Occupations._fields:
            stems, vectors = file[f"{side}_stems"], file[f"{side}_vectors"].astype(np.float32)
            row_of = np.zeros(STEMS, np.uint16)
            row_of[stems] = np.arange(len(stems)) + 1
            sides.append(Side(row_of, np.pad(vectors, ((1, 0), (0, 0))), file[f"{side}_centre"]))
    return Occupations(*sides)


def word_weights(word_rarity: NDArray[np.uint8]) -> Floats:
    """What one mention of each stem in a text counts for: boilerplate next to nothing."""
    return np.sqrt(word_rarity / RARITY_STEPS, dtype=np.float32)


def unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or np.float32(1))
