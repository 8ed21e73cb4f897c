"""People's rankings, in the form that Vanetik and Kogan publish."""

import re
from pathlib import Path

import msgspec
import numpy as np

from samejob.errors import SamejobError
from samejob.ranking.study.agreement import Table

_COMMENT = re.compile(r"#.*")
_ANNOTATOR = re.compile(r"^\w+ *= *(\[\s*\[.*?\]\s*\])", re.MULTILINE | re.DOTALL)


def mean_ranks(path: Path, vacancies: int) -> Table:
    """Each annotator is `NAME = [[2, 1, 3], ...]`: for each résumé, the rank of each vacancy.

    An annotator may stop early; the later résumés then have only the others' ranks.
    """
    text = _COMMENT.sub("", path.read_text("utf-8-sig", errors="replace"))
    try:
        tables = [msgspec.json.decode(t, type=list[list[float]]) for t in _ANNOTATOR.findall(text)]
    except msgspec.DecodeError as error:
        raise SamejobError(f"cannot read the rankings in {path}: {error}") from error
    if not tables or any(len(row) != vacancies for table in tables for row in table):
        raise SamejobError(
            f"{path} needs lines like A = [[2, 1, ...]] with {vacancies} ranks a row"
        )
    rows = range(max(map(len, tables)))
    return np.array([np.mean([t[row] for t in tables if row < len(t)], axis=0) for row in rows])
