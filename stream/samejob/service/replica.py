"""A window in memory that follows its copy in Redis."""

import logging

from samejob.detector import Detector
from samejob.errors import SamejobError
from samejob.matching.market import Market
from samejob.service.head import Head, new_head
from samejob.service.store import Store
from samejob.settings import Settings

log = logging.getLogger(__name__)


class Replica:
    """Reading costs the window's writer nothing, so a standby or a server can keep one.

    It scores as the stored window does, whatever `settings` say: a promote changes those.
    """

    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings, self.store = settings, store
        self.detector = Detector(settings)
        self.head = new_head(self.detector)
        self._loaded = False

    @property
    def market(self) -> Market:
        return self.detector.market(self.store.market)

    def follow(self) -> set[bytes] | None:
        """Catch up. Returns the keys of the postings that changed, or None if all were loaded."""
        commits = self.store.commits_after(self.head) if self._loaded else None
        if commits is None or any(c.head.fingerprint != self.head.fingerprint for c in commits):
            self._load()
            return None
        changed: set[bytes] = set()
        for commit in commits:
            self.market.load(commit.changes)
            self.head = commit.head
            changed.update(commit.changes.get("postings", ()))
        return changed

    def release(self) -> None:
        """Drop what is in memory; the next `follow` loads it again."""
        self.detector.drop(self.store.market)
        self._loaded = False

    def _load(self) -> None:
        self.release()
        head, tables = self.store.snapshot()
        if head and (flaw := self._flaw(head, len(tables["postings"]))):
            self._discard(f"the stored window of {self.store.market!r} {flaw}")
            head, tables = None, {}
        if head and head.fingerprint != self.detector.fingerprint:
            settings = head.settings(self.settings)
            self.settings, self.detector = settings, Detector(settings)
            if head.fingerprint != self.detector.fingerprint:
                raise SamejobError(
                    f"cannot take up the window of {self.store.market!r}: {head.misfit(settings)}. "
                    "Install the same files and version as on the machine that made it."
                )
            log.warning("scoring with the stored window's settings", extra={"facts": head.scoring})
        self.market.load(tables)
        self.head, self._loaded = head or new_head(self.detector), True

    def _flaw(self, head: Head, postings: int) -> str | None:
        if postings != head.size:
            return "has lost postings"
        if head.offset < self.head.offset and head.fingerprint != self.head.fingerprint:
            return "has gone back to before a promote"
        return None

    def _discard(self, why: str) -> None:
        """Only a worker can make a window again."""
        self.head = new_head(self.detector)
        raise SamejobError(why)
