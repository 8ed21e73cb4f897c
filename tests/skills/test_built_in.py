import numpy as np
import pytest

from samejob.features.vocabulary import Vocabulary
from samejob.skills.encoder import load_encoder
from samejob.skills.folder import read_vocabulary
from samejob.skills.terms import merge
from samejob.skills.vectors import compress

VOCABULARY = Vocabulary()


def found(text):
    return [VOCABULARY.names[term] for term in VOCABULARY.find(text)]


def test_every_spelling_finds_its_own_term():
    terms = read_vocabulary(None).terms
    assert merge(terms) == terms
    for term, name in zip(terms, VOCABULARY.names, strict=True):
        for spelling in term.spellings:
            assert found(spelling.removeprefix("^").upper()) == [name]


@pytest.mark.parametrize(
    ("english", "german"),
    [
        (
            "Registered nurse for intensive care, with wound care",
            "Pflegefachkraft für die Intensivstation, mit Wundversorgung",
        ),
        (
            "Accountant: accounts payable, month-end close and VAT",
            "Buchhalterin: Kreditorenbuchhaltung, Monatsabschlüsse und Umsatzsteuer",
        ),
        (
            "Electrician for commissioning, PLC programming and control panels",
            "Elektriker für Inbetriebnahme, SPS-Programmierung und Schaltschrankbau",
        ),
        (
            "Software developer: Postgres, K8s, machine learning",
            "Softwareentwicklerin: PostgreSQL, Kubernetes, maschinelles Lernen",
        ),
    ],
)
def test_a_translation_has_the_same_terms(english, german):
    assert len(found(english)) >= 3
    assert found(english) == found(german)


def test_marks_tell_languages_apart():
    assert found("C, C++, C# and SAP S/4HANA") == ["C", "C++", "C#", "S/4HANA"]


@pytest.mark.parametrize(
    "text",
    [
        "You excel in a team, react swiftly and go the extra mile, so rest assured.",
        "Benefits: pet insurance, student loans, a mentoring program and visa sponsorship.",
        "Regardless of race, genetics or disability. Tell us of special needs.",
        "Wir bieten Gleitzeit, Schulungen und betriebliche Altersvorsorge.",
    ],
)
def test_everyday_words_and_boilerplate_are_no_skills(text):
    assert found(text) == []


def test_the_vectors_have_one_length_and_the_strongest_columns_first():
    vectors = VOCABULARY.vectors.astype(float)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(127, abs=2)
    assert (np.diff((vectors**2).reshape(-1, 8, 8).sum(axis=(0, 2))) < 0).all()


@pytest.mark.models
def test_the_vectors_can_be_rebuilt():
    rebuilt = compress(load_encoder(VOCABULARY.encoder)(VOCABULARY.names), VOCABULARY.prior)
    assert np.abs(rebuilt.astype(int) - VOCABULARY.vectors).max() <= 1
