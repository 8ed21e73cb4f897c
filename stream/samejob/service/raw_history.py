"""The history that `prepare` would write for a market, made from a raw topic for a replay."""

import heapq
from collections.abc import Iterator, Mapping
from operator import attrgetter

from samejob.batch.beside import beside
from samejob.batch.chunks import batches_weighing
from samejob.detector import Detector
from samejob.service.head import Plan
from samejob.service.kafka import Record, read
from samejob.service.prepare import Prepared, prepare_record
from samejob.service.topics import Topics

_CHUNK_BYTES = 1 << 21
_LEAST_BYTES = 1 << 10  # of what is made of a record, however short it is

# For each record, what became of each posting in it. None is a rejection.
_Made = list[list[Prepared | None]]
_Origins = Mapping[str, tuple[int, int]]


class RawHistory:
    """The partitions of the plan's topic and the decisions, merged by timestamp."""

    def __init__(self, topics: Topics, plan: Plan, detector: Detector, market: str) -> None:
        self.rejected = 0
        self._topics, self._detector, self._market = topics, detector, market
        self._identities = {name: topics.identity(name) for name in (plan.topic, topics.decisions)}
        self._ranges = {(plan.topic, p): range(plan.first[p], end) for p, end in plan.end.items()}
        for partition, end in plan.decisions.items():
            start = topics.offsets(topics.decisions, partition).start
            self._ranges[topics.decisions, partition] = range(start, end)

    def entries(self, origins: _Origins, two_cores: bool) -> Iterator[Record]:
        """Those after `origins`, each as a record with the place of the one that it came from."""
        done = {
            (topic, partition): origins.get(f"{self._identities[topic]}/{partition}", (-1, 0))
            for topic, partition in self._ranges
        }
        logs = [
            read(self._topics.settings, *log, offsets[max(done[log][0] - offsets.start, 0) :])
            for log, offsets in self._ranges.items()
        ]
        merged = heapq.merge(*logs, key=attrgetter("timestamp"))
        chunks = ((chunk, chunk) for chunk in batches_weighing(merged, _CHUNK_BYTES, _size))
        here = ((chunk, self._prepare(task)) for chunk, task in chunks)
        prepared = beside(self._prepare, chunks, (list[Record], _Made)) if two_cores else here
        for records, made in prepared:
            for record, answers in zip(records, made, strict=True):
                last = done[record.topic, record.partition]
                for index, answer in enumerate(answers):
                    if not answer:
                        self.rejected += 1
                    elif answer.market == self._market and (record.offset, index) > last:
                        yield record._replace(key=answer.market.encode(), value=answer.entry)

    def _prepare(self, records: list[Record]) -> _Made:
        made: _Made = []
        for record in records:
            identity = self._identities[record.topic]
            answers = prepare_record(record, identity, self._detector, self._topics.decisions)
            made.append([answer if isinstance(answer, Prepared) else None for answer in answers])
        return made


def _size(record: Record) -> int:
    return max(len(record.value or b""), _LEAST_BYTES)
