"""What each method says about each labelled pair."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samejob.detector import Detector
from samejob.evaluation.sightings import order_of, sighted
from samejob.features.cleaning import clean_line, clean_text
from samejob.features.vocabulary import Vocabulary
from samejob.intake.posting import Posting, Ref
from samejob.matching import paper
from samejob.matching.pairs import compare
from samejob.skills.encoder import Encoder

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rows = Sequence[tuple[int, int]]

OURS = "samejob"
PRODUCTION = "TS production"


class Outcome(NamedTuple):
    method: str
    threshold: float
    scores: Scores
    matched: Flags


def samejob_outcome(postings: Sequence[Posting], rows: Rows, detector: Detector) -> Outcome:
    """Scans all postings. A pair is matched if it ends up in one job, by whatever route.

    Its score is the scorer's for these two, taken when the later one arrives.
    """
    order = order_of(postings)
    turn = {row: turn for turn, row in enumerate(order)}
    waiting = defaultdict(list)
    for number, pair in enumerate(rows):
        earlier, later = sorted(pair, key=turn.__getitem__)
        if postings[earlier].market == postings[later].market:
            waiting[later].append((number, Ref(postings[earlier].source, postings[earlier].id)))

    scores, jobs = np.zeros(len(rows)), {}
    for row, sighting in sighted(postings, order, detector):
        for number, ref in waiting[row]:
            if comparison := compare(detector.market(sighting.posting.market), sighting, ref):
                scores[number] = comparison.chance
        jobs[row] = detector.answer(sighting).job_id
    matched = np.array([a in jobs and jobs[a] == jobs.get(b) for a, b in rows])
    return Outcome(OURS, detector.scorer.threshold, scores, matched)


def paper_outcomes(
    postings: Sequence[Posting], rows: Rows, vocabulary: Vocabulary, encode: Encoder | None
) -> list[Outcome]:
    """The paper's scores, pair by pair. Without an encoder: TOS, SOS and WSS."""
    sides, frequencies = _read_sides(postings, {row for pair in rows for row in pair}, vocabulary)
    pairs = [(sides[a], sides[b]) for a, b in rows]
    scores = {
        "TOS": [paper.overlap_score(a.text, b.text) for a, b in pairs],
        "SOS": [paper.overlap_score(a.skill_text, b.skill_text) for a, b in pairs],
        "WSS": [paper.weighted_skill_score(a.skills, b.skills, frequencies) for a, b in pairs],
    }
    production = []
    if encode:
        scores |= _embedding_scores(pairs, encode)
        parts = list(zip(scores["SOS"], scores["SES"], scores["WSS"], strict=True))
        scores["TS"] = [paper.total_score(*three) for three in parts]
        accepted = np.array([paper.PRODUCTION.accepts(*three) for three in parts])
        production = [Outcome(PRODUCTION, paper.PRODUCTION.total, np.array(scores["TS"]), accepted)]
    return [
        Outcome(name, threshold, values, values > threshold)
        for name, threshold in paper.THRESHOLDS.items()
        if len(values := np.array(scores.get(name, [])))
    ] + production


class _Side(NamedTuple):
    """A posting as the paper prepares it."""

    title: str
    text: str
    skills: list[int]
    skill_text: str

    def to_embed(self) -> dict[str, str]:
        everything = " ".join(filter(None, (self.title, self.text, self.skill_text)))
        return {"TES": self.text, "SES": self.skill_text, "TTES": self.title, "AES": everything}


def _read_sides(
    postings: Sequence[Posting], wanted: set[int], vocabulary: Vocabulary
) -> tuple[dict[int, _Side], dict[int, int]]:
    """The wanted rows, and how many of all descriptions mention each skill."""
    sides, frequencies = {}, np.zeros(len(vocabulary), np.int64)
    for row, posting in enumerate(postings):
        text = clean_text(posting.description)
        found = vocabulary.find(text)
        frequencies[found] += 1
        if row in wanted:
            skills = list(dict.fromkeys(found.tolist()))
            title, text = paper.normalised(clean_line(posting.title)), paper.normalised(text)
            sides[row] = _Side(title, text, skills, paper.skill_text(vocabulary, skills))
    return sides, dict(enumerate(frequencies.tolist()))


def _embedding_scores(
    pairs: Sequence[tuple[_Side, _Side]], encode: Encoder
) -> dict[str, list[float]]:
    """Embeds each distinct text once. An empty one is like nothing."""
    texts = [(a.to_embed(), b.to_embed()) for a, b in pairs]
    distinct = sorted({text for pair in texts for side in pair for text in side.values() if text})
    vectors = dict(zip(distinct, encode(distinct), strict=True))
    return {
        name: [
            paper.embedding_score(vectors[a[name]], vectors[b[name]]) if a[name] and b[name] else 0
            for a, b in texts
        ]
        for name in texts[0][0]
    }
