"""What a market can be told, besides that a posting was sighted."""

from datetime import datetime

import msgspec

from samejob.features.sighting import Sighting
from samejob.intake.posting import DEFAULT_MARKET, Ref


class Decision(msgspec.Struct, tag="decision", kw_only=True):
    """A reviewer's word on two postings. `same=None` takes the last word on them back."""

    a: Ref
    b: Ref
    same: bool | None
    market: str = DEFAULT_MARKET
    decided_at: datetime | None = None


class Forget(msgspec.Struct, tag="forget", kw_only=True):
    """An order to drop a posting from the window."""

    posting: Ref
    market: str = DEFAULT_MARKET


Event = Sighting | Decision | Forget
