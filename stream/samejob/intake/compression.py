"""Compressed streams. The module for each is imported when a file needs it."""

import sys
from importlib import import_module
from typing import BinaryIO

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": ZSTD}
MAGIC = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz", b"\x28\xb5\x2f\xfd": ".zst"}


def open_compressed(file: BinaryIO, suffix: str, mode: str) -> BinaryIO:
    stream: BinaryIO = import_module(MODULES[suffix]).open(file, mode)
    return stream
