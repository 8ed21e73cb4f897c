"""The records of `postings.ordered`, the history of each market."""

from datetime import UTC, datetime

import msgspec

from samejob.detector import Detector
from samejob.errors import SamejobError
from samejob.intake.posting import Posting
from samejob.matching.events import Event
from samejob.service.kafka import Record

FORMAT = 1  # of these entries, and of what the store keeps around a window
_NIL = msgspec.Raw(msgspec.msgpack.encode(None))


class Origin(msgspec.Struct, array_like=True, frozen=True):
    """Where an event came from. `prepare` can send one twice; `decide` knows it by this."""

    log: str  # the identity of a topic and a partition of it
    offset: int
    index: int


class Entry(msgspec.Struct, kw_only=True, tag="entry"):
    """An event, and for a sighting what other settings need to prepare it anew."""

    format: int = FORMAT
    origin: Origin
    timestamp: int
    event: msgspec.Raw
    features: str = ""  # the fingerprint of the extractor that prepared the sighting
    original: msgspec.Raw = _NIL

    @property
    def posting(self) -> Posting | None:
        """As it came. Seldom needed, so it is not decoded with the rest."""
        return _decode_posting(self.original)

    def event_for(self, detector: Detector) -> Event:
        if self.features != detector.extractor.fingerprint and (posting := self.posting):
            return detector.prepare(posting, kafka_time(self.timestamp))
        return _decode_event(self.event)


class Promoted(msgspec.Struct, kw_only=True, tag="promoted"):
    """Marks a promote. Being past it is what shows a Redis that rolled back to before it."""

    format: int = FORMAT
    replay: str


def parse(record: Record) -> Entry | Promoted | None:
    """None if someone else has written to the topic."""
    try:
        entry = _decode_entry(record.value or b"")
    except (ValueError, RecursionError):
        return None
    if entry.format != FORMAT:
        raise SamejobError(f"{record.topic} has entries in format {entry.format}: upgrade samejob")
    return entry


def kafka_time(timestamp: int) -> datetime | None:
    """A producer can write any number, and writes -1 for none."""
    return datetime.fromtimestamp(timestamp / 1000, UTC) if 0 < timestamp < 1e14 else None


encode = msgspec.msgpack.Encoder().encode
_decode_entry = msgspec.msgpack.Decoder[Entry | Promoted](Entry | Promoted).decode
_decode_posting = msgspec.msgpack.Decoder[Posting | None](Posting | None).decode
_decode_event = msgspec.msgpack.Decoder[Event](Event).decode
