"""Preparing and sending postings on another core than the one that decides."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from samejob.batch.beside import has_second_core
from samejob.detector import Detector
from samejob.service.kafka import Record, Sender
from samejob.service.prepare import prepare_record
from samejob.service.rejections import Rejection
from samejob.settings import Settings
from samejob.warm_up import warm_up

_detector: Detector


class Route(NamedTuple):
    """Where entries and rejections go, and what is known of the topics that they come from."""

    ordered: str
    rejected: str
    decisions: str
    partitions: dict[str, int]  # of the ordered topic, by market
    identities: dict[str, str]  # by topic


class Preparer:
    """Make it before anything starts a thread, because it forks where that helps and is safe."""

    def __init__(self, settings: Settings) -> None:
        global _detector
        _detector = Detector(settings)
        warm_up(settings)
        gc.freeze()  # so that no collection walks the vocabulary, and the fork need not copy it
        self._pool: Executor
        if has_second_core():
            fork = multiprocessing.get_context("fork")
            self._pool = ProcessPoolExecutor(1, fork, initializer=_serve_parent)
        else:
            self._pool = ThreadPoolExecutor(1)
        self._pool.submit(int).result()  # the first task is what forks

    def forward(self, records: list[Record], route: Route) -> list[Rejection]:
        """Return once the brokers have the entries and the rejections for all these records."""
        return self._pool.submit(_forward, records, route).result()


def _forward(records: list[Record], route: Route) -> list[Rejection]:
    sender, rejections = _sender(), []
    for record in records:
        identity = route.identities[record.topic]
        for answer in prepare_record(record, identity, _detector, route.decisions):
            if isinstance(answer, Rejection):
                sender.send(route.rejected, None, msgspec.json.encode(answer))
                rejections.append(replace(answer, original=None))
            else:
                sender.send(route.ordered, *answer, partition=route.partitions[answer.market])
    sender.flush()
    return rejections


@cache
def _sender() -> Sender:
    return Sender(_detector.settings, wait_for_ever=True)


def _serve_parent() -> None:
    """Live exactly as long as the worker, which needs this process while it drains."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
