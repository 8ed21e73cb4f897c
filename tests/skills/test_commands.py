import zlib
from pathlib import Path

import numpy as np
import pytest

from samejob import Detector
from samejob.features.vocabulary import Vocabulary


@pytest.fixture
def any_encoder(monkeypatch):
    """Only the vectors' shape matters to these tests."""

    def encode(texts):
        return np.array([np.random.default_rng(zlib.crc32(t.encode())).random(16) for t in texts])

    monkeypatch.setattr("samejob.skills.building.load_encoder", lambda name: encode)


def found(folder, text):
    vocabulary = Vocabulary(folder)
    return [vocabulary.names[term] for term in vocabulary.find(text)]


def rows(result):
    return [line.split() for line in result.stdout.splitlines()[1:]]


def test_list_counts_postings_and_not_mentions(skills, postings):
    ads = postings("Postgres, PostgreSQL and Kafka", "<b>PostgreSQL</b>", "A welder", "Hello")
    assert rows(skills("list", ads, "--top", "1")) == [["2", "50.00%", "skill", "PostgreSQL"]]
    assert rows(skills("list", ads, "--kind", "role")) == [["1", "25.00%", "role", "welder"]]
    assert len(rows(skills("list", ads, "--top", "0"))) == 3


def test_list_without_postings_shows_the_priors(skills):
    assert "per million" in skills("list").stdout
    assert len(rows(skills("list", "--top", "0"))) == len(Vocabulary())


def test_a_bad_row_is_reported_and_the_rest_are_counted(skills, postings):
    result = skills("list", postings("Kafka", ""), status=3)
    assert "ads.jsonl:2" in result.stderr
    assert rows(result) == [["1", "100.00%", "skill", "Kafka"]]


def test_mine_finds_what_several_employers_list_beside_known_skills(skills, postings):
    listed = "We use Python, Zorblax, quux welding jigs and vexil tuning. Visit Quillhaven, too."
    ads = postings(
        listed, listed, listed, "We use Python, Onlyhere and Kafka.", location="Quillhaven"
    )
    assert [row.split("\t")[0] for row in skills("mine", ads).stdout.splitlines()] == [
        "term",
        "^Zorblax",
        "vexil tuning",
    ]


def test_mine_finds_names_in_a_trade_that_the_vocabulary_lacks(skills, postings):
    assert rows(skills("mine", postings(*["Hoops, StaveCAD, barrels"] * 3))) == [
        ["^StaveCAD", "skill", "875000"]
    ]


def test_mine_skips_one_employers_boilerplate_and_the_blacklist(skills, postings):
    texts = ["We use Python, Zorblax and Kafka."] * 3
    assert rows(skills("mine", postings(*texts, company="Acme"))) == []
    Path("no.txt").write_text("zorblax\n")
    assert rows(skills("mine", postings(*texts), "--blacklist", "no.txt")) == []


def test_mine_skips_a_word_that_is_mostly_prose(skills, postings):
    ads = postings(*["Python, zorblax, Kafka"] * 3, *["You will zorblax every day."] * 20)
    assert rows(skills("mine", ads)) == []


def test_import_says_what_it_left_out_and_spares_its_input(skills):
    Path("list.txt").write_text("staves\none two three four five six\n")
    result = skills("import", "list.txt")
    assert rows(result) == [["staves", "skill", "100"]]
    assert "one two three four five six" in result.stderr
    assert "also an input" in skills("import", "list.txt", "-o", "list.txt", status=1).stderr


@pytest.mark.usefixtures("any_encoder")
class TestBuild:
    def test_adds_terms_and_a_blacklist_to_the_built_in_ones(self, skills):
        Path("more.txt").write_text("Zorblax|ZBX\nKafka|Kafkaesk\n")
        Path("no.txt").write_text("python\nJava island\n")
        result = skills("build", "ours", "--terms", "more.txt", "--blacklist", "no.txt")
        text = "zbx, Kafkaesk, Python, Python3, Java island, Java"
        assert found("ours", text) == ["Zorblax", "Kafka", "Java"]
        assert "left out as blacklisted: 1, such as 'Python'" in result.stderr

    def test_counts_priors_in_postings(self, skills, postings):
        Path("all.txt").write_text("staves\nhoops\n")
        ads = postings("staves", "staves, staves", "nothing")
        skills("build", "ours", "--from-scratch", "--terms", "all.txt", "--postings", ads)
        assert Vocabulary("ours").prior.tolist() == [2.5 / 4, 0.5 / 4]

    def test_rebuilds_a_folder_whose_terms_were_edited(self, skills):
        Path("all.txt").write_text("staves\n")
        skills("build", "ours", "--from-scratch", "--terms", "all.txt", "--encoder", "mine")
        with Path("ours/terms.tsv").open("a", encoding="utf-8") as file:
            file.write("cooper\trole\t5\tKüfer\n")
        skills("build", "ours", "--vocabulary", "ours")
        assert found("ours", "Küfer, staves") == ["cooper", "staves"]
        assert Vocabulary("ours").encoder == "mine"

    def test_refuses_a_folder_of_other_files_and_an_empty_list(self, skills):
        Path("terms.tsv").write_text("precious")
        assert "holds other files" in skills("build", ".", status=1).stderr
        assert Path("terms.tsv").read_text() == "precious"
        assert "needs 1 to" in skills("build", "ours", "--from-scratch", status=1).stderr


def test_without_the_extra_build_says_what_to_install(skills, monkeypatch):
    monkeypatch.setattr("samejob.skills.encoder.can_encode", lambda: False)
    assert "pip install '.[models]' in a checkout" in skills("build", "ours", status=1).stderr
    assert not Path("ours").exists()


@pytest.mark.models
def test_a_built_vocabulary_serves_the_detector(skills):
    Path("all.txt").write_text("barrel making\nwine cellars\ntax law\nincome tax\n")
    skills("build", "ours", "--from-scratch", "--terms", "all.txt")
    barrels, cellars, law, tax = Vocabulary("ours").vectors.astype(int)
    assert law @ tax > max(law @ barrels, law @ cellars)

    detector = Detector(vocabulary="ours")
    ad = {"title": "Cooper", "company": "Acme", "description": "Barrel making for wine cellars."}
    detector.add(ad)
    verdict = detector.add(ad | {"description": ad["description"] + " Apply now."})
    assert sorted(verdict.evidence.shared_skills) == ["barrel making", "wine cellars"]
