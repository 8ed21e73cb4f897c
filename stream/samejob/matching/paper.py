"""Engelbach, Klau, Kintz and Ulrich (2024), "Combining Embeddings and Domain Knowledge for Job
Posting Duplicate Detection". docs/paper.md says how we read what the paper leaves open.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import fsum
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from samejob.features.sketch import skills_of
from samejob.features.vocabulary import Vocabulary
from samejob.matching.candidates import Candidate
from samejob.matching.counts import skill_counts
from samejob.matching.scorer import Score
from samejob.matching.window import ARRIVAL, Entry, Window
from samejob.skills.encoder import Embeddings, load_encoder

# The paper's table 1.
THRESHOLDS = {
    "TOS": 0.4,
    "SOS": 0.4,
    "TES": 0.5,
    "SES": 0.5,
    "TTES": 0.5,
    "AES": 0.5,
    "WSS": 0.2,
    "TS": 0.35,
}
SHORTEST_BLOCK = 15
_REMEMBERED_EMBEDDINGS = 20_000  # 40 MB


class Rule(NamedTuple):
    """A duplicate's total lies above `total`, and none of its parts below `least_part`."""

    total: float
    least_part: float

    def accepts(self, sos: float, ses: float, wss: float) -> bool:
        return total_score(sos, ses, wss) > self.total and min(sos, ses, wss) >= self.least_part


PUBLISHED = Rule(THRESHOLDS["TS"], least_part=0)
PRODUCTION = Rule(0.6, least_part=0.1)


def normalised(text: str) -> str:
    """Letters, digits and the marks within skills (C++, S/4HANA), with single spaces."""
    return " ".join("".join(c if c.isalnum() or c in "+/#" else " " for c in text).split())


def skill_text(vocabulary: Vocabulary, skills: Iterable[int]) -> str:
    return " ".join(vocabulary.names[skill] for skill in skills).lower()


def overlap_score(a: str, b: str) -> float:
    """TOS of two descriptions, or SOS of two skill texts."""
    return (_overlap(a, b) + _overlap(b, a)) / 2 if a and b else 0.0


def _overlap(source: str, target: str) -> float:
    blocks = Levenshtein.editops(source, target).as_matching_blocks()
    return sum(block.size for block in blocks if block.size >= SHORTEST_BLOCK) / len(source)


def embedding_score(a: Embeddings, b: Embeddings) -> float:
    """TES, SES, TTES or AES of two embeddings of length 1."""
    return min(max(float(a @ b), 0.0), 1.0)


def weighted_skill_score(
    a: Sequence[int], b: Sequence[int], frequencies: Mapping[int, int]
) -> float:
    """WSS. Neither side repeats a skill."""
    if not (a and b):
        return 0.0
    shared, ours, theirs = (
        fsum(1 / frequencies[skill] for skill in skills) for skills in ({*a} & {*b}, a, b)
    )
    return (shared / ours + shared / theirs) / 2


def total_score(sos: float, ses: float, wss: float) -> float:
    """TS."""
    return (sos + ses + wss) / 3


class PaperScorer:
    """The total score, with the window as the paper's database of frequencies."""

    names: Sequence[str] = ("SOS", "SES", "WSS", "TS")

    def __init__(self, vocabulary: Vocabulary, production: bool, threshold: float | None) -> None:
        rule = PRODUCTION if production else PUBLISHED
        self.threshold = threshold or rule.total
        self._rule = rule._replace(total=self.threshold)
        self.fingerprint = repr(self._rule)
        self._vocabulary = vocabulary
        encode = load_encoder()
        # One text at a time: in a batch, an embedding's last bits depend on the other texts.
        self._embed = lru_cache(_REMEMBERED_EMBEDDINGS)(lambda text: encode([text])[0])

    def score(self, window: Window, slot: int, a: Entry, candidate: Candidate, b: Entry) -> Score:
        ours, theirs = _skills(window, slot), _skills(window, candidate.slot)
        if not (ours and theirs):
            return Score(0.0, False, np.zeros(len(self.names)))
        counts = skill_counts(window.counts)
        frequencies = {skill: int(counts[skill]) for skill in ours + theirs}
        if slot == ARRIVAL:  # The window has not counted it yet.
            frequencies |= {skill: frequencies[skill] + 1 for skill in ours}

        texts = [skill_text(self._vocabulary, skills) for skills in (ours, theirs)]
        parts = (
            overlap_score(*texts),
            embedding_score(*map(self._embed, texts)),
            weighted_skill_score(ours, theirs, frequencies),
        )
        total = total_score(*parts)
        return Score(total, self._rule.accepts(*parts), np.array([*parts, total]))


def _skills(window: Window, slot: int) -> list[int]:
    return list(skills_of(window.shelf[slot]).tolist())
