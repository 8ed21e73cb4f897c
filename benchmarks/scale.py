"""The library with a large window, and under skew.

    python -m benchmarks.scale window POSTINGS [SIZE]
    python -m benchmarks.scale skew POSTINGS

New postings are spliced from the lines of real ones, so that they really differ. Making them is
not timed. Needs Linux.
"""

import random
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from benchmarks.running import postings_in
from samejob import Detector, Posting

START, SPAN = datetime(2026, 1, 1, tzinfo=UTC), timedelta(days=50)
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
STRETCH = 10_000
ONE_PLANTED_IN = 200


class Splicer:
    def __init__(self, path):
        self.real = [posting for posting in postings_in(path) if len(posting.description) > 999]

    def posting(self, number, total):
        """The same for the same number, so that nothing need be kept to plant a copy later."""
        chance = random.Random(number)
        donors = chance.sample(self.real, 6)
        lines = [
            line for donor in donors for line in donor.description.splitlines() if line.strip()
        ]
        return Posting(
            source="board",
            id=str(number),
            title=donors[0].title,
            company="".join(random.Random(chance.randrange(total // 20)).choices(SYLLABLES, k=4)),
            location=chance.choice(self.real).location,
            description="\n".join(chance.sample(lines, max(len(lines) // 6, 1))),
            seen_at=START + SPAN * number / total,
        )


def reposted(posting, seen_at):
    """On another board, without every fifth line, under a longer title."""
    lines = [line for at, line in enumerate(posting.description.splitlines()) if at % 5 != 2]
    title = f"{posting.title} (m/f/d)"
    return replace(
        posting, source="copy", title=title, description="\n".join(lines), seen_at=seen_at
    )


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def run(postings, total, reports):
    """Prints the rate over the last stretch before each count in `reports`."""
    detector, postings = Detector(), iter(postings)
    memory, planted, found = None, 0, 0
    for done in range(STRETCH, total + 1, STRETCH):
        seconds = 0.0
        for _ in range(STRETCH // 50):
            batch = list(islice(postings, 50))
            start = time.perf_counter()
            answers = [*map(detector.answer, [*map(detector.prepare, batch)])]
            seconds += time.perf_counter() - start
            for copy in (answer for answer in answers if answer.source == "copy"):
                planted += 1
                found += copy.job_id == detector.job_of("board", copy.id)
        memory = memory or resident_bytes()
        if done in reports:
            each = (resident_bytes() - memory) / max(done - STRETCH, 1)
            report = f"{done:>10,} postings {STRETCH / seconds:7,.0f}/s {each:7,.0f} bytes each"
            print(
                report + (f"  found {found:,} of {planted:,} planted" if planted else ""),
                flush=True,
            )
    print(f"{len({entry.job_id for entry in detector.market().members()}):>10,} jobs")


def with_copies(total, new):
    chance, copied = random.Random(0), set()
    for number in range(total):
        earlier = chance.randrange(number + 1)
        if number % ONE_PLANTED_IN or not earlier % ONE_PLANTED_IN or earlier in copied:
            yield new(number)
        else:
            copied.add(earlier)
            yield reposted(new(earlier), START + SPAN * number / total)


def window(splicer, total="1000000"):
    total = int(total)
    postings = with_copies(total, lambda number: splicer.posting(number, total))
    run(postings, total, {total // 10, total // 2, total})


def skew(splicer, total=50_000):
    one = splicer.posting(0, total)

    def namesake(number):
        own = splicer.posting(number, total)
        text = f"{one.description[:1500]}\n{own.description[:2500]}"
        return replace(one, id=own.id, description=text, seen_at=own.seen_at)

    for name, postings in {
        "Exact copies of one ad": (replace(one, id=str(n)) for n in range(total)),
        "Copies that each add a reference number": (
            replace(one, id=str(n), description=f"{one.description}\nRef. {n}")
            for n in range(total)
        ),
        "One employer, title and boilerplate": with_copies(total, namesake),
    }.items():
        print(name)
        run(postings, total, {2 * STRETCH, total})


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    {"window": window, "skew": skew}[sys.argv[1]](Splicer(Path(sys.argv[2])), *sys.argv[3:])
