"""A conditional logit with crossed random effects, fitted by Laplace's approximation.

The first few coefficients vary between subjects and between questions, and each row has an appeal
of its own for each question. All these effects are normal and independent.

Each round replaces the log-likelihood by a quadratic, and takes one step in the effects and one in
their variances. The scores are exact. The curvature is simplified in two ways, which keep the work
in proportion to the data: choices in like lists share one normalising constant, and the subjects'
effects meet the questions' only through the coefficients and a discount on each row.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from esbi.analysis.stats.design import Design, Indexes
from esbi.analysis.stats.variances import Floats, Uncertainty, scoring_step

# A prior too weak to move an estimate. It keeps a coefficient that the data do not bound finite,
# with a standard error so large that it is known for what it is.
_RIDGE = 1e-3
_MAX_VARIANCE = 9.0
_MAX_STEP = 2.0
_TOLERANCE = 1e-2
_MAX_ROUNDS = 300


class _State(NamedTuple):
    """Effects come in pairs: the mode, and the mode moved by the skew of its posterior."""

    coefficients: Floats
    subject_variances: Floats
    question_variances: Floats
    row_variance: Floats
    subjects: Floats
    questions: Floats
    rows: Floats

    def flat(self) -> Floats:
        return np.concatenate(self, axis=None)

    def holding(self, flat: Floats) -> "_State":
        ends = pairwise(np.cumsum([0, *(part.size for part in self)]))
        parts = [flat[a:b].reshape(part.shape) for (a, b), part in zip(ends, self, strict=True)]
        for variances in parts[1:4]:
            np.clip(variances, 0, _MAX_VARIANCE, out=variances)
        return _State(*parts)


@dataclass(frozen=True)
class Fit:
    state: _State
    """The median subject's coefficients for the median question, and the variances."""
    covariance: Floats
    pooled_covariance: Floats
    """What `covariance` would be if subjects, questions and rows did not differ."""
    uncertainties: tuple[Uncertainty, ...]
    doubt: float
    """The standard deviation that is left in a row's appeal, in the average choice."""


def fit(design: Design, start: Fit | None = None) -> Fit | None:
    """None if the estimates do not settle. `start` is a fit to much the same data and `shape`."""
    likelihood = _Likelihood(design)
    state = start.state if start else likelihood.origin()
    leading = sum(part.size for part in state[:4])
    pace, last_step = 1.0, np.zeros_like(state.flat())
    for round_ in range(_MAX_ROUNDS):
        found = likelihood.improved(state, hold_variances=not (start or round_))
        here = state.flat()
        step = found.state.flat() - here
        if max(np.abs(step[:leading]).max(), np.abs(step).max() / 10) < _TOLERANCE:
            return found
        step = step.clip(-_MAX_STEP, _MAX_STEP)
        # Sparse data can swing the variances to and fro; shorter steps end that.
        swings = step @ last_step < -0.5 * last_step @ last_step
        pace = max(pace * 0.6, 0.1) if swings else min(pace * 1.2, 1)
        state, last_step = state.holding(here + pace * step), step
    return None


class _Likelihood:
    def __init__(self, design: Design) -> None:
        self._design = design
        subjects, questions, rows, lists, k = design.shape
        size, starts = len(design.chosen), design.choice_starts
        self._sizes = np.diff(starts, append=size)
        self._choice = np.arange(len(starts)).repeat(self._sizes)
        # The largest arrays of a round are made once, as fresh memory is slow to come by.
        self._centred, self._weighted = np.empty(design.x.shape), np.empty(design.x.shape).T
        bounds = np.searchsorted(design.subject, np.arange(subjects + 1))
        self._of_subject = [slice(*ends) for ends in pairwise(bounds.tolist())]
        self._row = design.question * rows + design.row
        self._list_row = (design.question * lists + design.list) * rows + design.row
        self._subject_row = pd.factorize(design.subject * questions * rows + self._row)[0]
        # Rows are of a few kinds, by their sources, so slopes are looked up rather than multiplied.
        kind = pd.factorize(design.x[:, :k] @ 2.0 ** np.arange(k))[0]
        self._kinds = np.zeros((kind.max() + 1, k))
        self._kinds[kind] = design.x[:, :k]
        self._subject_kind = design.subject * len(self._kinds) + kind
        ones, each = np.ones(size), np.arange(size + 1)
        self._by_choice = csr_array((ones, each[:-1], np.append(starts, size)))
        self._choice_rows = csr_array(
            (ones, self._row, self._by_choice.indptr), (len(starts), questions * rows)
        )
        self._by_row = csc_array((ones, self._row, each), (questions * rows, size))
        self._members = (self._by_row @ design.x[:, :k] > 0).reshape(questions, rows, k) * 1.0

    def origin(self) -> _State:
        subjects, questions, rows, _, k = self._design.shape
        effects = (2, subjects, k), (2, questions, k), (2, questions, rows)
        return _State(*map(np.zeros, (self._design.x.shape[1], k, k, 1, *effects)))

    def _over_choice(self, values: Floats, combine: np.ufunc = np.add) -> Floats:
        """For each alternative, the sum of the values of its choice."""
        return combine.reduceat(values, self._design.choice_starts).repeat(self._sizes)

    def _utility(self, subjects: Floats, questions: Floats, rows: Floats) -> Floats:
        rows = rows + _times(self._members, questions)
        return rows.take(self._row) + (subjects @ self._kinds.T).take(self._subject_kind)

    def improved(self, state: _State, hold_variances: bool) -> Fit:
        design, (subjects, questions, rows, lists, k) = self._design, self._design.shape
        x, ridge = design.x, _RIDGE * np.eye(design.x.shape[1])
        utility = x @ state.coefficients + self._utility(*(pair[0] for pair in state[4:]))
        chance = np.exp(utility - self._over_choice(utility, np.maximum))
        chance /= self._over_choice(chance)
        self._by_choice.data = self._by_row.data = self._choice_rows.data = chance
        centred, weighted = self._centred, self._weighted
        (self._by_choice @ x).take(self._choice, axis=0, out=centred, mode="clip")
        np.subtract(x, centred, out=centred)
        information = np.multiply(centred.T, chance, out=weighted) @ centred + ridge

        by_row = _Rows(
            _sums(self._list_row, chance, questions, lists, rows),
            (self._by_row @ centred).reshape(questions, rows, -1),
            self._members,
            self._choice_rows,
            state.row_variance[0],
        )
        by_question = _Slopes(*by_row.for_slopes(), information - by_row.absorbed, state[2])
        # What a subject did with a row that few others met may be the row's appeal.
        own_chance = np.bincount(self._subject_row, chance).take(self._subject_row)
        row_doubt = by_row.doubt.take(self._row)
        discount = 1 - own_chance * row_doubt
        weighted *= discount
        grams = np.array([weighted[:, s] @ centred[s] for s in self._of_subject])
        alike = grams.sum(0) + ridge
        by_subject = _Slopes(grams[:, :k, :k], grams[:, :k], alike, state.subject_variances)

        spread = by_row.spread(by_question.doubts).take(self._list_row)
        if state.subject_variances.any():
            doubts = zip(self._of_subject, by_subject.doubts, strict=True)
            leaning = np.concatenate([centred[s, :k] @ doubt for s, doubt in doubts])
            spread += np.einsum("ij,ij->i", leaning, centred[:, :k]) * discount**2
        skew = chance * (spread / 2 + self._utility(*(pair[1] - pair[0] for pair in state[4:])))
        residual: Floats = design.chosen - chance
        residuals = np.array([residual, residual - skew + chance * self._over_choice(skew)])

        score = residuals @ x - _RIDGE * state.coefficients
        of_kinds = [_sums(self._subject_kind, r, subjects, len(self._kinds)) for r in residuals]
        of_rows = np.array([_sums(self._row, r, questions, rows) for r in residuals])
        of_slopes, explained = by_row.respond(of_rows, state.rows, state.questions)
        question_step = by_question.respond(of_slopes, score - explained)
        of_subjects = of_kinds @ self._kinds + _times(grams[:, :k, :k], state.subjects)
        undone = state.subjects.reshape(2, -1) @ _flat(grams[:, :k])
        subject_step = by_subject.respond(of_subjects, score + undone)

        # Subjects and questions each add their own part to the estimate and to its variance.
        if_alike = np.linalg.inv(alike)
        covariance = by_question.covariance + by_subject.covariance - if_alike
        steps = question_step + subject_step - score @ if_alike
        # The skewed score moves the coefficients, and the modes must follow them.
        force = np.linalg.solve(covariance, (steps[1] - steps).T).T
        question_step += force @ by_question.covariance
        subject_step += force @ by_subject.covariance
        subject_variances, subject_effects = by_subject.improved(subject_step, hold_variances)
        question_variances, slopes = by_question.improved(question_step, hold_variances)
        row_variance, appeals = by_row.improved(question_step, slopes, by_question, hold_variances)
        variances = subject_variances, question_variances, row_variance
        return Fit(
            _State(state.coefficients + steps[1], *variances, subject_effects, slopes, appeals),
            covariance,
            np.linalg.inv(information),
            (by_subject.uncertainty, by_question.uncertainty),
            float(np.sqrt((chance * (1 - chance)) @ row_doubt / len(design.choice_starts))),
        )


def _sums(labels: Indexes, values: Floats, *shape: int) -> Floats:
    return np.asarray(np.bincount(labels, values, math.prod(shape)), float).reshape(shape)


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


def _flat(stack: Floats) -> Floats:
    return stack.reshape(-1, stack.shape[-1])


def _squares(residuals: Floats) -> Floats:
    """Of the mode, with the first-order part of the skew, as Laplace's approximation has it."""
    return residuals[0] * (2 * residuals[1] - residuals[0])


class _Slopes:
    """The linear mixed model in which each subject, or each question, has slopes of its own."""

    def __init__(self, own: Floats, cross: Floats, information: Floats, variances: Floats) -> None:
        """Each unit's information on its slopes, and on those against the coefficients."""
        self._variances = variances
        self._discount = np.linalg.inv(np.eye(len(variances)) + own * variances)
        self._own, self._cross = self._discount @ own, self._discount @ cross
        self.doubts = variances[:, None] * self._discount
        self.leaning = variances[:, None] * self._cross
        self.covariance = np.linalg.inv(information - _flat(cross).T @ _flat(self.leaning))

    def respond(self, response: Floats, score: Floats) -> Floats:
        """The step in the coefficients."""
        self._pull = _times(self._discount, response)
        return (score - response.reshape(2, -1) @ _flat(self.leaning)) @ self.covariance

    def improved(self, step: Floats, hold: bool) -> tuple[Floats, Floats]:
        """The variances after a step of restricted likelihood, and the slopes that they give."""
        own, cross, before = self._own, self._cross, self._variances
        residuals = self._pull - _times(cross, step[:, None])
        reach = cross @ self.covariance
        shared = reach @ cross.mT
        score = _squares(residuals).sum(0) - (own - shared).sum(0).diagonal()
        across = reach.transpose(1, 2, 0) @ cross.transpose(1, 0, 2)
        information = (own**2 - 2 * own * shared).sum(0) + np.einsum("aij,bji->ab", across, across)
        information += _RIDGE * np.eye(len(before))
        after = before if hold else scoring_step(before, score, information, _MAX_VARIANCE)
        slopes = reach.transpose(1, 2, 0) @ reach.transpose(1, 0, 2)
        self.uncertainty = Uncertainty(after, slopes, information)
        change = np.linalg.inv(np.eye(len(before)) + own * (after - before))
        return after, after * _times(change, residuals)


class _Rows:
    """The linear mixed model in which each row has an appeal for each question.

    A question's information on its rows is a diagonal less one outer product for each list, so
    Woodbury's identity inverts it in a space no larger than the number of lists.
    """

    def __init__(
        self, expected: Floats, cross: Floats, members: Floats, chances: csr_array, variance: float
    ) -> None:
        """`expected` clicks are (questions, lists, rows); the rest (questions, rows, …)."""
        self._expected, self._members, self._variance = expected, members, variance
        self._full_cross = cross
        self._of_row = expected.sum(1)
        self._of_list = np.maximum(expected.sum(2), 1)
        self._shrink = 1 / (1 + variance * self._of_row)
        self._shrunk = shrunk = expected * self._shrink[:, None]
        lists = self._of_list[:, None] * np.eye(expected.shape[1]) - variance * shrunk @ expected.mT
        self._list_doubts = np.linalg.inv(lists)
        self._through_lists = self._list_doubts @ shrunk
        self._shared = np.einsum("qlr,qlr->qr", shrunk, self._through_lists)
        self.doubt = variance * self._shrink
        both = self._discounted(np.concatenate([cross, self._informed(members)], axis=2))
        self._cross, self._slopes = np.split(both, [cross.shape[2]], axis=2)
        # Choices in one list differ a little. That counts here, where two large sums nearly cancel.
        exact = chances @ _flat(self._cross)
        rough = _flat(expected @ self._cross / np.sqrt(self._of_list)[..., None])
        self.absorbed = variance * _flat(cross).T @ _flat(self._cross)
        self.absorbed += variance**2 * (exact.T @ exact - rough.T @ rough)
        excess = _sums(chances.indices, chances.data**2, *self._of_row.shape)
        excess -= np.einsum("qlr,qlr->qr", expected, expected / self._of_list[..., None])
        self._own = self._of_row * self._shrink - self._shared - excess * self._shrink**2

    def _informed(self, values: Floats) -> Floats:
        means = self._expected @ values / self._of_list[..., None]
        return self._of_row[..., None] * values - self._expected.mT @ means

    def _discounted(self, values: Floats) -> Floats:
        through = self._through_lists.mT @ (self._variance * (self._shrunk @ values))
        return self._shrink[..., None] * values + through

    def for_slopes(self) -> tuple[Floats, Floats]:
        return self._members.mT @ self._slopes, self._members.mT @ self._cross

    def spread(self, slope_doubts: Floats) -> Floats:
        """The posterior variance of a row's utility against its list's, but for a constant."""
        leaning = self._slopes / np.maximum(self._of_row, 1e-9)[..., None]
        own = self.doubt + self._variance**2 * self._shared
        own += np.einsum("qrk,qrk->qr", leaning @ slope_doubts, leaning)
        return own[:, None] - 2 * self._variance * self._through_lists

    def respond(self, score: Floats, rows: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """The response of the questions' slopes, and the coefficients' score that rows explain."""
        effects = rows.transpose(1, 2, 0) + self._members @ slopes.transpose(1, 2, 0)
        response = score.transpose(1, 2, 0) + self._informed(effects)
        self._pull = self._discounted(response)
        explained = self._variance * _flat(response).T @ _flat(self._cross)
        explained -= _flat(effects).T @ _flat(self._full_cross)
        return (self._members.mT @ self._pull).transpose(2, 0, 1), explained

    def improved(
        self, step: Floats, slopes: Floats, by_question: _Slopes, hold: bool
    ) -> tuple[Floats, Floats]:
        """The variance after a step of restricted likelihood, and the appeals that it gives."""
        residuals = self._pull - self._cross @ step.T - self._slopes @ slopes.transpose(1, 2, 0)
        residuals = residuals.transpose(2, 0, 1)
        own = self._own
        cross = _flat(self._cross - self._slopes @ by_question.leaning)
        shared = np.vdot(self._slopes.mT @ self._slopes, by_question.doubts)
        shared += np.vdot(cross.T @ cross, by_question.covariance)
        score = _squares(residuals).sum() - own.sum() + shared
        change = 0 if hold else score / (np.vdot(own, own) + _RIDGE)
        after = np.clip([self._variance + change], 0, min(self._variance + 1, _MAX_VARIANCE))
        return after, after * residuals / (1 + own * (after - self._variance))
