"""How far the stream has come, by the postings' own times."""

import msgspec

BLOCK = 255


class Watermark(msgspec.Struct):
    """The median time of the latest full block of postings. It never falls.

    A wrong date, or a hundred, cannot move a median.
    """

    time: int | None = None
    recent: list[int] = []

    def observe(self, time: int) -> bool:
        """Returns whether the watermark rose."""
        self.recent.append(time)
        if len(self.recent) < BLOCK:
            return False
        median = sorted(self.recent)[BLOCK // 2]
        self.recent.clear()
        if self.time is not None and median <= self.time:
            return False
        self.time = median
        return True
