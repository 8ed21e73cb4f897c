"""What `scan` shows a person: progress, then the largest groups."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from samejob.matching.messages import Verdict
from samejob.terminal import printable

_GROUPS = 15


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Redrawn by its caller and not by a thread, since the caller may fork."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(done: int, total: int) -> None:
            if done % 500 == 1:
                bar.update(task, description="Scoring", completed=done, total=total, refresh=True)

        yield advance


class Summary:
    def __init__(self) -> None:
        self._sizes: Counter[str] = Counter()
        self._labels: dict[str, tuple[str, str, str]] = {}
        self._sources: dict[str, dict[str, None]] = {}
        self._doubtful = 0

    def add(self, verdict: Verdict) -> None:
        posting = verdict.posting
        self._sizes[verdict.job_id] += 1
        self._doubtful += verdict.needs_review
        self._labels.setdefault(verdict.job_id, (posting.title, posting.company, posting.location))
        self._sources.setdefault(verdict.job_id, {})[posting.source] = None

    def show(self) -> None:
        console = Console(stderr=True, highlight=False)
        table = Table("Postings", "Title", "Employer", "Place", "Sources", box=None, pad_edge=False)
        table.columns[0].justify = "right"
        for job_id, size in self._sizes.most_common(_GROUPS):
            if size > 1:
                cells = *self._labels[job_id], ", ".join(self._sources[job_id])
                table.add_row(f"{size:,}", *map(_plain, cells))
        if table.rows:
            console.print(table, "")
        postings, jobs = self._sizes.total(), len(self._sizes)
        console.print(
            f"[bold]{postings:,} postings, {jobs:,} jobs.[/] "
            f"Duplicates: {postings - jobs:,}. Worth a review: {self._doubtful:,}."
        )


def _plain(text: str) -> Text:
    """An ad's text is neither markup nor a terminal's control codes."""
    return Text(printable(text[:80]))
