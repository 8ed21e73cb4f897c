import json

from samejob.detector import Detector
from samejob.service.kafka import Record, Sender
from samejob.service.prepare import prepare_postings
from tests.servers import until
from tests.service.ads import ads, expected, jobs


def test_publish_worker_and_tail_give_the_verdicts_of_scan(pipeline, tmp_path):
    postings = [ad for ad in ads(300) if "title" in ad]
    file = tmp_path / "newest-first.jsonl"
    file.write_text("".join(f"{json.dumps(ad)}\n" for ad in reversed(postings)))
    pipeline.run("publish", file)
    pipeline.start_worker()

    tailed = pipeline.run("tail", "--from-start", "--count", len(postings), "--idle", 60)

    scanned = pipeline.run("scan", file)
    assert sorted(tailed.stdout.splitlines()) == sorted(scanned.stdout.splitlines())
    assert '"duplicate"' in tailed.stdout
    for record in pipeline.topics.records(pipeline.topics.dedup):
        assert record.key.decode() == json.loads(record.value)["job_id"]


def test_copies_in_partitions_of_two_workers_are_one_job(pipeline):
    first, second = pipeline.start_worker(), pipeline.start_worker()
    raw = f"{pipeline.topics.raw}/"
    until(
        lambda: all(
            sum(name.startswith(raw) for name in worker.partitions()) == 1
            for worker in (first, second)
        ),
        "each worker to have one raw partition",
    )
    originals = [ad for ad in ads(100) if "title" in ad]
    pipeline.send(originals, partition=0)
    pipeline.send([ad | {"source": f"copy of {ad['source']}"} for ad in originals], partition=1)
    pipeline.settle()

    job_of = jobs(pipeline.messages())
    for ad in originals:
        assert job_of[ad["source"], ad["id"]] == job_of[f"copy of {ad['source']}", ad["id"]]


def test_sigterm_drains_and_the_next_worker_goes_on_without_a_repeat(pipeline):
    postings = ads(6000)
    worker = pipeline.start_worker()
    pipeline.send(postings)
    until(lambda: (head := pipeline.store().head()) and head.sequence, "the first verdicts")
    assert worker.stop() == 0

    pipeline.start_worker()
    pipeline.settle()

    assert pipeline.messages() == expected(postings)
    assert len(pipeline.deliveries()) == len(pipeline.messages())
    assert not [line for line in worker.lines() if line["level"] != "info"]


def test_a_market_that_only_another_worker_knows_is_still_decided(pipeline):
    posting = ads(1)[0] | {"market": "new"}
    raw = Record(pipeline.topics.raw, 0, 0, -1, None, json.dumps(posting).encode())
    (prepared,) = prepare_postings(raw, "elsewhere", Detector(markets=["new"]))
    sender, topics = Sender(pipeline.settings), pipeline.topics
    sender.send(topics.ordered, *prepared, partition=topics.partition_of("new"))
    sender.flush()
    pipeline.start_worker()
    pipeline.settle()

    assert pipeline.messages() == expected([posting], markets=["new"])


def test_markets_are_kept_apart(pipeline):
    pipeline.values["markets"] = ("de", "uk", "us")
    postings = ads(60)
    pipeline.send([ad | {"market": name} for ad in postings for name in ("de", "uk", "us")])
    pipeline.start_worker()
    pipeline.settle()

    assert pipeline.messages() == [
        message
        for name in ("de", "uk", "us")
        for message in expected([ad | {"market": name} for ad in postings], markets=(name,))
    ]
