"""Every metric of a worker."""

import collections
import time

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from samejob.matching.drift import Drift
from samejob.matching.messages import Verdict
from samejob.service.rejections import Rejection
from samejob.service.writer import Answer

SOURCE_LIMIT = 200  # scrapers name their sources, so a faulty one could mint labels without end

disable_created_metrics()  # type: ignore[no-untyped-call]

VERDICTS = Counter("samejob_verdicts", "Verdicts published.", ["market", "source", "verdict"])
NOTICES = Counter("samejob_notices", "Corrections, closes and forgets.", ["market", "type"])
REJECTIONS = Counter("samejob_rejections", "Postings rejected.", ["source"])
LAG = Gauge("samejob_lag", "Records that wait in this worker's partitions.", ["topic"])
WINDOW = Gauge("samejob_window_postings", "Postings in memory.", ["market"])
DRIFT = Gauge(
    "samejob_drift",
    "1 while the latest verdicts look unlike those before them.",
    ["market", "measure", "source"],
)
LATENCY = Histogram(
    "samejob_latency_seconds",
    "From a raw message's timestamp until the brokers have its verdict.",
    buckets=(0.025, 0.05, 0.1, 0.25, 0.5, 1, 5, 30, 300, 3600),
)

_sources: set[str] = set()
_drifts: dict[str, Drift] = collections.defaultdict(Drift)


def count_answers(answers: list[Answer]) -> None:
    now = time.time()
    verdicts: collections.Counter[tuple[str, str, str]] = collections.Counter()
    for entry, message in answers:
        if isinstance(message, Verdict):
            verdicts[message.market, _label(message.source), message.verdict] += 1
            _drifts[message.market].observe(message)
            LATENCY.observe(max(now - entry.timestamp / 1000, 0))
        else:
            NOTICES.labels(message.market, type(message).__name__.lower()).inc()
    for labels, count in verdicts.items():
        VERDICTS.labels(*labels).inc(count)


def show_window(market: str, postings: int) -> None:
    WINDOW.labels(market).set(postings)
    for shift in _drifts[market].shifts():
        DRIFT.labels(market, shift.measure, shift.source[:64]).set(shift.alarming)


def count_rejection(rejection: Rejection) -> None:
    REJECTIONS.labels(_label(rejection.source)).inc()


def _label(source: str) -> str:
    source = source[:64]
    if len(_sources) < SOURCE_LIMIT:
        _sources.add(source)
    return source if source in _sources else "other"
