"""A vocabulary folder as lists to change. `features.vocabulary` loads one for searching."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samejob.errors import SamejobError
from samejob.features.vocabulary import BUILT_IN, DIMENSIONS, MAX_TERMS, Vocabulary
from samejob.skills.importing import read_blacklist, read_terms
from samejob.skills.terms import Term, as_tsv

FORMAT = 1


class Lists(NamedTuple):
    terms: list[Term]
    blacklist: list[str]
    encoder: str


def read_vocabulary(folder: str | None) -> Lists:
    """A folder, or the built-in one. Skips the vectors, which edited terms no longer fit."""
    path = Path(folder or BUILT_IN)
    try:
        encoder = json.loads((path / "about.json").read_bytes())["encoder"]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise SamejobError(f"{path} is not a vocabulary: {error}") from error
    return Lists(
        read_terms([path / "terms.tsv"]), read_blacklist([path / "blacklist.txt"]), encoder
    )


def write_vocabulary(
    folder: Path,
    terms: Sequence[Term],
    blacklist: Iterable[str],
    vectors: NDArray[np.int8],
    encoder: str,
) -> None:
    texts = {
        "terms.tsv": as_tsv(terms),
        "blacklist.txt": "".join(f"{line}\n" for line in dict.fromkeys(blacklist)),
        "about.json": json.dumps({"format": FORMAT, "encoder": encoder}, indent=2) + "\n",
    }
    folder.mkdir(parents=True, exist_ok=True)
    # Written beside the old files and then moved, so that a full disk spoils none of them.
    with TemporaryDirectory(dir=folder) as draft:
        np.save(Path(draft, "vectors.npy"), vectors)
        for name, text in texts.items():
            Path(draft, name).write_bytes(text.encode())
        for file in sorted(Path(draft).iterdir()):
            file.replace(folder / file.name)


def without_vectors(terms: Sequence[Term], blacklist: Iterable[str] = ()) -> Vocabulary:
    """A vocabulary that can already search for `terms`."""
    if not 0 < len(terms) <= MAX_TERMS:
        raise SamejobError(f"a vocabulary needs 1 to {MAX_TERMS:,} terms, not {len(terms):,}")
    with TemporaryDirectory() as folder:
        blank = np.zeros((len(terms), DIMENSIONS), np.int8)
        write_vocabulary(Path(folder), terms, blacklist, blank, encoder="")
        return Vocabulary(folder)
