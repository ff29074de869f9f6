"""What was on screen of one list, and for how long."""

from collections import defaultdict

# Times are sums of floats, so a row shown for exactly the threshold may fall a hair short.
_ROUNDING = 1e-6


class Exposure:
    """Rows are named by their ranks in the list."""

    def __init__(self, seen_seconds: float) -> None:
        self._threshold = seen_seconds - _ROUNDING
        self._visible, self._since = range(0), 0.0
        self.seconds: defaultdict[int, float] = defaultdict(float)
        self.clicked: set[int] = set()

    def advance(self, t: float) -> None:
        seconds, passed = self.seconds, t - self._since
        for rank in self._visible:
            seconds[rank] += passed
        self._since = t

    def show(self, t: float, first: int, last: int) -> None:
        self.advance(t)
        self._visible = range(first, last + 1)

    def click(self, t: float, rank: int) -> None:
        self.advance(t)
        self.clicked.add(rank)
        self.seconds.setdefault(rank, 0.0)

    def seen(self) -> set[int]:
        """As of the last call that gave a time. Whatever was clicked was seen."""
        long_enough = {rank for rank, time in self.seconds.items() if time >= self._threshold}
        return long_enough | self.clicked
