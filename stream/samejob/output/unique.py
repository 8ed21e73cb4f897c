"""`scan --unique`: the best posting of each job."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from samejob.batch.scan import Refusal
from samejob.batch.spool import Spool
from samejob.detector import Answer
from samejob.intake.posting import Posting
from samejob.matching.messages import Verdict

# A row's position in the input, and the answer to it.
Result = tuple[int, Answer | Refusal]

_WHOLE = 0.8  # of the job's longest description; below that it is a summary or was cut short


class _Merit(NamedTuple):
    has_direct_url: bool
    facts: int
    length: int
    earliness: int


def best_of_each_job(results: Iterable[Result]) -> Iterator[Result]:
    """In row order. A row that was not scored stays, since it may be its job's only one."""
    jobs: dict[tuple[str, str], list[_Merit]] = defaultdict(list)
    kept = []
    with Spool(Result) as parked:
        for result in results:
            at, answer = parked.append(result), result[1]
            if isinstance(answer, Verdict):
                jobs[answer.market, answer.job_id].append(_merit(answer.posting, at))
            elif isinstance(answer, Refusal):
                kept.append(at)
        for merits in jobs.values():
            whole = _WHOLE * max(merit.length for merit in merits)
            kept.append(-max(merit for merit in merits if merit.length >= whole).earliness)
        for at in sorted(kept):
            yield parked[at]


def _merit(posting: Posting, at: int) -> _Merit:
    facts = posting.title, posting.company, posting.location, posting.url, posting.posted_at
    return _Merit(bool(posting.direct_url), sum(map(bool, facts)), len(posting.description), -at)
