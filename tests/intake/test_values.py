from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from samejob.errors import BadPosting
from samejob.intake.posting import Posting
from samejob.intake.records import read_record, read_records
from samejob.settings import Settings

DAY = datetime(2026, 3, 4, tzinfo=UTC)


def row_with(**fields):
    (row,) = read_records([{"title": "Baker"} | fields], Settings())
    return row


@pytest.mark.parametrize(
    "nothing", [None, float("nan"), "NA", " n/a ", "NaN", "null", "#N/A", "", [], pd.NA, pd.NaT]
)
def test_every_kind_of_nothing_is_missing(nothing):
    row = row_with(**dict.fromkeys(set(Posting.__struct_fields__) - {"title"}, nothing))
    assert row.posting == Posting(title="Baker")


@pytest.mark.parametrize("value", [4357, 4357.0, "4357.0", " 4357 ", np.int64(4357), Decimal(4357)])
def test_a_numeric_id_is_one_id_however_it_was_stored(value):
    assert row_with(id=value).posting.id == "4357"


@pytest.mark.parametrize("value", ["4.36E+09", "4,36E+09", 1.2345678901234568e17])
def test_an_id_that_a_spreadsheet_rounded_is_left_out_and_named(value):
    row = row_with(id=value)
    assert row.posting.id == ""
    assert "lost digits" in row.notes[0]


@pytest.mark.parametrize("value", ["007", "1.10", "12e45678", "a.0"])
def test_an_id_that_only_looks_like_a_number_is_kept(value):
    assert row_with(id=value).posting.id == value


@pytest.mark.parametrize(
    "value",
    [
        *("2026-03-04", "2026-03-04T01:00:00+01:00", "2026-03-04 00:00:00 +0000", "2026/03/04"),
        *("20260304", 20260304, 46085, "46085", 1772582400, "1772582400", 1772582400.0),
        *(1772582400000, "1772582400000", 1772582400000000000),
        *("Wed, 04 Mar 2026 00:00:00 GMT", "Tue, 3 Mar 2026 19:00:00 EST", "March 4, 2026"),
        *("04.03.2026", "4.3.26", "4. März 2026", "04.03.2026, 00:00 Uhr", "4 mars 2026"),
        *("Posted 5 days ago", "vor 5 Tagen", "Veröffentlicht am 04.03.2026", "il y a 5 jours"),
        date(2026, 3, 4),
        datetime(2026, 3, 4, 2, tzinfo=timezone(timedelta(hours=2))),
        pd.Timestamp("2026-03-04"),
        np.datetime64("2026-03-04T00:00:00", "ns"),
    ],
)
def test_dates_in_any_spelling_become_utc(value):
    posted_at = row_with(posted_at=value, seen_at="2026-03-09").posting.posted_at
    assert (posted_at, posted_at.tzinfo, type(posted_at)) == (DAY, UTC, datetime)


@pytest.mark.parametrize(
    ("value", "days"),
    [("Posted Today", 0), ("Just posted", 0), ("gestern", 1), ("2 weeks ago", 14)],
)
def test_an_age_counts_back_from_when_the_posting_was_seen(value, days):
    assert row_with(posted_at=value, seen_at=DAY).posting.posted_at == DAY - timedelta(days)


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [
        ("posted_at", "soon", "not a date"),
        ("posted_at", "March 2026", "not a date"),
        ("posted_at", "0001-01-01T00:00:00+05:00", "between"),
        ("posted_at", 0, "between"),
        ("posted_at", "5 days ago", "needs a seen_at"),
        ("posted_at", "Posted 30+ Days Ago", "names no day"),
        ("posted_at", "03/04/2026", "--date-order"),
        ("seen_at", "03/04/2026", "--date-order"),
        ("company", True, "expected text"),
        ("location", {"lat": 48.4}, "no name or address"),
        ("url", 5, "expected text"),
        ("url", "https://" + "x" * 9000, "limit"),
    ],
)
def test_an_odd_optional_value_is_named_and_costs_only_itself(field, value, said):
    row = row_with(**{field: value})
    assert not getattr(row.posting, field)
    (note,) = row.notes
    assert note.startswith(field)
    assert said in note
    assert row.posting.meta == {"samejob_notes": [note]}


@pytest.mark.parametrize(
    ("dates", "months"),
    [
        (["03/04/2026", "17/02/2026"], [4, 2]),
        (["03/04/2026", "2/17/2026"], [3, 2]),
        (["2/17/2026", "03/04/2026"], [2, 3]),
        (["03/04/2026", "17/02/2026", "2/17/2026"], [None, 2, 2]),
        (["04/04/2026"], [4]),
    ],
)
def test_other_rows_settle_whether_the_day_comes_first(dates, months):
    rows = read_records([{"title": "Baker", "posted_at": text} for text in dates], Settings())
    assert [row.posting.posted_at and row.posting.posted_at.month for row in rows] == months


@pytest.mark.parametrize(("order", "month"), [("dmy", 4), ("mdy", 3)])
def test_the_setting_settles_whether_the_day_comes_first(order, month):
    record = {"title": "Baker", "posted_at": "03/04/2026"}
    assert read_record(record, Settings(date_order=order)).posted_at.month == month


def test_meta_passes_through_in_types_that_every_encoding_holds():
    meta = {"big": 2**70, "nan": float("nan"), 1: (np.float32(0.5), date(2026, 3, 4)), "ok": "NA"}
    expected = {"big": str(2**70), "nan": None, "1": [0.5, "2026-03-04"], "ok": "NA"}
    assert row_with(meta=meta).posting.meta == expected
    assert row_with(meta='{"cell": 1}').posting.meta == {"cell": 1}


def test_markup_is_left_for_the_cleaner():
    text = "salary > 100k, List<String> &amp;amp; end\\-to\\-end"
    assert row_with(description=text).posting.description == text


def test_the_lists_of_scrapys_item_loaders_are_read():
    posting = row_with(title=["Baker"], id=["7"], description=["Bake.", "Early."]).posting
    assert (posting.title, posting.id, posting.description) == ("Baker", "7", "Bake.\nEarly.")


def test_a_close_needs_only_an_identity():
    assert read_record({"source": "s", "id": 7, "closed": "TRUE"}, Settings()).closed
    with pytest.raises(BadPosting, match="needs the id or the link"):
        read_record({"source": "s", "id": "", "closed": True}, Settings())


def test_a_posting_is_checked_too_and_is_not_changed():
    posting = Posting(title=" Baker ", seen_at=datetime(2026, 3, 4))
    assert read_record(posting, Settings()) == Posting(title="Baker", seen_at=DAY)
    assert posting.title == " Baker "
    with pytest.raises(BadPosting, match="title or a description"):
        read_record(Posting(id="7"), Settings())


COLUMNS = {
    "id": [7, None],
    "title": ["Baker", "Miller"],
    "company": [None, "Korn"],
    "posted_at": [datetime(2026, 3, 4), None],
}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).set_index("id"),
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
    ],
)
def test_frames_give_the_same_postings_as_dicts(frame):
    assert [row.posting for row in read_records(frame, Settings())] == [
        Posting(id="7", title="Baker", posted_at=DAY),
        Posting(title="Miller", company="Korn"),
    ]
