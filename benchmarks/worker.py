"""Rate and latency of workers, from postings.raw to postings.dedup, on servers of their own.

    python -m benchmarks.worker FILE [--workers N]

The rate is that of working off the whole file, which waits in the raw topic. The latency is from
`produce` to a consumer's `poll`, for postings sent at a steady pace into the window thus filled.
Then all of them are replayed.
"""

import argparse
import itertools
import os
import statistics
import tempfile
import threading
import time
from pathlib import Path

import msgspec
from confluent_kafka import Producer, TopicPartition

from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.service.kafka import client_config, new_reader
from tests.servers import Pipeline, Servers, Worker, until

PACE = 200  # postings a second


class _Identified(msgspec.Struct):
    id: str


def gauge(worker: Worker, name: str) -> float:
    lines = worker.get("/metrics")[1].splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


def measure_rate(pipeline: Pipeline, postings: list[Posting], workers: int) -> None:
    store, topics = pipeline.store(), pipeline.topics
    pipeline.send(map(msgspec.json.encode, postings[:100]))  # the kernels are compiled on these
    started = [pipeline.start_worker() for _ in range(workers)]
    pipeline.settle()
    memory = gauge(started[0], "process_resident_memory_bytes")
    for worker in started:
        worker.stop()
    pipeline.send(map(msgspec.json.encode, postings[100:]))
    started = [pipeline.start_worker(wait=False) for _ in range(workers)]
    until(lambda: any(worker.said("joined the group") for worker in started), "a worker to join")
    began = time.monotonic()
    cpu = sum(gauge(worker, "process_cpu_seconds_total") for worker in started)
    last = topics.offsets(topics.raw, 0).stop
    until(lambda: topics.committed(topics.raw, 0) == last, "the raw topic to be read", 3600)
    pipeline.settle(3600)
    seconds, count, size = time.monotonic() - began, len(postings) - 100, store.head().size
    cpu = sum(gauge(worker, "process_cpu_seconds_total") for worker in started) - cpu
    grown = gauge(started[0], "process_resident_memory_bytes") - memory
    print(f"rate: {count / seconds:,.0f} postings/s ({count:,} in {seconds:.1f} s)")
    print(f"CPU, without the processes that prepare: {cpu / count * 1e6:,.0f} µs a posting")
    stored = pipeline.redis.info("memory")["used_memory"]
    print(f"window: {size:,} postings, each {grown / size:,.0f} B in the worker", end=" ")
    print(f"and {stored / size:,.0f} B in Redis")


def measure_latency(pipeline: Pipeline, postings: list[Posting]) -> None:
    topics, reader = pipeline.topics, new_reader(pipeline.settings)
    ends = [topics.offsets(topics.dedup, p).stop for p in topics.partitions(topics.dedup)]
    reader.assign([TopicPartition(topics.dedup, *place) for place in enumerate(ends)])
    producer = Producer(client_config(pipeline.settings))
    producer.list_topics(topics.raw)
    reader.poll(1)
    sent: dict[str, float] = {}

    def send() -> None:
        began = time.monotonic()
        for number, posting in enumerate(postings):
            posting.id = f"paced-{number}"
            time.sleep(max(began + number / PACE - time.monotonic(), 0))
            sent[posting.id] = time.monotonic()
            producer.produce(topics.raw, msgspec.json.encode(posting), posting.id)
        producer.flush()

    threading.Thread(target=send, daemon=True).start()
    delays = []
    while len(delays) < len(postings) and (message := reader.poll(30)) is not None:
        if not message.error():
            identity = msgspec.json.decode(message.value(), type=_Identified).id
            delays.append(1000 * (time.monotonic() - sent[identity]))
    reader.close()
    cuts = statistics.quantiles(delays, n=100)
    print(f"latency of {len(delays):,} at {PACE}/s: p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms")


def measure_replay(pipeline: Pipeline, count: int) -> None:
    """Whole processes. Kafka and Redis keep both cores."""
    for worker in pipeline.workers:
        worker.stop()
    cores = sorted(os.sched_getaffinity(0))
    for number in (1, 2):
        os.sched_setaffinity(0, cores[:number])
        began = time.monotonic()
        pipeline.run("replay", f"on-{number}")
        print(f"replay on {number} of the cores: {count / (time.monotonic() - began):,.0f}/s")
    began = time.monotonic()
    pipeline.run("diff", "on-2")
    print(f"diff: {time.monotonic() - began:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--limit", type=int, help="read only so many postings")
    parser.add_argument("--seconds", type=int, default=20, help="of the latency test")
    parser.add_argument("--window-days", type=float, default=60)
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Servers(Path(folder)) as servers,
        Pipeline(servers, partitions=6, window_days=arguments.window_days) as pipeline,
    ):
        rows = (row.posting for row in read_rows(arguments.file, pipeline.settings))
        postings = [*itertools.islice((p for p in rows if isinstance(p, Posting)), arguments.limit)]
        for posting in postings:
            posting.seen_at = posting.seen_at or posting.posted_at
        paced = min(arguments.seconds * PACE, len(postings) // 4)
        measure_rate(pipeline, postings[:-paced], arguments.workers)
        measure_latency(pipeline, postings[-paced:])
        measure_replay(pipeline, len(postings))


if __name__ == "__main__":
    main()
