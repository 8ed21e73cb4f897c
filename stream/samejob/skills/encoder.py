"""A sentence-transformers model, the one part of samejob that needs torch."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from samejob.errors import SamejobError

DEFAULT_ENCODER = "sentence-transformers/distiluse-base-multilingual-cased-v1"
INSTALL_MODELS = "install the `models` extra: pip install '.[models]' in a checkout"

Embeddings = NDArray[np.float32]
Encoder = Callable[[Sequence[str]], Embeddings]


def can_encode() -> bool:
    return find_spec("sentence_transformers") is not None


def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """From texts to rows of length 1. `name` is a model on Hugging Face or a folder."""
    if not can_encode():
        raise SamejobError(f"this needs sentence-transformers; {INSTALL_MODELS}")
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise SamejobError(f"cannot load the encoder {name}: {error}") from error

    def encode(texts: Sequence[str]) -> Embeddings:
        rows = model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, np.float32)

    return encode
