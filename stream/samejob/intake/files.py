"""Files become rows. What a file holds decides how it is read, and never its name."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from samejob.errors import BadPosting, SamejobError
from samejob.intake import limits
from samejob.intake.compression import MAGIC, open_compressed
from samejob.intake.formats.json_files import read_json, starts_json
from samejob.intake.formats.text import as_text, encoding_of
from samejob.intake.records import Doubtful, Located, Row, make_rows
from samejob.settings import Settings

__all__ = ["Row", "read_rows"]

_HEAD = limits.MIB
_PACKINGS = 3  # as in a workbook, gzipped, in a zip


def read_rows(path: Path, settings: Settings) -> Iterator[Row]:
    """`-` is standard input. A bad row is yielded; a file that gives none raises SamejobError."""
    return make_rows(_read_path(path, settings.map), settings)


def _read_path(path: Path, mapped: tuple[str, ...]) -> Iterator[Located]:
    name = "stdin" if str(path) == "-" else os.fsencode(path).decode(errors="replace")
    last = None
    try:
        with ExitStack() as stack:
            for last in _read(_open(path, stack), name, mapped, _PACKINGS):
                yield last
    except (GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each library has its own, and a Rust panic is no Exception
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        if last is None:
            raise SamejobError(f"cannot read {name}: {cause}") from error
        yield name, BadPosting(f"cannot read what follows {last[0]}: {cause}")


def _open(path: Path, stack: ExitStack) -> BinaryIO:
    file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb", 1 << 18))
    if file.seekable() and not file.tell():
        return file
    import shutil
    import tempfile

    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy


def _read(file: BinaryIO, name: str, mapped: tuple[str, ...], packings: int) -> Iterator[Located]:
    if not packings:
        raise SamejobError("it is packed too many times over")
    head = _head(file)
    for magic, suffix in MAGIC.items():
        if head.startswith(magic):
            return _read(open_compressed(file, suffix, "rb"), name, mapped, packings - 1)
    if head.startswith(b"PK\x03\x04"):
        return _read_zip(file, name, mapped, packings)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        from samejob.intake.formats.tables import read_workbook

        return read_workbook(file, name, mapped)
    if head.startswith(b"PAR1"):
        from samejob.intake.formats.parquet import read_parquet

        return read_parquet(file, name)
    encoding = encoding_of(head)
    records = _read_text(file, head, encoding, name, mapped)
    return records if encoding.lower().startswith("utf") else _as_guessed(records, encoding)


def _as_guessed(records: Iterator[Located], encoding: str) -> Iterator[Located]:
    """Nothing in a file names its legacy encoding, and a short text can fit several."""
    note = f"read as {encoding}, which is a guess; if accents look wrong, save the file as UTF-8"
    for where, record in records:
        if isinstance(record, dict):
            yield where, Doubtful(record, note)
            break
        yield where, record
    yield from records


def _head(file: BinaryIO) -> bytes:
    """The first bytes, or as many as a download that was cut short still gives."""
    head = b""
    try:
        while len(head) < _HEAD and (chunk := file.read1(_HEAD)):  # type: ignore[attr-defined]
            head += chunk
    except EOFError:
        pass
    file.seek(0)
    return head


def _read_zip(
    file: BinaryIO, name: str, mapped: tuple[str, ...], packings: int
) -> Iterator[Located]:
    import zipfile

    from samejob.intake.formats.tables import read_workbook

    archive = zipfile.ZipFile(file)
    if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise SamejobError(f"it unpacks to more than {limits.WORKBOOK_BYTES:,} bytes")
        file.seek(0)
        yield from read_workbook(file, name, mapped)
        return
    for member in archive.infolist():
        if not (member.is_dir() or Path(member.filename).name.startswith(".")):
            with archive.open(member) as inner:
                stream = io.BufferedReader(inner)  # type: ignore[type-var]
                yield from _read(stream, f"{name}/{member.filename}", mapped, packings - 1)


def _read_text(
    file: BinaryIO, head: bytes, encoding: str, name: str, mapped: tuple[str, ...]
) -> Iterator[Located]:
    start = head.decode(encoding, "replace").lstrip("\ufeff \t\r\n")
    if starts_json(start):
        return read_json(file, encoding, start, name, mapped)
    if start.startswith("<"):
        from samejob.intake.formats.feeds import read_feed

        return read_feed(as_text(file, encoding), name, mapped)
    from samejob.intake.formats.tables import read_csv

    return read_csv(as_text(file, encoding), start, name, mapped)
