"""The overlaps and weights are plain arithmetic. The cosines come from the encoder's weights
through `transformers` alone: mean pooling, the dense layer, tanh."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samejob import Detector, Posting, SamejobError
from samejob.evaluation.outcomes import paper_outcomes
from samejob.features.vocabulary import Vocabulary
from samejob.matching import paper
from samejob.skills.encoder import load_encoder

ENGLISH = "We run our shop on PostgreSQL, Kubernetes and Java."
GERMAN = "<p>Unser Shop nutzt:</p><ul><li>PostgreSQL</li><li>Kubernetes und Kafka</li></ul>"
SCORES = {
    "TOS": (23 / 49 + 23 / 48) / 2,  # " PostgreSQL Kubernetes "
    "SOS": (22 / 26 + 22 / 27) / 2,  # "postgresql kubernetes "
    "TES": 0.770399,
    "SES": 0.781573,
    "TTES": 0.956586,
    "AES": 0.811328,
    "WSS": (1 / 2 + 1 / 2) / (1 / 2 + 1 / 2 + 1),
    "TS": 0.704019,
}


def scores(encode, *others):
    postings = [
        Posting(title="Backend Developer", description=ENGLISH),
        Posting(title="Backend-Entwickler", description=GERMAN),
        *(Posting(description=text) for text in others),
    ]
    outcomes = paper_outcomes(postings, [(0, 1)], Vocabulary(), encode)
    return {outcome.method: outcome.scores[0] for outcome in outcomes}


def second_verdict(first, second, **settings):
    detector = Detector(**settings)
    detector.add({"id": "1", "title": "Colleague", "company": "Acme", "description": first})
    return detector.add({"id": "2", "title": "Colleague", "company": "Acme", "description": second})


def test_a_block_counts_from_fifteen_characters():
    assert paper.overlap_score("abcdefghijklmno11111", "abcdefghijklmno22222") == 15 / 20
    assert paper.overlap_score("abcdefghijklmn111111", "abcdefghijklmn222222") == 0


def test_blocks_add_up_and_both_directions_count():
    first, second = "abcdefghijklmnop", "ABCDEFGHIJKLMNOPQRST"
    short, long = f"{first}1111{second}", f"{first}{'2' * 44}{second}"
    assert paper.overlap_score(short, long) == pytest.approx((36 / 40 + 36 / 80) / 2)


def test_a_skill_weighs_the_inverse_of_its_frequency():
    frequencies = {0: 10, 1: 2, 2: 5, 3: 1, 4: 4}
    score = paper.weighted_skill_score([0, 1, 2], [1, 0, 3, 4], frequencies)
    assert score == pytest.approx((0.6 / 0.8 + 0.6 / 1.85) / 2)


def test_a_negative_cosine_is_zero():
    assert paper.embedding_score(np.array([0.6, 0.8]), np.array([1, 0])) == pytest.approx(0.6)
    assert paper.embedding_score(np.array([0.6, 0.8]), np.array([-1, 0])) == 0


def test_normalising_keeps_the_marks_within_skills():
    assert paper.normalised("• C++,\n• S/4HANA (C#); Größe!") == "C++ S/4HANA C# Größe"


@pytest.mark.parametrize(
    ("parts", "published", "production"),
    [
        ((0.3, 0.5, 0.2), False, False),
        ((0.0, 0.9, 0.2), True, False),
        ((0.5, 0.7, 0.5), True, False),
        ((0.09, 1.0, 1.0), True, False),
        ((0.1, 1.0, 0.8), True, True),
    ],
)
def test_production_needs_a_higher_total_and_every_part(parts, published, production):
    assert paper.PUBLISHED.accepts(*parts) == published
    assert paper.PRODUCTION.accepts(*parts) == production


@given(st.text("ab ", max_size=80), st.text("ab ", max_size=80))
def test_overlap_is_a_symmetric_share(a, b):
    assert 0 <= paper.overlap_score(a, b) == paper.overlap_score(b, a) <= 1
    assert paper.overlap_score(a, a) == (len(a) >= 15)


@given(st.sets(st.integers(0, 9)), st.sets(st.integers(0, 9)))
def test_the_weighted_score_is_one_only_for_the_same_skills(a, b):
    score = paper.weighted_skill_score([*a], [*b], {skill: skill + 1 for skill in range(10)})
    assert (score == 1) == (bool(a) and a == b)
    assert (score == 0) == (not a & b)


def test_three_scores_need_no_encoder():
    assert scores(None) == pytest.approx({name: SCORES[name] for name in ("TOS", "SOS", "WSS")})


def test_frequencies_come_from_all_postings():
    forward, backward = 1 / (1 + 1 / 4), 1 / (1 + 1)
    found = scores(None, "Java", "Java, and more Java", "Java")
    assert found["WSS"] == pytest.approx((forward + backward) / 2)


def test_without_the_extra_the_scorer_says_what_to_install(monkeypatch):
    monkeypatch.setattr("samejob.skills.encoder.can_encode", lambda: False)
    with pytest.raises(SamejobError, match="the `models` extra"):
        Detector(scorer="paper")


@pytest.mark.models
def test_all_eight_scores_with_the_real_encoder():
    expected = SCORES | {"TS production": SCORES["TS"]}
    assert scores(load_encoder()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.models
@pytest.mark.parametrize("scorer", ["paper", "paper-production"])
def test_a_verdict_shows_the_total_score_and_its_parts(scorer):
    verdict = second_verdict(ENGLISH, GERMAN, scorer=scorer)
    assert verdict.verdict == "duplicate"
    expected = {name: SCORES[name] for name in ("SOS", "SES", "WSS", "TS")}
    assert verdict.evidence.scores == pytest.approx(expected, abs=1e-3)


@pytest.mark.models
def test_the_scorers_differ_where_a_part_is_missing():
    reordered = "We run our shop on Java, PostgreSQL and Kafka."
    ads = "We run our shop on Kafka, Java and Redis, with PostgreSQL.", reordered
    assert second_verdict(*ads, scorer="paper").verdict == "duplicate"
    assert second_verdict(*ads, scorer="paper", threshold=0.9).verdict == "unique"
    assert second_verdict(*ads, scorer="paper-production").verdict == "unique"
