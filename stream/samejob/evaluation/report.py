"""The results as plain tables."""

from collections.abc import Iterable, Iterator, Sequence

from samejob.evaluation.measures import Measures, Result
from samejob.evaluation.outcomes import PRODUCTION, Outcome
from samejob.evaluation.pairs import Pair
from samejob.terminal import printable

_RIVALS = ("TS", PRODUCTION)


def tables(results: Sequence[Result]) -> Iterator[str]:
    """The first result is ours."""
    yield from _aligned(_by_method(results))
    if any(results[0].kinds):
        yield ""
        yield from _aligned(_by_kind(results[0], [r for r in results if r.method in _RIVALS]))


def mistakes(pairs: Sequence[Pair], outcome: Outcome) -> Iterator[str]:
    for pair, score, matched in zip(pairs, outcome.scores, outcome.matched, strict=True):
        if matched != pair.same:
            mistake = "merged" if matched else "missed"
            yield printable(
                f"{pair.where}: {mistake} {pair.a.id} {pair.b.id} {score:.3f} {pair.kind}"
            )


def _by_method(results: Sequence[Result]) -> Iterator[list[str]]:
    yield ["method", "threshold", "precision", "recall", "F1", "best F1", "error by kind"]
    for result in results:
        shares = _shares(result.overall, result.best_f1, result.mean_error_by_kind)
        yield [result.method, f"{result.threshold:.2f}", *shares]


def _by_kind(ours: Result, rivals: Sequence[Result]) -> Iterator[list[str]]:
    theirs = [f"{rival.method} right" for rival in rivals]
    yield ["kind", "pairs", "precision", "recall", "F1", "right", *theirs]
    for kind, measures in ours.kinds.items():
        right = [result.kinds[kind].right for result in (ours, *rivals)]
        yield [kind or "(none)", f"{measures.pairs:,}", *_shares(measures, *right)]


def _shares(measures: Measures, *more: float | None) -> list[str]:
    values = (measures.precision, measures.recall, measures.f1, *more)
    return ["-" if value is None else f"{value:.3f}" for value in values]


def _aligned(table: Iterable[list[str]]) -> Iterator[str]:
    rows = list(table)
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
