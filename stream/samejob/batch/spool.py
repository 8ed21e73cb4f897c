"""Values parked on disk until their turn."""

import os
import tempfile
from array import array
from typing import Any, Self

import msgspec


class Spool:
    """Appended values, read back by position. The file has no name and goes with the process."""

    def __init__(self, kind: Any) -> None:
        self._file = tempfile.TemporaryFile(buffering=1 << 18)  # noqa: SIM115
        self._ends = array("q", [0])
        self._encode = msgspec.msgpack.Encoder().encode
        self._decode = msgspec.msgpack.Decoder(kind).decode

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def append(self, value: object) -> int:
        self._ends.append(self._ends[-1] + self._file.write(self._encode(value)))
        return len(self._ends) - 2

    def __getitem__(self, position: int) -> Any:
        start, end = self._ends[position], self._ends[position + 1]
        self._file.flush()
        return self._decode(os.pread(self._file.fileno(), end - start, start))
