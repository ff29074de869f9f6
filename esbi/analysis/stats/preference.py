"""The choice model: which sources' terms subjects choose, among the rows that they saw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from esbi.analysis.stats import mixed_logit
from esbi.analysis.stats.choices import (
    CONTROLS,
    FORM,
    heads_credited,
    source_column,
    without_heads,
)
from esbi.analysis.stats.classical import t_test
from esbi.analysis.stats.mixed_logit import Design, Fit, Floats, Indexes
from esbi.analysis.stats.results import Odds, TooLittleData

MIN_SUBJECTS = 3
MIN_CHOICES = 20
_MAX_ERROR = 3.0
"""The standard error of log-odds beyond which the data have set no bound."""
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
    choices: int
    subjects: int
    notices: list[str]
    """A sentence for each source that lies inside another, and each predictor that varies within
    one source only."""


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
    design = _design(*_arrays(choices, sources, controls)[:4])
    fit = _fit(design, len(sources))
    if isinstance(fit, TooLittleData):
        return fit
    return ChoiceModel(
        _preference(design, fit, sources),
        _effects(design, fit, len(sources), controls),
        {source: math.sqrt(v) for source, v in zip(sources, fit.variances, strict=False)},
        len(design.choice_starts),
        len(design.subject_starts),
        _enclosures(design, fit, sources) + _confined_predictors(design, sources, controls),
    )


def leave_one_question_out(choices: pd.DataFrame, sources: Sequence[str]) -> dict[str, Preference]:
    """For each question's id, the headline model's `preference` when fitted without it.

    Empty if the model cannot be fitted even with every question.
    """
    x, chosen, choice, subject, question = _arrays(choices, sources, CONTROLS)
    design = _design(x, chosen, choice, subject)
    whole = _fit(design, len(sources))
    if isinstance(whole, TooLittleData):
        return {}
    subjects = np.unique(subject)
    results: dict[str, Preference] = {}
    for left_out in sorted(set(question)):
        keep = question != left_out
        design = _design(x[:, keep], chosen[keep], choice[keep], subject[keep])
        start = whole.by_subject[np.isin(subjects, subject[keep])], whole.variances
        results[str(left_out)] = _preference(design, _fit(design, len(sources), start), sources)
    return results


def _arrays(
    choices: pd.DataFrame, sources: Sequence[str], controls: Sequence[str]
) -> tuple[Floats, NDArray[np.bool_], Indexes, Indexes, pd.Categorical]:
    """Predictors (sources, head, controls), chosen, choice, subject and question, by subject."""
    subject, choice = pd.factorize(choices["subject"])[0], choices["choice"].to_numpy(int)
    order = np.lexsort((choice, subject))
    sizes = np.diff(_starts(choice[order]), append=len(order))
    order = order[np.repeat(sizes > 1, sizes)]
    columns = [*map(source_column, sources), "head", *controls]
    x = np.array([choices[column].to_numpy(float)[order] for column in columns])
    x[: len(sources)] *= 1 - x[len(sources)]
    chosen, question = choices["chosen"].to_numpy(bool), pd.Categorical(choices["question"])
    return x, chosen[order], choice[order], subject[order], question[order]


def _starts(labels: Indexes) -> Indexes:
    return np.flatnonzero(np.diff(labels, prepend=labels[:1] - 1))


def _design(x: Floats, chosen: NDArray[np.bool_], choice: Indexes, subject: Indexes) -> Design:
    starts = _starts(choice)
    return Design(np.ascontiguousarray(x), chosen, starts, _starts(subject[starts]))


def _fit(
    design: Design, sources: int, start: tuple[Floats, Floats] | None = None
) -> Fit | TooLittleData:
    choices, subjects = len(design.choice_starts), len(design.subject_starts)
    if choices < MIN_CHOICES or subjects < MIN_SUBJECTS:
        return TooLittleData(
            f"The model needs {MIN_CHOICES} choices by {MIN_SUBJECTS} or more subjects;"
            f" it has {choices} by {subjects}."
        )
    fit = mixed_logit.fit(design, sources + 1, start)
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
    member = design.x[list(pair)] > 0
    both = " and ".join(pair.values())
    for name, rows in zip(pair.values(), member, strict=True):
        if not rows.any():
            return TooLittleData(f"No term of {name} was seen.")
    if (member[0] == member[1]).all():
        return TooLittleData(f"{both} have the same seen terms.")
    offered = np.logical_or.reduceat([*member, member[0] != member[1]], design.choice_starts, 1)
    subjects = int(np.logical_or.reduceat(offered.all(0), design.subject_starts).sum())
    if subjects < MIN_SUBJECTS:
        return TooLittleData(f"Fewer than {MIN_SUBJECTS} subjects saw {both} in the same list.")
    for name, rows in zip(pair.values(), member, strict=True):
        if not rows[design.chosen].any():
            return TooLittleData(f"No term of {name} was chosen, so the odds have no bound.")
    a, b = pair
    unit = np.eye(len(design.x))
    contrast = unit[a] * (not _encloses(design, fit, a, b))
    contrast -= unit[b] * (not _encloses(design, fit, b, a))
    return _odds(fit, contrast, subjects) or TooLittleData(
        f"The choices set no bound on the odds of {both}: they all went one way,"
        " or the sources cannot be told apart from another predictor."
    )


def _encloses(design: Design, fit: Fit, outer: int, inner: int) -> bool:
    """Whether the inner source's terms can be judged only as terms that are in the outer too."""
    unit = np.eye(len(design.x))
    inside, around = design.x[inner], design.x[outer]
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
    contrasts = np.eye(len(design.x))[sources:]
    terms = design.x[:sources, design.x[sources] == 0]
    contrasts[0, :sources] = -terms.sum(1) / max(terms.shape[1], 1)
    unknown = TooLittleData(
        "It does not vary by itself within lists, or every choice went one way."
    )
    return {
        name: _odds(fit, contrast, len(design.subject_starts)) or unknown
        for name, contrast in zip(("head", *controls), contrasts, strict=True)
    }


def _odds(fit: Fit, contrast: Floats, subjects: int) -> Odds | None:
    if not _bounded(fit, contrast):
        return None
    pooled = float(contrast @ fit.pooled_covariance @ contrast)
    estimate = float(contrast @ fit.coefficients)
    variance = float(contrast @ fit.covariance @ contrast)
    # Only the part of the variance that lies between subjects rests on their small number.
    df = (subjects - 1) / max(1 - pooled / variance, 0.25)
    error = math.sqrt(variance)
    reach = stdtrit(df, 0.975) * error
    odds, low, high = (math.exp(estimate + shift) for shift in (0, -reach, reach))
    return Odds(odds, low, high, t_test(estimate, error, df).p)


def _enclosures(design: Design, fit: Fit, sources: Sequence[str]) -> list[str]:
    return [
        f"All or nearly all the seen terms of {inner} are in {outer} too, so the odds for that"
        f" pair compare a term of both with a term of {outer} alone."
        for (a, outer), (b, inner) in permutations(enumerate(sources), 2)
        if _encloses(design, fit, a, b)
    ]


def _confined_predictors(
    design: Design, sources: Sequence[str], controls: Sequence[str]
) -> list[str]:
    terms = design.x[:, design.x[len(sources)] == 0]
    partial = [(s, rows > 0) for s, rows in zip(sources, terms, strict=False) if rows.any()]
    partial = sorted((p for p in partial if p[1].mean() <= _NEARLY_ALL), key=lambda p: p[1].sum())
    notices = []
    for name, values in zip(controls, terms[len(sources) + 1 :], strict=True):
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
