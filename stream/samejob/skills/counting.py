"""How many postings mention each term."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from samejob.errors import SamejobError
from samejob.features.cleaning import clean_line, clean_text
from samejob.features.vocabulary import Vocabulary
from samejob.intake.posting import Posting
from samejob.skills.terms import Term


class Mentions(NamedTuple):
    by_term: NDArray[np.int64]
    postings: int


def count_mentions(vocabulary: Vocabulary, postings: Iterable[Posting]) -> Mentions:
    by_term, total = np.zeros(len(vocabulary), np.int64), 0
    for posting in postings:
        if not (posting.title or posting.description):  # A close.
            continue
        in_title = vocabulary.find(clean_line(posting.title))
        in_text = vocabulary.find(clean_text(posting.description))
        by_term[np.concatenate([in_title, in_text])] += 1  # Once, however often it is repeated.
        total += 1
    return Mentions(by_term, total)


def with_priors(terms: Sequence[Term], mentions: Mentions) -> list[Term]:
    """Half a mention is added, so that an unseen term is rare and not impossible."""
    if not mentions.postings:
        raise SamejobError("there are no postings to count the terms in")
    return [
        replace(term, per_million=max(1, round(1e6 * (count + 0.5) / (mentions.postings + 1))))
        for term, count in zip(terms, mentions.by_term.tolist(), strict=True)
    ]


def frequency_table(
    vocabulary: Vocabulary, mentions: Mentions | None, kind: str | None, top: int
) -> Iterator[str]:
    """Lines for a person, the commonest term first. Without mentions, the priors."""
    counts = mentions.by_term if mentions else np.rint(vocabulary.prior * 1e6).astype(np.int64)
    total = mentions.postings if mentions else 1_000_000
    kinds = np.where(vocabulary.is_role, "role", "skill")
    ranked = [at for at in np.argsort(-counts, stable=True) if counts[at]]
    yield f"{'postings' if mentions else 'per million':>11}  {'share':>7}  kind   term"
    for at in [at for at in ranked if kind in (None, kinds[at])][: top or None]:
        yield f"{counts[at]:11,}  {counts[at] / total:7.2%}  {kinds[at]:5}  {vocabulary.names[at]}"
