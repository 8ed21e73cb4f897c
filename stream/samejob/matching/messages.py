"""The messages on `postings.dedup`. `schemas/` is generated from these types."""

from enum import StrEnum
from typing import Literal

import msgspec

from samejob.intake.posting import Posting, Ref

SCHEMA_VERSION = 1


class Reason(StrEnum):
    """What settled a verdict."""

    SEEN_AGAIN = "seen_again"
    EDITED = "edited"
    SAME_LINK = "same_link"
    SAME_CONTENT = "same_content"
    SIMILAR = "similar"
    REVIEWER = "reviewer"
    NO_MATCH = "no_match"
    CONFLICT = "conflict"
    EXPIRED = "expired"


class Match(msgspec.Struct):
    """An earlier posting, and the job that it belonged to at the time."""

    source: str
    id: str
    job_id: str


class Evidence(msgspec.Struct, omit_defaults=True):
    """The comparison with the closest earlier posting, whether or not it is the same job."""

    closest: Match | None = None
    scores: dict[str, float] = {}
    shared_skills: list[str] = []
    conflict: str | None = None


class Envelope(msgspec.Struct, kw_only=True, tag_field="type"):
    """The fields of every message. For a posting or a job, the highest `sequence` wins."""

    schema_version: int = SCHEMA_VERSION
    verdict_id: str
    market: str
    sequence: int
    source: str
    id: str


class Verdict(Envelope, kw_only=True, tag="verdict"):
    """Whether a posting founds a job or belongs to a known one."""

    job_id: str
    verdict: Literal["unique", "duplicate"]
    duplicate_of: Ref | None
    reason: Reason
    confidence: float
    evidence: Evidence
    needs_review: bool
    related: list[Match]
    scorer: str
    # A later version of this posting is already known; keep that one's text.
    stale: bool = False
    posting: Posting


class Correction(Envelope, kw_only=True, tag="correction"):
    """A posting belongs to another job than was said before."""

    job_id: str
    previous_job_id: str
    cause: Literal["reviewer", "promote"]


class Closed(Envelope, kw_only=True, tag="closed"):
    """A posting was taken down. `job_id` is null if the window does not hold the posting."""

    job_id: str | None
    job_closed: bool


class Forgotten(Envelope, kw_only=True, tag="forgotten"):
    """Delete your copy of this posting. `job_id` is null if the window did not hold it."""

    job_id: str | None


Message = Verdict | Correction | Closed | Forgotten
