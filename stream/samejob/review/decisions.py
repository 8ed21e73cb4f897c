"""Reviewers' decisions, with what it takes to learn from them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from samejob.evaluation.pairs import COLUMNS
from samejob.intake.posting import Ref
from samejob.matching.events import Decision
from samejob.output.writers import write_csv


class Review(Decision, tag="decision", kw_only=True):
    """A decision as it is stored. A worker reads it as a plain `Decision`."""

    # What the model saw of the pair; the postings themselves are gone after a window.
    scores: dict[str, float] = {}  # noqa: RUF012
    # The other doubtful postings of the same jobs, which leave the queue with this pair.
    settles: list[Ref] = []  # noqa: RUF012
    reviewer: str = ""


class Ledger:
    """The last word on each pair, the oldest first."""

    def __init__(self, reviews: Iterable[Review] = ()) -> None:
        self._standing: dict[tuple[str, Ref, Ref], Review] = {}
        self._settled: Counter[tuple[str, Ref]] = Counter()
        for review in reviews:
            self.add(review)

    def __iter__(self) -> Iterator[Review]:
        return iter(self._standing.values())

    def add(self, review: Review) -> set[Ref]:
        """Returns the postings whose doubts this may settle or open again."""
        pair = _pair(review.market, review.a, review.b)
        if earlier := self._standing.pop(pair, None):
            self._settled.subtract((earlier.market, ref) for ref in earlier.settles)
        if review.same is not None:
            self._standing[pair] = review
            self._settled.update((review.market, ref) for ref in review.settles)
        return {review.a, review.b, *review.settles, *(earlier.settles if earlier else ())}

    def on(self, market: str, a: Ref, b: Ref) -> Review | None:
        return self._standing.get(_pair(market, a, b))

    def settles(self, market: str, posting: Ref, other: Ref) -> bool:
        """Whether the doubt about `posting`, which may be the same job as `other`, is answered."""
        return bool(self._settled.get((market, posting)) or self.on(market, posting, other))

    def last_by(self, market: str, reviewer: str) -> Review | None:
        newest_first = reversed(self._standing.values())
        return next((r for r in newest_first if (r.market, r.reviewer) == (market, reviewer)), None)


def write_pairs(file: BinaryIO, reviews: Iterable[Review]) -> None:
    """As the CSV that `samejob evaluate` reads."""

    def line(review: Review) -> list[object]:
        a, b = review.a, review.b
        cells = {"a": a.id, "b": b.id, "a_source": a.source, "b_source": b.source}
        cells |= {"same": "1" if review.same else "0", "kind": "reviewed"}
        return [cells[column] for column in COLUMNS]

    write_csv(file, iter([list(COLUMNS), *map(line, reviews)]))


def _pair(market: str, a: Ref, b: Ref) -> tuple[str, Ref, Ref]:
    return (market, a, b) if a < b else (market, b, a)
