import pytest

from samejob import Decision, Detector, Ref
from tests.ads import ANALYTICS, FIRMWARE, MOBILE, PAYROLL, ad


def rule(detector, a, b, same):
    return detector.decide(Decision(a=Ref("board", a), b=Ref("board", b), same=same))


def jobs(detector, ids):
    return [detector.job_of("board", id) for id in ids]


@pytest.fixture
def detector():
    """a and A are one job, b and B another, and c a third."""
    detector = Detector()
    for id, title, role in [("a", "Data Scientist", ANALYTICS), ("b", "App Developer", MOBILE)]:
        detector.add(ad(id, role, title=title))
        detector.add(ad(id.upper(), role, title=title))
    detector.add(ad("c", PAYROLL, title="Payroll Clerk"))
    return detector


def test_in_a_merge_the_older_id_survives(detector):
    older, younger = jobs(detector, "ab")
    corrections = rule(detector, "B", "A", same=True)
    assert [(c.id, c.previous_job_id, c.job_id) for c in corrections] == [
        ("b", younger, older),
        ("B", younger, older),
    ]
    assert jobs(detector, "aAbB") == [older] * 4


def test_in_a_split_the_earliest_posting_keeps_the_id_and_copies_follow_their_original(detector):
    older, younger = jobs(detector, "ab")
    rule(detector, "a", "b", same=True)
    corrections = rule(detector, "B", "A", same=False)
    # The word on a and b still stands, so only B leaves.
    assert [c.id for c in corrections] == ["B"]
    rule(detector, "a", "b", same=False)
    a, big_a, b = jobs(detector, "aAb")
    assert a == big_a == older
    assert b not in (older, younger)


def test_undoing_a_merge_restores_the_groups(detector):
    rule(detector, "a", "b", same=True)
    assert {c.id for c in rule(detector, "a", "b", same=None)} == {"b", "B"}
    a, big_a, b, big_b = jobs(detector, "aAbB")
    assert a == big_a != b == big_b


def test_undoing_a_split_joins_the_parts(detector):
    job_id = detector.job_of("board", "a")
    rule(detector, "a", "A", same=False)
    rule(detector, "A", "a", same=None)
    assert jobs(detector, "aA") == [job_id] * 2


def test_confirming_and_undoing_that_change_nothing(detector):
    for a, b, same in [("a", "A", True), ("a", "A", None), ("a", "c", False), ("a", "c", None)]:
        assert rule(detector, a, b, same) == []


def test_a_decision_outranks_the_scorer_when_its_posting_comes_later(detector):
    rule(detector, "a", "twin", same=False)
    rule(detector, "c", "stranger", same=True)
    assert detector.add(ad("twin")).verdict == "unique"
    stranger = detector.add(ad("stranger", FIRMWARE, title="Firmware Engineer"))
    assert (stranger.reason, stranger.job_id) == ("reviewer", detector.job_of("board", "c"))
