"""Reviewers' decisions, which are kept for ever and outrank everything else."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from samejob.intake.posting import Ref
from samejob.matching.events import Decision
from samejob.matching.journal import Journal


class Ruling(msgspec.Struct):
    """A decision, and what it takes to undo it."""

    decision: Decision
    number: int
    # The two postings were in one job before the decision.
    were_together: bool
    # If the decision joined two jobs, the postings of the smaller.
    joined: list[Ref] = []


class Rulings:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_posting: dict[Ref, dict[Ref, Ruling]] = defaultdict(dict)
        self.made = 0

    def __bool__(self) -> bool:
        return bool(self._by_posting)

    def on(self, posting: Ref) -> Mapping[Ref, Ruling]:
        """By the other posting of the pair."""
        return self._by_posting.get(posting, {})

    def among(self, postings: Iterable[Ref]) -> list[Ruling]:
        """The latest first."""
        within = set(postings)
        found = [r for a in within for b, r in self.on(a).items() if a < b and b in within]
        return sorted(found, key=lambda ruling: -ruling.number)

    def add(self, decision: Decision, *, were_together: bool, joined: list[Ref]) -> None:
        self.made += 1
        self._store(decision.a, decision.b, Ruling(decision, self.made, were_together, joined))

    def withdraw(self, a: Ref, b: Ref) -> Ruling | None:
        ruling = self.on(a).get(b)
        self._store(a, b, None)
        return ruling

    def load(self, rows: Mapping[bytes, bytes | None]) -> None:
        for key, row in rows.items():
            a, b = msgspec.msgpack.decode(key, type=tuple[Ref, Ref])
            self._set(a, b, msgspec.msgpack.decode(row, type=Ruling) if row else None)

    def _store(self, a: Ref, b: Ref, ruling: Ruling | None) -> None:
        self._set(a, b, ruling)
        row = msgspec.msgpack.encode(ruling) if ruling else None
        self._journal.write("decisions", msgspec.msgpack.encode(sorted((a, b))), row)

    def _set(self, a: Ref, b: Ref, ruling: Ruling | None) -> None:
        for one, other in ((a, b), (b, a)):
            if ruling:
                self._by_posting[one][other] = ruling
            else:
                self._by_posting[one].pop(other, None)
