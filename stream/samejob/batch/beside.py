"""Hands work to a forked process, and gets the next piece ready in the meantime."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import cycle
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from samejob.errors import SamejobError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_TRAYS = 4  # Tasks in hand, so that neither process waits when the other is slow for a moment.

Kept = TypeVar("Kept")
Task = TypeVar("Task")
Result = TypeVar("Result")


class ProcessDied(SamejobError):
    """It was killed, or it has printed a traceback."""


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
    with ExitStack() as stack:
        trays = [stack.enter_context(TemporaryFile()).fileno() for _ in range(_TRAYS)]
        here, there = _Hatch(ours, trays, kinds[1]), _Hatch(theirs, trays, kinds[0])

        def serve() -> None:
            ours.close()
            gc.freeze()  # Or a collection would copy every page that came with the fork.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            with suppress(ProcessDied):
                while True:
                    there.put(work(there.take()))

        child = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
        child.start()
        theirs.close()
        for clean_up in (ours.close, child.join, child.kill):
            stack.callback(clean_up)

        waiting: deque[Kept] = deque()
        for kept, task in tasks:
            here.put(task)
            waiting.append(kept)
            if len(waiting) == _TRAYS:
                yield waiting.popleft(), here.take()
        while waiting:
            yield waiting.popleft(), here.take()


class _Hatch:
    """One side. A task goes out on the next tray, a file, and its result comes back on it.

    Only their sizes go through the pipe, so it is never full and neither side waits to send.
    """

    def __init__(self, pipe: "Connection", trays: list[int], kind: Any) -> None:
        self._pipe, self._to_fill, self._to_empty = pipe, cycle(trays), cycle(trays)
        self._decode = msgspec.msgpack.Decoder(kind).decode

    def put(self, value: object) -> None:
        packed = msgspec.msgpack.encode(value)
        if os.pwrite(next(self._to_fill), packed, 0) < len(packed):
            raise SamejobError("the folder for temporary files is full")
        with suppress(ConnectionError):  # `take` will tell.
            self._pipe.send(len(packed))

    def take(self) -> Any:
        try:
            size = self._pipe.recv()
        except (EOFError, ConnectionError):
            raise ProcessDied("the second process died") from None
        return self._decode(os.pread(next(self._to_empty), size, 0))
