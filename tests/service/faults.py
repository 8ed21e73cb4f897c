"""The fault suite: postings flow while workers, the broker and Redis fail at seeded moments.

`make faults` is the long run; `test_faults.py` is a short one.
"""

import argparse
import itertools
import random
import shutil
import signal
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec

from infra import services
from samejob.detector import Detector
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.intake.records import read_record
from samejob.service.entries import parse
from samejob.service.store import connect
from samejob.settings import Settings
from tests.servers import Pipeline, Servers, until
from tests.service.ads import ads

PATIENCE = 900
TAKEOVER_SECONDS = 15
OTHER_FAULTS = [
    *("freeze", "join_and_leave", "restart_broker"),
    *("restart_redis", "roll_redis_back", "fill_redis", "empty_redis"),
]


class Storm:
    """Each fault is a method. It gets `send`, which puts more postings on their way."""

    def __init__(self, pipeline, seed):
        self.pipeline, self.rng = pipeline, random.Random(seed)
        self.kafka, self.redis = pipeline.servers.kafka, pipeline.servers.redis
        self.workers = [pipeline.start_worker(wait=False) for _ in range(2)]

    def run(self, messages, faults, say=lambda _: None):
        self.rng.shuffle(faults)
        size = -(-len(messages) // (2 * len(faults)))
        shares = iter(messages[at : at + size] for at in range(0, len(messages), size))

        def send():
            share = next(shares, [])
            self.pipeline.send(share[::2], partition=0)
            self.pipeline.send(share[1::2], partition=1)

        for fault in faults:
            self.wait_for_owner()
            self.strike_while_busy(send)
            say(f"{fault} at sequence {self.sequence():,}")
            getattr(self, fault)(send)
            for worker in self.workers:
                assert worker.process.poll() is None, worker.log.read_text()
        self.pipeline.send([*itertools.chain.from_iterable(shares)])
        self.pipeline.settle(PATIENCE)

    def strike_while_busy(self, send):
        """Return at a random moment of the work on new postings."""
        before = self.sequence()
        send()
        deadline = time.monotonic() + 5
        while self.sequence() == before and time.monotonic() < deadline:
            time.sleep(0.005)
        time.sleep(self.rng.uniform(0, 0.15))

    def kill(self, send):
        victim = self.rng.choice([self.wait_for_owner()] * 2 + self.workers)
        victim.kill()
        self.workers[self.workers.index(victim)] = self.pipeline.start_worker(wait=False)
        send()

    def freeze(self, send):
        frozen = self.wait_for_owner()
        frozen.process.send_signal(signal.SIGSTOP)
        send()
        self.pipeline.settle(PATIENCE)  # so its successor has taken over
        frozen.process.send_signal(signal.SIGCONT)

    def join_and_leave(self, send):
        self.workers.append(newcomer := self.pipeline.start_worker(wait=False))
        newcomer.wait_for("joined the group")
        self.strike_while_busy(send)
        self.workers.remove(leaver := self.wait_for_owner())
        assert leaver.stop() == 0, leaver.log.read_text()

    def restart_broker(self, send):
        self.kafka.stop(self.rng.choice([signal.SIGTERM, signal.SIGKILL]))
        services.start(self.kafka)
        send()

    def restart_redis(self, send, meanwhile=lambda: None):
        self.redis.stop(signal.SIGKILL)
        meanwhile()
        services.start(self.redis)
        self.pipeline.redis = connect(self.pipeline.settings)
        send()

    def roll_redis_back(self, send):
        data, backup = self.redis.folder / "appendonlydir", self.redis.folder / "backup"
        self.restart_redis(send, lambda: shutil.copytree(data, backup))
        self.pipeline.settle(PATIENCE)
        self.restart_redis(lambda: None, lambda: (shutil.rmtree(data), backup.rename(data)))

    def fill_redis(self, send):
        def complaints():
            return sum(len(worker.said("maxmemory")) for worker in self.workers)

        before = complaints()
        self.pipeline.redis.config_set("maxmemory", 1)
        send()
        until(lambda: complaints() > before, "a worker to say that Redis is full", PATIENCE)
        self.pipeline.redis.config_set("maxmemory", 0)

    def empty_redis(self, send):
        self.pipeline.redis.flushall()
        send()

    def sequence(self):
        return head.sequence if (head := self.pipeline.store().head()) else 0

    def wait_for_owner(self):
        """The worker that decides, once every worker has been given its partitions."""
        topics = self.pipeline.topics
        partition = f"{topics.ordered}/{topics.partition_of('default')}"

        def owner():
            latest = {worker: worker.partitions() for worker in self.workers}
            owners = [worker for worker in self.workers if partition in latest[worker]]
            return len(owners) == 1 and owners[0]

        return until(owner, "one worker to own the market", PATIENCE)

    def time_takeover(self, posting):
        """Seconds from the owner's death to the next verdict."""
        owner, before, began = self.wait_for_owner(), self.sequence(), time.monotonic()
        owner.kill()
        self.pipeline.send([posting])
        until(lambda: self.sequence() > before, "the standby to take over")
        seconds = time.monotonic() - began
        self.pipeline.settle()
        return seconds


def with_junk(postings):
    """Number the postings, and put a bad message before every 500th."""
    messages = []
    for number, posting in enumerate(postings):
        if number % 500 == 0:
            messages.append(b"junk %d" % number)
        messages.append(posting | {"meta": {"number": number}})
    return messages


def verify(pipeline, sent):
    """Check the promises to the CRM. Only the order is taken from the workers."""
    topics, detector = pipeline.topics, Detector(pipeline.settings)
    postings = [message for message in sent if isinstance(message, dict)]
    entries = map(parse, topics.records(topics.ordered))
    order = list(dict.fromkeys(entry.posting.meta["number"] for entry in entries))
    assert sorted(order) == list(range(len(postings))), "postings were lost"
    assert len(pipeline.rejections()) == len(sent) - len(postings), "rejections were lost"

    detector.market().load({})
    wanted, founders = set(), Counter()
    for number in order:
        sighting = detector.prepare(read_record(postings[number], detector.settings))
        for message in detector.decide(sighting):
            wanted.add(msgspec.json.encode(message))
            founders[message.job_id] += getattr(message, "verdict", "") == "unique"
    deliveries = pipeline.deliveries()
    missing, changed = len(wanted - set(deliveries)), len(set(deliveries) - wanted)
    assert (missing, changed) == (0, 0), f"{missing} messages are missing, {changed} changed"
    assert max(founders.values()) == 1, "a job has two unique verdicts"

    tables = detector.market().changes()
    for name in ("skills", "postings"):
        exact = {key: value for key, value in tables[name].items() if value is not None}
        same = pipeline.table(name) == exact
        assert same, f"the table {name} differs from that of an undisturbed run"
    return {
        "postings": len(postings),
        "messages, each identical to an undisturbed run's": len(wanted),
        "redeliveries": len(deliveries) - len(wanted),
        "rejections": len(sent) - len(postings),
        "postings in the window": len(detector.market()),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="postings with seen_at; else invented")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--window-days", type=float, default=365)
    arguments = parser.parse_args()
    rows = (row.posting for file in arguments.files for row in read_rows(file, Settings()))
    good = (msgspec.to_builtins(row) for row in rows if isinstance(row, Posting))
    postings = [*itertools.islice(good, arguments.count)] or ads(arguments.count, hours_apart=0.05)
    for posting in postings:
        posting.setdefault("seen_at", posting.get("posted_at"))
    *messages, last = with_junk([*postings, postings[-1] | {"id": "after the takeover"}])
    began = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        Servers(Path(folder)) as servers,
        Pipeline(servers, window_days=arguments.window_days) as pipeline,
    ):
        storm = Storm(pipeline, arguments.seed)
        faults = ["kill"] * arguments.kills + OTHER_FAULTS
        storm.run(messages, faults, lambda it: print(f"{time.monotonic() - began:4.0f} s  {it}"))
        takeover = storm.time_takeover(last)
        for name, figure in verify(pipeline, [*messages, last]).items():
            print(f"{name}: {figure:,}")
        print(f"takeover by the standby: {takeover:.1f} s")
        assert takeover < TAKEOVER_SECONDS


if __name__ == "__main__":
    main()
