import pytest

from samejob import BadPosting, Detector, Forget, Posting, Ref, SamejobError
from samejob.intake.records import read_record
from samejob.matching.messages import Closed, Verdict
from tests.ads import ANALYTICS, MOBILE, ad, copy, day


def decide(detector, record):
    return detector.decide(detector.prepare(read_record(record, detector.settings)))


def close(id="1", on=5, source="board"):
    return {"source": source, "id": id, "closed": True, "seen_at": day(on)}


def test_a_duplicate_names_the_earlier_posting_and_the_evidence():
    detector = Detector()
    first, second = detector.add(ad()), detector.add(copy(description=f"**Join us!** {ANALYTICS}"))
    assert (first.verdict, first.duplicate_of, first.sequence) == ("unique", None, 1)
    assert (second.verdict, second.reason, second.sequence) == ("duplicate", "similar", 2)
    assert second.duplicate_of == Ref("board", "1")
    assert second.evidence.closest.job_id == first.job_id == second.job_id
    assert second.evidence.scores["text_of_smaller"] > 0.6
    assert "MLflow" in second.evidence.shared_skills
    assert second.posting.description.startswith("Join us! You forecast")
    assert second.scorer == detector.fingerprint


def test_the_same_ad_in_another_city_is_related():
    detector = Detector()
    first, second = detector.add(ad()), detector.add(copy(location="Gdańsk, Poland"))
    assert (second.verdict, second.reason) == ("unique", "conflict")
    assert second.evidence.conflict == "place"
    assert [related.job_id for related in second.related] == [first.job_id]


def test_an_id_keeps_its_job_whether_seen_again_or_edited():
    detector = Detector()
    answers = detector.scan([ad(), ad(on=1), ad(on=2, title="App Developer", role=MOBILE)])
    assert [answer.reason for answer in answers] == ["no_match", "seen_again", "edited"]
    assert len({answer.job_id for answer in answers}) == len(detector.market()) == 1


def test_of_two_versions_the_later_wins_in_whichever_order_they_come():
    detector = Detector()
    detector.add(ad(on=9, title="App Developer", role=MOBILE))
    assert detector.add(ad(on=1)).stale
    assert detector.add(ad(on=10, title="App Developer", role=MOBILE)).reason == "seen_again"


def test_without_an_id_a_posting_is_its_link_or_else_its_content():
    detector = Detector()
    link = "https://www.linkedin.com/jobs/view/4100200300"
    linked = [detector.add(ad("", url=link, title=title)) for title in ("Analyst", "Forecaster")]
    bare = [detector.add(ad("", role=MOBILE)) for _ in range(2)]
    assert (linked[1].reason, bare[1].reason) == ("edited", "seen_again")
    assert linked[0].id == linked[1].id != bare[0].id == bare[1].id


def test_a_job_closes_with_its_last_open_posting_and_a_later_sighting_reopens_it():
    detector = Detector()
    job_id = detector.add(ad()).job_id
    detector.add(copy())
    closes = [detector.add(close()), detector.add(close("2", source="careers"))]
    assert [(c.job_id, c.job_closed) for c in closes] == [(job_id, False), (job_id, True)]
    assert [type(message) for message in decide(detector, ad(on=6))] == [Verdict]
    assert not detector.add(close("2", on=7, source="careers")).job_closed


def test_a_close_that_overtakes_its_posting_still_holds():
    detector = Detector()
    assert detector.add(close()).job_id is None
    verdict, closed = decide(detector, ad())
    assert (verdict.verdict, closed.job_id, closed.job_closed) == ("unique", verdict.job_id, True)


def test_a_late_close_leaves_a_reopened_posting_open():
    detector = Detector()
    detector.add(ad(on=9))
    [answer] = decide(detector, close(on=5))
    assert (answer.reason, answer.stale, answer.posting.closed) == ("seen_again", True, False)


def test_a_posting_that_arrives_closed_is_scored_and_closed():
    assert [type(m) for m in decide(Detector(), ad(closed=True))] == [Verdict, Closed]


def test_a_forgotten_posting_matches_nothing():
    detector = Detector()
    job_id = detector.add(ad()).job_id
    [forgotten] = detector.decide(Forget(posting=Ref("board", "1")))
    assert forgotten.job_id == job_id
    assert detector.add(copy()).verdict == "unique"
    assert detector.job_of("board", "1") is None


def test_check_stores_nothing():
    detector = Detector()
    job_id = detector.add(ad()).job_id
    assert detector.check(copy()).job_id == job_id
    assert (len(detector.market()), detector.market().sequence) == (1, 1)


def test_scan_takes_time_order_and_answers_in_row_order():
    late, bad, early = Detector().scan([copy(on=3), {"id": "x", "title": "<br>"}, ad()])
    assert (late.verdict, early.verdict) == ("duplicate", "unique")
    assert str(bad) == "needs a title or a description"


def test_an_unknown_market_is_refused():
    with pytest.raises(BadPosting, match="market: 'mars' is not configured"):
        Detector().add(Posting(title="Geologist", market="mars"))


def test_a_wrong_setting_is_named():
    with pytest.raises(SamejobError, match="window_days"):
        Detector(window_days=0)
