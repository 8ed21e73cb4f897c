"""The postings that an arrival is compared with, and their indexes."""

import sys
from collections.abc import Iterator

import msgspec
import numpy as np

from samejob.features.extractor import Extractor
from samejob.features.lookups import (
    CONTENT,
    FILED_KEYS,
    IDENTITY,
    JOB,
    VECTOR,
    Keys,
    bytes_key,
    identity_key,
    posting_key,
    text_key,
)
from samejob.features.sighting import Offer, Sighting
from samejob.intake.posting import Ref
from samejob.matching import counts
from samejob.matching.journal import Journal, Tables
from samejob.matching.keys import KeyIndex
from samejob.matching.memory import grown
from samejob.matching.neighbours import Neighbours, Segment
from samejob.matching.shelf import Shelf
from samejob.matching.watermark import Watermark

ARRIVAL = 0  # The slot of the posting that is being judged.
NEVER = sys.maxsize
UNDATED = -NEVER
_LONGEST_TITLE = 200


class Entry(msgspec.Struct, array_like=True, gc=False):
    """A posting in the window, without its text."""

    source: str
    id: str
    time: int | None
    title: str
    role: str
    agency: bool
    offer: Offer
    closed: bool
    arrived: int = 0
    # Empty for a close that came before its posting.
    job_id: str = ""
    job_founded: int = 0
    # What the job's earlier postings offered, where that differs.
    job_offers: tuple[Offer, ...] = ()
    segment: int = 0

    @property
    def ref(self) -> Ref:
        return Ref(self.source, self.id)

    def is_after(self, other: "Entry") -> bool:
        return self.time is not None and other.time is not None and self.time > other.time


class WindowState(msgspec.Struct):
    filed: int
    watermark: Watermark
    segments: list[Segment]


class _Row(msgspec.Struct, array_like=True):
    filed: int
    expires: int
    entry: msgspec.Raw
    sketch: bytes
    keys: bytes


_encode = msgspec.msgpack.Encoder().encode
_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_row = msgspec.msgpack.Decoder(_Row).decode


class Window:
    """A posting occupies a slot: a row of each array.

    Slot numbers differ after a restart, so no result may depend on them.
    """

    def __init__(self, seconds: int, extractor: Extractor, journal: Journal) -> None:
        self.seconds = seconds
        self.word_rarity, self.skill_rarity = extractor.word_rarity, extractor.skill_rarity
        self.vocabulary = extractor.vocabulary
        self.counts = counts.no_counts(extractor)
        self.index = KeyIndex()
        self.neighbours = Neighbours(journal)
        self.watermark = Watermark()
        self.shelf = Shelf()
        # For each exact key of the staged posting, the newest slot that has it too, or 0.
        self.twins: list[int] = []
        self.times = np.zeros(0, np.int64)
        self._expiries = np.zeros(0, np.int64)
        self._entries = [b""]  # Packed, at a third of the memory.
        self._free: list[int] = []
        self._filed = 0
        self._journal = journal
        self._grow()

    def __len__(self) -> int:
        return len(self._entries) - len(self._free) - 1

    def __iter__(self) -> Iterator[int]:
        return (slot for slot, entry in enumerate(self._entries) if entry)

    def __getitem__(self, slot: int) -> Entry:
        return _decode_entry(self._entries[slot])

    def slot_of(self, source: str, id: str) -> int:
        """0 for a posting that is not in the window."""
        return self.index.latest(identity_key(source, id))

    def find(self, posting: Ref) -> Entry | None:
        slot = self.slot_of(posting.source, posting.id)
        return self[slot] if slot else None

    def reaches(self, time: int | None, other: int | None) -> bool:
        return time is None or other is None or abs(time - other) <= self.seconds

    def outlived(self, known: Entry, arrival: Entry) -> bool:
        """Whether a posting comes back after more than a window."""
        return arrival.is_after(known) and not self.reaches(known.time, arrival.time)

    def stage(self, sighting: Sighting) -> Entry:
        """Put a posting into the slot `ARRIVAL`, where it can be compared but not found."""
        posting, features = sighting.posting, sighting.features
        self.shelf.stage(features.sketch)
        self.twins = self.index.stage(features.keys)
        self.times[ARRIVAL] = UNDATED if sighting.time is None else sighting.time
        return Entry(
            posting.source,
            posting.id,
            sighting.time,
            posting.title[:_LONGEST_TITLE],
            features.role,
            features.agency,
            features.offer,
            posting.closed,
        )

    def add(self, entry: Entry, sighting: Sighting) -> None:
        """File the staged posting, in place of its earlier version."""
        features, twins = sighting.features, self.twins
        keys = np.frombuffer(features.keys, np.int64, FILED_KEYS).copy()
        expires = NEVER
        if entry.time is not None:
            # A late posting stays for a whole window too, so that its copies can find it.
            expires = max(entry.time, self.watermark.time or entry.time) + self.seconds
        if not entry.job_id:
            keys[1:] = 0
        if label := keys.item(VECTOR):
            held_by = self[twins[VECTOR]].segment if twins[VECTOR] else 0
            entry.segment = self.neighbours.add(label, features.vector, expires, held_by)
        if twins[IDENTITY]:
            self.remove(twins[IDENTITY])
        self._file(entry, features.sketch, keys, expires)

    def update(self, entry: Entry) -> None:
        """Change a posting's job, time or state, and keep its features."""
        slot = self.slot_of(entry.source, entry.id)
        assert slot
        sketch, keys = self.shelf.packed(slot), self.index.keys_of(slot)
        expires = int(self._expiries[slot])
        if entry.time is not None:
            expires = max(expires, entry.time + self.seconds)
        self.remove(slot)
        self._file(entry, sketch, keys, expires)

    def remove(self, slot: int) -> None:
        if self._journal.on:
            entry = self[slot]
            self._journal.write("postings", posting_key(entry.source, entry.id), None)
        self._vacate(slot)

    def pass_time(self, time: int | None) -> None:
        """Note a posting's time, and evict what has fallen behind the watermark."""
        if time is not None and self.watermark.observe(time) and (now := self.watermark.time):
            for slot in np.flatnonzero(self._expiries < now).tolist():
                self.remove(slot)
            self.neighbours.advance(now, self.seconds)

    def state(self) -> WindowState:
        return WindowState(self._filed, self.watermark, self.neighbours.segments)

    def load(self, state: WindowState, tables: Tables) -> None:
        self._filed, self.watermark = state.filed, state.watermark
        self.neighbours.load(state.segments, tables.get("vectors", {}))
        postings = tables.get("postings", {})
        for key in postings if len(self) else ():
            for slot in self.index.under(bytes_key(key)):
                self._vacate(slot)
        stored = [(_decode_row(row).filed, row) for row in postings.values() if row]
        for _, packed in sorted(stored):
            row = _decode_row(packed)
            keys = np.frombuffer(row.keys, np.int64).copy()
            time = _decode_entry(row.entry).time
            self._occupy(bytes(row.entry), row.sketch, keys, time, row.expires)

    def _file(self, entry: Entry, sketch: bytes, keys: Keys, expires: int) -> None:
        keys[JOB] = job_key(entry.job_id, entry.closed) if entry.job_id else 0
        packed = bytes(memoryview(_encode(entry)))  # A copy, without the encoder's spare room.
        self._occupy(packed, sketch, keys, entry.time, expires)
        self._filed += 1
        if self._journal.on:
            row = _Row(self._filed, expires, msgspec.Raw(packed), sketch, keys.tobytes())
            self._journal.write("postings", posting_key(entry.source, entry.id), _encode(row))

    def _occupy(
        self, entry: bytes, sketch: bytes, keys: Keys, time: int | None, expires: int
    ) -> None:
        if not self._free:
            self._free.append(len(self._entries))
            self._entries.append(b"")
            if len(self._entries) > len(self.times):
                self._grow()
        slot = self._free.pop()
        self.shelf.put(slot, sketch, self.index.latest(keys.item(CONTENT)))
        self.times[slot] = UNDATED if time is None else time
        self._entries[slot] = entry
        self._expiries[slot] = expires
        self.index.add(slot, keys)
        counts.count(self.counts, self.shelf.sketches, self.shelf.places, slot, 1)

    def _vacate(self, slot: int) -> None:
        counts.count(self.counts, self.shelf.sketches, self.shelf.places, slot, -1)
        self.shelf.free(slot)
        self.index.remove(slot)
        self._entries[slot] = b""
        self._expiries[slot] = NEVER
        self._free.append(slot)

    def _grow(self) -> None:
        old = len(self.times)
        new = max(256, 2 * old)
        self.times, self._expiries = grown(self.times, new), grown(self._expiries, new)
        self._expiries[old:] = NEVER
        self.index.grow(new)
        self.shelf.grow(new)


def job_key(job_id: str, closed: bool) -> int:
    """Closed postings are filed apart, so one look tells whether a job has an open one."""
    return text_key(job_id) & ~1 | closed
