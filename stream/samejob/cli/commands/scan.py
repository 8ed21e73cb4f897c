import sys
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import click
import msgspec

from samejob.cli.options import SCORING, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings

SOME_ROWS_REFUSED = 3


@click.command("scan")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here.")
@with_settings(*SCORING, "map")
def command(files: tuple[Path, ...], output: Path | None, settings: Settings) -> None:
    """Find the duplicates in files. Needs no server.

    Writes a verdict for each row as JSON Lines, in row order. A bad row is reported on standard
    error and the rest are scored; the exit status is then 3.
    """
    from samejob.batch.scan import Refusal, scan_rows
    from samejob.detector import Detector
    from samejob.intake.files import read_rows
    from samejob.matching.messages import Verdict

    if output and output.exists() and any(f.exists() and f.samefile(output) for f in files):
        raise SamejobError(f"{output} is also an input; write to another file")
    rows = chain.from_iterable(read_rows(file, settings) for file in files)
    encode = msgspec.json.Encoder().encode
    summary = progress = None
    refused = 0
    with ExitStack() as stack:
        if sys.stderr.isatty():
            from samejob.cli.summary import Summary, progress_bar

            summary = Summary()
            if output or not sys.stdout.isatty():
                progress = stack.enter_context(progress_bar())
        out = stack.enter_context(output.open("wb", 1 << 18)) if output else sys.stdout.buffer
        for answer in scan_rows(rows, Detector(settings), progress):
            if isinstance(answer, Refusal):
                refused += 1
                click.echo(answer, err=True)
                continue
            out.write(encode(answer) + b"\n")
            if summary and isinstance(answer, Verdict):
                summary.add(answer)
        out.flush()
    if summary:
        summary.show()
    if refused:
        click.echo(f"Rows that were not scored: {refused:,}", err=True)
        sys.exit(SOME_ROWS_REFUSED)
