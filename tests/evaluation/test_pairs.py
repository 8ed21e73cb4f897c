import pytest
import xlsxwriter

from samejob import Posting, Ref, SamejobError
from samejob.evaluation.pairs import Pair, locate, read_pairs

POSTINGS = [
    Posting(source="board", id="1", closed=True),
    Posting(source="board", id="1", title="Cook"),
    Posting(source="board", id="2", title="Cook"),
    Posting(source="careers", id="2", title="Cook"),
    Posting(source="board", id="1", title="Cook, edited"),
]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "pairs.csv").write_text(text, "utf-8-sig")
        return read_pairs(tmp_path / "pairs.csv")

    return read


def test_labels_are_read_as_people_write_them(read):
    pairs = read("Labels\nB;A;Same;note\n007;1;TRUE;x\n;;;\n3; 4 ;no\n")
    assert [pair[:4] for pair in pairs] == [
        (Ref("", "1"), Ref("", "007"), True, ""),
        (Ref("", "4"), Ref("", "3"), False, ""),
    ]


def test_the_guard_against_formulas_is_taken_off(read):
    (pair,) = read("a,b,same\n'-x7Q,'twas,1\n")
    assert (pair.a.id, pair.b.id) == ("-x7Q", "'twas")


def test_a_workbook_gives_its_numbers_as_ids(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pairs.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["a", "b", "same", "kind"])
        sheet.write_row(1, 0, [4357698375, 2, True, "relisted"])
    (pair,) = read_pairs(tmp_path / "pairs.xlsx")
    assert pair[:4] == (Ref("", "4357698375"), Ref("", "2"), True, "relisted")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("left,right,same\n1,2,1\n", "columns a, b and same"),
        ("a,b,same\n", "no pairs"),
        ("a,b,same\n1,2,1\n1,3,maybe\n", "pairs.csv:3: same must be 1 or 0"),
        ("a,b,same\n1,2\n", "pairs.csv:2: same must be 1 or 0"),
        ("a,b,same\n1,,1\n", "each need the id"),
        ("a,b,same\n1,1,1\n", "the same posting"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(SamejobError, match=cause):
        read(text)


def test_a_pair_names_the_first_row_with_text(read):
    assert locate(read("a,b,same,b_source\n1,2,1,careers\n"), POSTINGS) == [(1, 3)]


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        (Ref("", "2"), "2 sources have the id '2'; add the columns"),
        (Ref("", "9"), "no posting has the id '9'"),
        (Ref("careers", "1"), "no posting has the id '1' on 'careers'"),
    ],
)
def test_an_unknown_or_ambiguous_id_is_refused(ref, cause):
    with pytest.raises(SamejobError, match=f"pairs.csv:2: {cause}"):
        locate([Pair(Ref("", "1"), ref, True, where="pairs.csv:2")], POSTINGS)
