import multiprocessing
from datetime import datetime

import msgspec
import pytest

from samejob.features.extractor import Extractor
from samejob.matching.market import Market
from samejob.service.planning import Selection, open_replay
from samejob.service.topics import Topics
from tests.servers import Pipeline
from tests.service.ads import ads, expected, orders

POSTINGS = ads(4000, seed=5)
TOPICS = ["postings.ordered", "postings.raw"]


@pytest.fixture(scope="module")
def live(servers):
    with Pipeline(servers) as pipeline:
        worker = pipeline.start_worker()
        pipeline.events = pipeline.feed(POSTINGS[:900], orders(POSTINGS[:900])[:2], POSTINGS[900:])
        worker.stop()
        yield pipeline


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("samejob.batch.deciding.has_second_core", lambda: True)


def begin(live, name, topic, from_offset=None, **settings):
    topics = Topics(msgspec.structs.replace(live.settings, **settings))
    (replay,), _ = open_replay(name, Selection(topic, from_offset=from_offset), topics, live.redis)
    return replay


@pytest.mark.parametrize("topic", TOPICS)
def test_the_verdicts_and_the_window_are_the_live_ones(live, topic):
    replay = begin(live, name := f"same-{topic[9:]}", topic, from_offset=700)
    assert sum(bool(multiprocessing.active_children()) for _ in replay.run()) > 5

    assert live.messages(replay.output) == live.messages()[len(expected(POSTINGS[:700])) :]
    for table in ("postings", "vectors", "skills", "state", "decisions", "verdicts"):
        assert live.table(table, f"replay.{name}") == live.table(table)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("topic", TOPICS)
def test_it_goes_on_alone_when_the_other_processes_are_killed(live, topic):
    replay = begin(live, f"killed-{topic[9:]}", topic)
    for _ in replay.run():
        for child in multiprocessing.active_children():
            child.kill()

    assert live.messages(replay.output) == live.messages()
    assert live.store(f"replay.{replay.name}").head().finished


def test_an_entry_that_trips_the_detector_is_skipped(live, monkeypatch):
    fatal, decide = next(p for p in POSTINGS[2200:] if "title" in p), Market.decide
    events = [event for event in live.events if event is not fatal]
    wanted, time = expected(events), datetime.fromisoformat(fatal["seen_at"]).timestamp()

    def trip(market, event):
        messages = decide(market, event)
        if getattr(event, "time", None) == time:
            raise IndexError("halfway")
        return messages

    monkeypatch.setattr(Market, "decide", trip)
    replay = begin(live, "tripped", TOPICS[0])
    assert [*replay.run()][-1] == len(live.events)

    assert (live.messages(replay.output), replay.rejected) == (wanted, 1)


def test_another_window_length_reuses_the_features(live, monkeypatch):
    wanted = expected(live.events, window_days=10)
    monkeypatch.delattr(Extractor, "sight")
    replay = begin(live, "short", TOPICS[0], window_days=10.0)
    assert [*replay.run()][-1] == len(live.events)

    assert live.messages(replay.output) == wanted
