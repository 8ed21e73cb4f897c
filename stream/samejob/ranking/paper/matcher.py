"""Puts text types, representations and distances together, and has the two baselines."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from samejob.intake.posting import Posting, Ref
from samejob.ranking.paper.method import Method
from samejob.ranking.paper.models import Models
from samejob.ranking.paper.texts import preprocess, text_types, words_of
from samejob.ranking.paper.vectors import DISTANCES, representations
from samejob.ranking.ranker import Match
from samejob.ranking.resume import Resume

_K1, _B = 1.5, 0.75


class Matcher:
    """One for a run: what it has summarised or embedded serves every résumé and method."""

    def __init__(self) -> None:
        self._models = Models()
        self._text_types = text_types(self._models)
        self._representations = representations(self._models)

    def scores(self, method: Method, resume: str, vacancies: Sequence[str]) -> list[float]:
        """One for each vacancy; higher is better."""
        if not vacancies:
            return []
        if method.name == "bm25":
            return bm25(resume, vacancies)
        if method.name == "reranker":
            return self._models.relevance(resume, vacancies)
        texts = [
            self._text_types[method.resume_text](resume),
            *map(self._text_types[method.vacancy_text], vacancies),
        ]
        own, *others = self._representations[method.representation](texts)
        return [DISTANCES[method.distance](own, other) for other in others]

    def rerank(
        self, method: Method, resume: Resume, matches: list[Match], postings: Mapping[Ref, Posting]
    ) -> list[Match]:
        """Matches with the scores and in the order of `method`."""
        matches = sorted(matches, key=lambda match: match.job_id)  # Ties owe the default nothing.
        texts = [vacancy_text(postings[match.ref]) for match in matches]
        scored = zip(self.scores(method, resume.text, texts), matches, strict=True)
        best = sorted(scored, key=lambda pair: -pair[0])
        return [
            replace(match, rank=rank, score=round(score, 6))
            for rank, (score, match) in enumerate(best, 1)
        ]


def vacancy_text(cleaned: Posting) -> str:
    return f"{cleaned.title}\n{cleaned.description}"


def bm25(resume: str, vacancies: Sequence[str]) -> list[float]:
    """The résumé is the query. The IDF is Lucene's, which stays positive in a small collection."""
    query, *bags = (Counter(words_of(preprocess(text))) for text in (resume, *vacancies))
    having = Counter(word for bag in bags for word in bag)
    idf = {word: math.log((len(bags) + 1) / (having[word] + 0.5)) for word in query}
    mean_length = sum(bag.total() for bag in bags) / len(bags) or 1
    scores = []
    for bag in bags:
        damping = _K1 * (1 - _B + _B * bag.total() / mean_length)
        gains = (query[w] * idf[w] * bag[w] / (bag[w] + damping) for w in query.keys() & bag.keys())
        scores.append((_K1 + 1) * math.fsum(gains))
    return scores
