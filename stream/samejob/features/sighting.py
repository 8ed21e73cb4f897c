"""A posting made ready for matching."""

import msgspec

from samejob.intake.posting import Posting


class Sighting(msgspec.Struct, tag="sighting"):
    """A cleaned posting, its time in seconds since 1970, and its features."""

    posting: Posting
    time: int | None
