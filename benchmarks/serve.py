"""How fast `samejob serve` answers over a live window that a worker keeps filling.

    python -m benchmarks.serve FILE...

All but the last postings fill a window in which nothing expires. The rest arrive at a steady pace,
first alone and then beside one client that asks without pause; the worker's latency is taken for
both. Decisions are timed afterwards.
"""

import argparse
import itertools
import random
import re
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import msgspec
import numpy as np

from benchmarks.worker import PACE, measure_latency
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from tests.servers import SAMEJOB, Pipeline, Servers

RESUME = b"Senior data engineer\nI build pipelines with Python, SQL, Spark, Airflow and dbt on AWS."


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self.times: dict[str, list[float]] = defaultdict(list)

    def ask(self, name: str, path: str, body: bytes | None = None, **query: Any) -> bytes:
        began = time.perf_counter()
        self._connection.request("POST" if body else "GET", f"{path}?{urlencode(query)}", body)
        response = self._connection.getresponse()
        answer = response.read()
        self.times[name].append(1000 * (time.perf_counter() - began))
        assert response.status < 300, (path, query, answer)
        return answer

    def round(self, posting: Posting, after: int) -> None:
        """What a recruiter and a CRM might ask about one posting."""
        found = self.ask("look up an id", "/api/lookup", source=posting.source, id=posting.id)
        job_id = msgspec.json.decode(found)["job_id"]
        self.ask("search by link", "/api/jobs", q=posting.url)
        self.ask("job page", f"/jobs/{job_id}")
        self.ask("search page", "/jobs", q=" ".join(posting.title.split()[:2]))
        self.ask("overview page", "/")
        self.ask("review page", "/review", after=after)
        copy = msgspec.structs.replace(posting, id="", url="", title=f"{posting.title} (new)")
        self.ask("check a posting", "/api/check", msgspec.json.encode(copy))
        self.ask("rank for a résumé", "/api/rank", RESUME)

    def decide(self) -> None:
        for number, question in enumerate(msgspec.json.decode(self.ask("queue", "/api/queue"))):
            decision = {"a": question["a"], "b": question["b"], "same": bool(number % 2)}
            self.ask("decide, until applied", "/api/decisions", msgspec.json.encode(decision))


def start_server(pipeline: Pipeline) -> tuple[subprocess.Popen[str], int]:
    began, command = time.monotonic(), [*SAMEJOB, "serve", "--port=0"]
    server = subprocess.Popen(command, env=pipeline.environment, stderr=subprocess.PIPE, text=True)
    for line in server.stderr:
        if port := re.match(r"Serving .*:(\d+)$", line):
            print(f"{line.strip()} after {time.monotonic() - began:.0f} s")
            return server, int(port[1])
    raise SystemExit("the server did not start")


def measure(pipeline: Pipeline, held: list[Posting], arriving: list[Posting]) -> None:
    server, port = start_server(pipeline)
    try:
        client, rng = Client(port), random.Random(0)
        client.round(held[0], 0)  # Compiles the templates and loads the kernels.
        client.times.clear()
        print("beside the server and its client:")
        feeder = threading.Thread(target=measure_latency, args=(pipeline, arriving))
        feeder.start()
        while feeder.is_alive():
            client.round(rng.choice(held), rng.randrange(500 * 10**12, 780 * 10**12))
        client.decide()
        status = Path(f"/proc/{server.pid}/status").read_text()
        print("server's memory:", re.search(r"VmRSS:\s*(.*)", status)[1])
    finally:
        server.terminate()
        server.wait()
    for name, times in client.times.items():
        p50, p95 = np.percentile(times, [50, 95])
        print(f"{name:22} p50 {p50:4.0f} ms  p95 {p95:4.0f} ms  of {len(times):,}")


def read(files: list[Path], pipeline: Pipeline) -> Iterator[Posting]:
    rows = itertools.chain.from_iterable(read_rows(file, pipeline.settings) for file in files)
    return (row.posting for row in rows if isinstance(row.posting, Posting))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--window", type=int, default=100_000, help="postings to fill it with")
    parser.add_argument("--seconds", type=int, default=45, help="of each of the two runs")
    arguments = parser.parse_args()
    paced = arguments.seconds * PACE
    with (
        tempfile.TemporaryDirectory() as folder,
        Servers(Path(folder)) as servers,
        Pipeline(servers, window_days=3650) as pipeline,
    ):
        postings = read(arguments.files, pipeline)
        held = list(itertools.islice(postings, arguments.window))
        alone, beside = (list(itertools.islice(postings, paced)) for _ in range(2))
        if len(beside) < paced:
            raise SystemExit(f"it takes {arguments.window + 2 * paced:,} postings")
        for posting in beside:
            posting.source += "-later"  # `measure_latency` gives both runs the same ids.
        pipeline.start_worker(wait=False)
        pipeline.send(map(msgspec.json.encode, held))
        pipeline.settle(3600)
        print("the worker alone:")
        measure_latency(pipeline, alone)
        measure(pipeline, held, beside)


if __name__ == "__main__":
    main()
