"""How many postings mention each term."""

from collections.abc import Iterable, Sequence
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
        in_title = vocabulary.find(clean_line(posting.title))
        in_text = vocabulary.find(clean_text(posting.description))
        by_term[np.concatenate([in_title, in_text])] += 1  # Once, however often it is repeated.
        total += 1
    return Mentions(by_term, total)


def per_million(mentions: float, postings: int) -> int:
    """Half a mention is added, so that an unseen term is rare and not impossible."""
    return max(1, round(1e6 * (mentions + 0.5) / (postings + 1)))


def with_priors(terms: Sequence[Term], mentions: Mentions) -> list[Term]:
    if not mentions.postings:
        raise SamejobError("there are no postings to count the terms in")
    return [
        replace(term, per_million=per_million(count, mentions.postings))
        for term, count in zip(terms, mentions.by_term.tolist(), strict=True)
    ]
