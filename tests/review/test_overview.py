import random
from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from samejob.detector import Detector
from samejob.matching.drift import Drift
from samejob.matching.messages import Reason
from tests.review.ads import ad, reworded, technician

VERDICT = Detector().add(ad("board", "1"))


def on_day(day):
    return (datetime(2026, 3, 1, tzinfo=UTC) + timedelta(day)).isoformat()


def alarms(*stretches):
    """Each stretch is (postings, share of duplicates, changes to the verdict)."""
    drift, rng = Drift(), random.Random(0)
    for count, share, changes in stretches:
        for _ in range(count):
            kind = "duplicate" if rng.random() < share else "unique"
            drift.observe(msgspec.structs.replace(VERDICT, verdict=kind, **changes))
    return [(shift.measure, shift.source) for shift in drift.shifts() if shift.alarming]


def test_a_posting_counts_once_on_the_day_it_was_first_seen(serve):
    seen_again = ad("careers", "1", seen_at=on_day(3))
    postings = [technician(), ad("careers", "1"), reworded("board", "2", 1), seen_again]
    figures = serve([*postings, {"id": "x"}, {"id": "y"}]).get("/api/overview").json
    assert (figures["postings"], figures["jobs"], figures["to_review"]) == (3, 2, 1)
    assert [(day["start"], day["postings"], day["duplicates"]) for day in figures["volume"]] == [
        ("2026-03-01", 1, 0),
        ("2026-03-02", 1, 0),
        ("2026-03-03", 1, 1),
    ]
    assert figures["sources"] == [
        {"source": "careers", "postings": 2, "duplicates": 0},
        {"source": "board", "postings": 1, "duplicates": 1},
    ]
    assert [cause["count"] for cause in figures["causes"]] == [2]


def test_a_skill_rises_and_one_wrong_date_does_not_stretch_the_chart(serve):
    def job(number):
        skills = "Python and Kubernetes" if number >= 300 else "Python and Perl"
        return ad(
            "board", str(number), description=f"{skills} {number}", seen_at=on_day(number // 20)
        )

    stray = technician(seen_at="1999-01-01T00:00:00Z")
    figures = serve([stray, *map(job, range(400))], threshold=0.99).get("/api/overview").json
    assert [rise["skill"] for rise in figures["rising_skills"]] == ["Kubernetes"]
    assert len(figures["volume"]) == 20


def test_the_overview_warns_of_a_source_that_turned_to_copies(serve):
    new = [ad("board", str(n), title=f"Role {n}", description="") for n in range(600)]
    copies = [new[0] | {"id": f"copy-{n}"} for n in range(500)]
    assert (
        "duplicate rate of board has drifted" in serve(new + copies, threshold=0.99).get("/").text
    )


@pytest.mark.parametrize("postings", [[], [{"title": "Cook"}]])
def test_every_page_works_on_next_to_nothing(serve, postings):
    client = serve(postings or [{"id": "rejected"}])
    jobs = [f"/jobs/{job['job_id']}" for job in client.get("/api/jobs").json["jobs"]]
    for path in ["/", "/review", "/jobs", "/match", "/api", *jobs]:
        assert client.get(path).status_code == 200, path


def test_a_steady_stream_raises_no_alarm():
    assert alarms((6000, 0.3, {})) == []


def test_only_the_source_whose_rate_moved_is_named():
    other = {"source": "other"}
    found = alarms((2000, 0.3, other), (2000, 0.3, {}), (500, 0.05, other), (500, 0.3, {}))
    assert found == [("duplicate_rate", "other")]


def test_scores_that_turn_doubtful_raise_an_alarm():
    assert alarms((2000, 0.3, {}), (200, 0.3, {"confidence": 0.6})) == [("scores", "")]


def test_postings_that_are_merely_seen_again_are_no_drift():
    assert alarms((2000, 0.3, {}), (2000, 1, {"reason": Reason.SEEN_AGAIN})) == []


def test_an_alarm_ends_when_its_source_falls_silent():
    assert alarms((1000, 0.3, {}), (500, 0.9, {}), (6000, 0.3, {"source": "other"})) == []
