"""`samejob rankeval`: the ways of ranking against people's rankings."""

import sys
from pathlib import Path

import click
import msgspec

from samejob.errors import SamejobError
from samejob.settings import Settings

_POSTINGS = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("rankeval")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--relevant", type=_POSTINGS, help="Postings that suit every résumé.")
@click.option("--irrelevant", type=_POSTINGS, help="Postings that should rank below those.")
@click.option("--no-models", is_flag=True, help="Leave out the slow methods, which need torch.")
@click.option("--json", "as_json", is_flag=True, help="Write a line of JSON for each method.")
def command(
    folder: Path, relevant: Path | None, irrelevant: Path | None, no_models: bool, as_json: bool
) -> None:
    """Measure the default ranking and all the methods of Vanetik and Kogan.

    FOLDER holds resumes/ with files numbered from 1, one .jsonl file of vacancies, and people's
    rankings in annotations.txt. --relevant and --irrelevant add the paper's automatic test.
    """
    from samejob.cli.postings import PostingFiles
    from samejob.cli.resumes import read_resumes
    from samejob.features.vocabulary import Vocabulary
    from samejob.ranking.paper.method import all_methods
    from samejob.ranking.study.annotations import mean_ranks
    from samejob.ranking.study.grid import Study, measure
    from samejob.skills.encoder import INSTALL_MODELS, can_encode

    if bool(relevant) != bool(irrelevant):
        raise click.UsageError("--relevant and --irrelevant go together")
    if len(listed := list(folder.glob("*.jsonl"))) != 1:
        raise SamejobError(f"{folder} needs exactly one .jsonl file of vacancies")
    files = [PostingFiles([p] if p else [], Settings()) for p in (*listed, relevant, irrelevant)]
    vacancies, suited, unsuited = map(list, files)
    for postings in files:
        postings.finish()
    human = mean_ranks(folder / "annotations.txt", len(vacancies))
    numbered = {int(p.stem): str(p) for p in folder.glob("resumes/*") if p.stem.isdecimal()}
    if missing := set(range(1, len(human) + 1)) - numbered.keys():
        raise SamejobError(f"{folder / 'resumes'} has no résumé number {min(missing)}")
    paths = [numbered[number] for number in sorted(numbered) if number]
    if len(resumes := read_resumes(paths, Vocabulary())) < len(paths):
        sys.exit(1)

    with_models = can_encode() and not no_models
    if with_models:
        click.echo("The neural methods take many minutes; --no-models skips them.", err=True)
    elif not no_models:
        click.echo(f"The neural methods are left out; {INSTALL_MODELS}", err=True)
    methods = [method for method in all_methods() if with_models or not method.needs_models]
    if not as_json:
        click.echo(f"{'method':<44}{'alpha':>7}{'Spearman':>10}{'accuracy':>10}")
    study = Study([resume for _, resume in resumes], vacancies, human, suited, unsuited)
    for result in measure(study, methods):
        accuracy = "-" if result.accuracy is None else f"{result.accuracy:.3f}"
        line = f"{result.method:<44}{result.alpha:>7.3f}{result.spearman:>10.3f}{accuracy:>10}"
        click.echo(msgspec.json.encode(result) if as_json else line)
