"""Whole processes side by side, start-up included: python -m benchmarks.scan POSTINGS

Each command runs three times, in turn, and its best time counts. Needs Linux and two cores.
"""

import msgspec

from benchmarks.peers import PEERS
from benchmarks.running import PEER, ROUNDS, SAMEJOB, run_on_argument, seconds


def main(postings, folder):
    # The peers read plain JSON Lines only, so everyone gets that.
    every, ten, out = folder / "all.jsonl", folder / "ten.jsonl", folder / "out.jsonl"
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
    run_on_argument(main, __doc__)
