import json
import subprocess

import pytest

from samejob.features.lookups import posting_key
from samejob.service.planning import Selection, open_replay
from tests.servers import SAMEJOB, Pipeline, until
from tests.service.ads import ads, expected, groups, jobs, orders

POSTINGS = ads(1200, hours_apart=3)  # two and a half windows
OTHER = ("--window-days", "10")


@pytest.fixture(scope="module")
def live(servers):
    """A pipeline that has run, which replays must leave as it is."""
    with Pipeline(servers) as pipeline:
        pipeline.start_worker()
        decided = orders(POSTINGS[:700])[:2]
        pipeline.events = pipeline.feed(POSTINGS[:700], decided, POSTINGS[700:])
        before = pipeline.deliveries(), pipeline.store().head()
        yield pipeline
        assert (pipeline.deliveries(), pipeline.store().head()) == before


def test_unchanged_settings_give_the_live_verdicts_byte_for_byte(live):
    assert "scored 1,202 records" in live.run("replay", "same").stderr

    assert sorted(live.deliveries(live.topics.replay("same"))) == sorted(live.deliveries())
    assert live.run("diff", "same").stdout == ""
    assert "has finished" in live.run("replay", "same", status=1).stderr
    live.run("replay", "same", "--delete")
    assert not [key for key in live.stored_keys() if b"replay.same" in key]


def test_a_range_of_time_is_scored_in_a_window_warmed_from_before_it(live):
    since, until_ = POSTINGS[800]["seen_at"], POSTINGS[900]["seen_at"]
    live.run("replay", "range", "--since", since, "--until", until_)

    first, last = len(expected(live.events[:802])), len(expected(live.events[:902]))
    assert live.messages(live.topics.replay("range")) == live.messages()[first:last]


def test_a_raw_topic_is_merged_by_timestamp_and_cannot_be_promoted(live):
    live.run("replay", "raw", "--topic", "postings.raw", "--from-offset", 500)

    first = len(expected(POSTINGS[:500]))
    assert live.messages(live.topics.replay("raw")) == live.messages()[first:]
    assert "only a replay of" in live.run("promote", "raw", status=1).stderr


@pytest.mark.parametrize("topic", ["postings.ordered", "postings.raw"])
def test_an_interrupted_replay_resumes_and_stops_at_the_end_that_it_first_saw(pipeline, topic):
    pipeline.start_worker()
    pipeline.feed(POSTINGS[:1100])
    (replay,), _ = open_replay("half", Selection(topic), pipeline.topics, pipeline.redis)
    assert next(replay.run()) == 500
    pipeline.feed(POSTINGS[1100:])

    assert "has not finished" in pipeline.run("diff", "half", status=1).stderr
    assert "other settings" in pipeline.run("replay", "half", *OTHER, status=1).stderr
    assert "Resuming" in pipeline.run("replay", "half", "--topic", topic).stderr

    assert pipeline.messages(pipeline.topics.replay("half")) == expected(POSTINGS[:1100])


def test_promote_corrects_just_what_diff_lists_and_workers_switch_by_themselves(pipeline):
    worker = pipeline.start_worker()
    pipeline.feed(POSTINGS[:800])
    pipeline.run("replay", "short", *OTHER)
    changes = [json.loads(line) for line in pipeline.run("diff", "short").stdout.splitlines()]
    before, roll_back = pipeline.messages(), pipeline.back_up()
    assert {change["change"] for change in changes} >= {"splits"}
    assert all(change["live"]["reason"] and change["replay"]["reason"] for change in changes)

    assert "--window-days 10" in pipeline.run("promote", "short").stdout

    corrections = pipeline.messages()[len(before) :]
    assert [(c["type"], c["source"], c["id"], c["previous_job_id"]) for c in corrections] == [
        ("correction", c["source"], c["id"], c["live"]["job_id"]) for c in changes
    ]
    assert groups(pipeline.messages()) == groups(expected(POSTINGS[:800], window_days=10))
    after = jobs(pipeline.messages())
    for group in groups(before) & groups(pipeline.messages()):
        assert all(after[posting] == jobs(before)[posting] for posting in group)

    pipeline.feed(POSTINGS[800:1000])
    assert worker.stop() == 0
    assert "do not fit" in pipeline.run("worker", status=1).stderr
    pipeline.lose_redis()
    worker = pipeline.start_worker(*OTHER)
    pipeline.feed(POSTINGS[1000:1100])
    roll_back()  # to before the promote
    pipeline.feed(POSTINGS[1100:])
    assert groups(pipeline.messages()) == groups(expected(POSTINGS, window_days=10))


def test_a_promote_under_load_leaves_no_posting_unanswered(pipeline):
    postings = [ad for ad in ads(10_000, hours_apart=3) if "title" in ad]
    pipeline.start_worker()
    pipeline.feed(postings[:600])
    pipeline.run("replay", "short", *OTHER)
    promote = subprocess.Popen([*SAMEJOB, "promote", "short"], env=pipeline.environment)
    sent = 600

    def keep_sending():
        nonlocal sent
        pipeline.send(postings[sent : (sent := min(sent + 20, 9000))])
        return promote.poll() is not None

    until(keep_sending, "the promote")
    pipeline.feed(postings[sent : (sent := sent + 100)])

    assert promote.returncode == 0
    messages = pipeline.messages()
    assert sum(message["type"] == "verdict" for message in messages) == sent
    assert groups(messages) == groups(expected(postings[:sent], window_days=10))
    founders = [m["job_id"] for m in messages if m.get("verdict") == "unique"]
    assert len(founders) == len(set(founders))


def test_a_forgotten_text_is_in_no_window_and_no_later_replay(pipeline):
    secret = POSTINGS[0] | {"id": "secret", "title": "Zookeeper", "description": "Ask Quill."}
    key = posting_key(secret["source"], "secret")
    pipeline.start_worker()
    pipeline.feed([secret, *POSTINGS[:20]])
    pipeline.run("replay", "early")
    assert b"ookeeper" in pipeline.table("postings")[key]
    assert "Quill" in pipeline.store().verdicts([key])[0].posting.description

    pipeline.run("forget", secret["source"], "secret")
    pipeline.settle()

    assert pipeline.messages()[-1]["type"] == "forgotten"
    assert key not in pipeline.table("postings")
    log = f"{pipeline.settings.prefix}samejob:live:default:log"
    until(lambda: "ookeeper" not in repr(pipeline.redis.xrange(log)), "the log to be cut")
    pipeline.run("replay", "late", "--to-offset", 10)
    assert b"Quill" not in b"".join(pipeline.deliveries(pipeline.topics.replay("late")))
    for window in ("live", "replay.early", "replay.late"):
        (verdict,) = pipeline.store(window).verdicts([key])
        assert not verdict or not verdict.posting.description
