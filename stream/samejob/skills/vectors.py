"""From an encoder's wide rows to the small table that a vocabulary ships."""

import numpy as np
from numpy.typing import NDArray

from samejob.features.vocabulary import DIMENSIONS
from samejob.skills.encoder import Embeddings

LENGTH = 127


def compress(embeddings: Embeddings, priors: NDArray[np.float64]) -> NDArray[np.int8]:
    """Centre, project on the strongest components, and scale each row to `LENGTH`.

    Uncentred, all sums of rows point the same way. A term weighs by the root of its prior: the
    components follow the terms that postings use, without the commonest trade taking them all.
    """
    weights = np.sqrt(priors)
    centred = embeddings - np.average(embeddings, axis=0, weights=weights)
    _, ascending = np.linalg.eigh((centred.T * weights) @ centred)
    components = ascending[:, ::-1][:, :DIMENSIONS]
    # A component's sign is arbitrary, and differs between builds of LAPACK.
    components *= np.sign(np.take_along_axis(components, abs(components).argmax(0)[None], 0))

    rows = np.zeros((len(embeddings), DIMENSIONS))
    rows[:, : components.shape[1]] = centred @ components
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(np.rint(rows * LENGTH / np.maximum(lengths, 1e-6)), np.int8)
