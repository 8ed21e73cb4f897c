import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from samejob import Posting
from samejob.cli.main import main
from samejob.evaluation.measures import Measures, measure, precision_and_recall
from samejob.evaluation.outcomes import paper_outcomes
from samejob.features.vocabulary import Vocabulary

DATA = "You build our pipelines with Spark, Airflow and dbt, and keep the warehouse in Snowflake."
NURSE = "You give wound care and IV therapy in our intensive care unit, and teach the families."
ADS = [
    ("copy", "Data Engineer", DATA, "2026-03-02"),
    ("data", "Data Engineer", DATA, "2026-03-01"),
    ("nurse", "Registered Nurse", NURSE, "2026-03-01"),
    ("cook", "Cook", "Lunch for forty.", "2026-03-01"),
]
# The last label is one that no method can get right.
PAIRS = "a,b,same,kind\ncopy,data,1,copy\ndata,nurse,0,other\nnurse,cook,1,odd\n"


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ("id", "title", "description", "posted_at")
    ads = [dict(zip(names, ad, strict=True)) | {"company": "Acme"} for ad in ADS]
    Path("ads.jsonl").write_text("\n".join(map(json.dumps, ads)))
    Path("pairs.csv").write_text(PAIRS)

    def run(*flags, status=0):
        arguments = ["evaluate", "ads.jsonl", "pairs.csv", *flags]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def test_measures_count_the_four_cases():
    same, matched = np.array([[1, 1, 1, 0, 0], [1, 0, 0, 1, 0]], bool)
    assert measure(same, matched) == Measures(5, 2 / 5, 1 / 2, 1 / 3, 2 / 5)
    assert measure(same[3:], matched[3:]) == Measures(2, 1 / 2, None, None, None)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 1])), max_size=20))
def test_the_curve_has_a_point_for_each_threshold(pairs):
    same, scores = map(np.array, zip((True, 0.5), *pairs, strict=True))
    expected = [measure(same, scores >= at) for at in sorted(set(scores), reverse=True)]
    precision, recall = precision_and_recall(same, scores)
    assert precision.tolist() == [point.precision for point in expected]
    assert recall.tolist() == [point.recall for point in expected]


def test_the_tables_give_each_method_and_each_kind(evaluate):
    result = evaluate("--no-encoder", "--errors")
    rows = {
        name: cells for name, *cells in filter(None, map(str.split, result.stdout.splitlines()))
    }
    assert list(rows) == ["method", "samejob", "TOS", "SOS", "WSS", "kind", "copy", "odd", "other"]
    assert rows["samejob"][1:4] == rows["WSS"][1:4] == ["1.000", "0.500", "0.667"]
    assert rows["samejob"][-1] == "0.333"
    assert rows["other"] == ["1", "-", "-", "-", "1.000"]
    assert [line.split()[:4] for line in result.stderr.splitlines()] == [
        ["pairs.csv:4:", "missed", "nurse", "cook"]
    ]


def test_our_result_is_end_to_end_and_so_obeys_the_window(evaluate):
    ours = json.loads(evaluate("--no-encoder", "--json", "--window-days", "0.5").stdout)[0]
    assert ours["kinds"]["copy"]["recall"] == 0


def test_without_the_encoder_the_rest_is_reported(evaluate, monkeypatch):
    monkeypatch.setattr("samejob.skills.encoder.can_encode", lambda: False)
    result = evaluate("--json")
    assert [row["method"] for row in json.loads(result.stdout)] == ["samejob", "TOS", "SOS", "WSS"]
    assert ".[models]" in result.stderr


def test_only_the_pairs_texts_are_embedded_and_each_once():
    embedded = []

    def encode(texts):
        embedded.extend(texts)
        return np.ones((len(texts), 1), np.float32)

    postings = [Posting(title="Opening", description=text) for text in ("Java", "Hello", "Kafka")]
    outcomes = paper_outcomes(postings, [(0, 1), (1, 0)], Vocabulary(), encode)
    assert embedded == ["Hello", "Java", "Opening", "Opening Hello", "Opening Java java", "java"]
    assert next(outcome for outcome in outcomes if outcome.method == "SES").scores[0] == 0


@pytest.mark.parametrize("pairs", [PAIRS, "a,b,same\ndata,nurse,0\n"])
def test_both_plots_are_drawn(evaluate, pairs):
    Path("pairs.csv").write_text(pairs)
    evaluate("--no-encoder", "--plots", "new/plots")
    for name in ("distributions.png", "precision-recall.png"):
        assert Path("new/plots", name).read_bytes().startswith(b"\x89PNG")


def test_without_matplotlib_plots_say_what_to_install(evaluate, monkeypatch):
    monkeypatch.setattr("samejob.cli.commands.evaluate.find_spec", lambda name: None)
    assert ".[lab]" in evaluate("--plots", "plots", status=1).stderr


@pytest.mark.models
def test_with_the_encoder_the_papers_table_is_whole(evaluate):
    methods = [row["method"] for row in json.loads(evaluate("--json").stdout)]
    assert methods[1:] == ["TOS", "SOS", "TES", "SES", "TTES", "AES", "WSS", "TS", "TS production"]
