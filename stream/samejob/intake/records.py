"""Dicts, postings and data frames become rows."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC
from typing import Any

import msgspec

from samejob.errors import BadPosting
from samejob.intake.posting import Posting
from samejob.settings import Settings

_JOBSPY = {"site": "source", "job_url": "url", "job_url_direct": "direct_url"}


class Row(msgspec.Struct):
    """What became of one row of the input, where it stood, and the user's own columns."""

    posting: Posting | BadPosting
    where: str
    record: Mapping[str, Any]


def read_record(record: Mapping[str, Any] | Posting, settings: Settings) -> Posting:
    """Raises BadPosting."""
    if isinstance(record, Posting):
        record = msgspec.structs.asdict(record)
    if not isinstance(record, Mapping):
        raise BadPosting("not an object")
    values = {_JOBSPY.get(key, key): value for key, value in record.items() if value}
    if "date_posted" in values:
        values["posted_at"] = values["date_posted"] + "T00:00:00Z"
    try:
        posting = msgspec.convert(values, Posting, strict=False)
    except msgspec.ValidationError as error:
        raise BadPosting(str(error)) from error
    for name in ("posted_at", "seen_at"):
        if time := getattr(posting, name):
            setattr(posting, name, time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC))
    if not (posting.title or posting.description or posting.closed):
        raise BadPosting("needs a title or a description")
    return posting


def read_row(record: Any, where: str, settings: Settings) -> Row:
    try:
        return Row(read_record(record, settings), where, record)
    except BadPosting as error:
        return Row(error, where, record)


def read_records(things: Iterable[Any], settings: Settings) -> Iterator[Row]:
    for number, record in enumerate(things, 1):
        yield read_row(record, f"row {number}", settings)
