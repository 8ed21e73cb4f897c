"""Each way into the detector, on few postings and on many: python -m benchmarks.interfaces FILE

Commands are whole processes on one core. The library's figures leave out the imports.
"""

import html
import os
import time

import msgspec

from benchmarks.running import SAMEJOB, run_on_argument, seconds
from samejob import Detector

FEW = 100
TABLES = ("csv", "parquet", "xlsx")


def as_html(record):
    lines = html.escape(record.get("description", "")).splitlines()
    page = "".join(f'<p class="text"><span>{line}</span></p>' for line in lines if line.strip())
    return record | {"description": page}


def library(records):
    def timed(call):
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    one_by_one, at_once = Detector(), Detector()
    yield "Detector.add", timed(lambda: [*map(one_by_one.add, records)])
    unseen = [record | {"source": "new", "url": "", "company": ""} for record in records]
    yield "Detector.check", timed(lambda: [*map(one_by_one.check, unseen)])
    yield "Detector.scan", timed(lambda: at_once.scan(records))


def commands(records, folder):
    def scan(source, target="out.jsonl", *more):
        return seconds([SAMEJOB, "scan", folder / source, "-o", folder / target, *more], cores=1)

    encode = msgspec.json.Encoder().encode_lines
    (folder / "in.jsonl").write_bytes(encode(records))
    (folder / "html.jsonl").write_bytes(encode(map(as_html, records)))
    (folder / "reversed.jsonl").write_bytes(encode(reversed(records)))
    yield "scan", scan("in.jsonl")
    yield "scan --unique", scan("in.jsonl", "out.jsonl", "--unique")
    yield "scan, newest first", scan("reversed.jsonl")
    yield "scan, HTML descriptions", scan("html.jsonl")
    for kind in TABLES:
        yield f"scan to {kind}", scan("in.jsonl", f"table.{kind}")
        yield f"scan from {kind}", scan(f"table.{kind}")


def main(postings, folder):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    records = msgspec.to_builtins(postings)
    Detector().scan(records[-FEW:])  # Numba loads its code.
    few, many = (
        dict([*library(part), *commands(part, folder)]) for part in (records[:FEW], records)
    )
    print(f"{'':<25}{FEW:>6} postings{len(records):>9,} postings")
    for name in few:
        print(f"{name:<25}{few[name]:13.2f} s{len(records) / many[name]:16,.0f}/s")


if __name__ == "__main__":
    run_on_argument(main, __doc__)
