"""What the benchmarks share: their postings, and the timing of whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from samejob import Posting, Settings
from samejob.intake.files import read_rows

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


def postings_in(*files):
    rows = (row for file in files for row in read_rows(file, Settings()))
    return (row.posting for row in rows if isinstance(row.posting, Posting))


def run_on_argument(main, usage):
    """Call `main` with the postings of the file named on the command line, and a scratch folder."""
    if len(sys.argv) != 2:
        sys.exit(usage)
    with tempfile.TemporaryDirectory() as scratch:
        main([*postings_in(Path(sys.argv[1]))], Path(scratch))
