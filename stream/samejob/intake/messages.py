"""A raw Kafka message becomes postings."""

from datetime import datetime

import msgspec

from samejob.errors import BadPosting
from samejob.intake.posting import Posting
from samejob.intake.records import read_row
from samejob.settings import Settings


def read_message(
    value: bytes | None, settings: Settings, now: datetime | None
) -> list[Posting | BadPosting]:
    """Never raises, and never returns an empty list."""
    if value is None:
        return [BadPosting("a tombstone: the message has no value")]
    try:
        return [read_row(msgspec.json.decode(value), "", settings).posting]
    except (ValueError, RecursionError) as error:
        return [BadPosting(f"not JSON: {error}")]
