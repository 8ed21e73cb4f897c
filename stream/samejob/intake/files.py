"""Files become rows."""

import csv
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from samejob.errors import BadPosting
from samejob.intake.records import Row, read_row
from samejob.settings import Settings

__all__ = ["Row", "read_rows"]


def read_rows(path: Path, settings: Settings) -> Iterator[Row]:
    """`-` is standard input. A bad row is yielded, not raised."""
    with click.open_file(path, encoding="utf-8-sig") as file:
        if path.suffix == ".csv":
            for number, record in enumerate(csv.DictReader(file), 2):
                yield read_row(record, f"{path}:{number}", settings)
            return
        for number, line in enumerate(file, 1):
            try:
                yield read_row(msgspec.json.decode(line), f"{path}:{number}", settings)
            except ValueError as error:
                yield Row(BadPosting(f"not JSON: {error}"), f"{path}:{number}", {})
