"""What the statistics return. `dataclasses.asdict` of each is fit for JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TooLittleData:
    reason: str
    """A sentence for the reader. It may hold the names of sources, so escape it."""


@dataclass(frozen=True)
class Significance:
    estimate: float
    """The size of what was tested; each test says what that is."""
    statistic: float
    df: float
    p: float
    """Two-sided."""


@dataclass(frozen=True)
class Correlation:
    rho: float
    pairs: int
    p: float
    """Two-sided."""


@dataclass(frozen=True)
class Odds:
    """An odds ratio with its 95% interval, and the two-sided p-value against odds of 1."""

    odds: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Mean:
    """With its 95% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference(Significance):
    """The `estimate` is the first mean less the second, and has a 95% interval."""

    low: float
    high: float
    d: float
    """The estimate in standard deviations of a single value."""
