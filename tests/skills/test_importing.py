import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from samejob import SamejobError
from samejob.skills.importing import read_terms
from samejob.skills.terms import Term, as_tsv, is_searchable, merge, words_of

ESCO = "conceptType,conceptUri,preferredLabel,altLabels\n"


@pytest.fixture
def read(tmp_path):
    def read(*contents, encoding="utf-8"):
        paths = [tmp_path / f"{number}.csv" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode(encoding))
        return read_terms(paths)

    return read


def test_esco_in_two_languages_gives_one_term_a_concept(read):
    english = ESCO + 'Skill,u:1,bee keeping,"apiculture\nhive care"\nOccupation,u:2,cooper,\n'
    german = ESCO + "Occupation,u:2,Küfer,Böttcher | Fassbinder\nSkill,u:1,Imkerei,\n"
    assert read(english, german) == [
        Term("bee keeping", aliases=("apiculture", "hive care", "^Imkerei")),
        Term("cooper", "role", aliases=("^Küfer", "^Böttcher", "^Fassbinder")),
    ]


def test_a_product_loses_its_gloss_and_needs_its_capital(read):
    assert read(ESCO + "Skill,u:1,Gather (survey software),\n") == [Term("^Gather")]


def test_onet_is_read_from_its_workbook_and_its_text_file(tmp_path, read):
    rows = [
        ["O*NET-SOC Code", "Title", "Example"],
        ["1", "Coopers", "Barrel sizing system BSS software"],
        ["1", "Coopers", "Acme Stave Designer"],
        ["2", "Vintners", "Acme Stave Designer"],
    ]
    with xlsxwriter.Workbook(tmp_path / "onet.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    expected = [Term("Barrel sizing system", aliases=("^BSS",)), Term("Acme Stave Designer")]
    assert read_terms([tmp_path / "onet.xlsx"]) == expected
    assert read("\n".join(map("\t".join, rows))) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_plain_list_has_a_term_and_its_aliases_on_each_line(read, encoding):
    text = "# Ours\r\nbarrel making | Küferei für Weinfässer\r\n\r\n  C#  \r\n"
    assert read(text, encoding=encoding) == [
        Term("barrel making", aliases=("Küferei für Weinfässer",)),
        Term("C#"),
    ]


def test_a_table_saved_by_a_spreadsheet_is_read(read):
    text = "Our terms;;\n\nKind;Term;Per Million\nRole;cooper;12\n;;\n;staves\n"
    assert read(text) == [Term("cooper", "role", 12), Term("staves")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,group\nstaves,wood\n", "several columns"),
        ("term,kind\nstaves,tool\n", r"0\.csv:2: .*kind"),
        ("term,per_million\nhoops,1\nstaves,0\n", r"0\.csv:3: .*per_million"),
        ("term,kind\nstaves,skill,wood\n", r"0\.csv:2: more cells"),
        ('term,kind\n"staves,skill\nhoops,skill\n', r"0\.csv:2: a quote"),
        ("PK\x03\x04 cut short", "neither text nor a workbook"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(SamejobError, match=cause):
        read(text)


def test_a_known_name_adds_its_aliases_to_the_known_term():
    terms = [Term("^Go", aliases=("Golang",)), Term("golang", aliases=("go-lang", "GO"))]
    assert merge(terms) == [Term("^Go", aliases=("Golang", "go-lang"))]


@given(st.lists(st.lists(st.text("aA b-+", max_size=14), min_size=1, max_size=4), max_size=8))
def test_merging_keeps_each_searchable_spelling_exactly_once(lists):
    merged = merge(Term(name, aliases=tuple(aliases)) for name, *aliases in lists)
    kept = [words_of(spelling) for term in merged for spelling in term.spellings]
    given = {words_of(text) for spellings in lists for text in spellings if is_searchable(text)}
    assert sorted(kept) == sorted(given)


@given(st.lists(st.text('ab "|\t\x1bä^', max_size=12), max_size=6))
def test_what_is_imported_survives_being_written(tmp_path_factory, lines):
    path = tmp_path_factory.mktemp("terms") / "terms"
    path.write_text("\n".join(["x"] * 6 + lines), "utf-8")
    terms = merge(read_terms([path]))
    path.write_text(as_tsv(terms), "utf-8")
    assert read_terms([path]) == terms
