"""The time that a run is handed."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Protocol

_LONGEST_TICK_SECONDS = 3


class Gap(NamedTuple):
    monotonic_seconds: float
    wall_seconds: float


class Reading(NamedTuple):
    seconds: float
    utc: str
    gap: Gap | None = None


class Clock(Protocol):
    def read(self) -> Reading: ...


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def unless_stalled(silence: float) -> float:
    """The window's rule: it reads its clock often, so in a long silence it showed nothing."""
    return silence if silence <= _LONGEST_TICK_SECONDS else 0


class SystemClock:
    """Monotonic time, of which `counted` says how much of each silence between readings counts.

    Whether a suspend moves the monotonic clock depends on the system, so both signs count:
    a long silence, and the two clocks parting.
    """

    def __init__(
        self,
        monotonic: Callable[[], float] = time.perf_counter,
        wall: Callable[[], float] = time.time,
        counted: Callable[[float], float] = unless_stalled,
    ) -> None:
        self._monotonic, self._wall, self._counted = monotonic, wall, counted
        self._last = monotonic(), wall()
        self._seconds = 0.0

    def read(self) -> Reading:
        now = self._monotonic(), self._wall()
        passed = Gap(now[0] - self._last[0], now[1] - self._last[1])
        self._last = now
        counted = self._counted(passed.monotonic_seconds)
        self._seconds += counted
        stalled = counted < passed.monotonic_seconds
        parted = abs(passed.wall_seconds - passed.monotonic_seconds) > _LONGEST_TICK_SECONDS
        utc = _stamp(datetime.fromtimestamp(now[1], UTC))
        return Reading(self._seconds, utc, passed if stalled or parted else None)


class ManualClock:
    """Moves only when told to: for simulated subjects and replay."""

    def __init__(self) -> None:
        self._start = datetime.now(UTC)
        self.seconds = 0.0

    def advance(self, seconds: float) -> None:
        self.seconds += seconds

    def read(self) -> Reading:
        return Reading(self.seconds, _stamp(self._start + timedelta(seconds=self.seconds)))
