"""A posting made ready for matching."""

import msgspec

from samejob.features.workmode import Mode
from samejob.intake.posting import Posting

# Raise this with any change that alters a posting's features: stored ones no longer compare.
FEATURES_VERSION = 2


class Offer(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Who offers the job, where and how. Incompatible offers rule a match out."""

    employer: str
    location: str
    mode: Mode
    level: int
    shift: int


class Features(msgspec.Struct, array_like=True, gc=False):
    role: str
    agency: bool
    offer: Offer
    sketch: bytes
    keys: bytes
    vector: bytes


class Sighting(msgspec.Struct, tag="sighting"):
    """A cleaned posting that has an id, its time in seconds since 1970, and its features."""

    posting: Posting
    time: int | None
    features: Features

    @property
    def has_text(self) -> bool:
        """A close may have none."""
        return bool(self.posting.title or self.posting.description)
