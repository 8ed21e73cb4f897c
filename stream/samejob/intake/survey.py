"""An account of how rows were read: `samejob check` prints it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from samejob.errors import BadPosting
from samejob.intake.layouts import layout_for
from samejob.intake.posting import Posting
from samejob.intake.records import Row
from samejob.intake.shapes import OURS
from samejob.intake.values import shown
from samejob.settings import Settings

_LISTED = 20
_BLANK = Posting()


class Survey:
    def __init__(self, rows: Iterable[Row], settings: Settings) -> None:
        self.shapes: Counter[str] = Counter()
        self.filled: Counter[str] = Counter()
        self.examples: dict[str, Any] = {}
        self.columns: dict[str, dict[Any, None]] = {field: {} for field in OURS.fields}
        self.unread: dict[Any, None] = {}
        self.notes: list[str] = []
        self.rejections: list[str] = []
        for row in rows:
            self._add(row, settings)

    def report(self, name: str) -> Iterator[str]:
        read = self.shapes.total()
        shapes = f" as {', '.join(self.shapes)}" if read else ""
        yield f"{name}: {read:,} read{shapes}, {len(self.rejections):,} rejected"
        if read:
            yield ""
            yield from self._fields()
        if self.unread:
            yield f"\nNot read: {_names(self.unread)}"
        for heading, lines in (("Notes", self.notes), ("Rejected", self.rejections)):
            if lines:
                yield f"\n{heading}:"
                yield from (f"  {line}" for line in lines[:_LISTED])
                if len(lines) > _LISTED:
                    yield f"  and {len(lines) - _LISTED:,} more"

    def _add(self, row: Row, settings: Settings) -> None:
        posting = row.posting
        self.notes += (f"{row.where}: {note}" for note in row.notes)
        if isinstance(posting, Posting) and posting.market not in settings.markets:
            posting = BadPosting(f"{shown(posting.market)} is not one of --markets", "market")
        if isinstance(posting, BadPosting):
            self.rejections.append(f"{row.where}: {posting}")
            return
        layout = layout_for(tuple(row.record), settings.map)
        self.shapes[layout.shape.name] += 1
        self.unread |= dict.fromkeys(layout.unread)
        for field, columns in self.columns.items():
            if bound := layout.fields.get(field):
                columns |= dict.fromkeys(bound.columns)
            value = getattr(posting, field)
            if value != getattr(_BLANK, field) and (bound or field == "source"):
                self.filled[field] += 1
                self.examples.setdefault(field, value)

    def _fields(self) -> Iterator[str]:
        table = [("field", "from", "filled", "first value")]
        for field, columns in self.columns.items():
            origin = _names(columns) or ("(derived)" if self.filled[field] else "-")
            example = self.examples.get(field)
            if isinstance(example, datetime):
                value = f"{example:%Y-%m-%d %H:%M} UTC"
            else:
                value = "" if example is None else shown(example)
            table.append((field, origin, f"{self.filled[field]:,}", value))
        width = max(len(origin) for _, origin, _, _ in table)
        for field, origin, filled, value in table:
            yield f"  {field:<12} {origin:<{width}} {filled:>7}  {value}".rstrip()


def _names(columns: Iterable[Any]) -> str:
    names = [str(column) for column in columns]
    return ", ".join(name if name.isprintable() else shown(name) for name in names)
