"""Accuracy and speed of the default ranking. docs/ranking.md has the figures."""

import random
import re
import statistics
import time
from pathlib import Path

import click
import msgspec
import numpy as np

from samejob.cli.postings import PostingFiles
from samejob.cli.resumes import read_resumes
from samejob.features.vocabulary import Vocabulary
from samejob.ranking.filters import Filters
from samejob.ranking.paper.matcher import Matcher
from samejob.ranking.paper.method import Method
from samejob.ranking.ranker import Ranker
from samejob.ranking.resume import Resume
from samejob.ranking.study.agreement import accuracy
from samejob.ranking.study.grid import score_table
from samejob.settings import Settings

# What a title has to say, and only that, for its posting to be drawn.
OCCUPATIONS = {
    "developer": "developer|entwickler",
    "data scientist": "data scientist",
    "data engineer": "data engineer",
    "data analyst": "data analyst",
    "business analyst": "business analyst",
    "tester": r"\bqa\b|test (engineer|automation)|tester",
    "project manager": "project manager|projektmanager",
    "account executive": "account executive",
    "nurse": r"registered nurse|\brn\b",
    "pharmacist": "pharmacist",
    "geologist": "geologist|environmental scientist",
}
NEIGHBOURS = [
    ("developer", "data scientist"),
    ("developer", "tester"),
    ("data scientist", "data engineer"),
    ("data analyst", "business analyst"),
    ("project manager", "account executive"),
    ("project manager", "geologist"),
    ("nurse", "pharmacist"),
]
METHODS = {
    "default": None,
    "BM25": Method("bm25"),
    "TF-IDF cosine": Method("vectors", "full", "full", "tfidf", "cosine"),
}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def by_occupation(files):
    """Keyed by the occupation and by whether the text is German."""
    groups = {(name, german): [] for name in OCCUPATIONS for german in (False, True)}
    for posting in PostingFiles(files, Settings()):
        named = [
            name for name, words in OCCUPATIONS.items() if re.search(words, posting.title, re.I)
        ]
        if len(named) == 1 and posting.description:
            groups[named[0], posting.description.count(" und ") > 5].append(posting)
    return groups


def draw(postings, count, seed):
    """One posting for each employer."""
    shuffled = random.Random(seed).sample(postings, len(postings))
    return list({posting.company: posting for posting in shuffled}.values())[:count]


def accuracies(resumes, relevant, irrelevant):
    tables = [score_table(resumes, relevant + irrelevant, m, Matcher()) for m in METHODS.values()]
    return [accuracy(*np.hsplit(table, [len(relevant)])) for table in tables]


def show(label, rows):
    cells = (f"{np.mean(c):.3f} ({min(c):.3f}-{max(c):.3f})" for c in zip(*rows, strict=True))
    click.echo(f"{label:<50}{'  '.join(cells)}")


@click.group(help=__doc__)
def main():
    pass


@main.command("accuracy")
@click.argument("folder", type=FOLDER)
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--seeds", default="1,2,3,4,5", help="One for each draw.")
def accuracy_command(folder, files, seeds):
    """FOLDER holds developers' résumés. For other occupations, descriptions stand in."""
    vocabulary, groups = Vocabulary(), by_occupation(files)
    seeds = [*map(int, seeds.split(","))]
    resumes = [resume for _, resume in read_resumes(map(str, folder.iterdir()), vocabulary)]
    click.echo(f"Mean (range) over the draws: {', '.join(METHODS)}")
    rivals = [("data scientist", True), *((name, False) for name in list(OCCUPATIONS)[1:])]
    for other, german in rivals:
        pools = groups["developer", german], groups[other, german]
        rows = [accuracies(resumes, *(draw(pool, 50, seed) for pool in pools)) for seed in seeds]
        show(f"résumés: developer over {other}{', German' * german}", rows)

    for own, other in [*NEIGHBOURS, *(pair[::-1] for pair in NEIGHBOURS)]:
        rows = []
        for seed in seeds:
            drawn = draw(groups[own, False], 60, seed)
            stand_ins = [Resume(posting.description, vocabulary) for posting in drawn[:10]]
            rows.append(accuracies(stand_ins, drawn[10:], draw(groups[other, False], 50, seed)))
        show(f"ads: {own} over {other}", rows)


@main.command("draw")
@click.argument("occupation", type=click.Choice(list(OCCUPATIONS)))
@click.argument("files", nargs=-1, required=True, type=FILE)
def draw_command(occupation, files):
    """Write ten English postings, for `samejob rankeval --relevant` or `--irrelevant`."""
    for posting in draw(by_occupation(files)[occupation, False], 10, seed=1):
        click.echo(msgspec.json.encode(posting))


@main.command("speed")
@click.argument("folder", type=FOLDER)
@click.argument("files", nargs=-1, required=True, type=FILE)
def speed_command(folder, files):
    """CPU time from a résumé's bytes to its top 20."""
    ranker = Ranker.of_postings(PostingFiles(files, Settings()))
    jobs = {entry.job_id for entry in ranker.market.members()}
    click.echo(f"{len(ranker.market):,} postings, {len(jobs):,} jobs")
    documents = [path.read_bytes() for path in sorted(folder.iterdir())]
    ranker.rank(documents[0])
    for label, filters in {
        "no filter": Filters(),
        "remote": Filters(remote=True),
        "a large city": Filters(place="London"),
        "a place without jobs": Filters(place="Ulaanbaatar"),
        "an age that no job passes": Filters(max_age_days=1e-6),
    }.items():
        times = []
        for document in documents:
            start = time.process_time()
            ranker.rank(document, 20, filters)
            times.append((time.process_time() - start) * 1000)
        click.echo(
            f"{label:<28}median {statistics.median(times):4.0f} ms, most {max(times):4.0f} ms"
        )


if __name__ == "__main__":
    main()
