"""Where `rank` finds its jobs: in files, or in the window that the workers keep in Redis."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from samejob.batch.scan import scan_rows
from samejob.cli.remarks import Remarks
from samejob.errors import SamejobError
from samejob.features.lookups import posting_key
from samejob.intake.files import read_rows
from samejob.intake.posting import Posting, Ref
from samejob.matching.market import Market
from samejob.matching.messages import Verdict
from samejob.ranking.collector import Collector, choose_market
from samejob.settings import Settings


class Vacancies(NamedTuple):
    """The market has no texts or links; `postings` fetches them, for those that it still has."""

    market: Market
    postings: Callable[[Sequence[Ref]], Mapping[Ref, Posting]]


def in_files(
    files: Sequence[Path], collector: Collector, remarks: Remarks, with_text: bool
) -> Vacancies:
    settings = collector.settings
    rows = chain.from_iterable(remarks.on_rows(read_rows(file, settings), file) for file in files)
    postings: dict[Ref, Posting] = {}
    sequences: dict[Ref, int] = {}
    for answer in remarks.on_answers(scan_rows(rows, collector, on_answer=collector.keep)):
        if isinstance(answer, Verdict) and answer.market == collector.jobs.name:
            ref, posting = Ref(answer.source, answer.id), answer.posting
            if not answer.stale and answer.sequence > sequences.get(ref, 0):
                sequences[ref] = answer.sequence
                postings[ref] = (
                    posting if with_text else replace(posting, description="", meta=None)
                )
    return Vacancies(collector.jobs, lambda _: postings)


def in_window(settings: Settings, market: str | None) -> Vacancies:
    from samejob.service.replica import Replica
    from samejob.service.store import Store, connect

    name = choose_market(settings, market)
    try:
        store = Store(connect(settings), settings, name)
    except SamejobError as error:
        raise SamejobError(f"{error}\nTo rank the jobs of a file, add --vacancies FILE.") from None
    if store.head() is None:
        raise SamejobError(
            f"Redis has no window for {name!r}: run a worker, or add --vacancies FILE"
        )
    replica = Replica(settings, store)
    replica.follow()

    def postings(refs: Sequence[Ref]) -> dict[Ref, Posting]:
        verdicts = store.verdicts([posting_key(ref.source, ref.id) for ref in refs])
        return {ref: found.posting for ref, found in zip(refs, verdicts, strict=True) if found}

    return Vacancies(replica.market, postings)
