"""New terms from a user's postings.

Skills come in lists. A candidate is an item of a list that stands near a known term or looks like
a name, and it is kept if several employers list it and it is not mostly used in running prose.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from samejob.features.cleaning import clean_line, clean_text
from samejob.features.extractor import Extractor
from samejob.features.sketch import RARITY_STEPS
from samejob.features.tokens import tokenize
from samejob.features.vocabulary import MAX_TERMS, Vocabulary
from samejob.intake.posting import Posting
from samejob.skills.counting import count_mentions, with_priors
from samejob.skills.folder import without_vectors
from samejob.skills.terms import Term, words_of

Words = tuple[int, ...]

_BETWEEN_ITEMS = re.compile(
    r"[,;:()|•]|\s[/&–-]\s|\.(?:\s|$)"
    r"|\s(?:and/or|and|or|with|in|like|such as|including|und|oder|sowie|mit|wie)\s"
)
_LOOKS_LIKE_A_NAME = re.compile(r"\w[A-Z]|[A-Za-z]\d")  # PyTest, HACCP, K6
_ITEM = re.compile(r"[^\W\d][\w+#./&-]*(?: [\w+#./&-]+){0,2}")
_NEAR = 2
_LEAST_LISTED = 0.3  # of the postings that mention it
_EVERYDAY = 3 * RARITY_STEPS  # Stems in more than one posting of twenty.


def mine(
    postings: Sequence[Posting], known: Sequence[Term], blacklist: Sequence[str], employers: int
) -> list[Term]:
    """The terms that at least so many employers list, the most widely listed first."""
    listers: dict[Words, set[str | int]] = defaultdict(set)
    spellings: dict[Words, Counter[str]] = defaultdict(Counter)
    lists = _Lists(without_vectors(known, blacklist))
    taken = {*map(words_of, blacklist)}
    for number, posting in enumerate(postings):
        employer, place = clean_line(posting.company), clean_line(posting.location)
        taken.update(map(words_of, (employer, *place.split(","))))
        for words, item in dict(lists.candidates(clean_text(posting.description))).items():
            listers[words].add(employer.casefold() or number)
            spellings[words][item] += 1

    ranked = sorted(listers, key=lambda words: -len(listers[words]))
    kept = [words for words in ranked if len(listers[words]) >= employers and words not in taken]
    terms = [Term(spellings[words].most_common(1)[0][0]) for words in kept[:MAX_TERMS]]
    if not terms:
        return []
    mentions = count_mentions(without_vectors(terms, blacklist), postings)
    return [
        replace(term, name=f"^{term.name}") if _only_capitalised(spellings[words]) else term
        for term, words, mentioned in zip(
            with_priors(terms, mentions), kept, mentions.by_term, strict=False
        )
        if spellings[words].total() >= _LEAST_LISTED * mentioned > 0
    ]


class _Lists:
    """Finds the candidates among the items of a text's lists."""

    def __init__(self, known: Vocabulary) -> None:
        self._known = known
        self._rarity = Extractor(known).word_rarity
        self._read = lru_cache(1 << 18)(self._read_item)

    def candidates(self, text: str) -> Iterator[tuple[Words, str]]:
        for line in text.splitlines():
            if "," not in line:
                continue
            items = [item for part in _BETWEEN_ITEMS.split(line) if (item := part.strip(" -"))]
            read = [self._read(item) if _ITEM.fullmatch(item) else (False, ()) for item in items]
            for at, (item, (_, words)) in enumerate(zip(items, read, strict=True)):
                near = read[max(at - _NEAR, 0) : at + _NEAR + 1]
                if words and (any(known for known, _ in near) or _LOOKS_LIKE_A_NAME.search(item)):
                    yield words, item

    def _read_item(self, item: str) -> tuple[bool, Words]:
        """Whether it holds a known term, and its words if it could be a new one."""
        if len(self._known.find(item)):
            return True, ()
        rarity = self._rarity[tokenize(item)["stem"]]
        if len(item) < 3 or not len(rarity) or rarity[0] < _EVERYDAY:
            return False, ()
        return False, words_of(item)


def _only_capitalised(spellings: Counter[str]) -> bool:
    return all(spelling[0].isupper() and " " not in spelling for spelling in spellings)
