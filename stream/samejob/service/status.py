"""What an operator wants to know first."""

from typing import Any

import msgspec

from samejob.detector import Detector
from samejob.service.head import Head
from samejob.service.store import Store, replay_window
from samejob.service.topics import Topics


class WindowStatus(msgspec.Struct):
    market: str
    postings: int
    sequence: int
    offset: int
    repeats: int
    scorer: str
    settings: dict[str, Any]
    replay: str | None
    finished: bool


class Status(msgspec.Struct):
    workers: int
    waiting: dict[str, int]
    rejected: int
    redis_bytes: int
    windows: list[WindowStatus] = []
    notes: list[str] = []


def status(topics: Topics, client: Any) -> Status:
    settings = topics.settings
    inputs = (topics.raw, topics.decisions, topics.ordered)
    waiting = {topic: topics.waiting(topic) for topic in inputs if topics.exists(topic)}
    parts = topics.partitions(topics.rejected) if topics.exists(topics.rejected) else range(0)
    rejected = sum(len(topics.offsets(topics.rejected, partition)) for partition in parts)
    report = Status(topics.workers(), waiting, rejected, client.info("memory")["used_memory"])
    if not report.workers:
        report.notes.append("No worker is running; start one with `samejob worker`.")
    fingerprint = Detector(settings).fingerprint
    for market in settings.markets:
        if head := Store(client, settings, market).head():
            report.windows.append(_window(market, head, None))
            if head.fingerprint != fingerprint:
                report.notes.append(f"A worker would refuse {market!r}: {head.misfit(settings)}.")
            if head.repeats:
                report.notes.append(
                    f"{market!r} has dropped {head.repeats:,} records that it had already read. "
                    "A few follow each restart. Resetting offsets scores nothing again; "
                    "`samejob replay` does."
                )
        if topics.ordered in waiting:
            answered = topics.committed(topics.ordered, topics.partition_of(market))
            now = Store(client, settings, market).head()  # read second, so it cannot be outrun
            if (now.offset if now else 0) < answered:
                report.notes.append(f"Redis has lost part of {market!r}; a worker rebuilds it.")
        for name in topics.replays():
            if head := Store(client, settings, market, replay_window(name)).head():
                report.windows.append(_window(market, head, name))
    return report


def _window(market: str, head: Head, replay: str | None) -> WindowStatus:
    counts = head.size, head.sequence, head.offset, head.repeats
    return WindowStatus(market, *counts, head.fingerprint, head.scoring, replay, head.finished)
