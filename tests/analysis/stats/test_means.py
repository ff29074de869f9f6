import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from esbi.analysis.stats.means import group_means
from esbi.analysis.stats.results import TooLittleData


def test_where_questions_do_not_differ_it_is_the_t_test_of_the_subjects_means():
    subject, question = np.divmod(np.arange(60), 6)
    own = np.random.default_rng(0).normal(size=10)
    values = own[subject] + 0.1 * (-1.0) ** (subject + question)
    ours = group_means(values, subject, question, subject // 5).difference(0, 1)
    theirs = stats.ttest_ind(own[:5], own[5:])
    assert (ours.statistic, ours.df) == approx((theirs.statistic, 8), rel=0.02)


def test_a_condition_that_suits_some_questions_is_not_better_on_all():
    rng = np.random.default_rng(1)
    subject, question = np.divmod(np.arange(1200), 6)
    suited = np.array([2, 1, 1, 0, -1, -1.5])
    values = suited[question] * (subject % 2) + question + rng.normal(size=1200)
    means = values.reshape(200, 6).mean(1)
    assert stats.ttest_ind(means[::2], means[1::2]).pvalue < 0.01
    found = group_means(values, subject, question, subject % 2).difference(1, 0)
    assert found.p > 0.4 and found.df == approx(5, abs=1)


def test_a_small_group_that_varies_more_has_intervals_that_hold():
    rng, held = np.random.default_rng(2), []
    subject, question = np.divmod(np.arange(320), 8)
    small = subject < 10
    for _ in range(150):
        values = (rng.normal(size=40)[subject] + rng.normal(size=320)) * np.where(small, 3, 1)
        model = group_means(values, subject, question, small * 1)
        found = model.mean(0), model.mean(1), model.difference(0, 1)
        held.append([each.low < 0 < each.high for each in found])
    assert np.mean(held, 0).min() > 0.88


@given(st.lists(st.tuples(*[st.integers(0, top) for top in (2, 3, 2, 1)]), min_size=1, max_size=30))
def test_sparse_data_give_figures_or_a_reason(attempts):
    model = group_means(*np.transpose(attempts))
    if not isinstance(model, TooLittleData):
        found = model.difference(0, 1) if len(model.means) > 1 else model.mean(0)
        assert all(map(math.isfinite, vars(found).values())) and found.low < found.high


def test_subjects_who_differ_only_between_groups_get_the_paired_t_test():
    subject, question = np.divmod(np.arange(20 * 16), 16)
    group, rng = (subject + question) % 2, np.random.default_rng(3)
    values = rng.normal(0, 0.5, 20)[subject] * (2 * group - 1) + rng.normal(size=len(group))
    values -= np.bincount(cell := 2 * question + group, values)[cell] / 10 - 0.1 * group
    means = np.bincount(2 * subject + group, values).reshape(20, 2) / 8
    ours = group_means(values, subject, question, group).difference(0, 1)
    assert ours.statistic == approx(stats.ttest_rel(*means.T).statistic, rel=0.02)
