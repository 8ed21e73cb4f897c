"""`samejob check`: how a file would be read."""

from pathlib import Path

import click

from samejob.cli.options import with_settings
from samejob.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path))
@with_settings("map", "markets")
def command(files: tuple[Path, ...], settings: Settings) -> None:
    """Show how each field of FILES is read, and what would be rejected.

    Scores nothing and needs no server. Exits with 1 if any row would be rejected.
    """
    from samejob.errors import SamejobError
    from samejob.intake.files import read_rows
    from samejob.intake.survey import Survey

    failed = False
    for path in files:
        try:
            survey = Survey(read_rows(path, settings), settings)
        except SamejobError as error:
            click.ClickException(str(error)).show()
            failed = True
        else:
            click.echo("\n".join(survey.report(click.format_filename(path))) + "\n")
            failed |= bool(survey.rejections)
    raise SystemExit(int(failed))
