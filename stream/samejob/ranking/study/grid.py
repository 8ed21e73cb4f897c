"""Every way of ranking, measured on the same résumés and vacancies."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from samejob.detector import Detector
from samejob.intake.posting import Posting
from samejob.ranking.fit import fit_scores
from samejob.ranking.paper.matcher import Matcher, vacancy_text
from samejob.ranking.paper.method import Method
from samejob.ranking.ranker import Ranker
from samejob.ranking.resume import Resume
from samejob.ranking.study.agreement import Table, accuracy, alpha, ranks, spearman

DEFAULT, FIXED_ORDER = "default", "fixed order"


class Result(msgspec.Struct):
    method: str
    alpha: float
    spearman: float
    accuracy: float | None  # of the automatic test


class Study(msgspec.Struct):
    """`human` ranks `vacancies` for the first résumés. `relevant` ones suit every résumé."""

    resumes: list[Resume]
    vacancies: list[Posting]
    human: Table
    relevant: list[Posting]
    irrelevant: list[Posting]


def measure(study: Study, methods: Sequence[Method]) -> Iterator[Result]:
    """First the order that ignores the résumé, which any method has to beat, then the default."""
    fixed = np.broadcast_to(np.arange(1.0, len(study.vacancies) + 1), study.human.shape)
    yield Result(FIXED_ORDER, alpha(study.human, fixed), spearman(study.human, fixed), None)

    matcher, split = Matcher(), len(study.relevant)
    for method in (None, *methods):
        annotated = study.resumes[: len(study.human)]
        order = ranks(-score_table(annotated, study.vacancies, method, matcher))
        right = None
        if study.relevant and study.irrelevant:
            scores = score_table(study.resumes, study.relevant + study.irrelevant, method, matcher)
            right = accuracy(scores[:, :split], scores[:, split:])
        agreement = alpha(study.human, order), spearman(study.human, order)
        yield Result(str(method or DEFAULT), *agreement, right)


def score_table(
    resumes: Sequence[Resume], vacancies: Sequence[Posting], method: Method | None, matcher: Matcher
) -> Table:
    """Every vacancy gets a score, even if it repeats another. No `method` means the default."""
    plain = [
        Posting(id=str(number), title=vacancy.title, description=vacancy.description)
        for number, vacancy in enumerate(vacancies)
    ]
    if method:
        detector = Detector()
        texts = [vacancy_text(detector.prepare(posting).posting) for posting in plain]
        return np.array([matcher.scores(method, resume.text, texts) for resume in resumes])
    window = Ranker.of_postings(plain).market.window
    slots = np.array([window.slot_of("", posting.id) for posting in plain])
    return np.array([fit_scores(resume, window, slots) for resume in resumes], np.float64)
