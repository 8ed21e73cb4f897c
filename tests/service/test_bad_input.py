import base64
import json

import jsonschema
from confluent_kafka import Producer

from samejob.service.kafka import MESSAGE_LIMIT, Sender, client_config
from samejob.service.schemas import documents
from tests.service.ads import ads, expected

AD = {"source": "board", "id": "x", "title": "Welder", "description": "MIG and TIG welding."}

# Each message, and the field that its rejection names.
BAD = [
    (b"<html>502 Bad Gateway</html>", None),
    (None, None),
    (b"", None),
    (b'{"title": "Caf\xe9 manager"}', None),
    (b"[" * 200_000, None),
    (b'{"title": "x", "meta": ' + b'{"a": ' * 5000 + b"1" + b"}" * 5001, None),
    (b"42", None),
    (AD | {"title": {"en": ["Welder"]}, "description": 7.5}, "title"),
    (AD | {"seen_at": "9999-01-01T00:00:00Z"}, "seen_at"),
    (AD | {"seen_at": "2999-01-01T00:00:00Z"}, "seen_at"),
    (AD | {"market": "atlantis"}, "market"),
    (AD | {"description": "weld " * 190_000}, "description"),
]


def test_each_bad_message_is_rejected_with_its_cause_and_the_rest_is_scored(pipeline):
    postings = ads(len(BAD))
    mixed = [m for (bad, _), posting in zip(BAD, postings, strict=True) for m in (bad, posting)]
    worker = pipeline.start_worker()
    pipeline.send(mixed)
    pipeline.settle()

    assert pipeline.messages() == expected(postings)
    rejections = pipeline.rejections()
    assert [rejection["offset"] for rejection in rejections] == list(range(0, len(mixed), 2))
    schema = json.loads(documents()["postings.rejected.schema.json"])
    for rejection, (message, field) in zip(rejections, BAD, strict=True):
        jsonschema.validate(rejection, schema)
        assert rejection["cause"]
        assert "samejob failed" not in rejection["cause"]
        assert field is None or rejection["field"] == field
        if isinstance(message, bytes):
            assert base64.b64decode(rejection["original"]) == message
    assert 'samejob_rejections_total{source="board"} 5.0' in worker.get("/metrics")[1]
    assert "rejected" in pipeline.run("tail", "--rejected", "--from-start", "-n3", "--text").stdout


def test_a_huge_message_and_junk_on_our_own_topics_stop_nothing(pipeline):
    topics = pipeline.topics
    worker = pipeline.start_worker()
    # Compressed, it passes the broker's limit.
    options = {"message.max.bytes": 50_000_000, "compression.type": "zstd"}
    producer = Producer(client_config(pipeline.settings) | options)
    huge = json.dumps(AD | {"description": "\x01" * 5_000_000}).encode()
    producer.produce(topics.raw, huge, key=b"k" * 2_000_000, partition=0)
    assert not producer.flush(60)
    sender = Sender(pipeline.settings)
    sender.send(topics.decisions, None, b'{"type": "decision"}')
    sender.send(topics.ordered, "default", b"junk", partition=topics.partition_of("default"))
    sender.flush()
    postings = pipeline.feed(ads(3))

    assert pipeline.messages() == expected(postings)
    rejections = {rejection["topic"]: rejection for rejection in pipeline.rejections()}
    assert set(rejections) == {topics.raw, topics.decisions, topics.ordered}
    assert rejections[topics.raw]["size"] == len(huge)
    assert huge.startswith(base64.b64decode(rejections[topics.raw]["original"]))
    assert max(map(len, pipeline.deliveries(topics.rejected))) < MESSAGE_LIMIT
    assert worker.get("/ready") == (200, "ok\n")


def test_rejected_messages_can_be_sent_again_after_a_fix(pipeline):
    worker = pipeline.start_worker()
    pipeline.send([AD | {"market": "uk"}, b"not JSON"])
    pipeline.settle()
    assert worker.stop() == 0

    pipeline.start_worker("--markets=default", "--markets=uk")
    assert "Sent: 1" in pipeline.run("resend", "--cause", "market").stderr
    pipeline.settle()

    assert [(message["market"], message["id"]) for message in pipeline.messages()] == [("uk", "x")]
    assert len(pipeline.rejections()) == 2
