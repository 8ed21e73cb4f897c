import io
import json

import jsonschema
import pytest
from openapi_spec_validator import validate

from samejob.detector import Detector
from tests.review.ads import ad, ref, reworded, technician
from tests.service.ads import ads

BOARD = ad("board", "b1", url="https://www.linkedin.com/jobs/view/4000000001")
CAREERS = ad(
    "crawler",
    "c1",
    url="https://boards.greenhouse.io/nordlicht/jobs/555001",
    seen_at="2026-03-05T08:00:00Z",
)
RESUME = "Turbine technician\nI inspect gearboxes and blades, and am good at welding and SAP."


def titles(client, **query):
    return [job["title"] for job in client.get("/api/jobs", query_string=query).json["jobs"]]


def test_a_file_gets_the_jobs_that_scan_gives_it(serve):
    postings = ads(900, hours_apart=6)  # Long enough for evictions.
    scanned = {(a.source, a.id): a.job_id for a in Detector().scan(postings) if a.job_id}
    client = serve(postings, model=None)
    for (source, id), job_id in scanned.items():
        found = client.get("/api/lookup", query_string={"source": source, "id": id})
        assert found.json["job_id"] == job_id


@pytest.mark.parametrize(
    "name",
    [
        {"id": "b1"},
        {"id": "c1", "source": "crawler"},
        {"link": "https://de.linkedin.com/jobs/view/data-engineer-4000000001?trk=feed"},
        {"link": "job-boards.greenhouse.io/nordlicht/jobs/555001"},
    ],
)
def test_a_job_is_found_through_any_member_and_lists_the_employers_own_ad_first(serve, name):
    client = serve([BOARD, CAREERS, technician()])
    job = client.get("/api/lookup", query_string=name).json
    assert [(m["posting"]["id"], m["own_ad"]) for m in job["postings"]] == [
        ("c1", True),
        ("b1", False),
    ]
    assert (job["sources"], job["places"]) == (["crawler", "board"], ["Hamburg, Germany"])
    assert (job["first_seen"], job["last_seen"]) == (BOARD["seen_at"], CAREERS["seen_at"])
    assert client.get(f"/api/jobs/{job['job_id']}").json == job


def test_an_id_that_two_sources_use_needs_its_source(serve):
    client = serve([BOARD, technician(id="b1")])
    assert client.get("/api/lookup?id=b1").status_code == 409
    assert client.get("/api/lookup?id=b1&source=careers").json["title"] == "Turbine Technician"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["C++ Entwickler", "Data Engineer", "Turbine Technician"]),
        ({"q": "airflow hamb"}, ["Data Engineer"]),
        ({"q": "munchen"}, ["C++ Entwickler"]),
        ({"q": "c++"}, ["C++ Entwickler"]),
        ({"q": "t1"}, ["Turbine Technician"]),
        ({"q": BOARD["url"]}, ["Data Engineer"]),
        ({"q": '"turbine" OR NEAR(data*'}, []),
        ({"q": "*"}, []),
        ({"source": "crawler"}, ["Data Engineer"]),
        ({"copies": "true"}, ["Data Engineer"]),
        ({"open": "true"}, ["C++ Entwickler", "Data Engineer"]),
    ],
)
def test_search_lists_each_fitting_job_once_the_latest_first(serve, query, found):
    developer = {"title": "C++ Entwickler", "location": "München", "description": "Qt"}
    closed = ref(technician()) | {"closed": True, "seen_at": "2026-03-09T00:00:00Z"}
    late = ad("x", "x1", seen_at="2026-03-08T00:00:00Z", **developer)
    client = serve([technician(), BOARD, CAREERS, late, closed])
    assert titles(client, **query) == found


def test_pages_of_a_search_hold_every_job_once(serve):
    client = serve([technician(id=str(n), title=f"Role {n}") for n in range(60)], threshold=0.99)
    listed, offset = [], 0
    while offset is not None:
        found = client.get(f"/api/jobs?offset={offset}").json
        listed += [job["title"] for job in found["jobs"]]
        offset = found["next_offset"]
    assert listed == [f"Role {n}" for n in reversed(range(60))]


def test_a_check_stores_nothing_and_a_submission_does(serve):
    client = serve([BOARD])
    job_id = client.get("/api/lookup?id=b1").json["job_id"]

    assert client.post("/api/check", json=CAREERS).json["job_id"] == job_id
    assert client.get("/api/lookup?id=c1").status_code == 404

    receipt = client.post("/api/postings", json=CAREERS).json
    assert (receipt["pending"], receipt["verdict"]["duplicate_of"]) == (False, ref(BOARD))
    assert client.get("/api/lookup?id=c1").json["job_id"] == job_id


def test_a_job_closes_with_its_last_posting(serve):
    client = serve([BOARD, CAREERS])
    closed = []
    for posting in (BOARD, CAREERS):
        assert client.post("/api/postings", json=ref(posting) | {"closed": True}).status_code == 200
        closed.append(client.get("/api/lookup?id=b1").json["closed"])
    assert closed == [False, True]


def test_markets_are_kept_apart(serve):
    postings = [BOARD | {"market": "de"}, technician(market="uk")]
    client = serve(postings, markets=("de", "uk"))
    assert (titles(client), titles(client, market="uk")) == (
        ["Data Engineer"],
        ["Turbine Technician"],
    )
    assert client.post("/api/check?market=uk", json=CAREERS).json["verdict"] == "unique"
    assert client.post("/api/check", json=CAREERS | {"market": "de"}).json["verdict"] == "duplicate"
    job_id = client.get("/api/lookup?id=t1&market=uk").json["job_id"]
    assert client.get(f"/api/jobs/{job_id}").json["market"] == "uk"
    assert f"/jobs/{job_id}?market=uk" in client.get("/jobs?market=uk").text


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/jobs/nothing", None, 404, "no job 'nothing'"),
        ("/api/jobs?offset=-1", None, 400, "offset"),
        ("/api/jobs?query=x", None, 400, "query"),
        ("/api/jobs?market=mars", None, 400, "'mars' is not configured"),
        ("/api/lookup", None, 400, "id or link"),
        ("/api/check", "", 400, "no body"),
        ("/api/check", "{", 400, "not JSON"),
        ("/api/check", "[" * 100_000, 400, "nested"),
        ("/api/check", [BOARD], 400, "one posting"),
        ("/api/postings", {"id": "1"}, 400, "title or a description"),
        ("/api/postings", BOARD | {"market": "mars"}, 400, "'mars' is not configured"),
        ("/api/postings", "x" * 1_100_000, 413, "1,048,576 bytes"),
        ("/api/decisions", {"a": ref(BOARD), "b": ref(CAREERS)}, 400, "`same`"),
        ("/api/decisions", {"a": ref(BOARD), "b": ref(BOARD), "same": True}, 400, "same posting"),
        ("/api/decisions", {"a": ref(BOARD), "b": ref(CAREERS), "same": True}, 404, "'c1'"),
        (
            "/api/decisions",
            {"a": ref(BOARD), "b": ref(ad("", "\ud800")), "same": True},
            400,
            "JSON",
        ),
        ("/api/rank", "", 400, "it is empty"),
        ("/api/rank", "%PDF-1.7 and no more", 400, "damaged"),
        ("/api/rank?top=0", RESUME, 400, "top"),
        ("/api/rank?max_age_days=nan", RESUME, 400, "age"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_its_cause(serve, path, body, status, cause):
    client = serve([BOARD])
    data = body if isinstance(body, str) else json.dumps(body)
    response = client.get(path) if body is None else client.post(path, data=data)
    assert response.status_code == status
    assert cause in response.json["error"]


def test_jobs_are_ranked_for_a_resume_sent_bare_or_in_a_form(serve):
    client = serve([BOARD, CAREERS, technician(location="Bremen, Germany")])
    bare = client.post("/api/rank", data=RESUME.encode()).json
    assert [match["title"] for match in bare] == ["Turbine Technician", "Data Engineer"]
    assert "welding" in bare[0]["matched_skills"]
    assert "Python" in bare[1]["missing_skills"]

    form = {"resume": (io.BytesIO(RESUME.encode()), "cv.txt")}
    assert client.post("/api/rank", data=form).json == bare
    near = client.post("/api/rank?place=Hamburg", data=RESUME).json
    assert [match["title"] for match in near] == ["Data Engineer"]


def test_every_answer_fits_the_openapi_document(serve):
    doubtful = reworded("board", "r1", days_later=1)
    client = serve([BOARD, doubtful, reworded("board", "r2", days_later=12), {"id": "bad"}])
    document = client.get("/openapi.json").json
    validate(document)
    job_id = client.get("/api/lookup?id=b1").json["job_id"]
    requests = {
        "look_up_job": {"query_string": {"id": "b1"}},
        "check_posting": {"json": CAREERS},
        "submit_posting": {"json": CAREERS},
        "record_decision": {"json": {"a": ref(BOARD), "b": ref(doubtful), "same": True}},
        "rank_jobs": {"data": RESUME},
    }
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            request = requests.get(operation["operationId"], {})
            response = client.open(path.format(job_id=job_id), method=method, **request)
            assert response.status_code == 200, response.text
            described = operation["responses"]["200"]["content"][response.mimetype]
            if response.is_json:
                assert response.json
                schema = described["schema"] | {"components": document["components"]}
                jsonschema.validate(response.json, schema)
