"""Runs the first stage of a two-stage pipeline on another core."""

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import msgspec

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
        for chunk in _chunks(items):
            yield from chunk
        return
    import fcntl
    import multiprocessing

    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def produce() -> None:
        reader.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        for chunk in _chunks(items):
            writer.send_bytes(msgspec.msgpack.encode(chunk))
        writer.send_bytes(b"")

    child = context.Process(target=produce, daemon=True)
    child.start()
    writer.close()
    decode = msgspec.msgpack.Decoder(list[kind]).decode
    try:
        while packed := reader.recv_bytes():
            yield from decode(packed)
    except (EOFError, OSError) as error:
        raise SamejobError("the process that prepares postings died") from error
    finally:
        child.kill()
        child.join()
        reader.close()


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk
