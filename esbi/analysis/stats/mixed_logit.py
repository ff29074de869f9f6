"""A conditional logit whose first few coefficients vary by subject, independently and normally.

Each round replaces every subject's log-likelihood by its quadratic at the present coefficients,
and solves the linear mixed model that results: the variances by a scoring step of restricted
likelihood, the coefficients by generalised least squares. The score carries the skew term of
Laplace's approximation, without which the coefficients would be drawn towards zero.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indexes = NDArray[np.intp]

# A prior too weak to move an estimate. It keeps a coefficient that the data do not bound finite,
# with a standard error so large that it is known for what it is.
_RIDGE = 1e-3
_MAX_VARIANCE = 9.0
_MAX_STEP = 2.0
_TOLERANCE = 5e-3
_MAX_ROUNDS = 200
_POOLED_ROUNDS = 2


@dataclass(frozen=True)
class Design:
    """Alternatives in order of subject, then of choice."""

    x: Floats
    """Shaped (predictors, alternatives)."""
    chosen: NDArray[np.bool_]
    choice_starts: Indexes
    """Each choice's first alternative."""
    subject_starts: Indexes
    """Each subject's first choice."""


@dataclass(frozen=True)
class Fit:
    coefficients: Floats
    """The median subject's."""
    covariance: Floats
    pooled_covariance: Floats
    """What `covariance` would be if subjects did not differ."""
    variances: Floats
    """Between subjects, of each coefficient that varies."""
    by_subject: Floats
    """Shaped (subjects, predictors)."""


def fit(design: Design, varying: int, start: tuple[Floats, Floats] | None = None) -> Fit | None:
    """Fit with the first `varying` coefficients random; None if the estimates do not settle.

    `start` is the `by_subject` and `variances` of a fit to nearly the same data.
    """
    likelihood = _Likelihood(design)
    shape = len(design.subject_starts), len(design.x)
    by_subject, variances = start or (np.zeros(shape), np.zeros(varying))
    ridge = _RIDGE * np.eye(shape[1])
    pace, last_step = 1.0, np.zeros(shape)
    for round_ in range(_MAX_ROUNDS):
        score, information = likelihood.quadratic(by_subject, variances)
        response = score + _times(information, by_subject)
        model = _LinearModel(information, response, variances, ridge)
        settling = start is None and round_ < _POOLED_ROUNDS
        if varying and not settling:
            variances = variances + pace * (model.better_variances() - variances)
            model = _LinearModel(information, response, variances, ridge)
        step = model.by_subject - by_subject
        if np.abs(step).max() < _TOLERANCE * pace and not settling:
            pooled = np.linalg.inv(information.sum(0) + ridge)
            return Fit(model.coefficients, model.covariance, pooled, variances, model.by_subject)
        # Sparse data can swing the variances to and fro; shorter steps end that.
        swings = np.vdot(step, last_step) < -0.5 * np.vdot(last_step, last_step)
        pace = max(pace / 2, 0.1) if swings else min(pace * 1.2, 1)
        by_subject = by_subject + step * min(pace, _MAX_STEP / max(np.abs(step).max(), _MAX_STEP))
        last_step = step
    return None


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


class _Likelihood:
    def __init__(self, design: Design) -> None:
        self._subjects = [
            slice(*ends)
            for ends in pairwise([*design.choice_starts[design.subject_starts], len(design.chosen)])
        ]
        self._design = design
        self._sizes = np.diff(design.choice_starts, append=len(design.chosen))

    def _over_choice(self, values: Floats, combine: np.ufunc = np.add) -> Floats:
        """For each alternative, the sum of the values of its choice."""
        sums = combine.reduceat(values, self._design.choice_starts, axis=-1)
        return np.repeat(sums, self._sizes, axis=-1)

    def quadratic(self, by_subject: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """Each subject's score and information."""
        x, subjects = self._design.x, self._subjects
        utility = np.concatenate([b @ x[:, s] for b, s in zip(by_subject, subjects, strict=True)])
        chance = np.exp(utility - self._over_choice(utility, np.maximum))
        chance /= self._over_choice(chance)
        centred = x - self._over_choice(x * chance)
        weighted = centred * chance
        information = np.array([weighted[:, s] @ centred[:, s].T for s in subjects])
        residual = self._design.chosen.astype(float)
        if variances.any():
            k = len(variances)
            shrink = np.eye(k) + variances[:, None] * information[:, :k, :k]
            doubts = np.linalg.inv(shrink) * variances
            spread = np.hstack([d @ centred[:k, s] for d, s in zip(doubts, subjects, strict=True)])
            residual -= (spread * weighted[:k]).sum(0) / 2
        return np.array([centred[:, s] @ residual[s] for s in subjects]), information


class _LinearModel:
    """The mixed model in which each subject's log-likelihood is quadratic."""

    def __init__(
        self, information: Floats, response: Floats, variances: Floats, ridge: Floats
    ) -> None:
        self._variances = variances
        between = np.zeros(len(ridge))
        between[: len(variances)] = variances
        discount = np.linalg.inv(np.eye(len(ridge)) + information * between)
        self._weights = discount @ information
        pull = _times(discount, response)
        self.covariance = np.linalg.inv(self._weights.sum(0) + ridge)
        self.coefficients = self.covariance @ pull.sum(0)
        self._residuals = pull - self._weights @ self.coefficients
        self.by_subject = self.coefficients + between * self._residuals

    def better_variances(self) -> Floats:
        """One step of Fisher scoring, kept within bounds."""
        k = len(self._variances)
        rows = self._weights[:, :k]
        own = rows[:, :, :k]
        shared = rows @ self.covariance @ rows.transpose(0, 2, 1)
        score = (self._residuals[:, :k] ** 2).sum(0) - (own - shared).sum(0).diagonal()
        across = self.covariance @ (rows.transpose(1, 2, 0) @ rows.transpose(1, 0, 2))
        information = (own**2 - 2 * own * shared).sum(0) + np.einsum("aij,bji->ab", across, across)
        information += _RIDGE * np.eye(k)
        variances = self._variances.copy()
        # Coordinate ascent on the quadratic honours the bounds, which a plain solve would not.
        for _ in range(8):
            for j in range(k):
                slope = score[j] - information[j] @ (variances - self._variances)
                variances[j] = min(max(variances[j] + slope / information[j, j], 0), _MAX_VARIANCE)
        return variances
