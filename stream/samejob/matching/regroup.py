"""How a reviewer's decision merges and splits jobs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from samejob.intake.posting import Ref
from samejob.matching import jobs
from samejob.matching.candidates import Candidate
from samejob.matching.conflicts import conflict_between
from samejob.matching.events import Decision
from samejob.matching.evidence import SCORES, gather
from samejob.matching.rulings import Ruling, Rulings
from samejob.matching.window import Entry, Window

_LIKENESS = [
    SCORES.index(name)
    for name in ("text_of_larger", "words_of_larger", "title_of_larger", "employer", "level")
]


class _Link(NamedTuple):
    a: Ref
    b: Ref
    same: bool


def regroup(window: Window, rulings: Rulings, decision: Decision) -> list[list[Entry]]:
    """Record a decision. Returns the postings of both jobs, regrouped, or nothing if they stay."""
    a, b = decision.a, decision.b
    job_a, job_b = _job_of(window, a), _job_of(window, b)
    present = bool(job_a and job_b)
    together = present and a in job_b
    members = job_a | job_b

    earlier = rulings.withdraw(a, b)
    links: list[_Link] | None = [] if present and together != decision.same else None
    if decision.same is None:
        links = _undoing(earlier, members) if earlier and present else None
    elif earlier and earlier.decision.same == decision.same:
        rulings.add(decision, were_together=earlier.were_together, joined=earlier.joined)
    else:
        merges = present and decision.same and not together
        joined = [*(job_a if len(job_a) < len(job_b) else job_b)] if merges else []
        rulings.add(decision, were_together=together, joined=joined)
    if links is None:
        return []
    ruled = [
        _Link(r.decision.a, r.decision.b, bool(r.decision.same)) for r in rulings.among(members)
    ]
    return _parts(window, members, ruled + links)


def _job_of(window: Window, posting: Ref) -> dict[Ref, Entry]:
    known = window.find(posting)
    slots = jobs.slots_of(window, known.job_id) if known else []
    return {entry.ref: entry for entry in map(window.__getitem__, slots)}


def _undoing(ruling: Ruling, members: Iterable[Ref]) -> list[_Link] | None:
    """The links that put things back as they were, or None if the ruling changed nothing."""
    a, b = ruling.decision.a, ruling.decision.b
    if not ruling.decision.same:
        return [] if ruling.were_together else None
    if not ruling.joined:
        return None
    joined = set(ruling.joined)
    inside, outside = (a, b) if a in joined else (b, a)
    sides = [_Link(member, inside if member in joined else outside, True) for member in members]
    return [_Link(a, b, False), *sides]


def _parts(window: Window, members: dict[Ref, Entry], links: list[_Link]) -> list[list[Entry]]:
    """As few parts as the links allow. Of links that contradict each other the first holds."""
    cluster_of = {ref: [ref] for ref in members}
    apart: list[_Link] = []

    def kept_apart(one: list[Ref], other: list[Ref]) -> bool:
        pair = {id(one), id(other)}
        return any({id(cluster_of[a]), id(cluster_of[b])} == pair for a, b, _ in apart)

    def unite(into: list[Ref], other: list[Ref]) -> None:
        into += other
        cluster_of.update(dict.fromkeys(other, into))

    for link in links:
        one, other = cluster_of[link.a], cluster_of[link.b]
        if one is not other and not link.same:
            apart.append(link)
        elif one is not other and not kept_apart(one, other):
            unite(other, one)

    # The postings that were ruled apart each start a part; the rest follow the one most like them.
    seeds = [ref for link in apart for ref in link[:2]]
    anchors: list[Ref] = []
    for ref in seeds + sorted(members, key=lambda ref: members[ref].arrived):
        cluster = cluster_of[ref]
        if any(cluster is cluster_of[anchor] for anchor in anchors):
            continue
        open_to = [anchor for anchor in anchors if not kept_apart(cluster, cluster_of[anchor])]
        if len(open_to) > 1:
            open_to.sort(key=lambda anchor: -_likeness(window, members[ref], members[anchor]))
        if open_to:
            unite(cluster_of[open_to[0]], cluster)
        else:
            anchors.append(ref)
    return [[members[ref] for ref in cluster_of[anchor]] for anchor in anchors]


def _likeness(window: Window, a: Entry, b: Entry) -> float:
    slot, other = window.slot_of(a.source, a.id), window.slot_of(b.source, b.id)
    assert slot and other
    values = gather(window, slot, a, Candidate(other, 0, 0), b)
    penalty = len(_LIKENESS) if conflict_between(a.offer, b.offer) else 0
    return float(np.nansum(values[_LIKENESS])) + (a.offer == b.offer) / 2 - penalty
