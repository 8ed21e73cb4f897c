import json
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.errors import BadPosting
from samejob.intake import limits
from samejob.intake.messages import read_message
from samejob.intake.posting import Posting
from samejob.intake.records import read_record
from samejob.intake.shapes import OURS, SHAPES
from samejob.settings import Settings

NOW = datetime(2026, 2, 9, tzinfo=UTC)


def answers(value):
    return read_message(value, Settings(), NOW)


def baker(**fields):
    return json.dumps({"title": "Baker"} | fields).encode()


REJECTED = {
    "tombstone": (None, None, "tombstone"),
    "empty": (b"", None, "empty"),
    "prose": (b"hello", None, "not JSON"),
    "binary": (b"\x00\x00\x00\x01\xff", None, "not JSON"),
    "cut short": (b'{"title": "Bak', None, "not JSON"),
    "a number": (b"7", None, "expected an object"),
    "null": (b"null", None, "expected an object"),
    "no fields": (b"{}", None, "title or a description"),
    "no text": (b'{"title": " ", "id": "7"}', "title", "title or a description"),
    "no postings": (b'{"jobs": []}', None, "no postings"),
    "invalid UTF-8": (b'{"title": "B\xe4cker"}', "title", "invalid UTF-8"),
    "lone surrogate": (baker(description="cut \ud83d"), "description", "lone surrogate"),
    "surrogate in meta": (baker(meta={"\ud83d": 1}), "meta", "lone surrogate"),
    "title type": (baker(title=7), "title", "expected text"),
    "description type": (baker(description={"en": "x"}), "description", "expected text"),
    "id type": (baker(id=True), "id", "expected text"),
    "closed type": (baker(closed="perhaps"), "closed", "true or false"),
    "no date": (baker(seen_at="soon"), "seen_at", "not a date"),
    "year 9999": (baker(seen_at="9999-01-01"), "seen_at", "between"),
    "huge date": (baker(seen_at=10**400), "seen_at", "between"),
    "future": (baker(seen_at="2026-02-11"), "seen_at", "future"),
    "deep JSON": (b"[" * 100_000, None, "nested"),
    "deep meta": (b'{"title":"x","meta":{"a":' + b"[" * 99 + b"]" * 99 + b"}}", "meta", "nested"),
    "deep XML": (b"<source>" + b"<x>" * 100_000, None, "nested"),
    "long number": (b'{"title": "x", "n": ' + b"9" * 50_000 + b"}", None, "digits"),
    "long id": (baker(id="7" * 501), "id", "limit is 500"),
    "large posting": (baker(description="x" * 400_000), "description", "limit is 400,000"),
    "large meta": (baker(meta={"page": "x" * 400_000}), "meta", "limit is 400,000"),
    "large message": (b" " * (limits.MESSAGE_BYTES + 1), None, "limit"),
    "many postings": (b"[" + b'{"title": "x"},' * 2_000 + b"{}]", None, "more than 2,000"),
    "many fields": (baker(**{f"k{n}": n for n in range(2_001)}), None, "limit is 2,000"),
    "entities": (
        b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><job><title>&e;</title></job>',
        None,
        "entities",
    ),
}


@pytest.mark.parametrize("name", REJECTED)
def test_a_bad_message_gets_one_short_rejection_that_names_field_and_cause(name):
    value, field, cause = REJECTED[name]
    (rejection,) = answers(value)
    assert isinstance(rejection, BadPosting)
    assert rejection.field == field
    assert cause in rejection.cause
    assert len(str(rejection).encode()) < 500


def test_pythons_nan_and_a_byte_order_mark_are_read():
    assert answers(b"\xef\xbb\xbf" + baker(company=float("nan"))) == [Posting(title="Baker")]


def test_a_clock_that_runs_some_hours_ahead_is_no_fault():
    assert answers(baker(seen_at="2026-02-09T20:00Z"))[0].seen_at.hour == 20


def test_an_inline_image_does_not_make_a_posting_too_large():
    (posting,) = answers(
        baker(description=f'<img src="data:image/png;base64,{"A" * 500_000}">Bake')
    )
    assert posting.description == '<img src="">Bake'


_marks = {name for shape in SHAPES for mark in shape.marks for name in mark.split()}
_nested = {"jobs", "@graph", "data", "name", "address", "value", "sections", "content"}
keys = st.sampled_from(sorted(_marks | _nested | set(OURS.fields))) | st.text(max_size=3)
scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**80), 2**80)
    | st.floats()
    | st.text(st.characters(), max_size=12)
    | st.sampled_from(["JobPosting", "3/4/26", "5 days ago", "99999999999 years ago", "\ud800"])
    | st.text("0123456789-./:+ TZ", max_size=25)
    | st.datetimes().map(str)
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=8
)
records = st.builds(
    lambda mark, rest: {"title": "Baker"} | dict.fromkeys(mark.split(), "x") | rest,
    st.sampled_from(["", *(mark for shape in SHAPES for mark in shape.marks)]),
    st.dictionaries(keys, values, max_size=5),
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.binary(max_size=30) | (records | values).map(lambda value: json.dumps(value).encode()))
def test_any_message_is_answered_with_what_can_be_sent_on_and_read_again(value):
    found = answers(value)
    assert found
    for answer in found:
        if isinstance(answer, BadPosting):
            assert msgspec.json.encode(str(answer))
            continue
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(answer), type=Posting) == answer
        assert answers(msgspec.json.encode(answer)) == [answer]  # as `publish` sends it
        assert read_record(answer, Settings()) == answer
        assert all(time.tzinfo is UTC for time in (answer.seen_at, answer.posted_at) if time)
