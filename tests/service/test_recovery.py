import msgspec
from confluent_kafka import ConsumerGroupTopicPartitions, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewPartitions

from samejob.service.kafka import client_config
from tests.servers import until
from tests.service.ads import ads, expected, orders


def test_a_lost_or_rolled_back_redis_is_rebuilt_with_its_decisions_and_forgets(pipeline):
    postings = ads(900)
    worker = pipeline.start_worker()
    events = pipeline.feed(postings[:200])
    roll_back = pipeline.back_up()
    events += pipeline.feed(postings[200:400], orders(postings[:400]))
    tables = {
        name: pipeline.table(name) for name in ("postings", "skills", "decisions", "verdicts")
    }

    for loss in (roll_back, pipeline.lose_redis):
        offset = pipeline.store().head().offset
        loss()
        until(lambda o=offset: (head := pipeline.store().head()) and head.offset == o, "a rebuild")
        assert {name: pipeline.table(name) for name in tables} == tables
    pipeline.redis.delete(f"{pipeline.settings.prefix}samejob:live:default:postings")
    worker.kill()
    pipeline.start_worker()
    events += pipeline.feed(postings[400:])

    assert pipeline.messages() == expected(events)
    assert len(pipeline.deliveries()) == len(pipeline.messages())
    assert len(worker.said("rebuilding")) == 2


def test_a_worker_stops_when_neither_redis_nor_the_history_holds_the_window(pipeline):
    postings = ads(200)
    worker = pipeline.start_worker()
    split, _, _ = decided = orders(postings)
    pipeline.feed(postings[:10], decided, postings[10:])
    pipeline.cut(pipeline.topics.ordered, 50)
    pipeline.lose_redis()

    assert worker.process.wait(60) == 1
    assert worker.said("--accept-loss")

    pipeline.start_worker("--accept-loss")
    before = pipeline.messages()
    pipeline.feed([postings[-1] | {"id": "copy"}])
    *old, new = pipeline.messages()
    assert old == before
    assert new["job_id"] == before[-1]["job_id"]
    assert any(split.a.id.encode() in key + row for key, row in pipeline.table("decisions").items())


def test_a_deleted_history_is_not_taken_for_a_first_start(pipeline):
    postings = ads(60)
    worker = pipeline.start_worker()
    pipeline.feed(postings[:30])
    assert worker.stop() == 0
    roll_back = pipeline.back_up()
    pipeline.topics.delete(pipeline.topics.ordered)

    assert "built from another" in pipeline.run("worker", status=1).stderr
    pipeline.lose_redis()
    assert "does not account for" in pipeline.run("worker", status=1).stderr

    roll_back()
    pipeline.start_worker("--accept-loss")
    pipeline.feed(postings[30:])
    assert pipeline.messages() == expected(postings)


def test_aborted_records_are_not_scored_and_their_gaps_lose_nothing(pipeline):
    kept, aborted = ads(120), ads(120, seed=1)
    producer = Producer(client_config(pipeline.settings) | {"transactional.id": "scraper"})
    producer.init_transactions()
    worker = pipeline.start_worker()
    for at in range(0, 120, 20):
        for postings, end in (
            (aborted, producer.abort_transaction),
            (kept, producer.commit_transaction),
        ):
            producer.begin_transaction()
            for posting in postings[at : at + 20]:
                producer.produce(pipeline.topics.raw, msgspec.json.encode(posting), partition=0)
            producer.flush()
            end()
        if at == 40:
            assert worker.stop() == 0
            pipeline.start_worker(wait=False)
    until(lambda: len(pipeline.messages()) >= len(expected(kept)), "the committed postings")
    pipeline.settle()

    assert pipeline.messages() == expected(kept)


def test_reset_offsets_score_nothing_again_but_a_recreated_topic_is_scored(pipeline):
    postings, topics = ads(200), pipeline.topics
    worker = pipeline.start_worker()
    pipeline.feed(postings[:100])
    assert worker.stop() == 0
    admin = AdminClient(client_config(pipeline.settings))
    start = [ConsumerGroupTopicPartitions(topics.group, [TopicPartition(topics.raw, 0, 0)])]
    admin.alter_consumer_group_offsets(start)[topics.group].result()
    worker = pipeline.start_worker()
    pipeline.settle()
    assert pipeline.messages() == expected(postings[:100])
    assert "dropped 100 records" in (status := pipeline.run("status").stdout)
    assert "samejob replay" in status

    topics.delete(topics.raw)
    topics.create(topics.raw)
    pipeline.send(postings[100:])
    pipeline.settle()
    assert worker.said("made again")
    assert pipeline.messages() == expected(postings)


def test_a_worker_refuses_a_window_that_does_not_fit(pipeline):
    worker = pipeline.start_worker()
    pipeline.feed(ads(5))
    assert worker.stop() == 0

    refusal = pipeline.run("worker", "--window-days=7", status=1).stderr
    assert "window_days is 60.0 there and 7.0 here" in refusal.replace("60 ", "60.0 ")
    assert "samejob replay" in refusal

    key = f"{pipeline.settings.prefix}samejob:live:default:head"
    pipeline.redis.set(key, pipeline.redis.get(key).replace(b'"format":1', b'"format":99'))
    assert "stored in format 99" in pipeline.run("worker", status=1).stderr

    admin = AdminClient(client_config(pipeline.settings))
    ordered = pipeline.topics.ordered
    admin.create_partitions([NewPartitions(ordered, 4)])[ordered].result()
    until(lambda: len(pipeline.topics.partitions(ordered)) == 4, "the new partitions")
    assert "gained partitions" in pipeline.run("worker", status=1).stderr
