"""A résumé, reduced to what ranking needs."""

import re

import numpy as np
from numpy.typing import NDArray

from samejob.features.tokens import STEMS, tokenize
from samejob.features.vocabulary import Vocabulary
from samejob.ranking.contacts import read_held_title, without_contacts
from samejob.ranking.documents import BadResume, read_document
from samejob.ranking.occupations import Floats

_LONGEST_TITLE = 8  # words
_NUMBER = re.compile(r"\b\d+\b")
# Job titles have these too, and every résumé is full of them.
_JOINERS = tokenize("a and at for in of on or the to with als am der die für im mit und von")


class Resume:
    """A PDF, DOCX or text file's bytes, or a text. Raises `BadResume` with the cause.

    `terms`, `words` and `title_words` weigh each vocabulary term or word stem by its mentions.
    """

    def __init__(self, document: bytes | str, vocabulary: Vocabulary) -> None:
        self.text = without_contacts(read_document(document), vocabulary)
        if not self.text.strip():
            raise BadResume("it has no text other than contact details")
        self.terms = _mentions(vocabulary.find(self.text), len(vocabulary))
        words = _NUMBER.sub("", self.text)
        # Positions held stand on short lines. Read as titles, German ones turn into English.
        short = (line for line in words.splitlines() if len(line.split()) <= _LONGEST_TITLE)
        titles = " ".join(read_held_title(line).role for line in short)
        self.words = _mentions(tokenize(words)["stem"], STEMS)
        self.title_words = _mentions(tokenize(titles)["stem"], STEMS)
        self.words[_JOINERS["stem"]] = self.title_words[_JOINERS["stem"]] = 0


def _mentions(numbers: NDArray[np.uint16], size: int) -> Floats:
    """By the logarithm, so that repeating a keyword gains little."""
    return np.log1p(np.bincount(numbers, minlength=size), dtype=np.float32)
