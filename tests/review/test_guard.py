"""Who gets in."""

import socket

import pytest
from click.testing import CliRunner

from samejob.cli.main import main
from tests.review.ads import ad, ref, reworded, write_lines

A, B = ad("careers", "1"), reworded("board", "2", days_later=1)
DECISION = {"a": ref(A), "b": ref(B), "same": False}
FORM = "/review?a_source=careers&a=1&b_source=board&b=2"
TOKEN = "correct-horse-battery"


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site", "Origin": "https://jobs.example"},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:3000"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
    ],
)
def test_another_site_cannot_decide_through_the_browser(serve, headers):
    client = serve([A, B])
    assert client.post("/api/decisions", json=DECISION, headers=headers).status_code == 403
    assert client.post(FORM, data={"answer": "same"}, headers=headers).status_code == 403
    assert client.get("/api/decisions").json == []


def test_a_browser_that_only_names_its_origin_can_decide_here(serve):
    headers = {"Origin": "http://localhost"}
    assert serve([A, B]).post(FORM, data={"answer": "same"}, headers=headers).status_code == 303


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("127.0.0.1:8750", 200),
        ("[::1]:8750", 200),
        ("localhost", 200),
        ("jobs.example:8750", 403),
        ("localhost.jobs.example", 403),
        ("[", 403),
    ],
)
def test_without_a_token_only_loopback_names_are_answered(serve, host, status):
    response = serve([A]).get("/api/jobs", environ_overrides={"HTTP_HOST": host})
    assert response.status_code == status


def test_other_sites_may_neither_read_nor_frame_a_page(serve):
    headers = serve([A]).get("/", headers={"Origin": "https://jobs.example"}).headers
    assert "Access-Control-Allow-Origin" not in headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_with_a_token_nothing_but_styles_and_the_sign_in_is_open(serve):
    client = serve([A, B], token=TOKEN)
    for rule in client.application.url_map.iter_rules():
        for method in rule.methods if rule.endpoint != "static" else ():
            for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}):
                if (method, rule.endpoint) != ("OPTIONS", "sign_in"):
                    response = client.open(rule.rule, method=method, headers=headers)
                    assert response.status_code == 401, (method, rule)
    assert client.get("/api/jobs", headers={"Authorization": f"Bearer {TOKEN}"}).json["jobs"]


@pytest.mark.parametrize(
    ("back", "target"),
    [("/jobs?q=sql", "/jobs?q=sql"), ("//jobs.example", "/"), ("/\t/jobs.example", "/")],
)
def test_signing_in_leads_back_to_this_site_only(serve, back, target):
    client = serve([A], token=TOKEN)
    response = client.post("/sign-in", data={"token": TOKEN, "back": back})
    assert response.location == target
    assert TOKEN not in response.headers["Set-Cookie"]
    assert "Data Engineer" in client.get("/jobs").text


def test_serve_refuses_to_leave_loopback_without_a_token(file):
    arguments = ["serve", str(write_lines(file, [A])), "--host", "0.0.0.0"]
    result = CliRunner().invoke(main, arguments, env={"SAMEJOB_TOKEN": ""})
    assert result.exit_code == 1
    assert "needs a token" in result.output


def test_a_taken_port_is_named(file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", str(write_lines(file, [A])), f"--port={port}"])
    assert f"cannot listen at 127.0.0.1:{port}" in result.output
