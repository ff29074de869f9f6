"""How far graders agree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from esbi.analysis.stats.results import TooLittleData

MIN_ANSWERS = 5


@dataclass(frozen=True)
class Agreement:
    alpha: float
    """Krippendorff's alpha for ordered grades: 1 is perfect agreement and 0 is chance."""
    exact: float
    """The chance that two graders of an answer gave it the same grade."""
    answers: int
    """How many answers have two or more grades."""


def agreement(grades: ArrayLike) -> Agreement | TooLittleData:
    """`grades` has a row for each answer and a column for each grader, NaN where not graded.

    Pass two of the columns for the agreement of that pair of graders.
    """
    table = np.atleast_2d(np.asarray(grades, float))
    table = table[np.isfinite(table).sum(1) >= 2]
    if len(table) < MIN_ANSWERS:
        return TooLittleData(f"Fewer than {MIN_ANSWERS} answers were graded by two graders.")
    scale = np.unique(table[np.isfinite(table)])
    if len(scale) < 2:
        return TooLittleData("Every grade is the same, so chance agreement cannot be ruled out.")
    counts = (table[:, :, None] == scale).sum(1)
    weighted = counts / (counts.sum(1, keepdims=True) - 1)
    coincidences = weighted.T @ counts - np.diag(weighted.sum(0))
    totals = counts.sum(0)
    ranks = np.cumsum(totals) - totals / 2
    distances = np.subtract.outer(ranks, ranks) ** 2
    by_chance = np.outer(totals, totals) / (totals.sum() - 1)
    alpha = 1 - (coincidences * distances).sum() / (by_chance * distances).sum()
    return Agreement(float(alpha), float(np.trace(coincidences) / totals.sum()), len(table))
