"""The choice model: which sources' terms subjects choose, among the rows that they saw."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from threadpoolctl import threadpool_limits

from esbi.analysis.stats import mixed_logit
from esbi.analysis.stats.choices import (
    CONTROLS,
    FORM,
    heads_credited,
    without_heads,
)
from esbi.analysis.stats.design import Design, choice_design
from esbi.analysis.stats.mixed_logit import Fit
from esbi.analysis.stats.results import Odds, TooLittleData
from esbi.analysis.stats.variances import Floats, degrees_of_freedom, t_test

MIN_SUBJECTS = 3
MIN_CHOICES = 20
_MAX_ERROR = 3.0
"""The standard error of log-odds beyond which the data have set no bound."""
_WIDENING = 1 / 8
"""Laplace's approximation understates every spread while rows' appeals are poorly known. Errors are
widened by this share of the doubt that is left in them, which was set on simulated studies."""
_INSIDE = 0.9
"""The share of a source's seen rows in another, above which it counts as part of that other."""
_ONE_SOURCE_VARIANCE = 0.05
_NEARLY_ALL = 0.8
"""A source with more than this share of the seen terms leaves too few outside it to judge by."""

Heads = Literal["own", "dropped", "credited"]
Preference = dict[tuple[str, str], Odds | TooLittleData]


@dataclass(frozen=True)
class ChoiceModel:
    preference: Preference
    """For each ordered pair of sources, the median subject's odds of choosing a seen term of the
    first against one of the second that is like it in every other predictor."""
    effects: dict[str, Odds | TooLittleData]
    """For each predictor, the factor by which one unit multiplies a row's odds. A unit of
    "position" is twice as far down; "head" is a head row against the average seen term."""
    subject_sd: dict[str, float]
    """For each source, the standard deviation between subjects of its log-odds."""
    question_sd: dict[str, float]
    """Likewise between questions."""
    term_sd: float
    """The standard deviation of a row's own appeal for a question, in log-odds."""
    choices: int
    subjects: int
    questions: int
    notices: list[str]
    """A sentence for each source that lies inside another, and each predictor that varies within
    one source only."""
    enclosed: list[tuple[str, str]]
    """Each source that holds another, and that other. The first is then the pair's baseline."""


def fit_choices(
    choices: pd.DataFrame, sources: Sequence[str], heads: Heads = "own", form: bool = False
) -> ChoiceModel | TooLittleData:
    """Fit the model to a `choices_frame`, or to any selection of its whole choices.

    Head rows have their `own` coefficient, are `dropped` along with the clicks on them, or are
    `credited` to the bare noun. `form` makes it the second model, with words and prepositions.
    """
    if heads != "own":
        choices = without_heads(choices) if heads == "dropped" else heads_credited(choices)
    controls = (*CONTROLS, *FORM) if form else CONTROLS
    design = choice_design(choices, sources, controls)
    fit = _fit(design)
    if isinstance(fit, TooLittleData):
        return fit
    state, enclosed = fit.state, _enclosed(design, fit, sources)
    return ChoiceModel(
        _preference(design, fit, sources),
        _effects(design, fit, len(sources), controls),
        dict(zip(sources, np.sqrt(state.subject_variances).tolist(), strict=False)),
        dict(zip(sources, np.sqrt(state.question_variances).tolist(), strict=False)),
        math.sqrt(state.row_variance[0]),
        len(design.choice_starts),
        design.shape.subjects,
        design.shape.questions,
        _enclosures(enclosed) + _confined_predictors(design, sources, controls),
        enclosed,
    )


def preference_only(choices: pd.DataFrame, sources: Sequence[str]) -> Preference:
    """The headline model's `preference`, for those who fit it many times."""
    design = choice_design(choices, sources, CONTROLS)
    return _preference(design, _fit(design), sources)


def leave_one_question_out(choices: pd.DataFrame, sources: Sequence[str]) -> dict[str, Preference]:
    """For each question's id, the headline model's `preference` when fitted without it.

    Empty if the model cannot be fitted even with every question.
    """
    design = choice_design(choices, sources, CONTROLS)
    if isinstance(whole := _fit(design), TooLittleData):
        return {}

    def without(number: int) -> tuple[str, Preference]:
        rest = design.without(number)
        return str(design.questions[number]), _preference(rest, _fit(rest, whole), sources)

    # NumPy lets another thread run. More than two would cost more memory than they save time.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as pool:
        return dict(sorted(pool.map(without, range(len(design.questions)))))


def _fit(design: Design, start: Fit | None = None) -> Fit | TooLittleData:
    choices, subjects = len(design.choice_starts), design.subjects_of(slice(None))
    if choices < MIN_CHOICES or subjects < MIN_SUBJECTS:
        return TooLittleData(
            f"The model needs {MIN_CHOICES} choices by {MIN_SUBJECTS} or more subjects;"
            f" it has {choices} by {subjects}."
        )
    fit = mixed_logit.fit(design, start)
    return fit or TooLittleData("The choices are too few or too one-sided for the model to settle.")


def _preference(design: Design, fit: Fit | TooLittleData, sources: Sequence[str]) -> Preference:
    preference: Preference = {}
    for (a, first), (b, second) in combinations(enumerate(sources), 2):
        odds = fit if isinstance(fit, TooLittleData) else _pair(design, fit, {a: first, b: second})
        preference[first, second] = preference[second, first] = odds
        if isinstance(odds, Odds):
            preference[second, first] = Odds(1 / odds.odds, 1 / odds.high, 1 / odds.low, odds.p)
    return preference


def _pair(design: Design, fit: Fit, pair: dict[int, str]) -> Odds | TooLittleData:
    member = design.x.T[list(pair)] > 0
    both = " and ".join(pair.values())
    for name, rows in zip(pair.values(), member, strict=True):
        if not rows.any():
            return TooLittleData(f"No term of {name} was seen.")
    if (member[0] == member[1]).all():
        return TooLittleData(f"{both} have the same seen terms.")
    offered = np.logical_or.reduceat([*member, member[0] != member[1]], design.choice_starts, 1)
    subjects = design.subjects_of(np.flatnonzero(offered.all(0)))
    if subjects < MIN_SUBJECTS:
        return TooLittleData(f"Fewer than {MIN_SUBJECTS} subjects saw {both} in the same list.")
    for name, rows in zip(pair.values(), member, strict=True):
        if not rows[design.chosen].any():
            return TooLittleData(f"No term of {name} was chosen, so the odds have no bound.")
    a, b = pair
    unit = np.eye(design.x.shape[1])
    contrast = unit[a] * (not _encloses(design, fit, a, b))
    contrast -= unit[b] * (not _encloses(design, fit, b, a))
    return _odds(fit, contrast) or TooLittleData(
        f"The choices set no bound on the odds of {both}: they all went one way,"
        " or the sources cannot be told apart from another predictor."
    )


def _encloses(design: Design, fit: Fit, outer: int, inner: int) -> bool:
    """Whether the inner source's terms can be judged only as terms that are in the outer too."""
    unit = np.eye(design.x.shape[1])
    inside, around = design.x[:, inner], design.x[:, outer]
    return (
        not _bounded(fit, unit[outer] - unit[inner])
        and _bounded(fit, unit[inner])
        and inside @ around > _INSIDE * inside.sum()
        and around.sum() > inside.sum()
    )


def _bounded(fit: Fit, contrast: Floats) -> bool:
    return bool(contrast @ fit.pooled_covariance @ contrast <= _MAX_ERROR**2)


def _effects(
    design: Design, fit: Fit, sources: int, controls: Sequence[str]
) -> dict[str, Odds | TooLittleData]:
    end = sources + 1 + len(controls)
    contrasts, totals = np.eye(design.x.shape[1])[sources:end], design.x.sum(0)
    contrasts[0, end:] = totals[end:] / max(totals[sources], 1)
    contrasts[0, :sources] = -totals[:sources] / max(len(design.x) - totals[sources], 1)
    unknown = TooLittleData(
        "The predictor never varies by itself within a list, or every choice went one way."
    )
    return {
        name: _odds(fit, contrast) or unknown
        for name, contrast in zip(("head", *controls), contrasts, strict=True)
    }


def _odds(fit: Fit, contrast: Floats) -> Odds | None:
    if not _bounded(fit, contrast):
        return None
    estimate = float(contrast @ fit.state.coefficients)
    variance = float(contrast @ fit.covariance @ contrast)
    df = degrees_of_freedom(contrast, variance, fit.uncertainties)
    error = math.sqrt(variance) * (1 + _WIDENING * fit.doubt)
    reach = stdtrit(df, 0.975) * error
    odds, low, high = (math.exp(estimate + shift) for shift in (0, -reach, reach))
    return Odds(odds, low, high, t_test(estimate, error, df).p)


def _enclosed(design: Design, fit: Fit, sources: Sequence[str]) -> list[tuple[str, str]]:
    pairs = permutations(enumerate(sources), 2)
    return [(outer, inner) for (a, outer), (b, inner) in pairs if _encloses(design, fit, a, b)]


def _enclosures(enclosed: list[tuple[str, str]]) -> list[str]:
    return [
        f"All or nearly all the seen terms of {inner} are in {outer} too, so the odds for that"
        f" pair compare a term of both with a term of {outer} alone."
        for outer, inner in enclosed
    ]


def _confined_predictors(
    design: Design, sources: Sequence[str], controls: Sequence[str]
) -> list[str]:
    terms = design.x[design.x[:, len(sources)] == 0].T
    partial = [(s, rows > 0) for s, rows in zip(sources, terms, strict=False) if rows.any()]
    partial = sorted((p for p in partial if p[1].mean() <= _NEARLY_ALL), key=lambda p: p[1].sum())
    notices = []
    for name, values in zip(controls, terms[len(sources) + 1 :], strict=False):
        for source, inside in partial:
            outside = values[~inside]
            if outside.var() < _ONE_SOURCE_VARIANCE * values[inside].var() and np.ptp(values):
                only = "almost only" if np.ptp(outside) else "only"
                notices.append(
                    f"The predictor “{name.replace('_', ' ')}” varies {only} among terms of"
                    f" {source}, so its effect is measured within that source and may not hold"
                    " for the others."
                )
                break
    return notices
