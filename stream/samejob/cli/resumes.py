"""The résumés that a command was given."""

from collections.abc import Iterable

import click

from samejob.features.vocabulary import Vocabulary
from samejob.ranking.documents import MOST_BYTES, BadResume
from samejob.ranking.resume import Resume


def read_resumes(paths: Iterable[str], vocabulary: Vocabulary) -> list[tuple[str, Resume]]:
    """Reports each one that cannot be read and goes on. The path - is standard input."""
    resumes = []
    for path in paths:
        try:
            with click.open_file(path, "rb") as file:
                resumes.append((path, Resume(file.read(MOST_BYTES + 1), vocabulary)))
        except (BadResume, OSError) as problem:
            cause = problem.strerror if isinstance(problem, OSError) else problem
            click.echo(f"{click.format_filename(path)}: {cause}", err=True)
    return resumes
