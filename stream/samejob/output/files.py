"""Opens the output, and tells from its name which format it has."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from samejob.errors import SamejobError
from samejob.intake.compression import MODULES, open_compressed
from samejob.output.writers import WRITERS, Writer

_PACKED_ALREADY = frozenset({".xlsx", ".parquet"})
_NOT_WRITTEN = frozenset({".xls", ".xlsm", ".ods", ".xml", ".zip"})


def table_writer(path: Path) -> Writer | None:
    """None if the name asks for no table, and the output is JSON Lines."""
    suffix = path.suffix.lower()
    if compressed := suffix in MODULES:
        suffix = Path(path.stem).suffix.lower()
    if suffix in _NOT_WRITTEN or (compressed and suffix in _PACKED_ALREADY):
        raise SamejobError(f"cannot write {path}: use .jsonl, {', '.join(WRITERS)}")
    return WRITERS.get(suffix)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """`-` is standard output."""
    with _replacing(path) as file:
        if path.suffix.lower() in MODULES:
            with open_compressed(file, path.suffix.lower(), "wb") as compressed:
                yield compressed
        else:
            yield file


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """An earlier file stays as it is until the new one is whole."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.is_symlink() or (path.exists() and not path.is_file()):  # as /dev/stdout is
        with path.open("wb") as device:
            yield device
    else:
        draft = path.with_name(f".samejob-{os.urandom(4).hex()}")
        try:
            file = draft.open("xb", 1 << 18)
        except OSError as error:
            raise SamejobError(f"cannot write {path}: {error.strerror}") from error
        try:
            with file:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
