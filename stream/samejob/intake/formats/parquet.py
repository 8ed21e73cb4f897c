"""Parquet, a batch at a time."""

from collections.abc import Iterator
from typing import BinaryIO

from arro3.io import read_parquet as read_batches

from samejob.intake.records import Located


def read_parquet(file: BinaryIO, name: str) -> Iterator[Located]:
    number = 0
    for batch in read_batches(file):
        names = batch.column_names
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            yield f"{name}#{number}", dict(zip(names, values, strict=True))
