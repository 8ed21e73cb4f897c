"""How a replay groups postings, against how the CRM was told to.

Both sides are read from their topics, so postings that have left the window count too.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

import msgspec

from samejob.errors import SamejobError
from samejob.intake.posting import Ref
from samejob.service.head import Head
from samejob.service.published import Published, read_partition
from samejob.service.store import Store, replay_window
from samejob.service.topics import Topics


class Placement(msgspec.Struct, gc=False):
    """A posting's job on one side, and what put it there."""

    job_id: str
    reason: str
    duplicate_of: Ref | None
    confidence: float | None


class Change(msgspec.Struct):
    """A posting that a promote would correct. `job_id` is null if it would get a new job."""

    market: str
    source: str
    id: str
    title: str
    change: Literal["joins", "splits"]
    job_id: str | None
    live: Placement
    replay: Placement


class _Titled(msgspec.Struct):
    title: str = ""


class _Said(msgspec.Struct):
    """As much of any message as the comparison needs."""

    type: str
    sequence: int
    source: str
    id: str
    job_id: str | None
    reason: str = ""
    cause: str = ""
    duplicate_of: Ref | None = None
    confidence: float | None = None
    posting: _Titled | None = None


class _Known(msgspec.Struct, gc=False):
    placement: Placement
    first: int
    latest: int = 0
    explained: int = 0
    title: str = ""


class _Ledger:
    """What a consumer knows. Messages may come in any order, and more than once."""

    def __init__(self) -> None:
        self.postings: dict[Ref, _Known] = {}
        self.founded: dict[str, int] = {}

    def note(self, said: _Said) -> None:
        if said.type == "closed":
            return
        posting, sequence = Ref(said.source, said.id), said.sequence
        job_id = "" if said.type == "forgotten" else said.job_id or ""
        if not (known := self.postings.get(posting)):
            placement = Placement(job_id, said.reason, None, None)
            known = self.postings[posting] = _Known(placement, sequence)
        known.first = min(known.first, sequence)
        self.founded[job_id] = min(self.founded.get(job_id, sequence), sequence)
        if sequence > known.explained and said.reason not in ("seen_again", "edited"):
            reason, held = said.reason or said.cause, known.placement.job_id
            known.placement = Placement(held, reason, said.duplicate_of, said.confidence)
            known.explained = sequence
        if sequence > known.latest:
            known.latest, known.placement.job_id = sequence, job_id
        known.title = known.title or (said.posting.title if said.posting else "")


class Comparison:
    def __init__(self, name: str, market: str, topics: Topics) -> None:
        self._market, self._topics, self._output = market, topics, topics.replay(name)
        self._live, self._replay = _Ledger(), _Ledger()
        self._read: dict[tuple[str, int], int] = {}

    def update(self, head: Head, *, to_the_end: bool = False) -> None:
        """Read what is new, on the live side as far as the replay with this head has got."""
        assert head.plan
        start = end = None
        if head.plan.topic == self._topics.ordered:
            (start,), end = head.plan.start.values(), None if to_the_end else head.offset
        for message, said in self._new(self._topics.dedup, head.history):
            # A promote lies before the entry whose offset it bears.
            place = message.offset - (said.cause == "promote")
            if end is None or place < end:
                self._live.note(said)
            if start is not None and place < start:
                self._replay.note(said)
        for _, said in self._new(self._output, head.history):
            self._replay.note(said)

    def _new(self, topic: str, history: str) -> Iterator[tuple[Published, _Said]]:
        decode = msgspec.json.Decoder(_Said).decode
        for partition in self._topics.partitions(topic):
            held = self._topics.offsets(topic, partition)
            offsets = range(max(held.start, self._read.get((topic, partition), 0)), held.stop)
            self._read[topic, partition] = held.stop
            settings = self._topics.settings
            for message in read_partition(
                settings, topic, partition, offsets, history, self._market
            ):
                yield message, decode(message.value)

    def _shared(self) -> list[tuple[Ref, _Known, _Known]]:
        """The postings that both sides place, the earliest first."""
        both = [
            (posting, live, replay)
            for posting, live in self._live.postings.items()
            if (replay := self._replay.postings.get(posting))
            and live.placement.job_id
            and replay.placement.job_id
        ]
        return sorted(both, key=lambda item: item[1].first)

    def outcome(self) -> tuple[list[Change], dict[str, str], int]:
        """The changes, the live id that each job of the replay inherits, and how many compared.

        Each live id, the oldest first, goes to the free part that has its earliest posting.
        """
        shared = self._shared()
        parts = defaultdict(list)
        for _, live, replay in shared:
            parts[live.placement.job_id].append(replay.placement.job_id)
        heirs: dict[str, str] = {}
        for job_id in sorted(parts, key=self._live.founded.__getitem__):
            if heir := next((part for part in parts[job_id] if part not in heirs), None):
                heirs[heir] = job_id
        changes = []
        for posting, live, replay in shared:
            if (job := heirs.get(replay.placement.job_id)) != live.placement.job_id:
                kind: Literal["joins", "splits"] = "joins" if job else "splits"
                who = self._market, posting.source, posting.id, live.title
                changes.append(Change(*who, kind, job, live.placement, replay.placement))
        return changes, heirs, len(shared)


def finished_heads(name: str, topics: Topics, client: Any) -> dict[str, Head]:
    """The markets that a replay holds. Raises unless it has finished them all."""
    heads = {
        market: head
        for market in topics.settings.markets
        if (head := Store(client, topics.settings, market, replay_window(name)).head())
    }
    if not heads:
        raise SamejobError(f"there is no replay {name!r}; `samejob status` lists the replays")
    if not all(head.finished for head in heads.values()):
        raise SamejobError(f"the replay {name!r} has not finished; run `samejob replay` again")
    return heads
