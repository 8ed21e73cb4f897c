"""The stateless stage: a raw message becomes entries of the history, or rejections."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from samejob.detector import Detector
from samejob.errors import BadPosting
from samejob.intake.messages import read_message
from samejob.intake.posting import Posting
from samejob.matching.events import Decision, Forget
from samejob.service.entries import Entry, Origin, encode, kafka_time
from samejob.service.kafka import Record
from samejob.service.rejections import Rejection, blame, reject
from samejob.settings import Settings

SIZE_LIMIT = 900_000  # of an entry, and of a posting as JSON: leaves room for the rest of a verdict

decode_order = msgspec.json.Decoder[Decision | Forget](Decision | Forget).decode


class Prepared(NamedTuple):
    market: str
    entry: bytes


class _Sourced(msgspec.Struct):
    source: str = ""


def prepare_record(
    record: Record, identity: str, detector: Detector, decisions: str
) -> Iterable[Prepared | Rejection]:
    """`decisions` names the topic whose records are orders."""
    if record.topic == decisions:
        return [prepare_order(record, identity, detector.settings)]
    return prepare_postings(record, identity, detector)


def prepare_postings(
    record: Record, identity: str, detector: Detector
) -> Iterator[Prepared | Rejection]:
    """Answer each posting in a raw message. Depends on nothing but the record and the settings."""
    first = True
    try:
        postings = read_message(record.value, detector.settings, kafka_time(record.timestamp))
    except Exception as bug:
        postings = [blame(bug, record)]
    for index, posting in enumerate(postings):
        origin = Origin(f"{identity}/{record.partition}", record.offset, index)
        if isinstance(posting, BadPosting):
            error, source = posting, _source(record) if len(postings) == 1 else ""
        else:
            try:
                yield _prepare(posting, origin, record.timestamp, detector)
                continue
            except BadPosting as bad:
                error, source = bad, posting.source
            except Exception as bug:
                error, source = blame(bug, record), posting.source
        yield reject(record, error, source, index, first=first)
        first = False


def prepare_order(record: Record, identity: str, settings: Settings) -> Prepared | Rejection:
    """Answer a record of `postings.decisions`."""
    try:
        order = decode_order(record.value or b"")
    except (ValueError, RecursionError) as error:
        return reject(record, BadPosting(f"neither a decision nor a forget: {error}"))
    if order.market not in settings.markets:
        return reject(record, BadPosting(f"{order.market!r} is not configured", "market"))
    origin = Origin(f"{identity}/{record.partition}", record.offset, 0)
    entry = Entry(origin=origin, timestamp=record.timestamp, event=msgspec.Raw(encode(order)))
    if len(encoded := encode(entry)) > SIZE_LIMIT // 6:
        return reject(record, BadPosting("too large for a decision or a forget"))
    return Prepared(order.market, encoded)


def _prepare(posting: Posting, origin: Origin, timestamp: int, detector: Detector) -> Prepared:
    sighting = detector.prepare(posting, kafka_time(timestamp))
    try:
        event = encode(sighting)
    except OverflowError as error:
        raise BadPosting("holds an integer of more than 64 bits", "meta") from error
    entry = encode(
        Entry(
            origin=origin,
            timestamp=timestamp,
            event=msgspec.Raw(event),
            features=detector.extractor.fingerprint,
            original=msgspec.Raw(encode(posting)),
        )
    )
    size = len(entry)
    if 6 * size > SIZE_LIMIT:  # JSON spends up to six bytes on one
        size = max(size, len(msgspec.json.encode(sighting.posting)))
    if size > SIZE_LIMIT:
        sizes = {name: len(str(value)) for name, value in msgspec.structs.asdict(posting).items()}
        raise BadPosting(
            f"too large: with its cleaned copy the posting takes {size:,} bytes, "
            f"and the limit is {SIZE_LIMIT:,}",
            max(sizes, key=sizes.__getitem__),
        )
    return Prepared(sighting.posting.market, entry)


def _source(record: Record) -> str:
    """Whose bad message this is, if it says so much."""
    try:
        return msgspec.json.decode(record.value or b"", type=_Sourced).source
    except (ValueError, RecursionError):
        return ""
