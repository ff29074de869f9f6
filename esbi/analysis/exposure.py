"""What was on screen of one list, and for how long."""

from itertools import pairwise
from typing import NamedTuple

# Times are sums of floats, so a row shown for exactly the threshold may fall a hair short.
_ROUNDING = 1e-6


class Band(NamedTuple):
    """Neighbouring rows that fared alike, named by their ranks in the list."""

    ranks: range
    seconds: float
    seen: bool
    clicked: bool


class Exposure:
    def __init__(self, seen_seconds: float) -> None:
        self._threshold = seen_seconds - _ROUNDING
        self._visible: tuple[int, int] | None = None
        self._since = 0.0
        self._edges: dict[int, tuple[int, float]] = {}
        """At each rank, the change in how often rows were shown, and for how long."""
        self.clicked: set[int] = set()

    def show(self, t: float, first: int, last: int) -> None:
        self._advance(t)
        self._visible = first, last

    def click(self, rank: int) -> None:
        """Whatever was clicked was seen."""
        self.clicked.add(rank)
        self._add(rank, rank, 0.0)

    def bands(self, t: float) -> list[Band]:
        """Every row that has been on screen by then, in order."""
        self._advance(t)
        bands, showings, seconds = [], 0, 0.0
        for (start, change), (stop, _) in pairwise(sorted(self._edges.items())):
            showings, seconds = showings + change[0], max(0.0, seconds + change[1])
            if showings:
                clicked = start in self.clicked
                seen = clicked or seconds >= self._threshold
                bands.append(Band(range(start, stop), seconds, seen, clicked))
        return bands

    def _advance(self, t: float) -> None:
        if self._visible:
            self._add(*self._visible, t - self._since)
        self._since = t

    def _add(self, first: int, last: int, seconds: float) -> None:
        for edge, sign in ((first, 1), (last + 1, -1)):
            showings, total = self._edges.get(edge, (0, 0.0))
            self._edges[edge] = showings + sign, total + sign * seconds
