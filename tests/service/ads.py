"""Invented postings, and what the library says about them: the yardstick for the service."""

import json
import random
from datetime import UTC, datetime, timedelta

import msgspec

from samejob.detector import Detector
from samejob.intake.records import read_record

START = datetime(2025, 1, 6, tzinfo=UTC)
TITLES = ["Data Engineer", "Backend Developer", "Platform Engineer", "SAP Consultant", "QA Analyst"]
CITIES = ["Berlin, Germany", "Hamburg, Germany", "London, UK", "Austin, TX", "Vienna, Austria"]
SKILLS = [
    *("Python", "Java", "SQL", "Kafka", "Kubernetes", "Docker", "Terraform", "React", "Spark"),
    *("Airflow", "PostgreSQL", "Linux", "Azure", "AWS", "TypeScript", "C++", "Jenkins", "Scala"),
]


def ads(count, seed=0, hours_apart=1.0):
    """New jobs, copies with more or less changed, postings seen again, and closes."""
    rng = random.Random(seed)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]

    def words(number):
        return " ".join("".join(rng.choices(syllables, k=3)) for _ in range(number))

    made, postings = [], []
    for number in range(count):
        kind = rng.random() if made else 1
        earlier = rng.choice(made[-200:]) if made else {}
        identity = {"source": rng.choice(["board", "careers"]), "id": f"{seed}-{number}"}
        if kind < 0.04:
            posting = {"source": earlier["source"], "id": earlier["id"], "closed": True}
        elif kind < 0.12:
            posting = earlier
        elif kind < 0.45:
            kept = earlier["description"].split()[: rng.randrange(10, 120)]
            posting = earlier | identity | {"description": f"{' '.join(kept)} {words(30)}"}
        else:
            posting = identity | {
                "title": rng.choice(TITLES),
                "company": f"{words(1).title()} GmbH",
                "location": rng.choice(CITIES),
                "description": f"{words(40)}. {', '.join(rng.sample(SKILLS, 5))}. {words(60)}.",
            }
        if "title" in posting:
            made.append(posting)
        time = START + timedelta(hours=number * hours_apart)
        postings.append(posting | {"seen_at": time.isoformat()})
    return postings


def expected(postings, detector=None, **settings):
    """The messages that the library gives for these postings, as the CRM would parse them."""
    detector = detector or Detector(**settings)
    return [
        json.loads(msgspec.json.encode(message))
        for posting in postings
        for message in detector.decide(detector.prepare(read_record(posting, detector.settings)))
    ]


def jobs(messages):
    """Each posting's job, after messages in sequence."""
    job_of = {}
    for message in messages:
        if message["type"] in ("verdict", "correction"):
            job_of[message["source"], message["id"]] = message["job_id"]
        elif message["type"] == "forgotten":
            job_of.pop((message["source"], message["id"]), None)
    return job_of


def groups(messages):
    """Which postings are one job, whatever its id."""
    members = {}
    for posting, job_id in jobs(messages).items():
        members.setdefault(job_id, set()).add(posting)
    return {frozenset(group) for group in members.values()}
