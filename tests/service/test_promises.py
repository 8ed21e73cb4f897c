"""Whatever the steps, restarts and takeovers, the messages are those of the library."""

import itertools
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.batch.chunks import batches
from samejob.detector import Detector
from samejob.features.lookups import posting_key
from samejob.matching.market import Market
from samejob.service.kafka import Record, Sender
from samejob.service.owner import Owner
from samejob.service.past import BATCH
from samejob.service.prepare import prepare_order, prepare_postings
from samejob.service.published import deliver_leftovers
from samejob.service.replica import Replica
from samejob.service.store import LOG_LENGTH, Overtaken
from samejob.service.writer import Writer
from tests.servers import Pipeline
from tests.service.ads import ads, expected, orders

POSTINGS = ads(400, hours_apart=12)
EVENTS = [*POSTINGS[:250], *orders(POSTINGS[:250]), *POSTINGS[250:]]
_windows = (f"window-{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def shared(servers):
    with Pipeline(servers) as pipeline:
        pipeline.sender = Sender(pipeline.settings)
        yield pipeline


def history(events, pipeline):
    detector, records = Detector(pipeline.settings), []
    for offset, event in enumerate(events):
        raw = Record("raw", 0, offset, -1, None, msgspec.json.encode(event))
        if isinstance(event, dict):
            (prepared,) = prepare_postings(raw, "raw", detector)
        else:
            prepared = prepare_order(raw, "decisions", pipeline.settings)
        records.append(raw._replace(key=b"default", value=prepared.entry))
    return records


def writer(pipeline, window):
    topics = pipeline.topics
    made = Writer(pipeline.settings, pipeline.store(window), topics, pipeline.sender, topics.dedup)
    made.follow()
    return made


def step(writer, records):
    answers = writer.write_history(records, records[-1].offset + 1)
    return [json.loads(msgspec.json.encode(answer.message)) for answer in answers]


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.integers(1, len(EVENTS) - 1),
        st.sampled_from(["go on", "restart", "standby takes over", "prepare repeats"]),
        max_size=12,
    )
)
def test_any_split_and_any_restart_give_the_same_messages(shared, cuts):
    window, records = next(_windows), history(EVENTS, shared)
    active, standby, messages = writer(shared, window), writer(shared, window), []
    for start, end in itertools.pairwise([0, *sorted(cuts), len(records)]):
        match cuts.get(start):
            case "restart":
                active = writer(shared, window)
            case "standby takes over":
                active, standby = standby, active
                active.follow()
            case "prepare repeats":
                start //= 2
        messages += step(active, records[start:end])
    assert messages == expected(EVENTS)


def test_of_two_writers_the_late_one_stores_and_publishes_nothing(pipeline):
    pipeline.sender, records = Sender(pipeline.settings), history(POSTINGS[:20], pipeline)
    frozen, successor = writer(pipeline, "live"), writer(pipeline, "live")
    step(successor, records[:10])

    with pytest.raises(Overtaken):
        step(frozen, records[5:])

    assert pipeline.messages() == expected(POSTINGS[:10])
    frozen.follow()
    step(frozen, records[10:])
    assert pipeline.messages() == expected(POSTINGS[:20])


def test_what_was_stored_and_not_published_is_published_by_the_next_writer(pipeline, monkeypatch):
    pipeline.sender, records = Sender(pipeline.settings), history(POSTINGS[:20], pipeline)
    dying = writer(pipeline, "live")
    monkeypatch.setattr(dying.sender, "send", lambda *_, **__: exit())
    with pytest.raises(SystemExit):
        step(dying, records)
    assert not pipeline.deliveries()

    for _ in range(2):
        deliver_leftovers(pipeline.store(), Sender(pipeline.settings), pipeline.topics.dedup)

    assert pipeline.messages() == expected(POSTINGS[:20])
    assert len(pipeline.deliveries()) == len(pipeline.messages())


def test_redis_and_a_follower_stay_flat_over_many_windows(shared, monkeypatch):
    monkeypatch.setattr("samejob.service.store.LOG_LENGTH", LOG_LENGTH // 50)
    window, sizes = next(_windows), []
    active, follower = writer(shared, window), Replica(shared.settings, shared.store(window))
    for records in batches(history(ads(8000, hours_apart=3), shared), BATCH):  # 16 windows
        step(active, records)
        follower.follow()
        keys = [key for key in shared.stored_keys() if f":{window}:".encode() in key]
        sizes.append(sum(shared.redis.memory_usage(key, samples=0) for key in keys))
        assert len(follower.market) == len(active.market)

    assert sizes[-1] < 1.3 * max(sizes[3:6])
    assert shared.table("verdicts", window).keys() <= shared.table("postings", window).keys()
    assert len(active.market) < 1500


def test_an_entry_that_trips_the_detector_is_rejected_and_the_rest_go_on(pipeline, monkeypatch):
    postings, decide = ads(6, seed=3), Market.decide

    def trip(market, event):
        messages = decide(market, event)
        if event.posting.id == "fatal":
            raise IndexError("halfway")
        return messages

    monkeypatch.setattr(Market, "decide", trip)
    topics, sender = pipeline.topics, Sender(pipeline.settings)
    owner = Owner(pipeline.settings, pipeline.store(), topics, sender, lambda: None, False)
    for record in history([*postings[:3], postings[0] | {"id": "fatal"}, *postings[3:]], pipeline):
        sender.send(topics.ordered, record.key, record.value, partition=owner.partition)
    sender.flush()
    owner.advance(list(topics.records(topics.ordered)))

    assert pipeline.messages() == expected(postings)
    assert [(r["offset"], "halfway" in r["cause"]) for r in pipeline.rejections()] == [(3, True)]

    stored = pipeline.table("postings")
    pipeline.lose_redis()
    monkeypatch.setattr(topics, "committed", lambda *_: 7)
    Owner(pipeline.settings, pipeline.store(), topics, sender, lambda: None, False).advance([])
    assert pipeline.table("postings") == stored


def test_a_posting_seen_again_keeps_its_first_verdict_and_its_newest_text(shared):
    ad, key = POSTINGS[0], posting_key(POSTINGS[0]["source"], POSTINGS[0]["id"])
    edited = ad | {"description": "Newer text.", "seen_at": POSTINGS[2]["seen_at"]}
    late = ad | {"description": "Older text.", "seen_at": POSTINGS[1]["seen_at"]}
    active = writer(shared, next(_windows))
    step(active, history([ad, edited, late], shared))

    assert active.store.first_verdicts([key])[0].verdict == "unique"
    assert active.store.verdicts([key])[0].posting.description == "Newer text."
