"""The tests of Wacholder and Song (2003). Missing values (None, NaN) are left out."""

import math
import warnings
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats
from scipy.special import gammaln

from esbi.analysis.stats.results import Correlation, Difference, Mean, Significance, TooLittleData

Floats = NDArray[np.float64]

MIN_SELECTED = 10
MAX_EXACT_PAIRS = 8
_NO_VARIATION = TooLittleData("The values do not vary.")


def selection_test(
    selected: int, first: int, second: int, both: int, first_share: float, second_share: float
) -> Significance | TooLittleData:
    """The paper's t-test of P1/µ1 − P2/µ2, which is the `estimate`.

    Of the `selected` distinct terms, `first` are in one source and `second` in the other, each
    count including the `both` that are in the two. The shares are µ1 and µ2, from 0 to 1: what
    each source would get if subjects had no preference.
    """
    if not (first_share > 0 and second_share > 0):
        return TooLittleData("One of the two sources offered no terms.")
    if first + second - both < MIN_SELECTED:
        return TooLittleData(f"Fewer than {MIN_SELECTED} terms of the two sources were selected.")
    scores = [1 / first_share - 1 / second_share, 1 / first_share, -1 / second_share, 0]
    counts = [both, first - both, second - both, selected - first - second + both]
    if _constant(values := np.repeat(scores, counts)):
        return TooLittleData("The differences do not vary.")
    return _significance(values.mean(), stats.ttest_1samp(values, 0))


def two_sample_t(first: ArrayLike, second: ArrayLike) -> Difference | TooLittleData:
    """Welch's t-test, with its interval and Cohen's d."""
    (a,), (b,) = _complete(first), _complete(second)
    if min(len(a), len(b)) < 2:
        return TooLittleData("Each group needs two or more values.")
    if _constant(a) and _constant(b):
        return _NO_VARIATION
    # SciPy warns of lost precision if just one of the groups is constant, which does no harm.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        test = stats.ttest_ind(a, b, equal_var=False)
    estimate, (low, high) = a.mean() - b.mean(), test.confidence_interval()
    d = estimate / math.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    return Difference(**vars(_significance(estimate, test)), low=low, high=high, d=d)


def paired_t(first: ArrayLike, second: ArrayLike) -> Difference | TooLittleData:
    """The paired t-test, with its interval. Its d is in the same units as Cohen's."""
    a, b = _complete(first, second)
    if len(a) < 2:
        return TooLittleData("The test needs two or more subjects with both values.")
    if _constant(a - b):
        return TooLittleData("The differences do not vary.")
    test = stats.ttest_rel(a, b)
    estimate, (low, high) = a.mean() - b.mean(), test.confidence_interval()
    d = estimate / math.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    return Difference(**vars(_significance(estimate, test)), low=low, high=high, d=d)


def mean_with_interval(values: ArrayLike, least: float, most: float) -> Mean | TooLittleData:
    """The interval ends where the scale does."""
    (known,) = _complete(values)
    if len(known) < 2 or _constant(known):
        return _NO_VARIATION
    return Mean(
        known.mean(), *np.clip(stats.ttest_1samp(known, 0).confidence_interval(), least, most)
    )


def holm(p_values: ArrayLike) -> list[float]:
    """Holm's correction, which bounds the chance of any false alarm among the tests."""
    p = np.asarray(p_values, float)
    order = p.argsort()
    rising = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(rising, 1)[order.argsort()].tolist()


def rank_correlation(first: ArrayLike, second: ArrayLike) -> Correlation | TooLittleData:
    """Spearman's rho; its p-value is exact up to eight pairs, and from t beyond."""
    a, b = _complete(first, second)
    n = len(a)
    if n < 4:
        return TooLittleData("A correlation needs four or more pairs of values.")
    if _constant(a) or _constant(b):
        return _NO_VARIATION
    rho, p = map(float, stats.spearmanr(a, b))
    if n <= MAX_EXACT_PAIRS:
        x, y = (stats.zscore(stats.rankdata(each)) for each in (a, b))
        shuffled = np.array(list(permutations(x))) @ y / n
        return Correlation(rho, n, float(np.mean(np.abs(shuffled) >= abs(rho) - 1e-9)))
    # Near rho = 1, t gives less than the chance of this very arrangement.
    orders = max(gammaln(np.unique_counts(each).counts + 1).sum() for each in (a, b))
    return Correlation(rho, n, max(p, math.exp(orders - gammaln(n + 1))))


def loglinear_independence(counts: ArrayLike) -> Significance | TooLittleData:
    """The Poisson log-linear test that a table's rows and columns are independent.

    `counts` is, say, sources by grades. The `statistic` is the deviance G², and the `estimate`
    is Cramér's V from it. Empty rows and columns are left out.
    """
    table = np.atleast_2d(np.asarray(counts, float))
    table = table[table.sum(1) > 0][:, table.sum(0) > 0]
    if min(table.shape) < 2:
        return TooLittleData("The table needs counts in two or more rows and columns.")
    deviance, p, df, expected = stats.chi2_contingency(table, False, "log-likelihood")
    if expected.min() < 1 or expected.mean() < 5:
        return TooLittleData("The test needs an expected count of 1 in each cell, 5 on average.")
    strength = min(math.sqrt(max(deviance, 0) / table.sum() / (min(table.shape) - 1)), 1.0)
    return Significance(strength, max(float(deviance), 0), int(df), float(p))


def _significance(estimate: float, test: Any) -> Significance:
    return Significance(*map(float, (estimate, test.statistic, test.df, test.pvalue)))


def _complete(*columns: ArrayLike) -> Floats:
    table = np.array([np.asarray(column, float) for column in columns])
    return table[:, np.isfinite(table).all(0)]


def _constant(values: Floats) -> bool:
    """Rounding error is not variation."""
    return bool(np.ptp(values) <= 1e-12 * max(np.abs(values).max(), 1))
