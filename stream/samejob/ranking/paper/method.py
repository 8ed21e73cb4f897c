"""The choices that make one of the paper's methods."""

from itertools import product
from typing import Literal, get_args

import msgspec

Name = Literal["vectors", "bm25", "reranker"]
TextType = Literal["full", "summary", "keywords", "entities"]
RepresentationName = Literal["words", "characters", "tfidf", "embeddings", "joined"]
Distance = Literal["l1", "cosine"]


class Method(msgspec.Struct, frozen=True):
    """The defaults are the paper's best. The baselines read full texts and ignore the rest."""

    name: Name = "vectors"
    resume_text: TextType = "full"
    vacancy_text: TextType = "summary"
    representation: RepresentationName = "characters"
    distance: Distance = "l1"

    def __str__(self) -> str:
        return " ".join(msgspec.structs.astuple(self)) if self.name == "vectors" else self.name

    @property
    def needs_models(self) -> bool:
        if self.name != "vectors":
            return self.name == "reranker"
        shortened = (self.resume_text, self.vacancy_text) != ("full", "full")
        return shortened or self.representation in ("embeddings", "joined")


def all_methods() -> list[Method]:
    grid = product(*map(get_args, (TextType, TextType, RepresentationName, Distance)))
    return [Method("bm25"), Method("reranker"), *(Method("vectors", *choice) for choice in grid)]
