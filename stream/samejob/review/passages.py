"""Which passages two texts share, and which are the employer's boilerplate."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import groupby
from typing import Literal, NamedTuple

Kind = Literal["own", "shared", "boilerplate"]
Run = tuple[str, ...]

_WORD = re.compile(r"[\u3040-\ud7ff]|\w+")  # Each ideograph is a word.
_SHARED_RUN = 4
_BOILERPLATE_RUN = 8
_FEW = 0.2
_LONGEST = 30_000  # Characters that are compared; what follows is shown unmarked.


class Passage(NamedTuple):
    kind: Kind
    text: str


def boilerplate_of(texts: Iterable[str]) -> set[Run]:
    """From an employer's ads for other roles."""
    return {run for text in texts for _, run in _runs(_words(text), _BOILERPLATE_RUN)}


def mark(
    text: str, other: str, boilerplate: Set[Run], shortest: int = _SHARED_RUN
) -> list[Passage]:
    """`text`, whole and in order, cut where its kind changes. `shortest` is in words."""
    words = _words(text)
    kinds: list[Kind] = ["own"] * len(words)
    theirs = _words(other)
    length = max(min(shortest, len(words), len(theirs)), 1)
    shared = {run for _, run in _runs(theirs, length)}
    for at, run in _runs(words, length):
        if run in shared:
            kinds[at : at + length] = ["shared"] * length
    for at, run in _runs(words, _BOILERPLATE_RUN) if boilerplate else ():
        if run in boilerplate:
            kinds[at : at + _BOILERPLATE_RUN] = ["boilerplate"] * _BOILERPLATE_RUN

    spans = [word.span() for word in _WORD.finditer(text, 0, _LONGEST)]
    passages, start, at = [], 0, 0
    for kind, group in groupby(kinds):
        at += len(list(group))
        end = _cut(text, spans[at - 1][1], spans[at][0]) if at < len(spans) else _LONGEST
        passages.append(Passage(kind, text[start:end]))
        start = end
    return [*passages, Passage("own", text[start:])] if text[start:] else passages


def few_differences(passages: Sequence[Passage]) -> list[str] | None:
    """What only this text says, or None if that is too much of it to pick out."""
    own = [passage.text.strip() for passage in passages if passage.kind == "own"]
    whole = sum(len(passage.text) for passage in passages)
    return own if whole and sum(map(len, own)) <= _FEW * whole else None


def _cut(text: str, start: int, end: int) -> int:
    """A place between two words that leaves a bullet or a bracket with the second."""
    return text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end


def _words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text, 0, _LONGEST)]


def _runs(words: list[str], length: int) -> Iterator[tuple[int, Run]]:
    return enumerate(zip(*(words[skip:] for skip in range(length)), strict=False))
