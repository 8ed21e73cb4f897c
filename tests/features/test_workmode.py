import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.features.workmode import Mode, modes_conflict, read_mode


@pytest.mark.parametrize(
    ("title", "location", "mode"),
    [
        ("Java Developer (on-site)", "Hamburg", Mode.ON_SITE),
        ("Java Developer (100% remote)", "", Mode.REMOTE),
        ("Java Developer", "Berlin, Germany (Remote)", Mode.REMOTE),
        ("Java Developer", "Remote, US", Mode.REMOTE),
        ("Java Developer", "Hybrid - London", Mode.HYBRID),
        ("Java Developer", "Berlin, Hamburg, Remote", Mode.UNSTATED),
        ("Java Developer", "Austin, TX or Remote", Mode.UNSTATED),
        ("Java Developer (80% remote)", "", Mode.UNSTATED),
        ("Java Developer (remote or hybrid)", "", Mode.UNSTATED),
        ("Remote Sensing Analyst", "", Mode.UNSTATED),
        ("Hybrid Cloud Architect", "", Mode.UNSTATED),
    ],
)
def test_title_and_location_state_a_mode_only_when_they_leave_no_choice(title, location, mode):
    assert read_mode(title, location, b"") is mode


@pytest.mark.parametrize(
    ("description", "mode"),
    [
        ("Location: Remote\nDuration: 6 months", Mode.REMOTE),
        ("This is a full-time, fully remote position.", Mode.REMOTE),
        ("Einsatzort: 100% Remote", Mode.REMOTE),
        ("This role is hybrid.", Mode.HYBRID),
        ("This is an on-site role in our lab.", Mode.ON_SITE),
        ("We offer remote days and a remote-friendly culture.", Mode.UNSTATED),
        ("This is not a remote role.", Mode.UNSTATED),
        ("This is a remote island.", Mode.UNSTATED),
        ("Location: Remote or Leeds", Mode.UNSTATED),
        ("Location: Remote (two days a month in the office)", Mode.UNSTATED),
    ],
)
def test_a_description_counts_only_where_it_speaks_of_this_job(description, mode):
    assert read_mode("Analyst", "Leeds", description.encode()) is mode


def test_the_title_outranks_the_description():
    assert read_mode("Analyst (on-site)", "", b"Location: Remote") is Mode.ON_SITE


def test_only_fully_remote_conflicts_with_another_stated_mode():
    conflicts = {frozenset((a, b)) for a in Mode for b in Mode if modes_conflict(a, b)}
    assert conflicts == {frozenset((Mode.REMOTE, other)) for other in (Mode.ON_SITE, Mode.HYBRID)}


@settings(derandomize=True)
@given(st.text(), st.text(), st.text())
def test_any_text_has_a_mode(title, location, description):
    assert read_mode(title, location, description.encode(errors="replace")) in Mode
