"""`samejob fit`: a new pair model from labelled pairs."""

from pathlib import Path

import click

from samejob.cli.options import with_settings
from samejob.settings import Settings


@click.command()
@click.argument("postings", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.argument("pairs", type=click.Path(dir_okay=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The model.")
@click.option("--folds", type=click.IntRange(2, 20), help="Cross-validate, grouped by employer.")
@with_settings("window_days", "markets", "model", "threshold", "vocabulary", "map", "date_order")
def command(
    postings: tuple[Path, ...],
    pairs: Path,
    output: Path | None,
    folds: int | None,
    settings: Settings,
) -> None:
    """Fit the pair model to labelled pairs, for use with --model.

    PAIRS is as for `evaluate`. This takes a thousand pairs or more; with fewer, use `calibrate`.
    """
    if not output and not folds:
        raise click.UsageError("Give -o, --folds or both.")
    from samejob.cli.postings import PostingFiles
    from samejob.evaluation.pairs import read_pairs
    from samejob.fitting.study import Study

    labelled, files = read_pairs(pairs), PostingFiles(postings, settings)
    study = Study(list(files), labelled, settings)
    if output:
        study.fit().write(output)
    for line in study.validate(folds) if folds else ():
        click.echo(line)
    files.finish()
