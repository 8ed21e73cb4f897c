"""The queue and what decisions do, over a file."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from samejob.evaluation.pairs import read_pairs
from samejob.intake.posting import Ref
from tests.review.ads import ad, ref, reworded, technician

ORIGINAL = ad("careers", "1")
LIKELY = reworded("board", "2", days_later=1)
UNLIKELY = reworded("board", "3", days_later=10)


def queue(client, **query):
    return client.get("/api/queue", query_string=query).json


def decide(client, a, b, same):
    response = client.post("/api/decisions", json={"a": ref(a), "b": ref(b), "same": same})
    assert response.status_code == 200, response.text
    return response.json


def job_of(client, posting):
    return client.get("/api/lookup", query_string=ref(posting)).json["job_id"]


def test_the_most_doubtful_pair_comes_first_and_a_sure_one_never(serve):
    client = serve([technician(), ORIGINAL, LIKELY, UNLIKELY])
    first, second = queue(client)
    assert (first["b"], first["verdict"], first["confidence"]) == (ref(UNLIKELY), "unique", 0.599)
    assert (second["a"], second["b"]) == (ref(ORIGINAL), ref(LIKELY))
    assert queue(client, after=first["place"]) == [second]


def test_a_doubt_outlives_the_next_sighting_of_its_posting(serve):
    again = LIKELY | {"seen_at": "2026-03-04T08:00:00Z", "title": "Data Engineer (Hamburg)"}
    client = serve([ORIGINAL, LIKELY, again])
    assert [question["b"] for question in queue(client)] == [ref(LIKELY)]
    assert "(Hamburg)" in client.get("/review").text


def test_same_merges_two_jobs_with_all_their_copies_under_the_older_id(serve):
    copies = [UNLIKELY | {"id": f"copy-{number}"} for number in range(30)]
    client = serve([ORIGINAL, UNLIKELY, *copies])
    older = job_of(client, ORIGINAL)
    assert len(queue(client)) == 1

    decided = decide(client, ORIGINAL, UNLIKELY, True)

    assert decided == {"pending": False, "job_of_a": older, "job_of_b": older}
    assert client.get(f"/api/jobs/{older}").json["posting_count"] == 32
    assert queue(client) == []


def test_thirty_doubtful_copies_of_one_job_are_one_question(serve):
    client = serve([ORIGINAL, *(reworded("board", f"r{number}", 1) for number in range(30))])
    (question,) = queue(client)
    assert len(question["also"]) == 29

    decide(client, question["a"], question["b"], True)
    assert queue(client) == []

    decide(client, question["a"], question["b"], None)
    assert queue(client) == [question]


def test_a_confirmed_job_does_not_vouch_for_a_later_doubtful_copy(serve):
    client = serve([ORIGINAL, LIKELY])
    decide(client, ORIGINAL, LIKELY, True)
    later = reworded("other", "9", days_later=2)
    client.post("/api/postings", json=later)
    assert [question["b"] for question in queue(client)] == [ref(later)]


def test_different_splits_a_job_and_copies_follow_their_side(serve):
    copy = LIKELY | {"id": "copy"}
    client = serve([ORIGINAL, LIKELY, copy])
    job = job_of(client, ORIGINAL)

    decide(client, ORIGINAL, LIKELY, False)

    assert job == job_of(client, ORIGINAL) != job_of(client, LIKELY) == job_of(client, copy)
    assert queue(client) == []


@pytest.mark.parametrize(("other", "same"), [(LIKELY, False), (UNLIKELY, True)])
def test_undo_puts_the_jobs_and_the_question_back(serve, other, same):
    client = serve([ORIGINAL, other])
    before = queue(client)
    decide(client, ORIGINAL, other, same)

    undone = decide(client, other, ORIGINAL, None)

    assert (undone["job_of_a"] == undone["job_of_b"]) is not same
    assert queue(client) == before
    assert client.get("/api/decisions").json == []


def test_decisions_and_submissions_survive_a_restart_and_a_torn_line(serve, file):
    client = serve([ORIGINAL, LIKELY, UNLIKELY])
    decide(client, ORIGINAL, LIKELY, False)
    with file.with_name("postings.jsonl.decisions.jsonl").open("a") as logbook:
        logbook.write('{"format":1,"decis')
    client = serve()
    client.post("/api/postings", json=technician())
    decide(client, ORIGINAL, UNLIKELY, True)
    postings = ORIGINAL, LIKELY, UNLIKELY, technician()
    jobs = [job_of(client, posting) for posting in postings]

    client = serve()

    assert [job_of(client, posting) for posting in postings] == jobs
    assert jobs[1] != jobs[0] == jobs[2]
    assert [decision["same"] for decision in client.get("/api/decisions").json] == [False, True]
    (cause,) = client.get("/api/overview").json["causes"]
    assert cause["latest"]["where"] == "postings.jsonl.decisions.jsonl:2"


def test_a_decision_that_cannot_be_stored_is_refused_and_not_applied(serve, file):
    client = serve([ORIGINAL, LIKELY])
    file.with_name("postings.jsonl.decisions.jsonl").symlink_to(file.parent / "gone" / "file")
    body = {"a": ref(ORIGINAL), "b": ref(LIKELY), "same": False}
    response = client.post("/api/decisions", json=body)
    assert (response.status_code, response.json["error"][:15]) == (503, "cannot write to")
    assert len(queue(client)) == 1


def test_postings_that_scan_would_have_evicted_can_still_be_reviewed(serve):
    years_later = [technician(id=f"t{n}", seen_at="2026-12-01T00:00:00Z") for n in range(600)]
    client = serve([ORIGINAL, UNLIKELY, *years_later])
    decided = decide(client, ORIGINAL, UNLIKELY, True)
    assert decided["job_of_a"] == decided["job_of_b"] is not None


def test_a_pair_that_the_scorer_never_compared_is_stored_with_scores_too(serve):
    client = serve([ORIGINAL, ORIGINAL | {"id": "copy"}, technician()])
    decide(client, technician(), ORIGINAL | {"id": "copy"}, False)
    (decision,) = client.get("/api/decisions").json
    assert decision["scores"]["days_apart"] == 1


def test_the_export_holds_the_last_word_on_each_pair_as_evaluate_reads_it(serve, tmp_path):
    client = serve([ORIGINAL, LIKELY, UNLIKELY])
    decide(client, ORIGINAL, LIKELY, True)
    decide(client, ORIGINAL, UNLIKELY, True)
    decide(client, ORIGINAL, LIKELY, False)
    (export := tmp_path / "pairs.csv").write_bytes(client.get("/api/decisions.csv").data)
    assert [pair[:3] for pair in read_pairs(export)] == [
        (Ref("careers", "1"), Ref("board", "3"), True),
        (Ref("careers", "1"), Ref("board", "2"), False),
    ]


def test_an_id_is_no_formula_in_the_export(serve):
    hostile = LIKELY | {"id": "=1+1"}
    client = serve([ORIGINAL, hostile])
    decide(client, ORIGINAL, hostile, True)
    _, row = csv.reader(io.StringIO(client.get("/api/decisions.csv").text))
    assert row[1] == "'=1+1"


@pytest.mark.parametrize("name", ["t1", "http://localhost/jobs/{job_id}"])
def test_a_missed_duplicate_is_merged_from_its_jobs_page(serve, name):
    client = serve([ORIGINAL, technician()])
    ours, name = job_of(client, ORIGINAL), name.format(job_id=job_of(client, technician()))

    comparison = client.get(f"/jobs/{ours}/compare", query_string={"q": name}).location
    assert "Is this the same job?" in client.get(comparison).text
    merged = client.post(comparison, data={"answer": "same"}, follow_redirects=True)

    assert "2 postings" in merged.text
    assert client.get(f"{merged.request.path}/compare?q=t1").status_code == 404


def test_a_browser_undoes_only_its_own_decisions(serve):
    ours = serve([ORIGINAL, LIKELY, UNLIKELY])
    theirs = ours.application.test_client()
    ours.post("/review?a_source=careers&a=1&b_source=board&b=2", data={"answer": "same"})
    assert "Undo" in ours.get("/review").text
    assert "Undo" not in theirs.get("/review").text


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.permutations(range(6)), st.sampled_from([True, False, None]))))
def test_the_running_queue_is_the_one_that_a_restart_builds(serve, file, decisions):
    file.with_name("postings.jsonl.decisions.jsonl").unlink(missing_ok=True)
    postings = [reworded("board", str(day), day) for day in (0, 1, 2, 10, 11, 25)]
    client = serve(postings)
    for (a, b, *_), same in decisions[:8]:
        decide(client, postings[a], postings[b], same)

    restarted = serve()

    for path in ("/api/queue", "/api/jobs", "/api/overview"):
        assert client.get(path).json == restarted.get(path).json
