import json
import os
import pty
import subprocess
import sys

import msgspec
import pytest
from click.testing import CliRunner

from samejob import Detector
from samejob.cli.main import main
from tests.ads import MOBILE, ad, copy
from tests.service.ads import ads


@pytest.fixture
def write(tmp_path):
    def write(*rows):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        path = tmp_path / "postings.jsonl"
        path.write_text("\n".join(lines))
        return str(path)

    return write


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


def verdicts(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_bad_row_is_named_and_the_rest_are_scored(write):
    result = run("scan", write(ad(), "{broken", ad("3", market="moon"), copy()))
    assert [verdict["verdict"] for verdict in verdicts(result)] == ["unique", "duplicate"]
    assert "postings.jsonl:2: " in result.stderr
    assert "postings.jsonl:3: market: 'moon' is not configured" in result.stderr
    assert result.exit_code == 3


def test_a_large_shuffled_file_gets_the_librarys_verdicts_in_row_order(write):
    """Large enough to be decided in a second process."""
    postings = sorted(ads(2500), key=lambda posting: posting["seen_at"][::-1])
    out = subprocess.check_output([sys.executable, "-m", "samejob", "scan", write(*postings)])
    assert out == msgspec.json.Encoder().encode_lines(Detector().scan(postings))


def test_a_flag_beats_a_variable_which_beats_the_file(write, tmp_path):
    config = tmp_path / "samejob.toml"
    config.write_text("window_days = 1")
    command = "scan", write(ad(), copy(on=3)), "--config", str(config)
    variable = {"SAMEJOB_WINDOW_DAYS": "5"}
    results = (
        run(*command),
        run(*command, env=variable),
        run(*command, "--window-days=2", env=variable),
    )
    assert [verdicts(result)[1]["verdict"] for result in results] == [
        "unique",
        "duplicate",
        "unique",
    ]


def test_the_input_is_never_overwritten(write):
    path = write(ad())
    assert "is also an input" in run("scan", path, "-o", path).stderr
    assert verdicts(run("scan", path))[0]["id"] == "1"


def test_a_terminal_gets_a_summary_in_which_text_stays_text(write, tmp_path):
    title = "[bold]Data[/bold] \x9b31m Scientist"
    path = write(ad(title=title), copy(title=title), ad("3", MOBILE, title="App Developer"))
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "samejob", "scan", path, "-o", tmp_path / "out.jsonl"]
    subprocess.run(command, stderr=terminal, check=True, env=os.environ | {"COLUMNS": "160"})
    shown = os.read(screen, 1 << 16).decode()
    assert "3 postings, 2 jobs." in shown
    assert "[bold]Data[/bold]" in shown and "\x9b" not in shown


def test_explain_gives_the_reasons_for_a_match(write):
    shown = run("explain", write(ad(), copy(title="Data Scientist (m/w/d)"))).stdout
    assert shown.startswith("Same job.")
    assert "The titles name the same role." in shown and "SCADA" in shown


def test_explain_names_a_conflict(write):
    path = write(ad(), ad("9", MOBILE), copy("1", location="Porto, Portugal"))
    shown = run("explain", path, "board/1", "careers/1").stdout
    assert shown.startswith("Different jobs.") and "Their place conflicts" in shown
    assert "2 sources have the id '1'" in run("explain", path, "1", "9").stderr
