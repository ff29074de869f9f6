import numpy as np
import pandas as pd
import pytest
from pytest import approx

from esbi.analysis.stats.classical import paired_t, two_sample_t
from esbi.analysis.stats.items import ItemTests
from experiments.false_alarms import modelled


def responses_to(attempts, rng):
    felt = attempts.groupby(["person", "condition"])["felt"].mean().unstack()
    return 10 - 2 * felt + rng.normal(size=felt.shape)


@pytest.mark.parametrize(("paired", "t_test"), [(True, paired_t), (False, two_sample_t)])
def test_questions_that_suit_a_condition_do_not_pass_for_a_difference(paired, t_test):
    rng, ours, plain = np.random.default_rng(0), [], []
    for _ in range(20):
        responses = responses_to(attempts := modelled(400, paired, rng), rng)
        ours.append(ItemTests(attempts, paired).difference(responses, "0", "1").statistic)
        plain.append(t_test(responses["0"], responses["1"]).statistic)
    assert 0.6 < np.std(ours) < 1.35 < np.std(plain)


def test_without_ratings_or_for_an_item_asked_beforehand_it_is_the_t_test():
    responses = responses_to(attempts := modelled(12, True, rng := np.random.default_rng(1)), rng)
    plain = vars(paired_t(responses["0"], responses["1"]))
    for given in (attempts.assign(rating=3), attempts.assign(rating=np.nan), attempts[:0]):
        assert vars(ItemTests(given, True).difference(responses, "0", "1")) == approx(plain)
    assert vars(ItemTests(attempts, True).difference(responses, "0", "1", False)) == approx(plain)
    strangers = pd.DataFrame(responses.to_numpy(), responses.index + 100, responses.columns)
    assert vars(ItemTests(attempts, True).difference(strangers, "0", "1")) == approx(plain)
