"""`samejob check`: how a file would be read."""

import sys
from pathlib import Path

import click

from samejob.cli.commands.scan import SOME_ROWS_REFUSED
from samejob.cli.options import with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path))
@with_settings("map", "date_order", "markets")
def command(files: tuple[Path, ...], settings: Settings) -> None:
    """Show how each field of FILES is read, and what would be rejected.

    Scores nothing and needs no server. The exit status is the one that scan would give.
    """
    from samejob.intake.files import read_rows
    from samejob.intake.survey import Survey

    unreadable = refused = False
    for path in files:
        try:
            survey = Survey(read_rows(path, settings), settings)
        except SamejobError as error:
            click.ClickException(str(error)).show()
            unreadable = True
        else:
            click.echo("\n".join(survey.report(click.format_filename(path))) + "\n")
            refused |= bool(survey.rejections)
    sys.exit(1 if unreadable else SOME_ROWS_REFUSED if refused else 0)
