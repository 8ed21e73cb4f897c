"""The open jobs of a market, best first, for a résumé."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby, islice
from typing import Any

import msgspec
import numpy as np

from samejob.detector import Record
from samejob.errors import BadPosting, SamejobError
from samejob.features.sketch import skills_of
from samejob.features.workmode import Mode
from samejob.intake.posting import Ref
from samejob.matching.market import Market
from samejob.matching.window import Entry
from samejob.ranking.collector import Collector
from samejob.ranking.filters import Filters
from samejob.ranking.fit import fit_scores
from samejob.ranking.resume import Resume

_DECIMALS = 6


class Match(msgspec.Struct, kw_only=True):
    """A job, shown by its posting that fits best. Skills are in the posting's order."""

    rank: int
    source: str
    id: str
    job_id: str
    score: float
    title: str
    employer: str
    location: str
    remote: bool
    seen_at: datetime | None
    matched_skills: list[str]
    missing_skills: list[str]

    @property
    def ref(self) -> Ref:
        return Ref(self.source, self.id)


class Ranker:
    """Reads the market anew at each call, so it is free to make and never out of date.

    >>> ranker = Ranker.of_postings(
    ...     [
    ...         {"id": "1", "title": "Nurse", "description": "Wound care and triage."},
    ...         {"id": "2", "title": "Data Engineer", "description": "Python, SQL and Airflow."},
    ...     ]
    ... )
    >>> best = ranker.rank("I build data pipelines in Python and SQL.")[0]
    >>> best.id, best.matched_skills
    ('2', ['Python', 'SQL'])

    The market must not change during a call.
    """

    def __init__(self, market: Market) -> None:
        self.market = market

    @classmethod
    def of_postings(
        cls, postings: Iterable[Record] | Any, market: str | None = None, **settings: Any
    ) -> "Ranker":
        """For dicts or the rows of a frame, deduplicated. A bad row raises `BadPosting`."""
        collector = Collector(None, market, **settings)
        for row, answer in enumerate(collector.scan(postings), 1):
            if isinstance(answer, BadPosting):
                raise BadPosting(f"row {row}: {answer}")
        return cls(collector.jobs)

    def read(self, document: bytes | str) -> Resume:
        """The half of `rank` that does not look at the market's postings."""
        return Resume(document, self.market.window.vocabulary)

    def rank(
        self, resume: Resume | bytes | str, top: int = 20, filters: Filters | None = None
    ) -> list[Match]:
        """`resume` is the bytes of a PDF, DOCX or text file, or a text: never a path."""
        if top < 1:
            raise SamejobError("top must be at least 1")
        if not isinstance(resume, Resume):
            resume = self.read(resume)
        best = islice(self._jobs(resume, filters or Filters()), min(top, len(self.market)))
        return [self._match(resume, rank, *job) for rank, job in enumerate(best, 1)]

    def _jobs(self, resume: Resume, filters: Filters) -> Iterator[tuple[float, int, Entry]]:
        """All postings are scored, but only those that reach the list are unpacked."""
        window, passes = self.market.window, filters.offer_test()
        slots = np.fromiter(window, np.int64)
        slots = slots[window.times[slots] >= filters.earliest()]
        scores = fit_scores(resume, window, slots).astype(np.float64).round(_DECIMALS)
        order = np.argsort(-scores)
        wanted = (
            (score, slot, entry)
            for score, slot in zip(scores[order].tolist(), slots[order].tolist(), strict=True)
            # A close that came before its posting is closed too, so every entry here has a job.
            if not (entry := window[slot]).closed and passes(entry.offer)
        )
        listed = set()
        for _, tied in groupby(wanted, key=lambda posting: posting[0]):
            for score, slot, entry in sorted(tied, key=lambda posting: -posting[2].arrived):
                if entry.job_id not in listed:
                    listed.add(entry.job_id)
                    yield score, slot, entry

    def _match(self, resume: Resume, rank: int, score: float, slot: int, entry: Entry) -> Match:
        terms, vocabulary = skills_of(self.market.window.shelf[slot]), self.market.window.vocabulary
        skills = terms[~vocabulary.is_role[terms]].tolist()
        return Match(
            rank=rank,
            source=entry.source,
            id=entry.id,
            job_id=entry.job_id,
            score=score,
            title=entry.title,
            employer=entry.offer.employer,
            location=entry.offer.location,
            remote=entry.offer.mode == Mode.REMOTE,
            seen_at=None if entry.time is None else datetime.fromtimestamp(entry.time, UTC),
            matched_skills=[vocabulary.names[term] for term in skills if resume.terms[term]],
            missing_skills=[vocabulary.names[term] for term in skills if not resume.terms[term]],
        )
