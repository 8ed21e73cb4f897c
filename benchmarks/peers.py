"""The streaming loop that a user would write on a MinHash library, to time samejob against.

    python -m benchmarks.peers datasketch|rensa POSTINGS.jsonl OUT.jsonl

Both use 128 permutations of word 3-grams and an LSH index at 0.8. They read only the description
and write only two ids a row.
"""

import json
import re
import sys
from pathlib import Path

PERMUTATIONS, THRESHOLD = 128, 0.8
WORDS = re.compile(r"\w[\w+#]*")


def with_datasketch():
    from datasketch import MinHash, MinHashLSH

    blank = MinHash(num_perm=PERMUTATIONS)  # Copied, as drawing the permutations anew is slow.

    def sign(grams):
        signature = blank.copy()
        signature.update_batch([gram.encode() for gram in grams])
        return signature

    return sign, MinHashLSH(threshold=THRESHOLD, num_perm=PERMUTATIONS)


def with_rensa():
    from rensa import RMinHash, RMinHashLSH

    def sign(grams):
        signature = RMinHash(num_perm=PERMUTATIONS, seed=1)
        signature.update(list(grams))
        return signature

    return sign, RMinHashLSH(threshold=THRESHOLD, num_perm=PERMUTATIONS, num_bands=8)


PEERS = {"datasketch": with_datasketch, "rensa": with_rensa}


def main(peer, source, target):
    sign, index = PEERS[peer]()
    job_of = []
    with Path(source).open("rb") as lines, Path(target).open("w") as out:
        for number, line in enumerate(lines):
            posting = json.loads(line)
            words = WORDS.findall(posting.get("description", "").lower())
            signature = sign(set(map(" ".join, zip(words, words[1:], words[2:], strict=False))))
            alike = index.query(signature)
            job_of.append(job_of[min(alike)] if alike else number)
            index.insert(number, signature)
            print(json.dumps({"id": posting.get("id"), "job_id": job_of[-1]}), file=out)


if __name__ == "__main__":
    main(*sys.argv[1:])
