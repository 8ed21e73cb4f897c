import math

import numpy as np
import pytest

from samejob.ranking.paper.matcher import Matcher, bm25
from samejob.ranking.paper.method import Method, all_methods
from samejob.ranking.paper.models import Models
from samejob.ranking.paper.texts import MOST_SENTENCES, elbow, sentences_of, text_types
from samejob.ranking.study.agreement import accuracy, alpha, ranks, spearman
from tests.ranking.samples import JOBS, RESUMES


def full(representation, distance, resume, *vacancies):
    method = Method("vectors", "full", "full", representation, distance)
    return Matcher().scores(method, resume, vacancies)


def test_the_grid_has_the_papers_80_options_for_each_distance_and_two_baselines():
    assert len(set(all_methods())) == 2 * 80 + 2


def test_word_grams_ignore_case_and_numbers():
    # aa, bb, "aa bb" against aa, cc, "aa cc"
    assert full("words", "l1", "AA bb 2024", "aa bb", "aa cc") == [0, -4]
    assert full("words", "cosine", "aa bb", "aa cc", "") == pytest.approx([1 / 3, 0])


def test_character_grams_are_counted():
    # a, a, b, aa, ab, aab against a, b, ab
    assert full("characters", "l1", "aab", "ab") == [-3]


def test_tfidf_weighs_a_shared_word_less_than_a_rare_one():
    rare = math.log(3 / 2) + 1
    assert full("tfidf", "cosine", "aa bb", "aa cc") == pytest.approx([1 / (1 + rare**2)])


def test_bm25_follows_its_formula():
    damping = 1.5 * (0.25 + 0.75 * 3 / 2)
    expected = math.log(1 + 1.5 / 1.5) * 2 * 2.5 / (2 + damping)
    assert bm25("java", ["java java sql", "php"]) == pytest.approx([expected, 0])


def test_the_elbow_is_where_more_clusters_stop_helping():
    assert elbow([100, 60, 20, 18, 16, 14]) == 2


def test_tied_scores_share_their_places():
    assert ranks(np.array([[5.0, 1, 5, 9]])).tolist() == [[2.5, 1, 2.5, 4]]


def test_agreement_is_measured_as_defined():
    a, b = np.array([[1.0, 2, 3]]), np.array([[1.0, 3, 2]])
    values = [*a[0], *b[0]]
    by_chance = sum((x - y) ** 2 for x in values for y in values) / (6 * 5)
    assert alpha(a, b) == pytest.approx(1 - (2 / 3) / by_chance)
    assert spearman(a, b) == pytest.approx(1 - 6 * 2 / (3 * 8))
    assert accuracy(np.array([[3.0, 1]]), np.array([[1.0, 2]])) == (1 + 1 + 0.5 + 0) / 4


@pytest.mark.models
def test_a_summary_is_a_few_of_the_sentences_to_which_keywords_or_entities_are_added():
    text = "\n".join([*RESUMES.values(), "She worked for Siemens in Munich."])
    types = text_types(Models())
    summary, sentences = types["summary"](text), sentences_of(types["full"](text))
    chosen = summary.splitlines()
    assert 1 < len(chosen) <= MOST_SENTENCES < len(sentences)
    assert chosen == [sentence for sentence in dict.fromkeys(sentences) if sentence in chosen]
    assert len(types["keywords"](text).removeprefix(summary + "\n").splitlines()) == 5
    assert {"siemens", "munich"} <= set(types["entities"](text).removeprefix(summary).split())


@pytest.mark.models
def test_every_method_prefers_a_vacancy_that_repeats_the_resume():
    matcher, own, other = Matcher(), JOBS[0]["description"], JOBS[3]["description"]
    for method in all_methods():
        if method.name != "vectors" or method.resume_text == method.vacancy_text:
            same, different = matcher.scores(method, own, [own, other])
            assert same > different, method

    def l1(representation):
        return matcher.scores(Method("vectors", "full", "full", representation), own, [other])[0]

    parts = ["words", "characters", "tfidf", "embeddings"]
    assert l1("joined") == pytest.approx(sum(map(l1, parts)))
