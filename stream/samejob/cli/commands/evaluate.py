"""`samejob evaluate`: accuracy on labelled pairs."""

from importlib.util import find_spec
from pathlib import Path

import click
import msgspec

from samejob.cli.options import SCORING, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings


@click.command()
@click.argument(
    "postings", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path)
)
@click.argument("pairs", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--plots", type=click.Path(file_okay=False, path_type=Path), help="Draw into here.")
@click.option("--errors", is_flag=True, help="List our mistakes on standard error.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON in place of the tables.")
@click.option("--no-encoder", is_flag=True, help="Leave out the paper's slow embedding scores.")
@with_settings(*SCORING, "map", "date_order")
def command(
    postings: tuple[Path, ...],
    pairs: Path,
    plots: Path | None,
    errors: bool,
    as_json: bool,
    no_encoder: bool,
    settings: Settings,
) -> None:
    """Measure samejob and the scores of Engelbach et al. on labelled pairs.

    PAIRS is a table with the columns a and b (ids in POSTINGS), same (1 or 0) and, if you like,
    kind. Where sources share an id, add a_source and b_source.
    """
    from samejob.cli.postings import PostingFiles
    from samejob.detector import Detector
    from samejob.evaluation import report
    from samejob.evaluation.measures import summarise
    from samejob.evaluation.outcomes import paper_outcomes, samejob_outcome
    from samejob.evaluation.pairs import locate, read_pairs
    from samejob.skills.encoder import INSTALL_MODELS, can_encode, load_encoder

    if plots and not find_spec("matplotlib"):
        raise SamejobError("--plots needs the `lab` extra: pip install '.[lab]' in a checkout")
    labelled, files = read_pairs(pairs), PostingFiles(postings, settings)
    ads = list(files)
    rows, detector = locate(labelled, ads), Detector(settings)
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    encode = load_encoder() if can_encode() and not no_encoder else None
    if encode:
        click.echo("Embedding the pairs can take minutes; --no-encoder skips it.", err=True)
    elif not no_encoder:
        click.echo(f"TES, SES, TTES, AES and TS are left out; {INSTALL_MODELS}", err=True)

    ours = samejob_outcome(ads, rows, detector)
    outcomes = [ours, *paper_outcomes(ads, rows, detector.extractor.vocabulary, encode)]
    results = [summarise(labelled, outcome) for outcome in outcomes]
    click.echo(msgspec.json.encode(results) if as_json else "\n".join(report.tables(results)))
    for mistake in report.mistakes(labelled, ours) if errors else ():
        click.echo(mistake, err=True)
    if plots:
        from samejob.evaluation.plots import draw

        draw(plots, labelled, outcomes)
    files.finish()
