"""A row of the input with the answer to it."""

from collections import defaultdict
from collections.abc import Sequence

from samejob.intake.posting import Posting
from samejob.intake.records import Row
from samejob.matching.messages import Message, Verdict

# The message is None for a row that was rejected; the row's `posting` then says why.
Result = tuple[Row, Message | None]

_WHOLE = 0.8  # of the job's longest description; below that it is a summary or was cut short


def best_of_each_job(results: Sequence[Result]) -> list[Result]:
    """One posting of each job, in row order. Rejected rows stay: they may be the only copy."""
    jobs: dict[tuple[str, str], dict[int, Posting]] = defaultdict(dict)
    for index, (_, message) in enumerate(results):
        if isinstance(message, Verdict):
            jobs[message.market, message.job_id][index] = message.posting
    best = {_best(postings) for postings in jobs.values()}
    return [result for index, result in enumerate(results) if index in best or not result[1]]


def _best(postings: dict[int, Posting]) -> int:
    longest = max(len(posting.description) for posting in postings.values())

    def merit(index: int) -> tuple[int, ...]:
        posting = postings[index]
        facts = (posting.title, posting.company, posting.location, posting.url, posting.posted_at)
        return (
            len(posting.description) >= _WHOLE * longest,
            bool(posting.direct_url),
            sum(map(bool, facts)),
            len(posting.description),
        )

    return max(postings, key=merit)
