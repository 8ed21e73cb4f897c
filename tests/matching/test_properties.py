"""The promises to the CRM, on random histories."""

from collections import Counter, defaultdict

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samejob import Decision, Detector, Forget, Ref
from samejob.features.lookups import FILED_KEYS
from samejob.features.sighting import Sighting
from samejob.features.sketch import SKETCH, skills_of
from samejob.intake.records import read_record
from samejob.matching import watermark
from samejob.matching.keys import KeyIndex
from samejob.matching.messages import Correction, Forgotten, Verdict
from samejob.matching.shelf import Shelf
from tests.ads import ANALYTICS, FIRMWARE, MOBILE, NURSING, PAYROLL, ad, day

ROLES = [ANALYTICS, FIRMWARE, MOBILE, NURSING, PAYROLL, f"{ANALYTICS} {MOBILE[:90]}"]
PREPARER = Detector()

ids = st.sampled_from("abcdefgh")
refs = st.builds(Ref, st.just("board"), ids)
days = st.integers(0, 40)
records = st.builds(
    ad,
    ids,
    st.sampled_from(ROLES),
    days,
    title=st.sampled_from(["Engineer", "Senior Engineer", "Junior Engineer", "Analyst"]),
    location=st.sampled_from(["Bremen", "Bremen, Germany", "Oslo", ""]),
) | st.builds(
    lambda id, on: {"source": "board", "id": id, "closed": True, "seen_at": day(on)}, ids, days
)
sightings = records.map(lambda r: PREPARER.prepare(read_record(r, PREPARER.settings)))
decisions = st.builds(Decision, a=refs, b=refs, same=st.none() | st.booleans())
histories = st.lists(
    st.one_of(sightings, sightings, sightings, decisions, st.builds(Forget, posting=refs)),
    min_size=10,
    max_size=50,
)


@pytest.fixture(autouse=True, scope="module")
def quick_watermark():
    """Short histories then see postings evicted and graphs dropped."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watermark, "BLOCK", 3)
        yield


def new_market(tables=None):
    market = Detector(window_days=10).market()
    market.load(tables or {})
    return market


def store(tables, changes):
    for table, rows in changes.items():
        tables[table] = {key: row for key, row in (tables[table] | rows).items() if row}


def contents(market):
    return sorted(map(msgspec.msgpack.encode, market.members())), market.window.counts.tobytes()


@given(histories, st.sets(st.integers(0, 50)))
def test_restarts_change_no_message(history, restarts):
    steady, restarted, tables = new_market(), new_market(), defaultdict(dict)
    for at, event in enumerate(history):
        if at in restarts:
            store(tables, restarted.changes())
            restarted = new_market(tables)
        said = msgspec.json.encode(restarted.decide(event))
        assert said == msgspec.json.encode(steady.decide(event))


@given(histories, st.integers(1, 9))
def test_a_follower_of_the_changes_has_the_same_window(history, batch):
    leader, follower = new_market(), new_market()
    for at, event in enumerate(history):
        leader.decide(event)
        if at % batch == 0:
            follower.load(leader.changes())
            assert contents(follower) == contents(leader)


@given(histories)
def test_restoring_from_what_was_published_gives_the_same_window(history):
    live, rebuilt = new_market(), new_market()
    for event in history:
        messages = live.decide(event)
        if isinstance(event, Sighting):
            rebuilt.restore(event, messages[0])
        else:
            rebuilt.decide(event)
        assert rebuilt.changes() == live.changes()


@given(histories)
def test_a_consumer_of_the_messages_knows_every_job(history):
    market, job_of, uniques, sequences = new_market(), {}, Counter(), []
    for event in history:
        messages = market.decide(event)
        assert messages or isinstance(event, Decision)
        for message in messages:
            sequences.append(message.sequence)
            if isinstance(message, Verdict):
                assert (message.verdict == "unique") == (message.job_id not in uniques)
            if isinstance(message, Correction):
                assert message.previous_job_id == job_of[message.id]
            if isinstance(message, Verdict | Correction):
                job_of[message.id] = message.job_id
                uniques[message.job_id] += 1
            elif isinstance(message, Forgotten):
                job_of.pop(message.id, None)
        assert all(entry.job_id == job_of[entry.id] for entry in market.members())
    assert sequences == list(range(1, len(sequences) + 1))


@given(histories)
def test_the_latest_decision_holds(history):
    market = new_market()
    for event in history:
        market.decide(event)
        if isinstance(event, Decision) and event.same is not None and event.a != event.b:
            a, b = market.window.find(event.a), market.window.find(event.b)
            if a and b and a.job_id and b.job_id:
                assert (a.job_id == b.job_id) == event.same


@given(histories)
def test_stored_skill_counts_are_exact(history):
    market, tables = new_market(), defaultdict(dict)
    for event in history:
        market.decide(event)
        store(tables, market.changes())
    window = market.window
    skills = (skill for slot in window for skill in skills_of(window.shelf[slot]))
    counted = Counter(window.vocabulary.names[skill].encode() for skill in skills)
    assert {name: int(count) for name, count in tables["skills"].items()} == counted


@given(st.lists(st.tuples(st.integers(1, 150), st.integers(0, 2**32)), min_size=100, max_size=300))
def test_the_key_index_acts_like_a_dict_of_lists(steps):
    index, filed = KeyIndex(), {}
    index.grow(151)
    for slot, seed in steps:
        if filed.pop(slot, None):
            index.remove(slot)
        else:
            # Few values of the bits that pick a cell, so that probing has work to do.
            keys = np.random.default_rng(seed).choice(4000, FILED_KEYS, replace=False) << 22
            filed[slot] = keys.tolist()
            index.add(slot, keys)
    for key in {key for keys in filed.values() for key in keys if key}:
        assert index.under(key) == [slot for slot in reversed(filed) if key in filed[slot]]


slots = st.integers(1, 60)


@given(st.lists(st.tuples(slots, slots, st.integers(40, SKETCH.itemsize)), max_size=300))
def test_the_shelf_acts_like_a_dict_of_bytes(steps):
    shelf, kept = Shelf(), {}
    shelf.grow(61)
    for number, (slot, twin, size) in enumerate(steps):
        if kept.pop(slot, None):
            shelf.free(slot)
        twin, new = twin if twin in kept else 0, np.random.default_rng(number).bytes(size)
        kept[slot] = kept[twin] if twin and size % 3 else new
        shelf.stage(new)
        shelf.put(slot, kept[slot], twin)
        assert shelf[slot]["area"].tobytes() == kept[slot][:4]
    assert {slot: shelf.packed(slot) for slot in kept} == kept
