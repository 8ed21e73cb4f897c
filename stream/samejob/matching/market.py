"""One market: events go in, in order, and messages come out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import asdict, replace
from xxhash import xxh3_64_hexdigest

from samejob.features.extractor import Extractor
from samejob.features.lookups import IDENTITY
from samejob.features.sighting import Sighting
from samejob.intake.posting import Ref
from samejob.matching import jobs
from samejob.matching.counts import skill_counts
from samejob.matching.events import Decision, Event, Forget
from samejob.matching.journal import Changes, Journal, Tables
from samejob.matching.judge import judge
from samejob.matching.messages import Closed, Correction, Forgotten, Message, Verdict
from samejob.matching.regroup import regroup
from samejob.matching.rulings import Rulings
from samejob.matching.scorer import Scorer
from samejob.matching.verdicts import Stamp, write_verdict
from samejob.matching.window import Entry, Window, WindowState


class _State(msgspec.Struct):
    sequence: int
    rulings_made: int
    window: WindowState


class Market:
    """The same events in the same order give the same messages, whenever it is stored or loaded."""

    def __init__(self, name: str, seconds: int, extractor: Extractor, scorer: Scorer) -> None:
        self.name = name
        self.sequence = 0
        self.scorer = scorer
        self._journal = Journal()
        self.window = Window(seconds, extractor, self._journal)
        self.rulings = Rulings(self._journal)
        self._stored_skills = skill_counts(self.window.counts).copy()

    def __len__(self) -> int:
        return len(self.window)

    def members(self) -> Iterator[Entry]:
        """The postings in the window, in no particular order."""
        return (entry for slot in self.window if (entry := self.window[slot]).job_id)

    def decide(self, event: Event) -> list[Message]:
        if isinstance(event, Sighting):
            return self._sighted(event, None)
        if isinstance(event, Decision):
            return [*self._ruled(event)]
        return [self._forget(event)]

    def restore(self, sighting: Sighting, published: Verdict | Closed) -> None:
        """Repeat `decide` without scoring, from the first message that it gave."""
        self.sequence = published.sequence - 1
        self._sighted(sighting, published if isinstance(published, Verdict) else None)

    def peek(self, sighting: Sighting) -> Verdict:
        """The verdict that a posting would get, with sequence 0. Nothing is stored."""
        arrival = self.window.stage(sighting)
        finding = judge(self.window, self.rulings, self.scorer, arrival, sighting)
        job_id = finding.match.job_id if finding.match else ""
        stamp = Stamp("", self.name, 0, arrival.source, arrival.id)
        return write_verdict(stamp, job_id, finding, sighting.posting, self.window, self.scorer)

    def relabel(self, job_ids: Mapping[Ref, str]) -> None:
        """Give these postings, which must make up whole jobs, other job ids. Says nothing."""
        members = defaultdict(list)
        for ref, job_id in job_ids.items():
            if entry := self.window.find(ref):
                members[job_id].append(entry)
        for job_id, entries in members.items():
            jobs.refile(self.window, job_id, min(e.job_founded for e in entries), entries)

    def correction(
        self, posting: Ref, job_id: str, previous: str, cause: Literal["reviewer", "promote"]
    ) -> Correction:
        stamp = asdict(self._stamp(posting))
        return Correction(**stamp, job_id=job_id, previous_job_id=previous, cause=cause)

    def load(self, tables: Tables) -> None:
        """Take in what `changes` gave, all of it or the next part, and start the journal."""
        self._journal.on = True
        if packed := tables.get("state", {}).get(b"market"):
            state = msgspec.msgpack.decode(packed, type=_State)
            self.sequence, self.rulings.made = state.sequence, state.rulings_made
            self.window.load(state.window, tables)
        self.rulings.load(tables.get("decisions", {}))
        self._stored_skills = skill_counts(self.window.counts).copy()

    def changes(self) -> Changes:
        """What has changed since the last call."""
        state = _State(self.sequence, self.rulings.made, self.window.state())
        self._journal.write("state", b"market", msgspec.msgpack.encode(state))
        counts, names = skill_counts(self.window.counts), self.window.vocabulary.names
        for term in np.flatnonzero(counts != self._stored_skills).tolist():
            row = b"%d" % counts[term] if counts[term] else None
            self._journal.write("skills", names[term].encode(), row)
        self._stored_skills = counts.copy()
        return self._journal.drain()

    def _sighted(self, sighting: Sighting, published: Verdict | None) -> list[Message]:
        window = self.window
        arrival = window.stage(sighting)
        slot = window.twins[IDENTITY]
        known = window[slot] if slot else None
        if known and window.outlived(known, arrival):
            known = None
        member = known if known and known.job_id else None
        overtaken = known is not None and known.is_after(arrival)
        if known and overtaken:
            arrival.time, arrival.closed = known.time, known.closed

        messages: list[Message] = []
        if member and overtaken:
            messages.append(self._verdict(arrival, sighting, published, stale=True))
        elif member and arrival.closed:
            member.time, member.closed = arrival.time, True
            offers = jobs.offers_of(window, member.job_id)
            jobs.enrol(member, member.job_id, member.job_founded, offers)
            window.update(member)
            arrival = member
        else:
            if sighting.has_text:
                messages.append(self._verdict(arrival, sighting, published, stale=False))
            arrival.arrived = member.arrived if member else self.sequence
            window.add(arrival, sighting)
        if arrival.closed:
            messages.append(self._closed(arrival))
        window.pass_time(sighting.time)
        return messages

    def _verdict(
        self, arrival: Entry, sighting: Sighting, published: Verdict | None, stale: bool
    ) -> Verdict:
        """Also enrols `arrival` in its job."""
        window, stamp = self.window, self._stamp(arrival)
        if published:
            fellows = jobs.slots_of(window, published.job_id, most=1)
            match, job_id = window[fellows[0]] if fellows else None, published.job_id
        else:
            finding = judge(window, self.rulings, self.scorer, arrival, sighting)
            match = finding.match
            job_id = (
                match.job_id if match else jobs.new_job_id(self.name, arrival.ref, self.sequence)
            )
        if match:
            offers = jobs.offers_of(window, job_id, without=window.twins[IDENTITY])
            jobs.enrol(arrival, job_id, match.job_founded, offers)
        else:
            arrival.job_id, arrival.job_founded = job_id, self.sequence
        if published:
            return published

        posting = sighting.posting
        if posting.closed != arrival.closed:
            posting = replace(posting, closed=arrival.closed)
        verdict = write_verdict(stamp, job_id, finding, posting, window, self.scorer)
        verdict.stale = stale
        return verdict

    def _closed(self, entry: Entry) -> Closed:
        job_id = entry.job_id or None
        job_closed = bool(job_id) and not jobs.is_open(self.window, entry.job_id)
        return Closed(**asdict(self._stamp(entry)), job_id=job_id, job_closed=job_closed)

    def _forget(self, order: Forget) -> Forgotten:
        job_id = None
        if slot := self.window.slot_of(order.posting.source, order.posting.id):
            job_id = self.window[slot].job_id or None
            self.window.remove(slot)
        return Forgotten(**asdict(self._stamp(order.posting)), job_id=job_id)

    def _ruled(self, decision: Decision) -> Iterator[Correction]:
        if decision.a == decision.b:
            return
        parts = regroup(self.window, self.rulings, decision)
        # Each old id, the oldest first, goes to the part with its earliest posting, if still free.
        earliest: dict[tuple[int, str], int] = {}
        members = [(entry, number) for number, part in enumerate(parts) for entry in part]
        members.sort(key=lambda member: member[0].arrived)
        for entry, number in members:
            earliest.setdefault((entry.job_founded, entry.job_id), number)
        job_of = {number: job for job, number in sorted(earliest.items(), reverse=True)}
        for entry, number in members:
            if number not in job_of:
                founded = self.sequence + 1
                job_of[number] = founded, jobs.new_job_id(self.name, entry.ref, founded)
            if (job_id := job_of[number][1]) != entry.job_id:
                yield self.correction(entry.ref, job_id, entry.job_id, "reviewer")
        for number, part in enumerate(parts):
            jobs.refile(self.window, job_of[number][1], job_of[number][0], part)

    def _stamp(self, posting: Ref | Entry) -> Stamp:
        self.sequence += 1
        name = f"{self.name}\0{self.sequence}\0{posting.source}\0{posting.id}"
        verdict_id = xxh3_64_hexdigest(name.encode())
        return Stamp(verdict_id, self.name, self.sequence, posting.source, posting.id)
