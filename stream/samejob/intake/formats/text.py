"""Bytes become text."""

import io
from typing import BinaryIO, TextIO

from samejob.errors import SamejobError

UTF_8 = "utf-8-sig"


def encoding_of(head: bytes) -> str:
    # chardet takes 80 ms to load, and one stray byte makes it misread a whole file of UTF-8.
    whole, marked = head.decode(errors="ignore"), head[:-3].decode(errors="replace")
    broken = marked.count("\ufffd")
    if b"\0" not in head[:4] and (not broken or len(whole.encode()) - len(whole) > broken):
        return UTF_8
    import chardet

    encoding = chardet.detect(head, prefer_superset=True)["encoding"]
    if encoding is None:
        raise SamejobError("it is not JSON, CSV, XML, a workbook or Parquet")
    return encoding


def as_text(file: BinaryIO, encoding: str) -> TextIO:
    """A byte that cannot be decoded stays marked, so that only its own row is rejected."""
    return io.TextIOWrapper(file, encoding, errors="surrogateescape")
