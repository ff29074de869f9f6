"""Means of groups of attempts, from a linear mixed model with crossed subjects and questions.

An attempt's value is its group's mean plus five normal parts: the subject's, the subject's in that
group, the question's, the question's in that group, and a residual. The variances come from
restricted likelihood, by average information.

A subject's or a question's parts in the groups add up to zero. Were they independent, whoever
differs between groups would have to differ overall too, and where that is not so the fit would
understate the first variance, on which every comparison rests.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from esbi.analysis.stats.results import Difference, Mean, TooLittleData
from esbi.analysis.stats.variances import (
    Floats,
    Uncertainty,
    degrees_of_freedom,
    scoring_step,
    t_test,
)

MIN_SUBJECTS = 2
MIN_QUESTIONS = 2
TOO_FEW = TooLittleData(
    f"The model needs {MIN_SUBJECTS} subjects and {MIN_QUESTIONS} questions in each group."
)

# Values are scaled to a variance of 1.
_START = np.array([0.15, 0.05, 0.15, 0.05, 0.6])
_LEAST_RESIDUAL = 1e-4
_LEAST_SPREAD = 0.1
_MAX_VARIANCE = 100.0
_RIDGE = 1e-3
_TOLERANCE = 2e-3
_MAX_ROUNDS = 200


@dataclass(frozen=True)
class GroupMeans:
    means: Floats
    covariance: Floats
    sd: float
    """Of one attempt, over subjects and questions."""
    suiting: float
    """The variance of how well one question suits one group."""
    uncertainty: Uncertainty
    spreads: Floats
    """Each group's variance, as a multiple of that within all the groups."""
    sizes: Floats

    def mean(self, group: int) -> Mean:
        estimate, error, df = self._contrast(np.eye(len(self.means))[group])
        reach = stdtrit(df, 0.975) * error
        return Mean(estimate, estimate - reach, estimate + reach)

    def difference(self, first: int, second: int) -> Difference:
        unit = np.eye(len(self.means))
        estimate, error, df = self._contrast(unit[first] - unit[second])
        reach, test = stdtrit(df, 0.975) * error, t_test(estimate, error, df)
        ends = {"low": estimate - reach, "high": estimate + reach}
        return Difference(**vars(test), **ends, d=estimate / self.sd)

    def _contrast(self, contrast: Floats) -> tuple[float, float, float]:
        variance = float(contrast @ self.covariance @ contrast)
        df = degrees_of_freedom(contrast, variance, [self.uncertainty])
        # The model takes all groups to vary alike. As in Welch's test, the smaller counts for more.
        variance *= float(np.average(self.spreads, weights=contrast**2 / self.sizes))
        return float(contrast @ self.means), math.sqrt(variance), df


def group_means(
    values: ArrayLike, subjects: ArrayLike, questions: ArrayLike, groups: ArrayLike
) -> GroupMeans | TooLittleData:
    """Each argument has an entry for each attempt, and the groups are numbered from 0."""
    y, group = np.asarray(values, float), np.asarray(groups)
    subject, question = (np.unique(each, return_inverse=True)[1] for each in (subjects, questions))
    shape = tuple(each.max(initial=0) + 1 for each in (subject, group, question))
    cell = np.ravel_multi_index((subject, group, question), shape)
    counts = np.bincount(cell, minlength=math.prod(shape)).reshape(shape)
    met = counts > 0
    if met.any(2).sum(0).min() < MIN_SUBJECTS or met.any(0).sum(1).min() < MIN_QUESTIONS:
        return TOO_FEW
    if all(np.ptp(y[group == each]) <= 1e-12 * np.abs(y).max() for each in range(shape[1])):
        return TooLittleData("The values do not vary.")
    centre, scale = y.mean(), y.std()
    # Someone who took a question twice has the mean of the two.
    table = np.bincount(cell, (y - centre) / scale, counts.size).reshape(shape) / (counts + ~met)
    if not (fit := _fit(table, met * 1.0)):
        return TooLittleData("The values are too few for the model to settle.")
    means, covariance, (variances, slopes, information) = fit
    uncertainty = Uncertainty(variances, slopes * scale**2, information)
    sd = scale * math.sqrt(variances.sum() - variances[[1, 3]].sum() / shape[1])
    sizes, within = np.transpose(
        [(len(v), v.var()) for v in (y[group == g] for g in range(shape[1]))]
    )
    spreads = np.maximum(within / np.average(within, weights=sizes), _LEAST_SPREAD)
    means, covariance, suiting = centre + scale * means, covariance * scale**2, variances[3]
    return GroupMeans(means, covariance, sd, suiting * scale**2, uncertainty, spreads, sizes)


def _fit(table: Floats, met: Floats) -> tuple[Floats, Floats, Uncertainty] | None:
    """Both are shaped (subjects, groups, questions)."""
    _, groups, questions = table.shape
    # A part that the design cannot tell from another is left to that other.
    apart = np.array([1, met.any(2).sum(1).max() > 1, 1, met.any(0).sum(0).max() > 1, 1], bool)
    variances, pace, last_step = _START * apart, 1.0, np.zeros(len(_START))
    by_subject = np.array([np.ones((groups, groups)), np.eye(groups) - 1 / groups])
    by_cell = np.array([np.kron(pattern, np.eye(questions)) for pattern in by_subject])
    for _ in range(_MAX_ROUNDS):
        model = _Model(met, variances, by_subject, by_cell)
        residuals = model.projected(table)
        spread = _spread(residuals, met)
        rows = spread.reshape(len(spread), -1)
        score = (rows @ residuals.ravel() - model.traces()) * apart
        information = rows @ model.projected(spread).reshape(rows.shape).T
        information = information * np.outer(apart, apart) + _RIDGE * np.eye(len(apart))
        step = scoring_step(variances, score, information, _MAX_VARIANCE) - variances
        step[-1] = max(step[-1], max(variances[-1] / 4, _LEAST_RESIDUAL) - variances[-1])
        if np.abs(step).max() < _TOLERANCE * variances.sum():
            weights = model.weights()
            flat = weights.reshape(groups, -1)
            slopes = _spread(weights, met).reshape(len(apart), groups, -1) @ flat.T
            uncertainty = Uncertainty(variances, slopes, information)
            return flat @ table.ravel(), model.covariance, uncertainty
        pace = max(pace / 2, 0.05) if step @ last_step < -0.5 * last_step @ last_step else pace
        variances, last_step = variances + pace * step, step
    return None


def _spread(tables: Floats, met: Floats) -> Floats:
    """Each of the five parts' covariance, at a variance of 1, times the tables."""
    parts = []
    for others in (-1, -3):
        in_group = tables.sum(others, keepdims=True)
        overall = in_group.sum(-2, keepdims=True)
        parts += [overall, in_group - overall / met.shape[1]]
    return np.array([each * met for each in (*parts, tables)])


class _Model:
    """Inverts the attempts' covariance by subject, and then over (group, question) cells."""

    def __init__(self, met: Floats, variances: Floats, by_subject: Floats, by_cell: Floats) -> None:
        _, groups, questions = met.shape
        self._met, self._variances, self._patterns = met, variances, (by_subject, by_cell)
        self._residual = residual = variances[-1]
        own = variances[0] * by_subject[0] + variances[1] * by_subject[1]
        self._counts = met.sum(2)[:, None] * np.eye(groups)
        self._pooling = np.linalg.inv(residual * np.eye(groups) + own @ self._counts) @ own
        self._cells = (np.eye(groups)[:, :, None] * met[:, None]).reshape(len(met), groups, -1)
        self._pooled = self._pooling @ self._cells
        shared = np.concatenate(self._cells).T @ np.concatenate(self._pooled)
        self._weight = weight = (np.diag(met.sum(0).ravel()) - shared) / residual
        cells = variances[2] * by_cell[0] + variances[3] * by_cell[1]
        discount = np.linalg.inv(np.eye(len(cells)) + cells @ weight)
        of_group = np.eye(groups).repeat(questions, axis=0)
        self._leaning = discount @ of_group
        self.covariance = np.linalg.inv(of_group.T @ weight @ self._leaning)
        self._doubt = discount @ cells + self._leaning @ self.covariance @ self._leaning.T

    def _within_subjects(self, tables: Floats) -> Floats:
        pooled = self._pooling @ tables.sum(-1, keepdims=True)
        return (tables - pooled * self._met) / self._residual

    def _from_cells(self, cells: Floats) -> Floats:
        shape = *cells.shape[:-1], 1, *self._met.shape[1:]
        return self._within_subjects(cells.reshape(shape) * self._met)

    def projected(self, tables: Floats) -> Floats:
        """Times the inverse covariance, with the groups' means taken out."""
        weighted = self._within_subjects(tables)
        sums = weighted.sum(-3).reshape(*tables.shape[:-3], -1)
        return weighted - self._from_cells(sums @ self._doubt)

    def weights(self) -> Floats:
        """For each group, what each attempt counts towards its mean."""
        return self._from_cells(self.covariance @ self._leaning.T)

    def traces(self) -> Floats:
        counts, weight, (by_subject, by_cell) = self._counts, self._weight, self._patterns
        reach = (self._cells - counts @ self._pooled) / self._residual
        own = (counts - counts @ self._pooling @ counts) / self._residual
        of_subjects = (own - reach @ self._doubt @ reach.mT).sum(0)
        of_cells = weight - weight @ self._doubt @ weight
        traces = [*(by_subject * of_subjects).sum((1, 2)), *(by_cell * of_cells).sum((1, 2))]
        free = self._met.sum() - len(self.covariance)
        return np.array([*traces, (free - self._variances[:-1] @ traces) / self._residual])
