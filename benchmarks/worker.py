"""Rate, memory and latency of workers, on servers of their own.

    python -m benchmarks.worker FILE... [--workers N]

The rate is that of working off the files, which wait in the raw topic, beside that of the
datasketch loop (`make bench` installs it). The latency is from `produce` to a consumer's `poll`,
for postings sent at a steady pace into the window thus filled. Then all of them are replayed.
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

from benchmarks.running import PEER, ROUNDS, SAMEJOB, postings_in, seconds
from samejob.intake.posting import Posting
from samejob.service.kafka import client_config, new_reader
from tests.servers import Pipeline, Servers, Worker, until

PACE = 200  # postings a second


class _Identified(msgspec.Struct):
    id: str


def gauge(worker: Worker, name: str) -> float:
    lines = worker.get("/metrics")[1].splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


def measure_peer(postings: list[Posting], folder: Path) -> float:
    (file := folder / "all.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(postings))
    return len(postings) / seconds([*PEER, "datasketch", file, folder / "out.jsonl"], cores=1)


def measure_rate(pipeline: Pipeline, postings: list[Posting], workers: int, peer: float) -> None:
    store, topics = pipeline.store(), pipeline.topics
    pipeline.send(map(msgspec.json.encode, postings[:100]))  # the kernels are compiled on these
    started = [pipeline.start_worker() for _ in range(workers)]
    pipeline.settle()
    empty = gauge(started[0], "process_resident_memory_bytes")
    for worker in started:
        worker.stop()
    pipeline.send(map(msgspec.json.encode, postings[100:]))
    started = [pipeline.start_worker(wait=False) for _ in range(workers)]
    until(lambda: any(worker.said("joined the group") for worker in started), "a worker to join")
    began, last = time.monotonic(), topics.offsets(topics.raw, 0).stop
    until(lambda: (head := store.head()).offset >= last and not store.outbox(head), "the end", 3600)
    rate, size = (len(postings) - 100) / (time.monotonic() - began), store.head().size
    print(f"rate: {rate:,.0f} postings/s, {rate / peer:.2f}× datasketch's {peer:,.0f}/s")

    status = Path(f"/proc/{started[0].process.pid}/status").read_text()
    peak = 1024 * int(status.partition("VmHWM:")[2].split()[0]) - empty
    time.sleep(3)
    grown = gauge(started[0], "process_resident_memory_bytes") - empty
    stored = pipeline.redis.info("memory")["used_memory"]
    print(f"an empty worker: {empty / 2**20:.0f} MB; for each of {size:,} postings in the window:")
    print(f"  {grown / size:,.0f} B ({peak / size:,.0f} at the peak), Redis {stored / size:,.0f} B")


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


def measure_restart(pipeline: Pipeline) -> None:
    for worker in pipeline.workers:
        worker.stop()
    began = time.monotonic()
    worker = pipeline.start_worker()
    print(
        f"restart, until the worker has its window and partitions: {time.monotonic() - began:.1f} s"
    )
    worker.stop()


def measure_replay(pipeline: Pipeline, count: int) -> None:
    """Whole processes, the best of three. Kafka and Redis keep both cores."""
    os.environ.update(pipeline.environment)

    def replay(topic: str, cores: int) -> float:
        if pipeline.topics.replays():
            pipeline.run("replay", "timed", "--delete")
        return count / seconds([SAMEJOB, "replay", "timed", "--topic", topic], cores)

    for topic in ("postings.raw", "postings.ordered"):
        rounds = [(replay(topic, 1), replay(topic, 2)) for _ in range(ROUNDS)]
        one, two = map(max, zip(*rounds, strict=True))
        print(f"replay of {topic}: {one:,.0f}/s on one core, {two:,.0f}/s on two, {two / one:.2f}×")
    print(f"diff: {seconds([SAMEJOB, 'diff', 'timed'], 2):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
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
        postings = [*itertools.islice(postings_in(*arguments.files), arguments.limit)]
        for posting in postings:
            posting.seen_at = posting.seen_at or posting.posted_at
        paced = min(arguments.seconds * PACE, len(postings) // 4)
        peer = measure_peer(postings[:-paced], Path(folder))
        measure_rate(pipeline, postings[:-paced], arguments.workers, peer)
        measure_latency(pipeline, postings[-paced:])
        measure_restart(pipeline)
        measure_replay(pipeline, len(postings))


if __name__ == "__main__":
    main()
