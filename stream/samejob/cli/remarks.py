"""What `scan` says on standard error as rows and answers pass by."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from samejob.batch.scan import Refusal
from samejob.detector import Answer
from samejob.intake.records import Row
from samejob.matching.messages import Verdict

if TYPE_CHECKING:
    from samejob.cli.summary import Summary

_NOTES_SHOWN = 20


class Remarks:
    def __init__(self) -> None:
        self.summary: Summary | None = None
        self.refused = 0
        self._notes = 0

    def on_rows(self, rows: Iterable[Row], file: Path) -> Iterator[Row]:
        row = None
        for row in rows:
            for note in row.notes:
                self._notes += 1
                if self._notes <= _NOTES_SHOWN:
                    click.echo(f"{row.where}: note: {note}", err=True)
            yield row
        if row is None:
            click.echo(f"{click.format_filename(file)}: note: it holds no postings", err=True)

    def on_answers(self, answers: Iterable[Answer | Refusal]) -> Iterator[Answer | Refusal]:
        for answer in answers:
            if isinstance(answer, Refusal):
                self.refused += 1
                click.echo(answer, err=True)
            elif self.summary and isinstance(answer, Verdict):
                self.summary.add(answer)
            yield answer

    def conclude(self) -> None:
        if self.summary:
            self.summary.show()
        if self._notes > _NOTES_SHOWN:
            click.echo(f"Further notes: {self._notes - _NOTES_SHOWN:,}", err=True)
        if self.refused:
            click.echo(f"Rows that were not scored: {self.refused:,}", err=True)
