import sqlite3
import subprocess
import sys
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from examples import crm
from samejob.service.kafka import Sender
from tests.servers import until
from tests.service.ads import jobs, story

MESSAGES = story()


def table(database):
    return {
        (s, i): job for s, i, job in database.execute("SELECT source, id, job_id FROM postings")
    }


def after(messages):
    database = sqlite3.connect(":memory:")
    database.executescript(crm.SCHEMA)
    for message in messages:
        crm.apply(database, message)
    return database


@given(st.permutations(MESSAGES + MESSAGES[::3] + [{"type": "from the future"}]))
def test_any_order_and_any_redelivery_give_the_same_tables(shuffled):
    query = "SELECT * FROM postings ORDER BY 1, 2, 3"
    with closing(after(shuffled)) as database, closing(after(MESSAGES)) as in_order:
        assert table(database) == jobs(MESSAGES)
        assert database.execute(query).fetchall() == in_order.execute(query).fetchall()


def test_it_follows_the_topic_when_corrections_come_first(pipeline, tmp_path):
    assert {m["type"] for m in MESSAGES} == {"verdict", "correction", "closed", "forgotten"}
    sender = Sender(pipeline.settings)
    for message in MESSAGES[::-1] + MESSAGES[:10]:
        sender.send(pipeline.topics.dedup, message["job_id"], crm.json.dumps(message).encode())
    sender.flush()
    file = tmp_path / "crm.db"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(crm.SCHEMA)
        consumer = subprocess.Popen([sys.executable, crm.__file__, file], env=pipeline.environment)
        try:
            until(lambda: table(database) == jobs(MESSAGES), "the CRM to be right")
        finally:
            consumer.kill()
            consumer.wait()
