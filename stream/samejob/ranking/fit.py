"""How well a résumé fits each posting, from the postings' sketches alone."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.sketch import Sketches, role_of, skills_of, words_of
from samejob.matching.counts import FIRST_SKILL, Counts, rarity
from samejob.matching.shelf import Places
from samejob.matching.window import Window
from samejob.ranking.occupations import Floats, Side, load_occupations, unit, word_weights
from samejob.ranking.resume import Resume

# The score is a weighted mean of four cosines. docs/ranking.md says how these were chosen.
_OCCUPATION, _TITLE, _SKILLS, _RELATED_SKILLS = 0.23, 0.46, 0.28, 0.03
_HELD_TITLES = 10  # against 1 for the titles that the rest of the résumé implies
_IN_TITLE = 3
# As if every posting asked for two more skills, so that a teaser with one is no perfect match.
_UNSTATED_SKILLS = 8


class _Candidate(NamedTuple):
    """Unit vectors: in the space of occupations, of stems, of terms, and of the terms' vectors."""

    occupation: Floats
    words: Floats
    skills: Floats
    meaning: Floats


def fit_scores(resume: Resume, window: Window, slots: NDArray[np.int64]) -> Floats:
    titles, texts = load_occupations()
    by_word = word_weights(window.word_rarity)
    by_skill = _skill_weights(window.counts, len(window.vocabulary))
    implied = texts.locate(resume.words * by_word)
    implied = unit(implied - texts.centre * implied.any())
    # Not scaled to length 1: short lines that name no occupation, such as headings, stay weak.
    held = titles.locate(resume.title_words)
    skills, vectors = unit(resume.terms * by_skill), window.vocabulary.vectors.astype(np.float32)
    candidate = _Candidate(
        unit(implied + _HELD_TITLES * held),
        unit(np.maximum(resume.words, resume.title_words)),
        skills,
        unit(skills @ vectors),
    )
    sketches, places = window.shelf.sketches, window.shelf.places[slots]
    return _scores(candidate, sketches, places, titles, texts, by_word, by_skill, vectors)


@njit(cache=True)
def _skill_weights(counts: Counts, terms: int) -> Floats:
    """A skill that most postings name, anywhere or in this window, counts for little."""
    weights = np.empty(terms, np.float32)
    for term in range(terms):
        weights[term] = rarity(counts, FIRST_SKILL + term) ** 0.5
    return weights


@njit(cache=True, nogil=True)
def _scores(
    candidate: _Candidate,
    sketches: Sketches,
    places: Places,
    titles: Side,
    texts: Side,
    by_word: Floats,
    by_skill: Floats,
    skill_vectors: Floats,
) -> Floats:
    scores = np.empty(len(places), np.float32)
    occupation, meaning = np.empty_like(candidate.occupation), np.empty_like(candidate.meaning)
    evenly = np.ones_like(by_word)
    for at in range(len(places)):
        sketch = sketches[places[at]]
        role = role_of(sketch)
        # Without a known word in the title, the description has to tell the occupation.
        if not _locate(occupation, titles, role, evenly):
            _locate(occupation, texts, words_of(sketch), by_word)
        title = 0.0
        for stem in role:
            title += candidate.words[stem] / len(role) ** 0.5

        meaning[:] = 0
        shared, asked = 0.0, float(_UNSTATED_SKILLS)
        for place, term in enumerate(skills_of(sketch)):
            weight = by_skill[term] * (_IN_TITLE if place < sketch["title_skill_count"] else 1)
            shared += weight * candidate.skills[term]
            asked += weight * weight
            _add(meaning, skill_vectors, term, np.float32(weight))
        # Below 0 lie the neighbouring occupations, which suit no worse than unrelated ones.
        scores[at] = (
            _OCCUPATION * max(_cosine(occupation, candidate.occupation), 0)
            + _TITLE * title
            + _SKILLS * shared / asked**0.5
            + _RELATED_SKILLS * _cosine(meaning, candidate.meaning)
        )
    return scores


@njit(cache=True, inline="always")
def _locate(vector: Floats, side: Side, stems: NDArray[np.uint16], weights: Floats) -> bool:
    """`Side.locate` into `vector`, scaled at will and centred. Tells whether a stem was known."""
    vector[:] = 0
    squares = 0.0
    for stem in stems:
        if side.row_of[stem]:
            _add(vector, side.vectors, side.row_of[stem], weights[stem])
            squares += weights[stem] ** 2
    length = np.float32(squares**0.5)
    for column in range(len(vector)):
        vector[column] -= length * side.centre[column]
    return squares > 0


@njit(cache=True, inline="always")
def _add(total: Floats, table: Floats, row: int, weight: np.float32) -> None:
    for column in range(len(total)):
        total[column] += weight * table[row, column]


@njit(cache=True, fastmath=True)
def _cosine(vector: Floats, unit_vector: Floats) -> float:
    along = squares = np.float32(0)
    for column in range(len(vector)):
        along += vector[column] * unit_vector[column]
        squares += vector[column] * vector[column]
    return float(along / np.sqrt(squares)) if squares else 0.0
