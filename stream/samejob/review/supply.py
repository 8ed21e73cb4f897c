"""Where postings come from and decisions go: a file, or Kafka and Redis."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import msgspec

from samejob.detector import Detector
from samejob.intake.posting import Posting, Ref
from samejob.matching.messages import Verdict
from samejob.review.decisions import Review
from samejob.settings import Settings

MOST_REJECTIONS = 10_000


class Rejected(msgspec.Struct):
    """A row or message that got no verdict."""

    where: str
    cause: str


class Backlog(msgspec.Struct):
    """The messages that wait for a worker, and the workers."""

    waiting: int
    workers: int


class News(NamedTuple):
    """What has happened outside the windows since the last call."""

    reviews: list[Review]
    rejections: list[Rejected]
    backlog: Backlog | None = None


class Supply(Protocol):
    """`news` and `send` can take long and may run beside the others, which want one at a time."""

    name: str
    settings: Settings

    def detector(self, market: str) -> Detector:
        """The one that holds this market's window. Only `follow` may change that window."""

    def follow(self, market: str) -> set[Ref] | None:
        """Bring the window up to date. Returns the postings that changed, or None for all."""

    def verdicts(self, market: str, postings: Sequence[Ref]) -> list[Verdict | None]:
        """The latest, which hold the present text."""

    def first_verdicts(self, market: str, postings: Sequence[Ref]) -> list[Verdict | None]:
        """Those that placed the postings in their jobs, and hold the evidence."""

    def send(self, order: Review | Posting) -> None:
        """Return once it is durable. It takes effect in a later `follow`."""

    def news(self) -> News: ...
