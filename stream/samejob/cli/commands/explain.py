"""`samejob explain`: one pair, in words."""

from pathlib import Path

import click

from samejob.cli.options import SCORING, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings
from samejob.terminal import printable


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@click.argument("ids", nargs=-1, metavar="[A B]")
@with_settings(*SCORING, "map", "date_order")
def command(file: Path, ids: tuple[str, ...], settings: Settings) -> None:
    """Show why two postings did or did not match.

    A and B are ids in FILE, or SOURCE/ID where sources share an id. A file of just two postings
    needs neither.
    """
    from samejob.cli.postings import PostingFiles
    from samejob.detector import Detector
    from samejob.evaluation.explanation import explain
    from samejob.evaluation.pairs import Pair, locate
    from samejob.intake.posting import Ref

    files = PostingFiles([file], settings)
    postings = list(files)
    if len(ids) == 2:
        named = {f"{p.source}/{p.id}": Ref(p.source, p.id) for p in postings}
        a, b = (named.get(name, Ref("", name)) for name in ids)
        [rows] = locate([Pair(a, b, same=True, where=str(file))], postings)
    elif not ids and len(postings) == 2:
        rows = 0, 1
    else:
        raise click.UsageError("Name two postings, or give a file that holds just two.")
    if rows[0] == rows[1]:
        raise SamejobError("A and B are the same posting")
    for line in explain(postings, rows, Detector(settings)):
        click.echo(printable(line))
    files.finish()
