import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import click
import msgspec

from samejob.cli.options import SCORING, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings

SOME_ROWS_REFUSED = 3
_LINES_AT_ONCE = 64


@click.command("scan")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="Write here. A .csv, .tsv, .xlsx or .parquet gets your own columns and the verdict.",
)
@click.option("--unique", is_flag=True, help="Write only the best posting of each job.")
@with_settings(*SCORING, "map", "date_order")
def command(files: tuple[Path, ...], output: Path, unique: bool, settings: Settings) -> None:
    """Find the duplicates in files. Needs no server.

    Writes a verdict for each row as JSON Lines, in row order. A bad row is reported on standard
    error and the rest are scored; the exit status is then 3.
    """
    from samejob.batch.chunks import batches
    from samejob.batch.scan import Refusal, scan_rows
    from samejob.batch.spool import Spool
    from samejob.cli.remarks import Remarks
    from samejob.detector import Detector
    from samejob.intake.files import Row, read_rows
    from samejob.output.files import open_output, table_writer
    from samejob.output.table import Table
    from samejob.output.unique import Result, best_of_each_job

    to_file = str(output) != "-"
    if to_file and output.exists() and any(f.exists() and f.samefile(output) for f in files):
        raise SamejobError(f"{output} is also an input; write to another file")
    write_table = table_writer(output)
    remarks = Remarks()
    rows = chain.from_iterable(remarks.on_rows(read_rows(file, settings), file) for file in files)
    with ExitStack() as stack:
        out = stack.enter_context(open_output(output))
        progress = None
        if sys.stderr.isatty():
            from samejob.cli.summary import Summary, progress_bar

            remarks.summary = Summary()
            if to_file or not sys.stdout.isatty():
                progress = stack.enter_context(progress_bar())

        def results(rows: Iterator[Row]) -> Iterator[Result]:
            numbered = enumerate(remarks.on_answers(scan_rows(rows, Detector(settings), progress)))
            return best_of_each_job(numbered) if unique else numbered

        if write_table:
            table = Table(stack.enter_context(Spool(bytes)))
            write_table(out, table.lines(results(table.keep(rows))))
        else:
            answers = (answer for _, answer in results(rows) if not isinstance(answer, Refusal))
            encode = msgspec.json.Encoder().encode_lines
            for batch in batches(answers, _LINES_AT_ONCE):
                out.write(encode(batch))
    remarks.conclude()
    if remarks.refused:
        sys.exit(SOME_ROWS_REFUSED)
