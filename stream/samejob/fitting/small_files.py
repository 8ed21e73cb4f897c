"""Examples from an otherwise empty window, as in a small file or on the first day."""

import random
from collections.abc import Iterator, Sequence

from samejob.detector import Detector
from samejob.features.employers import employer_likeness
from samejob.features.sighting import Sighting
from samejob.fitting.damage import damaged, listed
from samejob.fitting.examples import ASSUMED, Example, Label, ref_of
from samejob.intake.posting import Posting
from samejob.matching.pairs import compare

DAMAGED = "damaged"
_STRANGERS = 4000
_DELAYS = (0, 0, 1, 2, 3, 5, 8, 13, 30)
_DAY = 86_400


def examples_alone(
    detector: Detector, sightings: Sequence[Sighting], in_stream: Sequence[Example]
) -> Iterator[Example]:
    """The pairs of the stream once more, as they are and damaged."""
    chance, vocabulary = random.Random(0), detector.extractor.vocabulary
    assumed = [example.label for example in in_stream if example.label.kind == ASSUMED]
    labels = [example.label for example in in_stream if example.label.kind != ASSUMED]
    labels += chance.sample(assumed, min(len(assumed), _STRANGERS))

    def seen(posting: Posting, after: Sighting) -> Sighting:
        sighting = detector.prepare(posting)
        sighting.time = after.time and after.time + chance.choice(_DELAYS) * _DAY
        return sighting

    def harmed(sighting: Sighting) -> Sighting:
        return seen(damaged(sighting.posting, vocabulary, chance), sighting)

    def as_list_entries(a: Sighting, b: Sighting) -> tuple[Sighting, Sighting]:
        one, other = (seen(listed(side.posting, a.posting, chance), a) for side in (a, b))
        return one, other

    def pairs(label: Label) -> Iterator[tuple[Sighting, Sighting, str, float]]:
        a, b = sightings[label.earlier], sightings[label.later]
        yield a, b, label.kind, 0.5
        if label.same:
            yield a, harmed(a), DAMAGED, 0.25
            yield b, harmed(b), DAMAGED, 0.25
            yield *as_list_entries(a, a), DAMAGED, 0.2
        elif label.kind == ASSUMED or a.features.role != b.features.role:
            kind = ASSUMED if label.kind == ASSUMED else DAMAGED
            yield a, harmed(b), kind, 0.2
            yield harmed(a), harmed(b), kind, 0.2
        # Many companies in one city look for a "Data Analyst" at the same time.
        if label.kind == ASSUMED and _are_strangers(a, b):
            yield *as_list_entries(a, b), DAMAGED, 0.1

    for label in labels:
        for a, b, kind, weight in pairs(label):
            detector.drop(a.posting.market)
            detector.decide(a)
            if comparison := compare(detector.market(a.posting.market), b, ref_of(a)):
                yield Example(label._replace(kind=kind), comparison.score.values, weight)


def _are_strangers(a: Sighting, b: Sighting) -> bool:
    one, other = a.features.offer.employer, b.features.offer.employer
    return bool(one and other) and employer_likeness(one, other) < 0.5
