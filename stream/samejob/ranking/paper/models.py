"""The neural models. Each is loaded on first use, and sees a text once in a run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from samejob.errors import SamejobError
from samejob.skills.encoder import INSTALL_MODELS, Embeddings, Encoder, can_encode, load_encoder

SENTENCES = "google-bert/bert-base-uncased"
KEYWORDS = "sentence-transformers/all-MiniLM-L6-v2"  # KeyBERT's default
ENTITIES = "dslim/bert-base-NER"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class Models:
    """It remembers the sentences of résumés, so do not keep it beyond their ranking."""

    @cached_property
    def embed_sentences(self) -> Encoder:
        return _remembering(load_encoder(SENTENCES))

    @cached_property
    def embed_phrases(self) -> Encoder:
        return _remembering(load_encoder(KEYWORDS))

    def entities(self, text: str) -> list[str]:
        return [text[found["start"] : found["end"]] for found in self._recogniser(text)]

    def relevance(self, resume: str, vacancies: Sequence[str]) -> list[float]:
        """The model reads 512 tokens of the two together."""
        pairs = [(resume, vacancy) for vacancy in vacancies]
        return [*map(float, self._reranker.predict(pairs, batch_size=8, show_progress_bar=False))]

    @cached_property
    def _recogniser(self) -> Any:
        with _loading(ENTITIES):
            from transformers import pipeline

            # With a stride, a long text is read in overlapping parts instead of being cut off.
            return pipeline("ner", ENTITIES, aggregation_strategy="first", stride=16)

    @cached_property
    def _reranker(self) -> Any:
        with _loading(RERANKER):
            from sentence_transformers import CrossEncoder

            return CrossEncoder(RERANKER)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    if not can_encode():
        raise SamejobError(f"this needs the model {name}; {INSTALL_MODELS}")
    try:
        yield
    except (OSError, ValueError) as error:
        raise SamejobError(f"cannot load the model {name}: {error}") from error


def _remembering(encode: Encoder) -> Encoder:
    known: dict[str, Embeddings] = {}

    def remember(texts: Sequence[str]) -> Embeddings:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts])

    return remember
