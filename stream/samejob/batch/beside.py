"""Hands work to a forked process, and gets the next piece ready in the meantime."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

import msgspec

from samejob.errors import SamejobError

Kept = TypeVar("Kept")
Task = TypeVar("Task")
Result = TypeVar("Result")


class ProcessDied(SamejobError):
    def __init__(self) -> None:
        super().__init__("the second process died")


def has_second_core() -> bool:
    """And can use it: only on Linux is a forked process safe."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


def beside(
    work: Callable[[Task], Result], tasks: Iterable[tuple[Kept, Task]], kinds: tuple[Any, Any]
) -> Iterator[tuple[Kept, Result]]:
    """Yield the result of each task, in order, with what was kept here for it.

    `kinds` are the types of a task and of a result. What `work` changes stays in its process.
    """
    import multiprocessing

    ours, theirs = multiprocessing.Pipe()
    decode_task, decode_result = (msgspec.msgpack.Decoder(kind).decode for kind in kinds)

    def serve() -> None:
        ours.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        with suppress(EOFError, ConnectionError):
            task = theirs.recv_bytes()
            while task:
                result = msgspec.msgpack.encode(work(decode_task(task)))
                task = theirs.recv_bytes()  # First, so that both never wait to send.
                theirs.send_bytes(result)

    child = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    child.start()
    theirs.close()
    waiting: list[Kept] = []
    try:
        for next_task in chain(tasks, [None]):
            try:
                ours.send_bytes(msgspec.msgpack.encode(next_task[1]) if next_task else b"")
                done = [(kept, decode_result(ours.recv_bytes())) for kept in waiting]
            except (EOFError, OSError):
                raise ProcessDied from None
            waiting = [next_task[0]] if next_task else []
            yield from done
    finally:
        ours.close()
        child.kill()
        child.join()
