"""Where the window keeps its sketches: side by side, each taking only the room that it fills."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from samejob.features.sketch import SKETCH, Sketches
from samejob.matching.memory import grown

Places = NDArray[np.uint32]
USUAL_BYTES = 576  # as much of a sketch as is worth prefetching
_STEP = 32  # bytes from one place to the next
_LONGEST = -(-SKETCH.itemsize // _STEP)


class Shelf:
    """A slot's sketch is `sketches[places[slot]]`. That of slot 0 is the staged one.

    The records of `sketches` overlap: the items that one does not count belong to the next.
    """

    def __init__(self) -> None:
        self.places = np.zeros(0, np.uint32)
        self._sizes = np.zeros(0, np.uint16)
        self._free: dict[int, list[int]] = defaultdict(list)  # places, by their length in steps
        self._sharers: dict[int, int] = {}  # for a place, how many slots more than one have it
        self._end = _LONGEST
        self._use(np.zeros(1 << 14, np.uint8))

    def __getitem__(self, slot: int) -> np.void:
        sketch: np.void = self.sketches[self.places[slot]]
        return sketch

    def packed(self, slot: int) -> bytes:
        start = self.places.item(slot) * _STEP
        return bytes(self._bytes[start : start + self._sizes.item(slot)])

    def grow(self, slots: int) -> None:
        self.places, self._sizes = grown(self.places, slots), grown(self._sizes, slots)

    def stage(self, sketch: bytes) -> None:
        self._bytes[: len(sketch)] = sketch

    def put(self, slot: int, sketch: bytes, twin: int) -> None:
        """If the slot `twin` has the same sketch, the two share it."""
        if twin and self.packed(twin) == sketch:
            place = self.places.item(twin)
            self._sharers[place] = self._sharers.get(place, 0) + 1
        else:
            place = self._room_for(_steps(len(sketch)))
            self._bytes[place * _STEP : place * _STEP + len(sketch)] = sketch
        self.places[slot], self._sizes[slot] = place, len(sketch)

    def free(self, slot: int) -> None:
        place = self.places.item(slot)
        if not (others := self._sharers.pop(place, 0)):
            self._free[_steps(self._sizes.item(slot))].append(place)
        elif others > 1:
            self._sharers[place] = others - 1

    def _room_for(self, steps: int) -> int:
        if free := self._free.get(steps):
            return free.pop()
        place, self._end = self._end, self._end + steps
        if self._end > len(self.sketches):
            self._use(grown(np.asarray(self._bytes), 2 * len(self._bytes)))
        return place

    def _use(self, memory: NDArray[np.uint8]) -> None:
        self._bytes = memory.data
        count = len(memory) // _STEP - _LONGEST
        self.sketches: Sketches = np.ndarray(count, SKETCH, memory, strides=_STEP)


def _steps(size: int) -> int:
    return -(-size // _STEP)
