"""Parquet, a batch at a time."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from arro3.io import read_parquet as read_batches

from samejob.errors import SamejobError
from samejob.intake.records import Located

_MAGIC = b"PAR1"


def read_parquet(file: BinaryIO, name: str) -> Iterator[Located]:
    file.seek(-len(_MAGIC), os.SEEK_END)
    if file.read() != _MAGIC:  # arro3 would print a panic
        raise SamejobError("the Parquet file is cut short")
    number = 0
    for batch in read_batches(file):
        names = batch.column_names
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            yield f"{name}#{number}", dict(zip(names, values, strict=True))
