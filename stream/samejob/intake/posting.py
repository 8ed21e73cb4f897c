"""The posting: one advertisement, as one source showed it at one time."""

from datetime import datetime
from typing import Any

import msgspec

DEFAULT_MARKET = "default"


class Posting(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A job advertisement. It needs a title or a description; a close needs only an identity."""

    source: str = ""
    id: str = ""
    title: str = ""
    description: str = ""
    company: str = ""
    location: str = ""
    url: str = ""
    direct_url: str = ""
    posted_at: datetime | None = None
    seen_at: datetime | None = None
    closed: bool = False
    market: str = DEFAULT_MARKET
    meta: dict[str, Any] | None = None


class Ref(msgspec.Struct, frozen=True, order=True):
    """Names a posting within its market."""

    source: str
    id: str
