import multiprocessing
import os
import random
import signal
import subprocess
import sys

import pytest

from samejob import Detector, Settings
from samejob.batch.beside import ProcessDied, beside
from samejob.batch.scan import Refusal, scan_rows
from samejob.intake.records import read_records
from tests.service.ads import ads


def test_scan_gives_the_librarys_answers_when_another_process_decides(monkeypatch):
    monkeypatch.setattr("samejob.batch.deciding.has_second_core", lambda: True)
    postings = [ad | {"meta": {"row": at, "big": 10**30}} for at, ad in enumerate(ads(3000))]
    for at in range(0, 3000, 7):  # Closed with its text, and then the same posting without a date.
        postings[at]["closed"] = True
        postings.append({key: value for key, value in postings[at].items() if key != "seen_at"})
    postings += [{"title": "Baker", "market": "mars"}, {"source": "board"}]
    random.Random(0).shuffle(postings)
    heard = []

    def hear(sighting, answer):
        heard.append(answer.sequence)
        assert multiprocessing.active_children()
        assert sighting.posting.id == answer.id

    answers = [*scan_rows(read_records(postings, Settings()), Detector(), on_answer=hear)]

    assert [None if isinstance(answer, Refusal) else answer for answer in answers] == [
        None if isinstance(answer, ValueError) else answer for answer in Detector().scan(postings)
    ]
    assert heard == sorted(heard)
    assert len(heard) == len(postings) - 2
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("count", [0, 1, 4, 13])
def test_results_come_in_order_however_large_they_are(count):
    tasks = [(number, bytes([number]) * (3_000_000 // (number + 1))) for number in range(count)]
    results = beside(lambda task: task * 2, tasks, (bytes, bytes))
    assert [*results] == [(number, task * 2) for number, task in tasks]


def test_a_killed_process_is_an_error_and_not_the_end_of_the_results():
    def work(number):
        return os.kill(os.getpid(), signal.SIGKILL) if number == 5 else number

    done = []
    with pytest.raises(ProcessDied):
        for _, result in beside(work, enumerate(range(20)), (int, int)):
            done.append(result)
    assert done == [0, 1, 2, 3, 4]


def test_the_process_ends_with_a_killed_parent():
    script = (
        "import os; from samejob.batch.beside import beside\n"
        "for _ in beside(abs, enumerate(range(99)), (int, int)): os.kill(os.getpid(), 9)"
    )
    # This returns only once every process has let go of the pipes.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")
