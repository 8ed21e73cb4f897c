"""Labelled pairs: a table with the columns a, b and same."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from samejob.errors import SamejobError
from samejob.intake.posting import Posting, Ref
from samejob.skills.sheets import Record, Sheet
from samejob.terminal import printable

COLUMNS = ("a", "b", "same", "kind", "a_source", "b_source")

# What our CSV files put before a cell that a spreadsheet would take for a formula.
_GUARD = re.compile(r"^'(?=\s*[=+@-])")
_LABELS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "y", "wahr", "ja"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "n", "falsch", "nein"), False),
}


class Pair(NamedTuple):
    """A posting whose source is empty is found by its id alone."""

    a: Ref
    b: Ref
    same: bool
    kind: str = ""
    where: str = ""


def read_pairs(path: Path) -> list[Pair]:
    records = Sheet(path).records({"a", "b", "same"})
    if records is None:
        raise SamejobError(f"{path} needs a header with the columns a, b and same")
    if not records:
        raise SamejobError(f"{path} has no pairs")
    return [_pair(where, record) for where, record in records]


def _pair(where: str, record: Record) -> Pair:
    record = {column: _GUARD.sub("", cell) for column, cell in record.items()}
    a, b = (Ref(record.get(f"{side}_source", ""), record[side]) for side in "ab")
    same = _LABELS.get(record["same"].lower())
    if not (a.id and b.id):
        raise SamejobError(f"{where}: a and b each need the id of a posting")
    if a == b:
        raise SamejobError(f"{where}: a and b are the same posting")
    if same is None:
        raise SamejobError(f"{where}: same must be 1 or 0, not {record['same'][:40]!r}")
    return Pair(a, b, same, printable(record.get("kind", "")), where)


def locate(pairs: Iterable[Pair], postings: Sequence[Posting]) -> list[tuple[int, int]]:
    """Where each pair's postings stand. Of a posting that was seen again, the first row counts."""
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    for row, posting in enumerate(postings):
        if posting.title or posting.description:
            rows[posting.id].setdefault(posting.source, row)

    def row_of(ref: Ref, where: str) -> int:
        by_source = rows.get(ref.id, {})
        if ref.source in by_source:
            return by_source[ref.source]
        if ref.source or not by_source:
            on = f" on {ref.source[:80]!r}" if ref.source else ""
            raise SamejobError(f"{where}: no posting has the id {ref.id[:80]!r}{on}")
        if len(by_source) > 1:
            raise SamejobError(
                f"{where}: {len(by_source)} sources have the id {ref.id[:80]!r}; "
                "add the columns a_source and b_source"
            )
        return next(iter(by_source.values()))

    return [(row_of(pair.a, pair.where), row_of(pair.b, pair.where)) for pair in pairs]
