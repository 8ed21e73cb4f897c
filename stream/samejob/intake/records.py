"""Dicts, postings and data frames become rows. Files and messages end up here too."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from typing import Any

import msgspec

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.building import NOTES, build_posting
from samejob.intake.dates import DateOrder, OrderNeeded, order_shown_by
from samejob.intake.layouts import layout_for, parse_map, unmatched
from samejob.intake.posting import Posting
from samejob.intake.values import OddValue, shown
from samejob.settings import Settings

# Where a record stood, and the record, or why there is none.
Located = tuple[str, Any]


class Row(msgspec.Struct):
    """What became of one row of the input, where it stood, and the user's own columns."""

    posting: Posting | BadPosting
    where: str
    record: Mapping[str, Any]
    notes: tuple[str, ...] = ()  # what the user should hear of a row that was not rejected


class Doubtful(msgspec.Struct):
    """A record that a file's reader has something to say about."""

    record: dict[str, Any]
    note: str


def read_record(record: Mapping[str, Any] | Posting, settings: Settings) -> Posting:
    """Raises BadPosting."""
    posting = next(make_rows([("", record)], settings)).posting
    if isinstance(posting, BadPosting):
        raise posting
    return posting


def read_records(things: Any, settings: Settings) -> Iterator[Row]:
    """The rows of an iterable of dicts or postings, or of a pandas or Polars frame."""
    if hasattr(things, "collect_schema") and hasattr(type(things), "collect"):  # a lazy frame
        things = things.collect()
    if hasattr(things, "iter_rows"):
        things = things.iter_rows(named=True)
    elif hasattr(things, "itertuples"):
        things = _pandas_records(things)
    elif isinstance(things, Mapping | Posting):
        things = [things]
    return make_rows(((f"row {n}", record) for n, record in enumerate(things, 1)), settings)


def make_rows(
    records: Iterable[Located], settings: Settings, now: datetime | None = None
) -> Iterator[Row]:
    parse_map(settings.map)  # a faulty --map is the user's to fix, and no fault of any row
    order: DateOrder = settings.date_order
    check_map = bool(settings.map)
    records = iter(records)
    while located := next(records, None):
        try:
            row = _row(*located, settings.map, order, now)
        except OrderNeeded:
            ahead = [located, *islice(records, limits.DATE_ORDER_ROWS)]
            order = order_shown_by(_dates(ahead, settings.map))
            records = chain(ahead, records)
            continue
        if check_map and row.record and not isinstance(located[1], Posting):
            row.notes += tuple(unmatched(tuple(row.record), settings.map))
            check_map = False
        yield row


def _row(
    where: str, record: Any, mapped: tuple[str, ...], order: DateOrder, now: datetime | None
) -> Row:
    if type(record) is not dict:
        if isinstance(record, BadPosting):
            return Row(record, where, {})
        if isinstance(record, Doubtful):
            row = _row(where, record.record, mapped, order, now)
            row.notes += (record.note,)
            return row
        if isinstance(record, Posting):
            record, mapped = msgspec.structs.asdict(record), ()
        elif not isinstance(record, Mapping):
            return Row(BadPosting(f"expected an object, got {shown(record)}"), where, {})
    try:
        posting = build_posting(record, layout_for(tuple(record), mapped), order, now)
    except BadPosting as error:
        # A fresh one, so that a kept row does not keep the frames of a traceback.
        return Row(BadPosting(error.cause, error.field), where, record)
    if posting.meta and isinstance(notes := posting.meta.get(NOTES), list):
        return Row(posting, where, record, tuple(map(_printable, notes)))
    return Row(posting, where, record)


def _printable(note: Any) -> str:
    """A note can come with the input, in `meta`, and goes to a terminal."""
    return note if isinstance(note, str) and note.isprintable() else shown(note)


def _dates(records: list[Located], mapped: tuple[str, ...]) -> Iterator[Any]:
    for _, found in records:
        record = found.record if isinstance(found, Doubtful) else found
        if isinstance(record, Mapping):
            fields = layout_for(tuple(record), mapped).fields
            for name in ("posted_at", "seen_at"):
                with suppress(OddValue):
                    if name in fields:
                        yield fields[name].get(record)


def _pandas_records(frame: Any) -> Iterator[dict[Any, Any]]:
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    for values in frame.itertuples(index=False, name=None):
        yield dict(zip(frame.columns, values, strict=True))
