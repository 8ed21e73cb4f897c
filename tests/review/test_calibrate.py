import random
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from samejob.cli.main import main
from samejob.detector import Detector
from samejob.errors import SamejobError
from samejob.intake.posting import Ref
from samejob.matching.evidence import SCORES
from samejob.matching.model import Model, Weights
from samejob.review.calibration import calibrate
from samejob.review.decisions import Review
from samejob.settings import load_settings
from tests.review.ads import ad, ref, reworded

# Says "same" from half the text up.
LENIENT = Weights(bias=-3, linear={"text_of_larger": 6})


def reviews(count, truth, seed=0):
    rng = random.Random(seed)
    made = []
    for number in range(count):
        scores = {name: round(rng.random(), 3) for name in SCORES}
        pair = {"a": Ref("x", f"a{number}"), "b": Ref("x", f"b{number}")}
        made.append(Review(**pair, same=truth(scores, rng), scores=scores))
    return made


def mistakes(weights, decisions):
    model = Model(weights)
    chances = [model.chance(np.array([r.scores[name] for name in SCORES])) for r in decisions]
    return sum((c >= weights.threshold) != r.same for c, r in zip(chances, decisions, strict=True))


def strict(scores, _):
    return scores["text_of_larger"] > 0.8


def test_stricter_reviewers_get_a_model_that_errs_less_on_new_pairs():
    result, unseen = calibrate(LENIENT, reviews(300, strict)), reviews(1000, strict, seed=1)
    assert result.after.mistakes < result.before.mistakes / 2
    assert mistakes(result.weights, unseen) < mistakes(LENIENT, unseen) / 2


def test_a_score_that_the_model_ignored_gains_weight():
    decisions = reviews(400, lambda s, _: s["text_of_larger"] + s["employer"] > 1)
    linear = calibrate(LENIENT, decisions).weights.linear
    assert max(linear.keys() - {"text_of_larger"}, key=linear.get) == "employer"


def test_decisions_on_close_pairs_do_not_bring_strangers_together():
    # Among close pairs, the less alike happen to be the true ones. That says nothing of strangers.
    decisions = reviews(400, lambda scores, _: sum(scores.values()) < len(SCORES) / 2)
    for review in decisions:
        review.scores = {name: 0.5 + value / 2 for name, value in review.scores.items()}
    refitted = Model(calibrate(LENIENT, decisions).weights)
    assert refitted.chance(np.zeros(len(SCORES))) < 0.2


def test_random_decisions_show_no_gain_because_the_test_is_on_unseen_ones():
    result = calibrate(Weights(), reviews(60, lambda _, rng: rng.random() < 0.5))
    assert result.after.log_loss > result.before.log_loss


@pytest.mark.parametrize(
    "decisions", [[], reviews(29, strict), reviews(100, lambda *_: True)], ids=len
)
def test_too_few_decisions_are_refused(decisions):
    with pytest.raises(SamejobError, match="too few decisions"):
        calibrate(LENIENT, decisions)


def test_decisions_on_one_job_cannot_test_a_fit():
    decisions = reviews(100, strict)
    for review in decisions:
        review.a = Ref("x", "hub")
    with pytest.raises(SamejobError, match="unrelated jobs"):
        calibrate(LENIENT, decisions)


def test_decisions_made_on_a_file_become_settings_that_score_as_the_reviewer(
    serve, file, model, tmp_path, monkeypatch
):
    def pair(number, days):
        job = {
            "title": f"Engineer for grid {'xyz'[number % 3]}{number}",
            "company": f"Grid{number}",
        }
        return ad("a", str(number), **job), reworded("b", str(number), days, **job)

    # This reviewer takes a copy ten days later for the same job, and one 20 days later for another.
    pairs = [pair(number, 10 if number % 4 else 20) for number in range(40)]
    client = serve([posting for both in pairs for posting in both])
    for number, (a, b) in enumerate(pairs):
        client.post("/api/decisions", json={"a": ref(a), "b": ref(b), "same": bool(number % 4)})
    monkeypatch.chdir(tmp_path)

    result = CliRunner().invoke(main, ["calibrate", str(file), "--model", model])

    assert "40 decisions" in result.output
    for settings, verdict in (
        (Detector(model=model).settings, "unique"),
        (load_settings(Path("calibrated-1.toml")), "duplicate"),
    ):
        assert Detector(settings).scan(pair(99, 10))[1].verdict == verdict
    again = CliRunner().invoke(main, ["calibrate", str(file), "-o", "calibrated-1.toml"])
    assert "calibrated-1.model.json exists" in again.output
    exported = CliRunner().invoke(main, ["decisions", str(file)])
    assert exported.stdout_bytes == client.get("/api/decisions.csv").data
