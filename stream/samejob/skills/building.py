"""From terms to a vocabulary folder with priors and vectors."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from samejob.errors import SamejobError
from samejob.intake.posting import Posting
from samejob.skills.counting import count_mentions, with_priors
from samejob.skills.encoder import load_encoder
from samejob.skills.folder import without_vectors, write_vocabulary
from samejob.skills.terms import Term, merge, words_of
from samejob.skills.vectors import compress


def build_vocabulary(
    folder: Path,
    terms: Iterable[Term],
    blacklist: Sequence[str],
    postings: Iterable[Posting] | None,
    encoder: str,
) -> tuple[int, list[str]]:
    """Returns the number of terms, and the names that the blacklist kept out.

    Without postings, each term keeps the prior that it has.
    """
    if folder.is_dir() and any(folder.iterdir()) and not (folder / "vectors.npy").exists():
        raise SamejobError(f"{folder} holds other files: name a new folder or a vocabulary")
    banned = {*map(words_of, blacklist)}
    merged = merge(terms)
    kept = [term for term in merged if words_of(term.name) not in banned]
    searchable = without_vectors(kept, blacklist)
    encode = load_encoder(encoder)  # Before the counting, which can take minutes.
    if postings is not None:
        kept = with_priors(kept, count_mentions(searchable, postings))
    priors = np.array([term.per_million for term in kept], np.float64)
    write_vocabulary(folder, kept, blacklist, compress(encode(searchable.names), priors), encoder)
    return len(kept), [term.name for term in merged if words_of(term.name) in banned]
