"""Labelled postings, ready to fit a model to and to validate it on."""

from collections.abc import Iterator, Sequence

import numpy as np

from samejob.detector import Detector
from samejob.errors import SamejobError
from samejob.evaluation.measures import summarise
from samejob.evaluation.outcomes import Outcome
from samejob.evaluation.pairs import Pair, locate
from samejob.evaluation.report import tables
from samejob.evaluation.sightings import order_of, sighted
from samejob.fitting.examples import Label, examples_in_stream
from samejob.fitting.network import fit_network
from samejob.fitting.small_files import examples_alone
from samejob.fitting.validation import Trial, cross_validate, on_doubt
from samejob.intake.posting import Posting
from samejob.matching.messages import Verdict
from samejob.matching.model import Weights
from samejob.settings import Settings


class Study:
    """The current model groups the postings while the examples are gathered."""

    def __init__(
        self, postings: Sequence[Posting], pairs: Sequence[Pair], settings: Settings
    ) -> None:
        detector = Detector(settings)
        self.settings = settings
        by_row = dict(sighted(postings, order_of(postings), detector))
        self.sightings = [*by_row.values()]
        position = {row: at for at, row in enumerate(by_row)}
        self.pairs: dict[Label, Pair] = {}
        for pair, rows in zip(pairs, locate(pairs, postings), strict=True):
            if not all(row in position for row in rows):
                raise SamejobError(f"{pair.where}: one of the postings cannot be scored")
            earlier, later = sorted(position[row] for row in rows)
            self.pairs[Label(earlier, later, pair.same, pair.kind)] = pair
        self.examples = examples_in_stream(detector, self.sightings, [*self.pairs])
        self.examples += [*examples_alone(Detector(settings), self.sightings, self.examples)]

    def fit(self) -> Weights:
        return fit_network(self.examples)

    def validate(self, folds: int) -> Iterator[str]:
        """A report on pairs whose employers the model had not seen."""
        trials: list[Trial] = []
        flagged = 0
        labels = [*self.pairs]
        for own, answers in cross_validate(
            self.sightings, labels, self.examples, folds, self.settings
        ):
            trials += own
            flagged += sum(
                isinstance(answer, Verdict) and answer.needs_review for answer in answers
            )
        matched = np.array([trial.matched for trial in trials])
        threshold = self.settings.threshold or Weights().threshold
        outcome = Outcome(f"{folds} folds", threshold, matched.astype(np.float64), matched)
        result = summarise([self.pairs[trial.label] for trial in trials], outcome)
        result.best_f1 = None
        yield from tables([result])
        yield ""
        yield from on_doubt(trials, flagged / folds / len(self.sightings))
