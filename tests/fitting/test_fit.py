import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

from samejob import Detector, SamejobError
from samejob.cli.main import main
from samejob.matching.evidence import SCORES
from samejob.matching.model import Model, Weights
from tests.ads import ad, groups

SKILLS = Detector().extractor.vocabulary.names


def pair(number):
    """Two postings of one text. Every other pair has titles that differ by a word."""
    skills = random.Random(number).sample(SKILLS, 25)
    fields = {"company": f"Firm{number}", "description": " and ".join(skills)}
    other_title = f"{skills[0]} Engineer" + ", Platform" * (number % 2)
    first = ad(f"{number}a", on=number / 10, title=f"{skills[0]} Engineer", **fields)
    return first, first | {"id": f"{number}b", "title": other_title, "location": "Bremen"}


@pytest.mark.parametrize("reworded_is_same", [True, False])
def test_a_fitted_model_follows_its_labels_on_new_employers(tmp_path, reworded_is_same):
    postings, pairs, model = (tmp_path / name for name in ("ads.jsonl", "pairs.csv", "model.json"))
    postings.write_text("\n".join(json.dumps(p) for n in range(120) for p in pair(n)))
    labels = [f"{n}a,{n}b,{int(reworded_is_same or n % 2 == 0)}" for n in range(120)]
    strangers = [f"{n}a,{n + 1}a,0" for n in range(60)]
    pairs.write_text("\n".join(["a,b,same", *labels, *strangers]))
    arguments = ["fit", str(postings), str(pairs), "-o", str(model), "--folds", "2"]
    report = CliRunner().invoke(main, arguments, catch_exceptions=False).stdout

    assert float(report.splitlines()[1].split()[5]) > 0.95
    assert groups(*pair(500), model=str(model)) == "AA"
    assert groups(*pair(501), model=str(model)) == ("AA" if reworded_is_same else "AB")


def test_pulls_add_up_to_the_difference_between_two_pairs():
    model = Model(Weights.read())
    one, other = np.random.default_rng(0).random((2, len(SCORES))).round(3)
    pulled = sum(model.pulls(one).values()) - sum(model.pulls(other).values())
    assert pulled == pytest.approx(model.log_odds(one) - model.log_odds(other), abs=0.15)


def test_a_model_for_other_scores_is_refused():
    with pytest.raises(SamejobError, match="unknown score, 'salary'"):
        Model(Weights(linear={"salary": 1}))
