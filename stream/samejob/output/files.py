"""Writes results in the format that the file's name asks for."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from samejob.errors import SamejobError
from samejob.intake.compression import MODULES, open_compressed
from samejob.output import writers
from samejob.output.results import Result

Writer = Callable[[BinaryIO, Sequence[Result]], None]

_TEXT: dict[str, Writer] = {
    ".csv": writers.write_csv,
    ".tsv": partial(writers.write_csv, separator="\t"),
}
_BINARY: dict[str, Writer] = {".xlsx": writers.write_xlsx, ".parquet": writers.write_parquet}
_NOT_WRITTEN = frozenset({".xls", ".xlsm", ".ods", ".xml", ".zip"})


def writer_for(path: Path) -> Writer:
    """JSON Lines unless the name says otherwise. Ask before the work, to fail before it."""
    suffix = path.suffix.lower()
    compressed = suffix in MODULES
    if compressed:
        suffix = Path(path.stem).suffix.lower()
    if suffix in _NOT_WRITTEN or (compressed and suffix in _BINARY):
        raise SamejobError(f"cannot write {path}: use .jsonl, .csv, .tsv, .xlsx or .parquet")
    if not path.parent.is_dir():
        raise SamejobError(f"cannot write {path}: there is no folder {path.parent}")
    return (_TEXT | _BINARY).get(suffix, writers.write_json_lines)


def write_results(path: Path, results: Sequence[Result]) -> None:
    """`-` is standard output."""
    write = writer_for(path)
    with _replacing(path) as file:
        if path.suffix.lower() in MODULES:
            with open_compressed(file, path.suffix.lower(), "wb") as compressed:
                write(compressed, results)
        else:
            write(file, results)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """An earlier file, which may be the input, stays whole until the new one is."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.is_symlink() or (path.exists() and not path.is_file()):  # as /dev/stdout is
        with path.open("wb") as file:
            yield file
    else:
        draft = path.with_name(f".samejob-{token_hex(4)}")
        try:
            with draft.open("xb") as file:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
