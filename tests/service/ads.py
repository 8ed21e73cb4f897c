"""Invented postings, and what the library says about them: the yardstick for the service."""

import json
import random
from datetime import UTC, datetime, timedelta

import msgspec

from samejob.detector import Detector
from samejob.intake.posting import Ref
from samejob.intake.records import read_record
from samejob.matching.events import Decision, Forget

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


def expected(events, detector=None, **settings):
    """The messages that the library gives for postings and orders, as the CRM would parse them."""
    detector = detector or Detector(**settings)
    messages = []
    for event in events:
        if isinstance(event, dict):
            event = detector.prepare(read_record(event, detector.settings))
        messages += [json.loads(msgspec.json.encode(message)) for message in detector.decide(event)]
    return messages


def orders(postings, **settings):
    """A split of the last duplicate, a merge of the last two jobs, and a forget."""
    verdicts = [m for m in expected(postings, **settings) if m["type"] == "verdict"]
    copy = [verdict for verdict in verdicts if verdict["reason"] == "similar"][-1]
    *_, gone, a, b = [ref(verdict) for verdict in verdicts if verdict["verdict"] == "unique"]
    return [
        Decision(a=ref(copy), b=ref(copy["duplicate_of"]), same=False),
        Decision(a=a, b=b, same=True),
        Forget(posting=gone),
    ]


def story():
    """Messages of every type."""
    postings = ads(40)
    return expected([*postings, *orders(postings), postings[0] | {"closed": True}])


def ref(posting):
    return Ref(posting["source"], posting["id"])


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
