"""The five representations of texts as vectors, and the two ways to compare them."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from samejob.ranking.paper.models import Models
from samejob.ranking.paper.texts import phrases_of, sentences_of, words_of


class Block:
    """A sparse vector."""

    def __init__(self, values: Mapping[Any, float]) -> None:
        self.values = values
        self.total = sum(map(abs, values.values()))
        self.squares = sum(value * value for value in values.values())

    def shared_with(self, other: "Block") -> list[tuple[float, float]]:
        return [(self.values[k], other.values[k]) for k in self.values.keys() & other.values.keys()]


# Blocks laid end to end.
Vector = tuple[Block, ...]
# Takes all the texts at once, because TF-IDF depends on them all.
Representation = Callable[[Sequence[str]], list[Vector]]


def representations(models: Models) -> dict[str, Representation]:
    def embedding(text: str) -> Mapping[int, float]:
        """The mean of the sentences, so that a long text is not cut off."""
        sentences = sentences_of(text)
        mean = models.embed_sentences(sentences).mean(axis=0).tolist() if sentences else []
        return dict(enumerate(mean))

    parts = {
        "words": _one_by_one(lambda text: Counter(phrases_of(text))),
        "characters": _one_by_one(_character_grams),
        "tfidf": _tfidf,
        "embeddings": _one_by_one(embedding),
    }

    def joined(texts: Sequence[str]) -> list[Vector]:
        by_part = [represent(texts) for represent in parts.values()]
        return [sum(vectors, ()) for vectors in zip(*by_part, strict=True)]

    return {**parts, "joined": joined}


def _one_by_one(values_of: Callable[[str], Mapping[Any, float]]) -> Representation:
    vector_of = cache(lambda text: (Block(values_of(text)),))
    return lambda texts: [vector_of(text) for text in texts]


def _character_grams(text: str) -> Counter[str]:
    text = " ".join(text.split())
    return Counter(text[at : at + n] for n in (1, 2, 3) for at in range(len(text) - n + 1))


def _tfidf(texts: Sequence[str]) -> list[Vector]:
    """Smoothed and scaled to length 1, as scikit-learn does it by default."""
    bags = [Counter(words_of(text)) for text in texts]
    having = Counter(word for bag in bags for word in bag)
    idf = {word: math.log((1 + len(bags)) / (1 + count)) + 1 for word, count in having.items()}
    vectors: list[Vector] = []
    for bag in bags:
        length = math.hypot(*(count * idf[word] for word, count in bag.items()))
        vectors.append((Block({word: count * idf[word] / length for word, count in bag.items()}),))
    return vectors


def negative_l1(a: Vector, b: Vector) -> float:
    """Negative, so that higher is better here too."""
    return math.fsum(
        math.fsum(abs(x) + abs(y) - abs(x - y) for x, y in one.shared_with(other))
        - (one.total + other.total)
        for one, other in zip(a, b, strict=True)
    )


def cosine(a: Vector, b: Vector) -> float:
    along = math.fsum(
        x * y for one, other in zip(a, b, strict=True) for x, y in one.shared_with(other)
    )
    lengths = math.sqrt(sum(block.squares for block in a) * sum(block.squares for block in b))
    return along / lengths if lengths else 0.0


DISTANCES = {"l1": negative_l1, "cosine": cosine}
