"""The postings in files, for the commands that write no verdict for each row."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from samejob.cli.commands.scan import SOME_ROWS_REFUSED
from samejob.errors import BadPosting
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.settings import Settings


class PostingFiles:
    """Reports each bad row and goes on; `finish` then sets the exit status."""

    def __init__(self, paths: Iterable[Path], settings: Settings) -> None:
        self._paths, self._settings = paths, settings
        self._refused = 0

    def __iter__(self) -> Iterator[Posting]:
        for path in self._paths:
            for row in read_rows(path, self._settings):
                if isinstance(row.posting, BadPosting):
                    self._refused += 1
                    click.echo(f"{row.where}: {row.posting}", err=True)
                else:
                    yield row.posting

    def finish(self) -> None:
        if self._refused:
            click.echo(f"Rows that were left out: {self._refused:,}", err=True)
            raise SystemExit(SOME_ROWS_REFUSED)
