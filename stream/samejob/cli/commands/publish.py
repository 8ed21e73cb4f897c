from itertools import chain
from pathlib import Path

import click

from samejob.cli.options import SERVERS, with_settings
from samejob.cli.servers import report_sent
from samejob.settings import Settings


@click.command("publish")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path))
@with_settings(*SERVERS, "map", "date_order", "partitions")
def command(files: tuple[Path, ...], settings: Settings) -> None:
    """Send the postings in files to postings.raw.

    They are dated and ordered as `scan` does it. A bad row is reported on standard error and the
    rest are sent; the exit status is then 3.
    """
    from samejob.intake.files import read_rows
    from samejob.service.feed import publish
    from samejob.service.topics import Topics

    rows = chain.from_iterable(read_rows(file, settings) for file in files)
    report_sent(*publish(rows, Topics(settings)))
