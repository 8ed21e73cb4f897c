"""`samejob rank`: the open jobs that suit a résumé."""

import sys
from pathlib import Path
from typing import Any, get_args

import click

from samejob.cli.commands.scan import SOME_ROWS_REFUSED
from samejob.cli.options import SCORING, with_settings
from samejob.ranking.paper.method import Distance, Method, Name, RepresentationName, TextType
from samejob.settings import Settings

_TEXT_TYPES = click.Choice(get_args(TextType))


@click.command("rank")
@click.argument("resumes", nargs=-1, required=True, metavar="RESUME...", type=click.Path())
@click.option(
    "--vacancies",
    "files",
    multiple=True,
    type=click.Path(allow_dash=True, path_type=Path),
    help="Rank the jobs in this file, not those of the live window.",
)
@click.option("--top", type=click.IntRange(1), default=20, help="Jobs to list.  [default: 20]")
@click.option("--json", "as_json", is_flag=True, help="Write a line of JSON for each result.")
@click.option("--place", help="Only jobs in or near this town, or in this region or country.")
@click.option("--remote/--no-remote", default=None, help="Only fully remote jobs, or none.")
@click.option("--max-age-days", type=float, help="Only jobs last seen this recently.")
@click.option("--market", help="Which one, if several are configured.")
@click.option("--method", type=click.Choice(get_args(Name)), help="One of Vanetik and Kogan's.")
@click.option("--resume-text", type=_TEXT_TYPES, help="For vectors.  [default: full]")
@click.option("--vacancy-text", type=_TEXT_TYPES, help="For vectors.  [default: summary]")
@click.option(
    "--representation",
    type=click.Choice(get_args(RepresentationName)),
    help="For vectors.  [default: characters]",
)
@click.option(
    "--distance", type=click.Choice(get_args(Distance)), help="For vectors.  [default: l1]"
)
@click.option(
    "--shortlist",
    type=click.IntRange(1),
    default=500,
    help="How many of the default's best jobs a --method ranks.  [default: 500]",
)
@with_settings(*SCORING, "map", "date_order", "redis_url", "prefix")
def command(
    resumes: tuple[str, ...],
    files: tuple[Path, ...],
    top: int,
    as_json: bool,
    place: str | None,
    remote: bool | None,
    max_age_days: float | None,
    market: str | None,
    shortlist: int,
    settings: Settings,
    **choices: Any,
) -> None:
    """Rank the open jobs for each résumé (PDF, DOCX or text), with matched and missing skills.

    A résumé or a row that cannot be read is reported on standard error and the rest are ranked;
    the exit status is then 3. Résumés are neither stored nor logged.
    """
    from samejob.cli import matches, vacancies
    from samejob.cli.remarks import Remarks
    from samejob.cli.resumes import read_resumes
    from samejob.ranking.collector import Collector
    from samejob.ranking.filters import Filters
    from samejob.ranking.paper.matcher import Matcher
    from samejob.ranking.ranker import Ranker
    from samejob.terminal import printable

    method, matcher, remarks = _method(**choices), Matcher(), Remarks()
    filters = Filters(place=place, remote=remote, max_age_days=max_age_days)
    if files:
        # Résumés first, so that a scanned one is refused before a large file is read.
        collector = Collector(settings, market)
        readable = read_resumes(resumes, collector.extractor.vocabulary)
        jobs = vacancies.in_files(files if readable else (), collector, remarks, bool(method))
    else:
        jobs = vacancies.in_window(settings, market)
        readable = read_resumes(resumes, jobs.market.window.vocabulary)

    for path, resume in readable:
        best = Ranker(jobs.market).rank(resume, max(top, shortlist) if method else top, filters)
        postings = jobs.postings([match.ref for match in best])
        best = [match for match in best if match.ref in postings]  # Others were just forgotten.
        if method:
            best = matcher.rerank(method, resume, best, postings)[:top]
        if not best:
            reason = " passes the filters" if filters != Filters() else ""
            click.echo(f"{click.format_filename(path)}: no open job{reason}", err=True)
        elif not as_json:
            click.secho(printable(click.format_filename(path)), bold=True)
        for match in best:
            shown = match, postings[match.ref]
            click.echo(matches.as_json(path, *shown) if as_json else matches.as_text(*shown))
    remarks.conclude()
    if remarks.refused or len(readable) < len(resumes):
        sys.exit(SOME_ROWS_REFUSED if readable else 1)


def _method(method: Name | None, **choices: Any) -> Method | None:
    chosen = {option: choice for option, choice in choices.items() if choice}
    if chosen and method != "vectors":
        raise click.UsageError(f"--{min(chosen).replace('_', '-')} needs --method vectors")
    return Method(method, **chosen) if method else None
