from pathlib import Path

import click

from samejob.cli.commands.serve import POSTINGS, logbook_option
from samejob.cli.options import SERVERS, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings


@click.command("decisions")
@click.argument("files", nargs=-1, type=POSTINGS)
@logbook_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="Write here.",
)
@with_settings(*SERVERS)
def command(
    files: tuple[Path, ...], logbook: Path | None, output: Path, settings: Settings
) -> None:
    """Export reviewers' decisions as the CSV of pairs that `evaluate` reads.

    Those on FILES, or else those on the live window.
    """
    from samejob.output.files import open_output
    from samejob.review.decisions import write_pairs
    from samejob.review.opening import read_decisions

    if output.exists() and any(output.samefile(file) for file in files):
        raise SamejobError(f"{output} is also an input; write to another file")
    decisions = read_decisions(files, logbook, settings)
    with open_output(output) as file:
        write_pairs(file, decisions)
