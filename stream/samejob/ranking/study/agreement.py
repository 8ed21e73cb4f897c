"""How far two sets of ranks agree."""

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]  # A row for each résumé, a column for each vacancy.


def ranks(values: Table) -> Table:
    """Along the last axis, 1 for the lowest. Ties share the mean of their places."""
    own, others = values[..., :, None], values[..., None, :]
    return np.asarray((others < own).sum(axis=-1) + ((others == own).sum(axis=-1) + 1) / 2)


def alpha(a: Table, b: Table) -> float:
    """Krippendorff's alpha at the interval level, for two raters who rate every unit."""
    expected = 2 * np.var([a, b], ddof=1)
    return float(1 - np.mean((a - b) ** 2) / expected) if expected else 1.0


def spearman(a: Table, b: Table) -> float:
    """The mean over the rows. A row in which everything ties counts as 0."""
    x, y = (ranks(table) - (table.shape[1] + 1) / 2 for table in (a, b))
    spread = np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1))
    return float(np.mean((x * y).sum(axis=1) / np.where(spread, spread, 1)))


def accuracy(relevant: Table, irrelevant: Table) -> float:
    """The share of pairs in which the relevant vacancy scores higher. A tie counts half."""
    return float(np.mean(np.sign(relevant[:, :, None] - irrelevant[:, None, :]) + 1) / 2)
