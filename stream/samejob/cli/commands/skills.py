"""`samejob skills`: look at the vocabulary, and make your own."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from samejob.cli.options import with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings

if TYPE_CHECKING:
    from samejob.skills.terms import Term

Paths = tuple[Path, ...]

_POSTINGS = click.Path(allow_dash=True, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)
_READING = ("vocabulary", "map", "markets", "date_order")
_output = click.option("-o", "--output", type=_FILE, help="Write here, not to standard output.")
_blacklist = click.option(
    "--blacklist", "blacklists", type=_FILE, multiple=True, help="Phrases that are no skills."
)


@click.group()
def command() -> None:
    """Count, mine and import skills, and build a vocabulary of them."""


@command.command("list")
@click.argument("files", nargs=-1, type=_POSTINGS)
@click.option("--live", is_flag=True, help="Count in the workers' windows.")
@click.option("--kind", type=click.Choice(["skill", "role"]), help="Only these terms.")
@click.option("--top", type=click.IntRange(0), default=50, show_default=True, help="0 lists all.")
@with_settings(*_READING, "redis_url", "prefix")
def list_terms(files: Paths, live: bool, kind: str | None, top: int, settings: Settings) -> None:
    """List the terms by how many postings in FILES mention them.

    With neither FILES nor --live, lists the vocabulary's own priors.
    """
    from samejob.cli.postings import PostingFiles
    from samejob.features.vocabulary import Vocabulary
    from samejob.skills.counting import count_mentions, frequency_table

    if live and files:
        raise click.UsageError("give FILES or --live, not both")
    vocabulary, postings = Vocabulary(settings.vocabulary), PostingFiles(files, settings)
    mentions = count_mentions(vocabulary, postings) if files else None
    if live:
        from samejob.skills.live import mentions_in_windows

        mentions = mentions_in_windows(vocabulary, settings)
    click.echo("\n".join(frequency_table(vocabulary, mentions, kind, top)))
    postings.finish()


@command.command()
@click.argument("files", nargs=-1, required=True, type=_POSTINGS)
@click.option(
    "--employers",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="How many must list a term.",
)
@_blacklist
@_output
@with_settings(*_READING)
def mine(
    files: Paths, employers: int, blacklists: Paths, output: Path | None, settings: Settings
) -> None:
    """Propose terms that the postings in FILES list and the vocabulary lacks.

    Delete the rows that are no skills, and give the rest to `build --terms`.
    """
    from samejob.cli.postings import PostingFiles
    from samejob.skills import mining
    from samejob.skills.folder import read_vocabulary
    from samejob.skills.importing import read_blacklist

    _spare(output, files + blacklists)
    known, blacklist, _ = read_vocabulary(settings.vocabulary)
    blacklist += read_blacklist(blacklists)
    postings = PostingFiles(files, settings)
    _write(mining.mine(list(postings), known, blacklist, employers), output)
    postings.finish()


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=_FILE)
@_output
def import_terms(files: Paths, output: Path | None) -> None:
    """Turn ESCO, O*NET or a plain list into a table of terms to edit."""
    from samejob.skills.terms import merge

    _spare(output, files)
    _write(merge(_read(files)), output)


@command.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--terms", type=_FILE, multiple=True, help="Terms to add, as `import` reads them.")
@_blacklist
@click.option("--postings", type=_POSTINGS, multiple=True, help="Count all priors anew in these.")
@click.option("--encoder", help="A sentence-transformers model.  [default: the vocabulary's]")
@click.option("--from-scratch", is_flag=True, help="Leave out the vocabulary's own lists.")
@with_settings(*_READING)
def build(
    folder: Path,
    terms: Paths,
    blacklists: Paths,
    postings: Paths,
    encoder: str | None,
    from_scratch: bool,
    settings: Settings,
) -> None:
    """Write a vocabulary to FOLDER: the current one with your changes, and its vectors.

    Needs the `models` extra. Use the result with `--vocabulary FOLDER`.
    """
    from samejob.cli.postings import PostingFiles
    from samejob.skills.building import build_vocabulary
    from samejob.skills.folder import read_vocabulary
    from samejob.skills.importing import read_blacklist

    known, blacklist, own_encoder = read_vocabulary(settings.vocabulary)
    if from_scratch:
        known, blacklist = [], []
    files = PostingFiles(postings, settings)
    size, banned = build_vocabulary(
        folder,
        known + _read(terms),
        blacklist + read_blacklist(blacklists),
        files if postings else None,
        encoder or own_encoder,
    )
    _left_out(banned, "as blacklisted")
    click.echo(f"Terms in {folder}: {size:,}", err=True)
    files.finish()


def _read(files: Paths) -> "list[Term]":
    from samejob.skills.importing import read_terms
    from samejob.skills.terms import MAX_WORDS, is_searchable

    terms = read_terms(files)
    lost = [term.name for term in terms if not any(map(is_searchable, term.spellings))]
    _left_out(lost, f"for having no word or over {MAX_WORDS}")
    return terms


def _left_out(names: Sequence[str], why: str) -> None:
    if names:
        click.echo(f"Terms left out {why}: {len(names):,}, such as {names[0][:80]!r}", err=True)


def _spare(output: Path | None, inputs: Paths) -> None:
    if output and output.exists() and any(f.exists() and f.samefile(output) for f in inputs):
        raise SamejobError(f"{output} is also an input; write to another file")


def _write(terms: "Sequence[Term]", output: Path | None) -> None:
    from samejob.skills.terms import as_tsv

    with click.open_file(output or "-", "wb") as file:
        file.write(as_tsv(terms).encode())
    click.echo(f"Terms: {len(terms):,}", err=True)
