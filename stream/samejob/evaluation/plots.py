"""Score distributions and precision-recall curves. Needs the `lab` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from samejob.evaluation.measures import measure, precision_and_recall
from samejob.evaluation.outcomes import OURS, PRODUCTION, Flags, Outcome
from samejob.evaluation.pairs import Pair

_ACROSS = 3


def draw(folder: Path, pairs: Sequence[Pair], outcomes: Sequence[Outcome]) -> None:
    same = np.array([pair.same for pair in pairs])
    distinct = [outcome for outcome in outcomes if outcome.method != PRODUCTION]  # It repeats TS.
    _distributions(same, distinct).savefig(folder / "distributions.png", dpi=120)
    _curves(same, distinct).savefig(folder / "precision-recall.png", dpi=120)


def _distributions(same: Flags, outcomes: Sequence[Outcome]) -> Figure:
    rows = -(-len(outcomes) // _ACROSS)
    figure = Figure(figsize=(11, 2.6 * rows + 0.6), layout="constrained")
    bins = np.linspace(0, 1, 26).tolist()
    for number, outcome in enumerate(outcomes, 1):
        axes = figure.add_subplot(rows, _ACROSS, number, title=outcome.method)
        for label, flags in (("same job", same), ("different jobs", ~same)):
            axes.hist(outcome.scores[flags], bins, alpha=0.6, label=label)
        axes.axvline(outcome.threshold, color="black", linestyle="--", label="threshold")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("score")
    figure.supylabel("pairs")
    return figure


def _curves(same: Flags, outcomes: Sequence[Outcome]) -> Figure:
    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.add_subplot(xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.set_title("A line scores pair by pair; a dot is the method as it decides")
    for outcome in outcomes if same.any() else ():
        precision, recall = precision_and_recall(same, outcome.scores)
        width = 2.5 if outcome.method == OURS else 1.2
        steps = np.r_[0, recall], np.r_[precision[0], precision]
        (line,) = axes.step(*steps, label=outcome.method, linewidth=width)
        decided = measure(same, outcome.matched)
        if decided.precision and decided.recall:
            axes.plot(decided.recall, decided.precision, "o", color=line.get_color())
        axes.legend(loc="lower left", ncols=3)
    return figure
