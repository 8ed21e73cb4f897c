"""`make demo`: the sample goes through servers of its own, which are gone afterwards."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from infra import services

SAMPLE = Path(__file__).parent.parent / "examples" / "postings.jsonl"
SAMEJOB = [sys.executable, "-m", "samejob"]


def demo(stack: ExitStack) -> None:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="samejob-demo-")))
    kafka = services.Kafka(folder / "kafka", services.free_port())
    redis = services.Redis(folder / "redis", services.free_port())
    for server in (kafka, redis):
        stack.callback(server.stop, signal.SIGKILL)
    print("Starting Kafka and Redis...", flush=True)
    services.start(redis, kafka)
    environment = {key: value for key, value in os.environ.items() if "SAMEJOB_" not in key} | {
        "SAMEJOB_BROKERS": f"{services.HOST}:{kafka.port}",
        "SAMEJOB_REDIS_URL": f"redis://{services.HOST}:{redis.port}",
        "SAMEJOB_PARTITIONS": "1",  # so that the verdicts print in order
    }

    def run(*arguments: str) -> bool:
        print(f"\n$ samejob {' '.join(arguments)}", flush=True)
        return not subprocess.run([*SAMEJOB, *arguments], env=environment).returncode

    print("\n$ samejob worker &    # its first start compiles for a while", flush=True)
    log = stack.enter_context((folder / "worker.log").open("w+"))
    worker = subprocess.Popen([*SAMEJOB, "worker"], env=environment, stderr=log)
    stack.callback(worker.wait)
    stack.callback(worker.terminate)
    count = len(SAMPLE.read_bytes().splitlines())
    tail = ("tail", "--from-start", "--text", f"--count={count}", "--idle=180")
    if not (run("publish", os.path.relpath(SAMPLE)) and run(*tail)):
        log.seek(0)
        sys.exit(f"The demo failed. The worker said:\n{log.read()}")
    print("\nCleaning up.", flush=True)


if __name__ == "__main__":
    try:
        with ExitStack() as cleanup:
            demo(cleanup)
    except services.ServiceError as error:
        sys.exit(f"Error: {error}")
