"""A CRM's side of `postings.dedup`, in SQLite: python examples/crm.py crm.db

Messages come at least once, and those about one posting can come in any order, because a correction
moves it to another key. One rule copes with both: each fact keeps the sequence number that set it,
and only a higher one replaces it.
"""

import argparse
import json
import os
import sqlite3

from confluent_kafka import Consumer, KafkaException

SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (
    market TEXT, source TEXT, id TEXT, name TEXT, value, sequence INTEGER,
    PRIMARY KEY (market, source, id, name)
);
CREATE VIEW IF NOT EXISTS postings AS
    SELECT market, source, id,
        max(iif(name = 'job_id', value, NULL)) AS job_id,
        max(iif(name = 'title', value, NULL)) AS title,
        max(iif(name = 'open', value, NULL)) AS open
    FROM facts GROUP BY market, source, id HAVING job_id IS NOT NULL;
CREATE VIEW IF NOT EXISTS jobs AS
    SELECT job_id, min(title) AS title, count(*) AS postings, max(open) AS open
    FROM postings GROUP BY job_id;
"""

UPSERT = """
INSERT INTO facts VALUES (:market, :source, :id, :name, :value, :sequence)
ON CONFLICT DO UPDATE SET value = :value, sequence = :sequence WHERE :sequence > sequence
"""


def facts(message: dict) -> dict:
    match message["type"]:
        case "verdict" if not message.get("stale"):
            posting = message["posting"]
            is_open = not posting.get("closed")
            return {"job_id": message["job_id"], "title": posting.get("title"), "open": is_open}
        case "verdict" | "correction":
            return {"job_id": message["job_id"]}
        case "closed":
            return {"open": False}
        case "forgotten":  # the empty facts stay, so that a redelivery cannot bring it back
            return {"job_id": None, "title": None, "open": None}
    return {}  # a type from a later version


def apply(database: sqlite3.Connection, message: dict) -> None:
    for name, value in facts(message).items():
        database.execute(UPSERT, message | {"name": name, "value": value})


def main() -> None:
    parser = argparse.ArgumentParser(description="Keep jobs and postings in SQLite.")
    parser.add_argument("database")
    path, prefix = parser.parse_args().database, os.environ.get("SAMEJOB_PREFIX", "")
    database = sqlite3.connect(path)
    database.executescript(SCHEMA)
    consumer = Consumer(
        {
            "bootstrap.servers": os.environ.get("SAMEJOB_BROKERS", "127.0.0.1:9092"),
            "group.id": f"{prefix}example-crm",
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
        }
    )
    consumer.subscribe([f"{prefix}postings.dedup"])
    try:
        while True:
            if records := consumer.consume(500, timeout=1):
                with database:
                    for record in records:
                        if record.error():
                            raise KafkaException(record.error())
                        apply(database, json.loads(record.value()))
                consumer.commit(asynchronous=False)  # only once the database has them
    except KeyboardInterrupt:
        pass
    finally:
        consumer.close()


if __name__ == "__main__":
    main()
