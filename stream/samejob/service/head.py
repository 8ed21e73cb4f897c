"""What Redis knows about a window, besides its tables."""

import secrets
from typing import Any

import msgspec

from samejob.detector import Detector
from samejob.service.entries import FORMAT
from samejob.settings import Settings

SCORING = ("window_days", "scorer", "model", "threshold", "vocabulary")


class Plan(msgspec.Struct):
    """What a replay reads, by partition: it warms up from `first`, scores `start` to `end`."""

    topic: str
    first: dict[int, int]
    start: dict[int, int]
    end: dict[int, int]
    decisions: dict[int, int] = {}  # where `postings.decisions` ended

    @property
    def length(self) -> int:
        return sum(self.end.values()) - sum(self.first.values())


class Head(msgspec.Struct, kw_only=True):
    """Written with every step. A window that was never stored has no `version`."""

    format: int = FORMAT
    version: str = ""  # random, so that it tells two writers' steps apart
    changed: int = 0  # keys ever changed: the place of this step in the log
    scoring: dict[str, Any]
    fingerprint: str
    history: str = ""  # identity and partition of the ordered topic
    offset: int = 0  # the next entry to read there
    origins: dict[str, tuple[int, int]] = {}  # the last offset and index taken from each log
    repeats: int = 0
    sequence: int = 0
    size: int = 0
    plan: Plan | None = None  # of a replay
    finished: bool = False

    def successor(self) -> "Head":
        return msgspec.structs.replace(
            self, version=secrets.token_hex(8), changed=self.changed + 1, origins=dict(self.origins)
        )

    def settings(self, base: Settings) -> Settings:
        """`base`, but scoring as this window does."""
        return msgspec.structs.replace(base, **self.scoring)

    def misfit(self, settings: Settings) -> str:
        """How this window's settings differ from these, given that the fingerprints do."""
        differences = [
            f"{name} is {stored!r} there and {getattr(settings, name)!r} here"
            for name, stored in self.scoring.items()
            if stored != getattr(settings, name)
        ]
        return "; ".join(differences) or "the model, the vocabulary or samejob itself has changed"


def new_head(detector: Detector) -> Head:
    scoring = {name: getattr(detector.settings, name) for name in SCORING}
    return Head(scoring=scoring, fingerprint=detector.fingerprint)
