"""The four text types: the full text, and a summary alone, with keywords or with entities."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from samejob.ranking.paper.models import Models

MOST_SENTENCES = 10
KEYWORDS = 5

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_WORD = re.compile(r"\w\w+")
_DIGITS = re.compile(r"\d+")


def text_types(models: Models) -> dict[str, Callable[[str], str]]:
    """Each takes a clean text, and works on it only once."""
    summary = cache(lambda text: summarise(preprocess(text), models))

    def with_keywords(text: str) -> str:
        return "\n".join([summary(text), *keywords(preprocess(text), models)])

    def with_entities(text: str) -> str:
        # The recogniser depends on capitals, so it reads the text as it was written.
        return "\n".join([summary(text), *map(preprocess, models.entities(text))])

    return {
        "full": preprocess,
        "summary": summary,
        "keywords": cache(with_keywords),
        "entities": cache(with_entities),
    }


def preprocess(text: str) -> str:
    return _DIGITS.sub("", text).lower()


def sentences_of(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if _WORD.search(sentence)]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def phrases_of(text: str) -> list[str]:
    """Word 1- to 3-grams, with repeats."""
    words = words_of(text)
    return [" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words) - n + 1)]


def summarise(text: str, models: Models) -> str:
    """Cluster the sentences, and keep the most central one of each cluster, in the text's order."""
    sentences = list(dict.fromkeys(sentences_of(text)))
    if len(sentences) <= 3:
        return "\n".join(sentences)
    embeddings = models.embed_sentences(sentences)
    from sklearn.cluster import KMeans

    sizes = range(1, min(MOST_SENTENCES + 1, len(sentences)) + 1)
    fits = [KMeans(size, n_init=3, random_state=0).fit(embeddings) for size in sizes]
    distances = fits[elbow([fit.inertia_ for fit in fits])].transform(embeddings)
    return "\n".join(sentences[at] for at in np.unique(distances.argmin(axis=0)))


def elbow(inertias: Sequence[float]) -> int:
    """The point of a falling curve that lies farthest below the line between its ends."""
    line = np.linspace(inertias[0], inertias[-1], len(inertias))
    return int(np.argmax((line - inertias)[:-1]))


def keywords(text: str, models: Models) -> list[str]:
    """The phrases whose embeddings are nearest to that of the whole text."""
    phrases = list(dict.fromkeys(phrases_of(text)))
    if not phrases:
        return []
    nearness = models.embed_phrases(phrases) @ models.embed_phrases([text])[0]
    return [phrases[at] for at in np.argsort(-nearness)[:KEYWORDS]]
