"""Which records a replay reads, and whether it starts or goes on."""

from typing import Any, NamedTuple

from samejob.errors import SamejobError
from samejob.features.times import time_of
from samejob.intake.messages import read_message
from samejob.intake.posting import Posting
from samejob.service.entries import Entry, kafka_time, parse
from samejob.service.head import Plan
from samejob.service.kafka import Record, read
from samejob.service.replay import Replay
from samejob.service.store import Store, replay_window
from samejob.service.topics import DAY, Topics


class Selection(NamedTuple):
    """Times are the postings' own, in ms. Each range includes its start and not its end."""

    topic: str | None = None
    since: int | None = None
    until: int | None = None
    from_offset: int | None = None
    to_offset: int | None = None


def open_replay(
    name: str, selection: Selection, topics: Topics, client: Any
) -> tuple[list[Replay], bool]:
    """A replay's markets, and whether they were begun before. A new one fixes its end now."""
    topic = _full_name(selection.topic, topics)
    settings = topics.settings
    replays = [Replay(name, market, topics, client, settings) for market in settings.markets]
    heads = [replay.store.head() for replay in replays]
    again = f"Choose another name, or run `samejob replay {name} --delete` first."
    if all(head and head.finished for head in heads):
        raise SamejobError(f"the replay {name!r} has finished. {again}")
    for replay, head in zip(replays, heads, strict=True):
        if head and head.fingerprint != replay.detector.fingerprint:
            misfit = head.misfit(settings)
            raise SamejobError(f"the replay {name!r} has other settings: {misfit}. {again}")
        if head and head.plan and head.plan.topic != topic:
            raise SamejobError(f"the replay {name!r} reads {head.plan.topic}. {again}")
    if not any(heads):
        topics.delete(topics.replay(name))
    topics.create(topics.replay(name))
    for replay, head in zip(replays, heads, strict=True):
        if not head:
            replay.begin(_plan(topic, selection, replay.store.market, topics, client))
    return replays, any(heads)


def delete_replay(name: str, topics: Topics, client: Any) -> None:
    topics.require(topics.replay(name))
    for market in topics.settings.markets:
        Store(client, topics.settings, market, replay_window(name)).delete()
    topics.delete(topics.replay(name))


def _full_name(topic: str | None, topics: Topics) -> str:
    """A name is tried with the prefix first."""
    prefixed = topics.settings.prefix + topic if topic else topics.ordered
    name = topic if topic and not topics.exists(prefixed) else prefixed
    topics.require(name)
    topics.create_missing()
    return name


def _plan(topic: str, selection: Selection, market: str, topics: Topics, client: Any) -> Plan:
    plan = Plan(topic, {}, {}, {})
    ordered = topic == topics.ordered
    for partition in [topics.partition_of(market)] if ordered else topics.partitions(topic):
        held = topics.offsets(topic, partition)
        start, end = max(held.start, selection.from_offset or 0), held.stop
        if selection.to_offset is not None:
            end = min(end, selection.to_offset)
        if ordered and (live := Store(client, topics.settings, market).head()):
            end = min(end, live.offset)  # what the workers have not answered is theirs to answer
        if ordered and held.start and selection.from_offset is None and selection.since is None:
            start = _one_window_in(held, partition, topics)
        end = max(end, held.start)
        offsets = range(min(start, end), end)
        if selection.since is not None or selection.until is not None:
            offsets = _stretch(topic, partition, offsets, selection, topics)
        plan.first[partition] = held.start
        plan.start[partition], plan.end[partition] = offsets.start, offsets.stop
    for partition in topics.partitions(topics.decisions):
        plan.decisions[partition] = topics.offsets(topics.decisions, partition).stop
    return plan


def _one_window_in(held: range, partition: int, topics: Topics) -> int:
    """Where retention has cut a history, its first window can only serve to warm up."""
    for record in read(topics.settings, topics.ordered, partition, held[:1]):
        warm = record.timestamp + int(topics.settings.window_days * DAY)
        return topics.offsets(topics.ordered, partition, warm).start
    return held.start


def _stretch(
    topic: str, partition: int, offsets: range, selection: Selection, topics: Topics
) -> range:
    """From the first posting seen since one time to the last one seen before the other."""
    start = offsets.start if selection.since is None else offsets.stop
    end = offsets.stop if selection.until is None else offsets.start
    for record in read(topics.settings, topic, partition, offsets):
        for posting, timestamp in _postings(record, topics):
            if (seconds := time_of(posting, kafka_time(timestamp))) is None:
                continue
            if selection.since is not None and seconds * 1000 >= selection.since:
                start = min(start, record.offset)
            if selection.until is not None and seconds * 1000 < selection.until:
                end = record.offset + 1
        if selection.until is None and start < offsets.stop:
            break
    return range(min(start, end), end)


def _postings(record: Record, topics: Topics) -> list[tuple[Posting, int]]:
    if record.topic != topics.ordered:
        found = read_message(record.value, topics.settings, kafka_time(record.timestamp))
        return [(posting, record.timestamp) for posting in found if isinstance(posting, Posting)]
    if isinstance(entry := parse(record), Entry) and (posting := entry.posting):
        return [(posting, entry.timestamp)]
    return []
