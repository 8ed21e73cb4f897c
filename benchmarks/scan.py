"""Whole processes side by side, start-up included: python -m benchmarks.scan POSTINGS

Each command runs three times, in turn, and its best time counts. Needs Linux and two cores.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from benchmarks.peers import PEERS
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.settings import Settings

ROUNDS = 3
PEER = [sys.executable, "-m", "benchmarks.peers"]
SAMEJOB = str(Path(sys.executable).with_name("samejob"))


def seconds(command, cores):
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    subprocess.run(
        command,
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    return time.perf_counter() - start


def main(source, folder):
    # The peers read plain JSON Lines only, so everyone gets that.
    every, ten, out = folder / "all.jsonl", folder / "ten.jsonl", folder / "out.jsonl"
    rows = read_rows(source, Settings())
    postings = [row.posting for row in rows if isinstance(row.posting, Posting)]
    every.write_bytes(msgspec.json.Encoder().encode_lines(postings))
    ten.write_bytes(msgspec.json.Encoder().encode_lines(postings[:10]))

    large = {name: ([*PEER, name, every, out], 1) for name in PEERS} | {
        "samejob scan": ([SAMEJOB, "scan", every, "-o", out], 1),
        "samejob scan, two cores": ([SAMEJOB, "scan", every, "-o", out], 2),
    }
    small = {"ten rows": ([SAMEJOB, "scan", ten], 2), "--help": ([SAMEJOB, "--help"], 2)}

    def timed(command, cores):
        out.unlink(missing_ok=True)  # Or this run would pay for deleting the last one's output.
        return seconds(command, cores)

    rounds = [{name: timed(*run) for name, run in (large | small).items()} for _ in range(ROUNDS)]
    best = {name: min(times[name] for times in rounds) for name in rounds[0]}

    print(f"{len(postings):,} postings")
    for name in large:
        ratios = "".join(f"{best[peer] / best[name]:7.2f}× {peer}" for peer in PEERS)
        print(f"{name:<25}{best[name]:6.2f} s{len(postings) / best[name]:9,.0f}/s{ratios}")
    for name in small:
        print(f"{name:<25}{best[name]:6.2f} s")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
