"""Runs the first stage of a two-stage pipeline on another core."""

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from samejob.batch.chunks import batches
from samejob.errors import SamejobError

T = TypeVar("T")

_CHUNK = 64
_PIPE_BYTES = 1 << 20


def ahead(items: Iterable[T], kind: Any) -> Iterator[T]:
    """Yield `items`, which are of the type `kind`, while a forked process computes the next ones.

    With one core, or where forking is not safe, they are computed here. That too goes by chunks,
    as each stage then keeps its tables in the processor's cache.
    """
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        for chunk in batches(items, _CHUNK):
            yield from chunk
        return
    import fcntl
    import multiprocessing

    reading, writing = os.pipe()
    with suppress(PermissionError):  # The system may cap it; a small pipe is only slower.
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def produce() -> None:
        os.close(reading)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        with os.fdopen(writing, "wb") as pipe:
            for packed in map(msgspec.msgpack.encode, batches(items, _CHUNK)):
                pipe.writelines([len(packed).to_bytes(8), packed])

    child = multiprocessing.get_context("fork").Process(target=produce, daemon=True)
    child.start()
    os.close(writing)
    decode = msgspec.msgpack.Decoder(list[kind]).decode
    try:
        with os.fdopen(reading, "rb") as pipe:
            while (size := int.from_bytes(pipe.read(8))) and len(packed := pipe.read(size)) == size:
                yield from decode(packed)
        child.join()
        if child.exitcode:
            raise SamejobError("the process that prepares postings died")
    finally:
        child.kill()
        child.join()
