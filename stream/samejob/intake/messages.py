"""A raw Kafka message becomes postings."""

import io
import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Any

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.envelopes import unwrap
from samejob.intake.json_text import parse_json
from samejob.intake.posting import Posting
from samejob.intake.records import make_rows
from samejob.settings import Settings

_FEED = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|source|job)")


def read_message(
    value: bytes | None, settings: Settings, now: datetime | None
) -> list[Posting | BadPosting]:
    """An answer for each posting in the message, and at least one. No message makes it raise.

    `now` is the message's timestamp.
    """
    try:
        records = _records(value, settings.map)
    except BadPosting as error:
        return [BadPosting(error.cause, error.field)]
    return [row.posting for row in make_rows((("", record) for record in records), settings, now)]


def _records(value: bytes | None, mapped: tuple[str, ...]) -> list[Any]:
    if value is None:
        raise BadPosting('a tombstone; to close a posting, send its identity and "closed": true')
    if len(value) > limits.MESSAGE_BYTES:
        raise BadPosting(
            f"a message of {len(value):,} bytes; the limit is {limits.MESSAGE_BYTES:,}"
        )
    if not value or value.isspace():
        raise BadPosting("not JSON: the message is empty")
    found: Iterable[Any]
    if _FEED.match(value):
        from samejob.intake.formats.feeds import read_feed

        text = io.StringIO(value.decode("utf-8-sig", "surrogateescape"))
        found = (record for _, record in read_feed(text, "", mapped))
    else:
        found = unwrap(parse_json(value), mapped)
    records = list(islice(found, limits.MESSAGE_POSTINGS + 1))
    if not records:
        raise BadPosting("the message holds no postings")
    if len(records) > limits.MESSAGE_POSTINGS:
        raise BadPosting(f"more than {limits.MESSAGE_POSTINGS:,} postings in one message")
    return records
