"""How values read on a page."""

import re
from collections.abc import Iterable
from datetime import date

from samejob.review.jobs import moment
from samejob.review.passages import Passage

_WEB_LINK = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


def web_link(url: str) -> str:
    """The link if a browser may follow it; any other scheme could run code."""
    return url if _WEB_LINK.fullmatch(url.replace(" ", "%20")) else ""


def day(when: date | int | None) -> str:
    when = moment(when) if isinstance(when, int) else when
    return f"{when.day} {when:%b %Y}" if when else ""


def number(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def paragraphs(text: str | Iterable[Passage]) -> list[list[Passage]]:
    lines: list[list[Passage]] = [[]]
    for kind, words in [Passage("own", text)] if isinstance(text, str) else text:
        first, *others = words.split("\n")
        lines[-1].append(Passage(kind, first))
        lines += [[Passage(kind, line)] for line in others]
    return [kept for line in lines if (kept := [passage for passage in line if passage.text])]


FILTERS = {each.__name__: each for each in (web_link, day, number, percent, counted, paragraphs)}
