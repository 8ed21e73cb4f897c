"""Dates in any common spelling become UTC. One without a zone is taken to be UTC already."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any, Literal

from samejob.intake import limits
from samejob.intake.values import AmbiguousValue, OddValue, is_missing, plain, shown

# Of 03/04/2026. None: nobody has looked yet. "unknown": the input does not show it.
DateOrder = Literal["dmy", "mdy", "unknown"] | None

_LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pl", "pt"]
_DAY_AND_MONTH = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e\+\d\d)?", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"^((re)?posted|published|active|veröffentlicht|online seit)( on| am)?:? ", re.IGNORECASE
)
_AT_LEAST = re.compile(r"^\D*\d+\+ |\b(over|more than|über|mehr als) \d", re.IGNORECASE)
_JUST_NOW = frozenset({"just posted", "just now", "gerade geschaltet", "gerade eben"})
_RFC_822 = re.compile(r"\w{3}, \d\d? \w{3} \d{4} [\d:]+ (GMT|UTC?|[+-]\d{4})")

_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# dateparser keeps every base that it is given for good, so ages are measured from this one.
_BASE = datetime(2001, 1, 1)


class OrderNeeded(Exception):
    """A date such as 03/04/2026 turned up before the order was looked for."""


def read_date(value: Any, order: DateOrder, seen_at: datetime | None) -> datetime | None:
    """`seen_at` is the time that "5 days ago" counts back from."""
    try:
        time = _from_text(value, order, seen_at) if type(value) is str else _from_other(value)
        if time is None:
            return None
        if time.tzinfo is not UTC:
            time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
        if limits.EARLIEST <= time < limits.LATEST:
            return time
    except OverflowError:
        pass
    raise OddValue(
        f"{shown(value)} is not between {limits.EARLIEST.year} and {limits.LATEST.year - 1}"
    )


def order_shown_by(values: Iterable[Any]) -> DateOrder:
    """17/02/2026 puts the day first, unless another date says otherwise."""
    dates = (_DAY_AND_MONTH.search(value) for value in values if isinstance(value, str))
    orders = {_only_order(found) for found in dates if found} - {None}
    return orders.pop() if len(orders) == 1 else "unknown"


def _only_order(found: re.Match[str]) -> DateOrder:
    first, second = map(int, found.groups())
    return "dmy" if first > 12 else "mdy" if second > 12 else None


def _from_other(value: Any) -> datetime | None:
    value = plain(value)
    if is_missing(value):
        return None
    if isinstance(value, datetime):  # also sheds the subclass that pandas uses
        return datetime.combine(value.date(), value.timetz())
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if type(value) in (int, float):
        return _from_number(value)
    raise OddValue(f"expected a date, got {shown(value)}")


def _from_number(number: float) -> datetime:
    """Within the years that are accepted, no number has two of these readings."""
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(days=number)
    if number < 100_000_000:
        with suppress(ValueError):
            return datetime.fromisoformat(str(int(number)))  # 20260204
    for per_second in (1, 1e3, 1e6, 1e9):
        if number / per_second < 1e11:
            break
    return _UNIX_EPOCH + timedelta(seconds=number / per_second)


def _from_text(text: str, order: DateOrder, seen_at: datetime | None) -> datetime | None:
    text = text.strip()
    if not text.isdigit():  # it would take some counts of milliseconds for dates
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    if is_missing(text):
        return None
    if len(text) > limits.DATE_CHARACTERS:
        raise OddValue(f"{shown(text)} is not a date")
    if _NUMBER.fullmatch(text):
        return _from_number(float(text))
    if _AT_LEAST.search(text):
        raise AmbiguousValue(f"{shown(text)} names no day")
    time = _from_words(_PREAMBLE.sub("", text), _order_of(text, order))
    if time is None:
        raise OddValue(f"{shown(text)} is not a date")
    if isinstance(time, datetime):
        return time
    if seen_at is None:
        raise AmbiguousValue(f"{shown(text)} needs a seen_at to count back from")
    return seen_at - time


def _order_of(text: str, order: DateOrder) -> str:
    found = _DAY_AND_MONTH.search(text)
    if not found:  # with dots or a month's name, the day comes first or cannot be mistaken
        return "YMD" if text[:4].isdigit() else "DMY"
    if order is None:
        raise OrderNeeded
    order = _only_order(found) or order
    if order == "unknown" and int(found[1]) != int(found[2]):
        raise AmbiguousValue(
            f"{shown(text)} can have the day or the month first; say which with --date-order"
        )
    return "MDY" if order == "mdy" else "DMY"


@lru_cache(maxsize=4096)
def _from_words(text: str, order: str) -> datetime | timedelta | None:
    """A time, or an age."""
    if text.lower() in _JUST_NOW:
        return timedelta()
    if _RFC_822.fullmatch(text):  # each posting of a feed has its own, and dateparser takes 1 ms
        from email.utils import parsedate_to_datetime

        with suppress(ValueError):
            return parsedate_to_datetime(text)
    if time := _parse(text, "absolute-time", order):
        return time
    time = _parse(text, "relative-time", order)
    return _BASE.replace(tzinfo=UTC) - time if time else None


def _parse(text: str, kind: str, order: str) -> datetime | None:
    time: datetime | None = None
    with suppress(ValueError):
        time = _parser(kind, order).get_date_data(text).date_obj
    return time


@cache
def _parser(kind: str, order: str) -> Any:
    from dateparser.date import DateDataParser

    options = {
        "PARSERS": [kind],
        "DATE_ORDER": order,
        "STRICT_PARSING": True,  # or the clock fills in what the text leaves out
        "RELATIVE_BASE": _BASE,
        "TIMEZONE": "UTC",
        "RETURN_AS_TIMEZONE_AWARE": True,
    }
    return DateDataParser(languages=_LANGUAGES, try_previous_locales=False, settings=options)
