import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from samejob.cli.main import main
from tests.ranking.samples import JOBS, RESUMES, pdf, word


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jobs("jobs.jsonl", JOBS)
    Path("java.pdf").write_bytes(pdf(RESUMES["java"]))
    Path("ward.docx").write_bytes(word(RESUMES["ward"]))


def write_jobs(path, jobs):
    Path(path).write_text("".join(json.dumps(job) + "\n" for job in jobs))


def run(arguments, status=0, **more):
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False, **more)
    assert result.exit_code == status, result.output
    return result


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_a_line_for_each_result_of_each_resume():
    found = lines(run("rank ./java.pdf ward.docx --vacancies jobs.jsonl --top 2 --json"))
    assert [(line["resume"], line["rank"]) for line in found] == [
        (path, rank) for path in ("./java.pdf", "ward.docx") for rank in (1, 2)
    ]
    assert [found[0]["id"], found[2]["id"]] == ["java", "ward"]
    assert found[0]["job_id"] == lines(run("scan jobs.jsonl"))[0]["job_id"]
    assert found[0]["score"] > found[1]["score"] and found[0]["employer"] == "Java Works"


def test_people_get_the_job_and_its_skills_but_no_control_characters():
    write_jobs("jobs.jsonl", [{**JOBS[0], "id": "a\x9b2J", "url": "https://example.com/jobs/1"}])
    shown = run("rank - --vacancies jobs.jsonl", input=RESUMES["java"]).stdout
    assert "Backend Engineer, Java Works, Berlin" in shown and "https://example.com/jobs/1" in shown
    assert "has   Java, Spring Boot, MySQL" in shown and "\x9b" not in shown


def test_a_bad_resume_or_row_is_named_and_the_rest_are_ranked():
    Path("empty.txt").touch()
    write_jobs("jobs.jsonl", [*JOBS, {"id": "no text"}])
    result = run("rank empty.txt gone.pdf java.pdf --vacancies jobs.jsonl --json", status=3)
    assert len(lines(result)) == len(JOBS)
    for remark in ("empty.txt: it is empty", "gone.pdf: No such file", "not scored: 1"):
        assert remark in result.stderr
    assert run("rank empty.txt --vacancies jobs.jsonl", status=1).stdout == ""


def test_filters_that_leave_nothing_say_so():
    result = run("rank java.pdf --vacancies jobs.jsonl --place Paris")
    assert (result.stdout, result.stderr) == ("", "java.pdf: no open job passes the filters\n")


def test_a_method_of_the_paper_reads_the_latest_text():
    edited = {**JOBS[5], "description": RESUMES["java"], "seen_at": "2026-01-02"}
    write_jobs("jobs.jsonl", [edited, *({**job, "seen_at": "2026-01-01"} for job in JOBS)])
    start = "rank java.pdf --vacancies jobs.jsonl --json --top 1"
    for method in ("bm25", "vectors --vacancy-text full --distance cosine"):
        assert [line["id"] for line in lines(run(f"{start} --method {method}"))] == ["wiring"]
    assert "needs --method vectors" in run(f"{start} --distance l1", status=2).stderr


def test_the_live_window_ranks_as_the_file_does(pipeline):
    live = f"rank java.pdf --json --redis-url {pipeline.settings.redis_url}"
    live += f" --prefix {pipeline.settings.prefix}"
    assert "no window" in run(live, status=1).stderr
    jobs = [{**job, "seen_at": "2026-01-01T00:00:00Z"} for job in JOBS]
    write_jobs("jobs.jsonl", jobs)
    pipeline.start_worker()
    pipeline.feed(jobs)
    for method in ("", " --method bm25"):
        from_file = lines(run(f"rank java.pdf --json --vacancies jobs.jsonl{method}"))
        assert lines(run(live + method)) == from_file != []


def test_rankeval_puts_the_fixed_order_beside_the_methods():
    Path("set/resumes").mkdir(parents=True)
    write_jobs("set/two.jsonl", [JOBS[3], JOBS[0]])
    write_jobs("near.jsonl", JOBS[:2])
    write_jobs("far.jsonl", JOBS[4:])
    for number, occupation in enumerate(["java", "php"], 1):
        Path(f"set/resumes/{number}.txt").write_text(RESUMES[occupation])
    Path("set/annotations.txt").write_text("Notes.\nA=[[2,1], #1\n [2,1]]\n\nB= [[2,1]] #1\n")
    found = lines(
        run("rankeval set --no-models --json --relevant near.jsonl --irrelevant far.jsonl")
    )
    assert found[:2] == [
        {"method": "fixed order", "alpha": pytest.approx(-0.75), "spearman": -1, "accuracy": None},
        {"method": "default", "alpha": 1, "spearman": 1, "accuracy": 1},
    ]
    assert len(found) == 2 + 7
    Path("set/annotations.txt").write_text("A=[[1,2,3]]")
    assert "2 ranks a row" in run("rankeval set --no-models", status=1).stderr
