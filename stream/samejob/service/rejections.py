"""The messages on `postings.rejected`. `schemas/` is generated from this type."""

import logging

import msgspec

from samejob.errors import BadPosting
from samejob.matching.messages import SCHEMA_VERSION
from samejob.service.kafka import Record

ORIGINAL_LIMIT = 700_000  # in base64, this still fits a topic of the default size
TEXT_LIMIT = 1000

log = logging.getLogger(__name__)


class Rejection(msgspec.Struct, kw_only=True, tag_field="type", tag="rejection"):
    """Why a posting got no verdict, and which message held it.

    `index` counts the postings in that message. Of one message's rejections only the first has
    `original`; it is cut short if `size` is larger.
    """

    schema_version: int = SCHEMA_VERSION
    cause: str
    field: str | None
    source: str
    topic: str
    partition: int
    offset: int
    index: int
    timestamp: int
    key: bytes | None
    size: int
    original: bytes | None


def reject(
    record: Record, error: BadPosting, source: str = "", index: int = 0, *, first: bool = True
) -> Rejection:
    return Rejection(
        cause=_short(error.cause),
        field=error.field and _short(error.field),
        source=_short(source),
        topic=record.topic,
        partition=record.partition,
        offset=record.offset,
        index=index,
        timestamp=record.timestamp,
        key=record.key and record.key[:TEXT_LIMIT],
        size=len(record.value or b""),
        original=record.value and record.value[:ORIGINAL_LIMIT] if first else None,
    )


def blame(bug: Exception, record: Record) -> BadPosting:
    """A record that trips a bug of ours is rejected, or it would stop all those behind it."""
    log.error(f"failed on {record.topic}/{record.partition} offset {record.offset}", exc_info=bug)
    return BadPosting(f"samejob failed on it: {bug!r}")


def _short(text: str) -> str:
    """A cause can quote the input, so it can be long, or not be valid Unicode."""
    return text[:TEXT_LIMIT].encode(errors="replace").decode()
