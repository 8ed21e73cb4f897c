"""Preparing postings on another core than the one that decides."""

import gc
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

from samejob.batch.beside import has_second_core
from samejob.detector import Detector
from samejob.service.kafka import Record
from samejob.service.prepare import Prepared, prepare_postings
from samejob.service.rejections import Rejection
from samejob.settings import Settings

_CHUNK = 64

_detector: Detector


class Preparer:
    """Make it before anything starts a thread, because it forks where that helps and is safe."""

    def __init__(self, settings: Settings) -> None:
        global _detector
        _detector = Detector(settings)
        _warm_up(settings)
        gc.freeze()  # so that no collection walks the vocabulary, and the fork need not copy it
        self._pool: Executor
        if has_second_core():
            fork = multiprocessing.get_context("fork")
            self._pool = ProcessPoolExecutor(1, fork, initializer=_serve_parent)
        else:
            self._pool = ThreadPoolExecutor(1)
        self._pool.submit(int).result()  # the first task is what forks

    def prepare(self, records: list[Record], identity: str) -> Iterator[Prepared | Rejection]:
        chunks = (records[at : at + _CHUNK] for at in range(0, len(records), _CHUNK))
        answers = self._pool.map(_prepare, chunks, itertools.repeat(identity))
        return itertools.chain.from_iterable(answers)


def _prepare(records: list[Record], identity: str) -> list[Prepared | Rejection]:
    return [
        answer for record in records for answer in prepare_postings(record, identity, _detector)
    ]


def _warm_up(settings: Settings) -> None:
    """Have Numba load or compile its code now, while no posting waits for this worker."""
    detector = Detector(settings)
    for name in "ab":
        text = f"Python and SQL, in team {name}."
        detector.add({"title": "Engineer", "description": text, "market": settings.markets[0]})


def _serve_parent() -> None:
    """Live exactly as long as the worker, which needs this process while it drains."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
