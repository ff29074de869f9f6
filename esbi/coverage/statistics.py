"""Intervals and tests over the scores of a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

_RESAMPLES = 1000
_BATCH = 50
_MOST_EXACT_PAIRS = 50


class Estimate(NamedTuple):
    """A mean over `n` answers, with its 95% percentile bootstrap interval if `n` is 2 or more."""

    n: int
    mean: float
    low: float | None
    high: float | None


class PairedTest(NamedTuple):
    """Wilcoxon's signed-rank test, two-sided. `z` is positive if the first kind ranks higher."""

    n: int
    difference: float
    z: float
    p: float


def estimate(values: Sequence[float], seed: int) -> Estimate:
    data = np.array(values)
    if len(data) < 2:
        return Estimate(len(data), float(data.mean()), None, None)
    generator = np.random.default_rng(seed)
    means = [
        generator.choice(data, (_BATCH, len(data))).mean(axis=1)
        for _ in range(_RESAMPLES // _BATCH)
    ]
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return Estimate(len(data), float(data.mean()), low, high)


def paired_test(differences: Sequence[float]) -> PairedTest:
    # Rounding lets 2/3 − 1/3 tie with 1 − 2/3.
    data = np.round(differences, 12)
    unequal = data[data != 0]
    if not unequal.size:
        return PairedTest(len(data), 0.0, 0.0, 1.0)
    ranks = stats.rankdata(abs(unequal))
    z = float(ranks @ np.sign(unequal) / np.linalg.norm(ranks))
    if unequal.size > _MOST_EXACT_PAIRS:
        return PairedTest(len(data), float(data.mean()), z, float(2 * stats.norm.sf(abs(z))))
    # SciPy's exact test takes seconds when ranks tie. Doubled, tied ranks are whole numbers, and
    # the chance of each sum of them can be built up a rank at a time.
    chances = np.ones(1)
    for doubled in (2 * ranks).astype(int):
        chances = (np.pad(chances, (0, doubled)) + np.pad(chances, (doubled, 0))) / 2
    smaller = int(2 * min(ranks[unequal > 0].sum(), ranks[unequal < 0].sum()))
    p = min(1.0, 2 * float(chances[: smaller + 1].sum()))
    return PairedTest(len(data), float(data.mean()), z, p)


def correlation(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Pearson's r; None if either side does not vary."""
    if len(pairs) < 3 or not (np.ptp(pairs, axis=0) > 1e-9).all():
        return None
    return float(stats.pearsonr(*np.transpose(pairs)).statistic)
