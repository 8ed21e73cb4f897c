import csv
import gzip
import json
import zipfile
from datetime import UTC, date, datetime

import polars as pl
import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

from samejob.cli.main import main

TEXT = "You bake rye and spelt loaves from four in the morning and train two apprentices. " * 5
BAKER = {"source": "board", "title": "Baker", "company": "Korn", "location": "Ulm"}
ROWS = [
    BAKER | {"id": "1", "description": TEXT[:200], "url": "https://korn.example/jobs/71234"},
    {"id": "2", "title": "Pilot", "company": "Aero", "description": "Fly.", "Gehalt": "=1+1"},
    {"id": "3", "title": "", "Gehalt": "-5"},
    BAKER | {"id": "4", "description": TEXT, "url": "https://korn.example/jobs/71234"},
]


@pytest.fixture
def scan(tmp_path):
    def scan(rows, name, *flags):
        source, output = tmp_path / "jobs.in", tmp_path / name
        if isinstance(rows, pl.DataFrame):
            rows.write_parquet(source)
        else:
            source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = CliRunner().invoke(main, ["scan", str(source), "-o", str(output), *flags])
        assert not isinstance(result.exception, Exception), result.exception
        return result, output

    return scan


def table_in(path):
    if path.suffix == ".parquet":
        return pl.read_parquet(path).to_dicts()
    if path.suffix == ".xlsx":
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        header, *rows = sheet.to_python()
        return [dict(zip(header, row, strict=True)) for row in rows]
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.csv.gz", "o.xlsx", "o.parquet"])
def test_a_table_has_every_row_with_the_users_columns_and_then_the_verdict(name, scan):
    result, output = scan(ROWS, name)
    table = table_in(output)
    assert result.exit_code == 3
    assert list(table[0])[:9] == [*ROWS[0], "Gehalt", "job_id"]
    assert [row["id"] for row in table] == ["1", "2", "3", "4"]
    assert [row["verdict"] for row in table] == ["unique", "unique", "rejected", "duplicate"]
    assert table[0]["job_id"] == table[3]["job_id"] != table[1]["job_id"]
    assert (table[3]["duplicate_of_id"], table[3]["description"]) == ("1", TEXT)
    assert "title or a description" in table[2]["notes"]


def test_unique_keeps_the_fullest_posting_of_each_job_and_what_was_not_scored(scan):
    _, output = scan(ROWS, "o.csv", "--unique")
    assert [row["id"] for row in table_in(output)] == ["2", "3", "4"]
    _, output = scan(ROWS, "o.jsonl", "--unique")
    assert [json.loads(line)["id"] for line in output.read_text().splitlines()] == ["2", "4"]


def test_a_cell_that_begins_like_a_formula_stays_text(scan):
    rows = [*ROWS, {"title": "@Home Nurse", "=cmd": "x"}]
    table = table_in(scan(rows, "o.csv")[1])
    assert [row["Gehalt"] for row in table[1:3]] == ["'=1+1", "-5"]
    assert (table[4]["title"], table[4]["'=cmd"]) == ("'@Home Nurse", "x")
    _, workbook = scan(rows, "o.xlsx")
    assert table_in(workbook)[1]["Gehalt"] == "=1+1"
    assert b"<f>" not in zipfile.ZipFile(workbook).read("xl/worksheets/sheet1.xml")


def test_text_that_looks_like_a_workbooks_own_markup_stays_text(scan):
    (row,) = table_in(scan([{"title": "<r>R & D</r>"}], "o.xlsx")[1])
    assert row["title"] == "<r>R & D</r>"


def test_a_workbook_loses_no_digit_and_no_text(scan):
    text = "bread " * 12_000
    (row,) = table_in(scan([{"id": 2**60 + 1, "title": "B", "description": text}], "o.xlsx")[1])
    assert row["id"] == str(2**60 + 1)
    assert row["description"] + row["description (part 2)"] + row["description (part 3)"] == text


def test_parquet_keeps_the_types_of_the_users_columns(scan):
    frame = pl.DataFrame(
        {
            "title": ["Baker", "Pilot"],
            "staff": [3, None],
            "pay": [15.0, 90.0],
            "remote": [False, None],
            "starts": [date(1970, 1, 1), None],
            "local": [datetime(2026, 2, 4, 8, 30, 0, 123457), None],
            "seen_at": [datetime(2026, 2, 4, tzinfo=UTC), None],
        }
    )
    written = pl.read_parquet(scan(frame, "o.parquet")[1]).select(frame.columns)
    assert (written.schema, written.rows()) == (frame.schema, frame.rows())


@pytest.mark.parametrize("name", ["o.csv", "o.xlsx", "o.parquet"])
def test_odd_columns_are_written_and_none_is_overwritten(name, scan):
    rows = [{"title": "B", "job_id": "mine", "tags": ["a"], "x": "\ud83d"}, {"title": "C", "x": 1}]
    first, _ = table_in(scan(rows, name)[1])
    assert (first["job_id"], first["tags"], first["x"]) == ("mine", '["a"]', "?")
    assert first["samejob_job_id"]


@pytest.mark.parametrize("name", ["o.csv", "o.xlsx", "o.parquet"])
def test_an_empty_input_is_named_and_gives_an_empty_table(name, scan):
    result, output = scan([], name)
    assert (result.exit_code, table_in(output)) == (0, [])
    assert "holds no postings" in result.stderr


def test_a_note_reaches_the_terminal_and_the_table(scan):
    result, output = scan([{"title": "Baker", "posted_at": "03/04/2026"}], "o.csv")
    assert result.exit_code == 0
    assert "jobs.in:1: note: posted_at left out" in result.stderr
    assert "--date-order" in table_in(output)[0]["notes"]


def test_a_scan_that_fails_leaves_the_earlier_output_as_it_was(scan, tmp_path):
    _, output = scan(ROWS, "o.csv")
    before = output.read_bytes()
    result, _ = scan(ROWS, "o.csv", str(tmp_path / "gone.csv"))
    assert (result.exit_code, output.read_bytes()) == (1, before)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["jobs.in", "o.csv"]


@pytest.mark.parametrize("name", ["o.xls", "o.xlsx.gz", "nowhere/o.csv"])
def test_an_output_that_cannot_be_written_is_refused(name, scan):
    result, _ = scan(ROWS, name)
    assert result.exit_code == 1
    assert "cannot write" in result.stderr
