import math

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttest_ind

from esbi.analysis.stats.agreement import agreement
from esbi.analysis.stats.classical import (
    holm,
    loglinear_independence,
    mean_with_interval,
    rank_correlation,
    selection_test,
    two_sample_t,
)
from esbi.analysis.stats.results import TooLittleData

HUM, HS, TT = 673 / 9992, 7980 / 9992, 1788 / 9992
NAN = math.nan


def test_the_papers_figures():
    assert selection_test(223, 89, 114, 0, HUM, HS).p < 0.0001
    assert selection_test(223, 89, 31, 0, HUM, TT).p < 0.0001
    automatic = selection_test(223, 114, 31, 10, HS, TT)
    assert (round(automatic.p, 3), automatic.df) == (0.338, 222)
    assert automatic.estimate == approx(114 / 223 / HS - 31 / 223 / TT)


def test_welch_s_test_leaves_out_what_is_missing():
    a, b = np.random.default_rng(0).normal([[0], [1]], [[1], [3]], (2, 12))
    ours = two_sample_t([*a, None], [NAN, *b[:7]])
    assert (ours.statistic, ours.p, ours.df) == approx(ttest_ind(a, b[:7], usevar="unequal"))
    assert two_sample_t([1, 1, 1], [1, 2, 3]).d == approx(-math.sqrt(2))


def test_rank_correlation_with_ties_agrees_with_scipy():
    a, b = np.random.default_rng(1).integers(1, 6, (2, 26))
    ours = rank_correlation(a, a + b)
    assert (ours.rho, ours.p) == approx(tuple(stats.spearmanr(a, a + b)), rel=1e-6)


def test_a_perfect_correlation_is_not_impossible_by_chance():
    assert rank_correlation([1, 2, 3, 4], [2, 4, 6, 9]).p == approx(2 / 24)
    lone_high = [1] * 9 + [2]
    assert rank_correlation(lone_high, lone_high).p == approx(1 / 10)


def test_the_loglinear_test_is_the_deviance_of_a_poisson_model():
    table = np.array([[40, 12, 0], [30, 25, 14], [9, 8, 6]])
    x = np.hstack([np.repeat(np.eye(3), 3, 0), np.tile(np.eye(3), (3, 1))[:, 1:]])
    model = sm.GLM(table.ravel(), x, sm.families.Poisson()).fit()
    ours = loglinear_independence([*table, [0, 0, 0]])
    assert (ours.statistic, ours.df) == approx((model.deviance, model.df_resid))
    assert ours.p == approx(stats.chi2.sf(model.deviance, 4))


def test_alpha_is_one_less_the_ratio_of_disagreement_within_answers_to_that_overall():
    grades = np.random.default_rng(2).choice([1, 2, 3, NAN], (30, 3), p=[0.5, 0.1, 0.2, 0.2])
    paired = grades[np.isfinite(grades).sum(1) > 1]
    ranks = stats.rankdata(paired, nan_policy="omit", axis=None).reshape(paired.shape)
    within = np.average(np.nanvar(ranks, axis=1, ddof=1), weights=np.isfinite(ranks).sum(1))
    assert agreement(grades).alpha == approx(1 - within / np.nanvar(ranks, ddof=1))
    assert agreement(grades).answers == len(paired)


def test_exact_agreement():
    assert agreement([[1, 1], [2, 2], [3, 3], [1, 2], [3, 3], [1, NAN]]).exact == approx(0.8)


@pytest.mark.parametrize(
    "result",
    [
        selection_test(0, 0, 0, 0, 0.5, 0.5),
        selection_test(50, 50, 0, 0, 0.5, 0.5),
        selection_test(50, 20, 20, 20, 0.5, 0.5),
        selection_test(50, 20, 0, 0, 0.5, NAN),
        two_sample_t([0, 0, 0], [1, 1]),
        two_sample_t([], [1, 2]),
        rank_correlation([1, 2, 3, 4], [2, 2, 2, 2]),
        loglinear_independence([]),
        loglinear_independence([[1, 2], [2, 1]]),
        agreement([]),
        agreement([[1], [2], [3], [1], [2]]),
        agreement([[1, 1]] * 9),
    ],
)
def test_too_little_data_is_said(result):
    assert isinstance(result, TooLittleData)


values = st.one_of(st.integers(0, 3), st.floats(-1e6, 1e6), st.just(NAN))


@given(st.lists(st.tuples(values, values), max_size=7))
def test_no_result_holds_nan(pairs):
    a, b = np.reshape(pairs, (-1, 2)).T
    for result in (two_sample_t(a, b), rank_correlation(a, b)):
        if not isinstance(result, TooLittleData):
            assert all(map(math.isfinite, vars(result).values())) and 0 <= result.p <= 1


def test_intervals_and_holm_s_correction_agree_with_scipy_and_statsmodels():
    a, b = np.random.default_rng(3).normal([[0], [1]], [[1], [3]], (2, 12))
    ours, theirs = two_sample_t(a, b[:7]), stats.ttest_ind(a, b[:7], equal_var=False)
    assert (ours.low, ours.high) == approx(tuple(theirs.confidence_interval()))
    mean = mean_with_interval(a, -9, 9)
    assert (mean.low, mean.high) == approx(tuple(stats.ttest_1samp(a, 0).confidence_interval()))
    p = [0.04, 0.001, 0.9, 0.012, 0.011]
    assert holm(p) == approx(multipletests(p, method="holm")[1])
