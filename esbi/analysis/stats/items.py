"""Comparing conditions on an item of a questionnaire, allowing for other questions too.

A t-test of the responses allows for other subjects only. If the study's questions happen to suit
one condition, every subject likes that one better, and more subjects only make the test surer.
A response is about a whole block, so it cannot show what each question adds, but the ratings of
difficulty can. Their doubt is carried over by the slope of the responses on difficulty.
"""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from esbi.analysis.stats.classical import paired_t, two_sample_t
from esbi.analysis.stats.means import TOO_FEW, GroupMeans, group_means
from esbi.analysis.stats.results import Difference, TooLittleData
from esbi.analysis.stats.variances import t_test

_BLOCK = ["person", "condition"]
_ROUNDING = 1e-9


class ItemTests:
    def __init__(self, attempts: pd.DataFrame, paired: bool) -> None:
        """`attempts` has the columns person, condition, question and rating."""
        self._paired, rated = paired, attempts.dropna(subset="rating")
        codes = (pd.factorize(rated[name])[0] for name in ("person", "question", "condition"))
        model = group_means(rated["rating"], *codes) if len(rated) else TOO_FEW
        self._suiting = model.suiting if isinstance(model, GroupMeans) else 0.0
        self._questions = rated.groupby("condition")["question"].nunique()
        mixes = rated.groupby(_BLOCK)["question"].agg(frozenset)
        # One subject's ratings are noisy, which flattens the slope. Everyone's are not, but they
        # tell blocks apart only if those hold many different mixes of questions.
        if paired and 2 * mixes.nunique() > len(mixes):
            by_question = rated.groupby(["condition", "question"])["rating"]
            rated = rated.assign(rating=by_question.transform("mean"))
        self._difficulty = rated.groupby(_BLOCK)["rating"].mean().unstack()

    def difference(
        self, responses: pd.DataFrame, first: str, second: str, about_questions: bool = True
    ) -> Difference | TooLittleData:
        """`responses` has a row for each person and a column for each condition."""
        test = (paired_t if self._paired else two_sample_t)(responses[first], responses[second])
        questions = self._questions.reindex([first, second], fill_value=0)
        if isinstance(test, TooLittleData) or not about_questions or questions.min() < 2:
            return test
        of_subjects = ((test.high - test.estimate) / stdtrit(test.df, 0.975)) ** 2
        of_questions = self._slope(responses) ** 2 * self._suiting * (1 / questions).sum()
        variance = of_subjects + of_questions
        df = variance**2 / (of_subjects**2 / test.df + of_questions**2 / (questions.min() - 1))
        reach = stdtrit(df, 0.975) * (error := math.sqrt(variance))
        ends = {"low": test.estimate - reach, "high": test.estimate + reach}
        return Difference(**vars(t_test(test.estimate, error, df)), **ends, d=test.d)

    def _slope(self, responses: pd.DataFrame) -> float:
        """Within conditions and, if subjects met several, within subjects."""
        blocks = pd.DataFrame({"y": responses.stack(), "x": self._difficulty.stack()}).dropna()
        conditions = pd.get_dummies(blocks.index.get_level_values(1), dtype=float)
        table = pd.DataFrame(np.column_stack([blocks, conditions]), blocks.index)
        if self._paired:
            table -= table.groupby(level=0).transform("mean")
        both, design = np.hsplit(table.to_numpy(float), [2])
        y, x = (both - design @ np.linalg.lstsq(design, both, _ROUNDING)[0]).T
        return float(x @ y / (x @ x)) if x @ x > _ROUNDING else 0.0
