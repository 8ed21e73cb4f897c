"""Chooses between a file and the live window."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

import msgspec

from samejob.errors import SamejobError
from samejob.intake.files import read_rows
from samejob.review.decisions import Ledger, Review
from samejob.review.file import FileSupply
from samejob.review.logbook import Logbook
from samejob.review.supply import Supply
from samejob.settings import Settings


def open_supply(
    files: Sequence[Path],
    logbook: Path | None,
    settings: Settings,
    progress: Callable[[int, int], None] | None = None,
) -> Supply:
    if not (book := _logbook(files, logbook)):
        from samejob.review.live import LiveSupply

        return LiveSupply(settings)
    if not files:
        raise SamejobError("--decisions goes with a file of postings")
    rows = chain.from_iterable(read_rows(file, settings) for file in files)
    return FileSupply(", ".join(file.name for file in files), rows, book, settings, progress)


def read_decisions(files: Sequence[Path], logbook: Path | None, settings: Settings) -> Ledger:
    """Without loading a window."""
    if book := _logbook(files, logbook):
        return Ledger(order for order in book.unread() if isinstance(order, Review))
    from samejob.review.live import reviews_in
    from samejob.service.topics import Topics

    topics = Topics(settings)
    topics.require(topics.decisions)
    return Ledger(reviews_in(topics.records(topics.decisions)))


def live_scoring(settings: Settings) -> Settings:
    """`settings`, with the live window's own way of scoring where they name none."""
    from samejob.service.store import Store, connect

    head, defaults = Store(connect(settings), settings, settings.markets[0]).head(), Settings()
    scoring = head.scoring if head else {}
    unset = {k: v for k, v in scoring.items() if getattr(settings, k) == getattr(defaults, k)}
    return msgspec.structs.replace(settings, **unset)


def _logbook(files: Sequence[Path], named: Path | None) -> Logbook | None:
    if named and any(named.exists() and named.samefile(file) for file in files):
        raise SamejobError(f"{named} holds the postings; keep the decisions in another file")
    return Logbook(named) if named else Logbook.beside(files[0]) if files else None
