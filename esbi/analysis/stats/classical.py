"""The tests of Wacholder and Song (2003). Missing values (None, NaN) are left out."""

import math
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtrc, gammaln, stdtr, stdtrit, xlogy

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
    return _one_sample(np.repeat(scores, counts))


def two_sample_t(first: ArrayLike, second: ArrayLike) -> Significance | TooLittleData:
    """Welch's t-test. The `estimate` is the first mean less the second."""
    (a,), (b,) = _complete(first), _complete(second)
    if min(len(a), len(b)) < 2:
        return TooLittleData("Each group needs two or more values.")
    if _constant(a) and _constant(b):
        return _NO_VARIATION
    of_a, of_b = a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)
    df = (of_a + of_b) ** 2 / (of_a**2 / (len(a) - 1) + of_b**2 / (len(b) - 1))
    return t_test(a.mean() - b.mean(), math.sqrt(of_a + of_b), df)


def welch_difference(first: ArrayLike, second: ArrayLike) -> Difference | TooLittleData:
    """Welch's t-test, with its interval and Cohen's d."""
    if isinstance(test := two_sample_t(first, second), TooLittleData):
        return test
    variances, sizes = np.transpose(
        [(v.var(ddof=1), v.size) for v in map(_complete, (first, second))]
    )
    reach = stdtrit(test.df, 0.975) * math.sqrt((variances / sizes).sum())
    ends = {"low": test.estimate - reach, "high": test.estimate + reach}
    return Difference(**vars(test), **ends, d=test.estimate / math.sqrt(variances.mean()))


def mean_with_interval(values: ArrayLike, least: float, most: float) -> Mean | TooLittleData:
    """The interval ends where the scale does."""
    (known,) = _complete(values)
    if len(known) < 2 or _constant(known):
        return _NO_VARIATION
    reach = stdtrit(len(known) - 1, 0.975) * known.std(ddof=1) / math.sqrt(len(known))
    return Mean(known.mean(), max(known.mean() - reach, least), min(known.mean() + reach, most))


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
    (a, a_ties), (b, b_ties) = _unit_ranks(a), _unit_ranks(b)
    rho = float(np.clip(a @ b, -1, 1))
    if n <= MAX_EXACT_PAIRS:
        shuffled = np.array(list(permutations(a))) @ b
        return Correlation(rho, n, float(np.mean(np.abs(shuffled) >= abs(rho) - 1e-9)))
    p = t_test(rho, math.sqrt(max(1 - rho**2, 1e-300) / (n - 2)), n - 2).p
    # Near rho = 1, t gives less than the chance of this very arrangement.
    orders = max(gammaln(a_ties + 1).sum(), gammaln(b_ties + 1).sum())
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
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    if expected.min() < 1 or expected.mean() < 5:
        return TooLittleData("The test needs an expected count of 1 in each cell, 5 on average.")
    deviance = max(2 * float(xlogy(table, table / expected).sum()), 0.0)
    df = (table.shape[0] - 1) * (table.shape[1] - 1)
    strength = min(math.sqrt(deviance / table.sum() / (min(table.shape) - 1)), 1.0)
    return Significance(strength, deviance, df, float(chdtrc(df, deviance)))


def t_test(estimate: float, error: float, df: float) -> Significance:
    """An estimate against zero, given its standard error."""
    t = float(estimate / error)
    return Significance(float(estimate), t, float(df), float(2 * stdtr(df, -abs(t))))


def _one_sample(values: Floats) -> Significance | TooLittleData:
    if _constant(values):
        return TooLittleData("The differences do not vary.")
    return t_test(values.mean(), values.std(ddof=1) / math.sqrt(len(values)), len(values) - 1)


def _complete(*columns: ArrayLike) -> Floats:
    table = np.array([np.asarray(column, float) for column in columns])
    return table[:, np.isfinite(table).all(0)]


def _constant(values: Floats) -> bool:
    """Rounding error is not variation."""
    return bool(np.ptp(values) <= 1e-12 * max(np.abs(values).max(), 1))


def _unit_ranks(values: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Mid-ranks, centred and scaled to length 1, and the size of each tie."""
    _, tie, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - sizes / 2)[tie] - len(values) / 2
    return ranks / np.linalg.norm(ranks), sizes
