"""A term of a vocabulary, and lists of terms as `terms.tsv` keeps them."""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from samejob.features.tokens import tokenize

COLUMNS = ("term", "kind", "per_million", "aliases")
MAX_WORDS = 5
UNCOUNTED = 100


class Term(msgspec.Struct, frozen=True):
    """A spelling that starts with ^ matches only where the text has a capital letter."""

    name: str
    kind: Literal["skill", "role"] = "skill"
    per_million: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = UNCOUNTED
    aliases: tuple[str, ...] = ()

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name, *self.aliases


def words_of(spelling: str) -> tuple[int, ...]:
    """Equal for spellings that the search cannot tell apart."""
    return tuple(tokenize(spelling)["word"].tolist())


def is_searchable(spelling: str) -> bool:
    return 0 < len(words_of(spelling)) <= MAX_WORDS


def merge(terms: Iterable[Term]) -> list[Term]:
    """Give every spelling to the first term that has it.

    A term whose name is taken adds its aliases to the owner. Unsearchable spellings are dropped.
    """
    merged: list[Term] = []
    owners: dict[tuple[int, ...], int] = {}
    for term in terms:
        spellings = [*filter(is_searchable, term.spellings)]
        if not spellings:
            continue
        row = owners.setdefault(words_of(spellings[0]), len(merged))
        if row == len(merged):
            merged.append(replace(term, name=spellings[0], aliases=()))
        aliases = list(merged[row].aliases)
        for spelling in spellings[1:]:
            if (words := words_of(spelling)) not in owners:
                owners[words] = row
                aliases.append(spelling)
        merged[row] = replace(merged[row], aliases=tuple(aliases))
    return merged


def as_tsv(terms: Iterable[Term]) -> str:
    rows = [(term.name, term.kind, str(term.per_million), "|".join(term.aliases)) for term in terms]
    return "".join("\t".join(row) + "\n" for row in [COLUMNS, *rows])
