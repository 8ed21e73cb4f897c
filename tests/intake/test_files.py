import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys
import zipfile
from datetime import UTC, date, datetime
from itertools import product

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.errors import BadPosting, SamejobError
from samejob.intake import limits
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting
from samejob.settings import Settings

HEADER = ["id", "title", "company", "description", "posted_at"]
CELLS = [
    ["1", "Bäcker (m/w/d)", "Müller & Söhne", 'Früh; "frisch", für 3.000 €\nim Café', "2026-02-04"],
    ["2", "Köchin", "Löwenbräu", "Große Küche, schöne Aussicht", "2026-02-17"],
]
RECORDS = [dict(zip(HEADER, cells, strict=True)) for cells in CELLS]
POSTINGS = [
    Posting(**record | {"posted_at": datetime.fromisoformat(record["posted_at"] + "T00:00Z")})
    for record in RECORDS
]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def zipped(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/jobs", data)
        archive.writestr("__MACOSX/export/._jobs", b"\0\5\26\7")
    return file.getvalue()


def as_xml(tag):
    jobs = ("".join(f"<{k}><![CDATA[{v}]]></{k}>" for k, v in r.items()) for r in RECORDS)
    return "\n<feed>\n" + "".join(f"<{tag}>{job}</{tag}>\n" for job in jobs) + "</feed>"


def postings(rows):
    return [row.posting for row in rows]


CSV = as_csv([HEADER, *CELLS])
TEXTS = {
    "csv": CSV,
    "semicolons": as_csv([HEADER, *CELLS], ";"),
    "tabs": as_csv([HEADER, *CELLS], "\t"),
    "sep line": "sep=;\n" + as_csv([HEADER, *CELLS], ";"),
    "title above": "Jobs, week 6; all boards\n\n" + as_csv([HEADER, *CELLS], ";"),
    "header case": as_csv([[" ID", "Title ", "COMPANY", "Description", "Posted At"], *CELLS]),
    "empty rows": as_csv([[], HEADER, CELLS[0], [" "], [""] * 5, CELLS[1], []]),
    "header again": as_csv([HEADER, CELLS[0], HEADER, CELLS[1]]),
    "totals": as_csv([HEADER, *CELLS, ["", "Total", "2", "", ""]]),
    "index column": as_csv([["", *HEADER], *([n, *cells] for n, cells in enumerate(CELLS))]),
    "json lines": "\n" + JSON_LINES + " \n",
    "json": json.dumps(RECORDS, ensure_ascii=False),
    "indented json": json.dumps({"jobs": RECORDS}, indent=2, ensure_ascii=False),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "scrapy json": "[\n" + JSON_LINES.replace("\n", ",\n", 1) + "]",
    "xml": as_xml("job"),
    "xml with another tag": as_xml("stelle"),
}


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        *product(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"], ["\n", "\r\n", "\r"]),
        *[("cp1252", "\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
    ],
)
@pytest.mark.parametrize("name", TEXTS)
def test_a_file_as_people_save_it_gives_the_same_postings(name, encoding, line_end, read):
    assert postings(read(TEXTS[name].replace("\n", line_end).encode(encoding))) == POSTINGS


@pytest.mark.parametrize(("encoding", "notes"), [("utf-8", 0), ("utf-16", 0), ("cp1252", 1)])
def test_a_guessed_encoding_is_named_once(encoding, notes, read):
    rows = read("title,location\nBäcker,Köln\nGärtner,Düsseldorf\n".encode(encoding))
    assert sum("save the file as UTF-8" in note for row in rows for note in row.notes) == notes


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
@pytest.mark.parametrize(
    "data",
    [CSV.encode(), JSON_LINES.encode(), as_xlsx(a=[HEADER, *CELLS])],
    ids=["csv", "jsonl", "xlsx"],
)
def test_compressed_files_are_read(data, pack, read):
    assert postings(read(pack(data))) == POSTINGS


def test_a_workbook_is_read_from_every_sheet_that_has_a_header(read):
    first = ["", 1, *CELLS[0][1:4], date(2026, 2, 4)]
    rows = read(
        as_xlsx(
            About=[["Exported on Monday"]],
            Bakers=[[], ["", "Open roles"], [], ["", *HEADER], first],
            Cooks=[HEADER, [], CELLS[1]],
            Empty=[],
        )
    )
    assert postings(rows) == POSTINGS
    assert [row.where.split("jobs")[-1] for row in rows] == ["[Bakers]:5", "[Cooks]:3"]


@pytest.mark.parametrize("compression", ["zstd", "snappy", "gzip"])
def test_parquet_is_read_with_its_types(compression, read):
    file = io.BytesIO()
    columns = {
        "id": [1],
        "title": pl.Series(["Baker"], dtype=pl.Categorical),
        "company": [{"name": "Korn"}],
        "location": [["Ulm", "Bonn"]],
        "posted_at": [date(2026, 2, 4)],
        "seen_at": pl.Series([datetime(2026, 2, 5, tzinfo=UTC)], dtype=pl.Datetime("ns", "UTC")),
        "salary": pl.Series([1], dtype=pl.Decimal(9, 2)),
        "empty": [None],
    }
    pl.DataFrame(columns).write_parquet(file, compression=compression)
    (posting,) = postings(read(file.getvalue()))
    assert (posting.id, posting.title, posting.company) == ("1", "Baker", "Korn")
    assert (posting.location, posting.posted_at.day, posting.seen_at.day) == ("Ulm; Bonn", 4, 5)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b'{"title": "A"}\n\n{"title": \n{"title": "B"}', 3, "not JSON"),
        (b'tle": "cut"}\n{"title": "A"}\n{"title": "B"}', 1, "not JSON"),
        (b'{"title": "x",\n{"title": "A"}\n{"title": "B"}', 1, "not JSON"),
        (b'{"title": "A"}\n{"data": []}\n{"title": "B"}', 2, "no postings"),
        ('title,x\nA,"ä\nö ü"\n'.encode() + b"Caf\xe9,\nB,", 4, "invalid UTF-8"),
        (b"title,company\nA,a\nBaker, early,Korn\nB,b", 3, "header has 2 cells and this row 3"),
        (b'title,company\nA,a\n"Baker"x,Korn\nB,b', 3, "quote"),
        (
            b"<a>\n<job><title>A</title></job>\n<job><id>1</id></job>\n<job title='B'/></a>",
            3,
            "title",
        ),
    ],
)
def test_a_bad_row_is_named_by_line_and_the_others_are_read(content, line, cause, read):
    rows = read(content)
    (bad,) = [row for row in rows if isinstance(row.posting, BadPosting)]
    assert bad.where.endswith(f"jobs:{line}")
    assert cause in str(bad.posting)
    assert [row.posting.title for row in rows if row is not bad] == ["A", "B"]


def test_a_row_without_its_last_cells_is_read_and_named(read):
    (row,) = read("title,company,location\nBaker,Korn\n")
    assert row.posting == Posting(title="Baker", company="Korn")
    assert row.notes == ("the header has 3 cells and this row 2",)


def test_every_column_of_the_user_is_kept(read):
    (row,) = read("title,,title\nBaker,x,Herr\n")
    assert row.posting.title == "Baker"
    assert row.record == {"title": "Baker", "column 2": "x", "title (column 3)": "Herr"}


@pytest.mark.parametrize(
    "content", [gzip.compress(JSON_LINES.encode())[:-4], as_xml("job")[:-3]], ids=["gzip", "xml"]
)
def test_a_file_that_breaks_off_gives_what_came_before_and_says_so(content, read):
    *whole, rest = postings(read(content))
    assert whole == POSTINGS
    assert "cannot read what follows" in rest.cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"title": "A"},\n{"title" "B"}]', "line 3"),
        ("Offres\nPoste;Ville;Description\nChef, pâtissier;Lyon;a, b, c, d, e", "'Poste', 'Ville'"),
        (as_xlsx(a=[["Poste", "Ville"], ["Chef", "Lyon"]]), "--map title='Poste'"),
        (as_xlsx(a=[HEADER])[:-200], "zip"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not JSON, CSV"),
        (b"PAR1 and no more", "Parquet"),
    ],
    ids=["json", "csv", "xlsx", "cut xlsx", "image", "parquet"],
)
def test_a_file_that_gives_no_row_is_refused_with_its_name_and_the_cause(content, cause, read):
    with pytest.raises(SamejobError, match=r"cannot read .*jobs: ") as refusal:
        read(content)
    assert cause in str(refusal.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(SamejobError, match="No such file"):
        list(read_rows(tmp_path / "gone.csv", Settings()))


@pytest.mark.parametrize("content", ["", "\n\n", "[]", "title,company\n", "<source/>"])
def test_a_file_with_no_postings_gives_no_rows(content, read):
    assert read(content) == []


@pytest.mark.parametrize(
    ("limit", "content"),
    [("DOCUMENT_BYTES", JSON_LINES), ("ROW_CHARACTERS", CSV), ("WORKBOOK_BYTES", as_xlsx(a=[]))],
    ids=["json", "csv", "xlsx"],
)
def test_a_file_past_a_limit_is_refused(limit, content, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 30)
    with pytest.raises(SamejobError, match=" 30 "):
        read(content)


def test_a_pipe_is_read_and_plain_json_loads_no_other_format():
    script = (
        "import sys, pathlib, samejob.intake.files as files, samejob.settings as settings\n"
        "rows = files.read_rows(pathlib.Path('-'), settings.Settings())\n"
        "print([row.where for row in rows])\n"
        "print({'chardet', 'dateparser', 'arro3', 'python_calamine'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=JSON_LINES.encode(), capture_output=True, check=True
    )
    assert done.stdout.decode().splitlines() == ["['stdin:1', 'stdin:2']", "set()"]


cell = st.text(',;\t|"\n aä€\\', max_size=8).map(lambda text: f"x{text}x")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(cell, cell), max_size=4), st.sampled_from(",;\t|"))
def test_no_cell_misleads_the_choice_of_separator(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(as_csv([("title", "description"), *cells], separator).encode())
    found = postings(read_rows(path, Settings()))
    assert [(posting.title, posting.description) for posting in found] == cells
