"""When things happened in a browser: by its own clock, within bounds that the server's sets."""

import time
from collections.abc import Callable

from esbi.run.clock import SystemClock

AWAY_SECONDS = 90
"""This much of a silence counts. It is above the minute that a hidden tab's timers may sleep."""
_LATEST_SECONDS = 3
"""How late an action may arrive and still have its own time."""
_EARLIEST_SECONDS = 1


class BrowserTime:
    def __init__(
        self,
        monotonic: Callable[[], float] = time.perf_counter,
        wall: Callable[[], float] = time.time,
    ) -> None:
        self._monotonic, self._wall = monotonic, wall
        self._arrived = self._sent = self._at = monotonic()
        self._offset: float | None = None
        self._waited = 0.0

    def now(self) -> float:
        return self._at - self._waited

    def clock(self) -> SystemClock:
        def wall() -> float:
            return self._wall() - (self._monotonic() - self._at)

        return SystemClock(self.now, wall, lambda silence: min(silence, AWAY_SECONDS))

    def receive(self, sent: float | None) -> None:
        """A message has come that was sent at this time of the browser's, or one of our own.

        The two clocks are tied once, so the network's delays do not show in any duration. They are
        tied again only when they part: after a reload, a sleep, or tampering.
        """
        self._arrived = self._sent = self._monotonic()
        if sent is not None:
            lag = self._arrived - sent - (self._offset or 0)
            if self._offset is None or not -_EARLIEST_SECONDS <= lag <= _LATEST_SECONDS:
                self._offset = self._arrived - sent
            self._sent = sent + self._offset

    def move_to(self, at: float, backdated: bool = False) -> None:
        """Only what cannot beat a deadline may be `backdated` to any time since the last."""
        moment = min(at + (self._offset or 0), self._sent)
        self._at = max(self._at, moment, -1e300 if backdated else self._arrived - _LATEST_SECONDS)

    def catch_up(self) -> None:
        self._at = max(self._at, self._sent)

    def stand_until(self, drawn: float) -> None:
        """The time that a new screen took to reach the subject is not theirs."""
        moment = min(drawn + (self._offset or 0), self._sent, self._at + _LATEST_SECONDS)
        if moment > self._at:
            self._waited, self._at = self._waited + moment - self._at, moment
