"""Has Numba compile or load its code now, so that no posting waits for that later."""

from samejob.detector import Detector
from samejob.settings import Settings

_ENOUGH_TO_GROW = 40  # the key index


def warm_up(settings: Settings) -> None:
    """Alike postings, exact copies and postings seen again reach every compiled function."""
    detector = Detector(settings)
    ad = {"title": "Engineer", "market": settings.markets[0]}
    for number in [*range(_ENOUGH_TO_GROW), 0]:
        text = f"Python and SQL, in team {number // 2}."
        detector.add(ad | {"id": str(number), "description": text})


if __name__ == "__main__":
    warm_up(Settings())
