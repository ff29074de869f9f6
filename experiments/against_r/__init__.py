"""Both mixed models beside glmmTMB and lme4, on the same simulated data."""

import time
from pathlib import Path

import numpy as np
import pandas as pd

from esbi.analysis.stats import mixed_logit
from esbi.analysis.stats.choices import CONTROLS, source_column
from esbi.analysis.stats.design import choice_design
from esbi.analysis.stats.means import group_means

SOURCES = ["HUM", "HS", "TT"]
# Hardly a row holds two further words of its question, and R fails on a predictor that is constant.
PREDICTORS = CONTROLS[:-1]
FILES = "choices.csv.gz", "attempts.csv.gz"


def our_figures(folder: Path) -> dict[str, list[float]]:
    """Under the names that fit.R gives them."""
    choices, attempts = (pd.read_csv(folder / name) for name in FILES)
    choices = choices.rename(columns={name: source_column(name) for name in SOURCES})
    began = time.process_time()
    fit = mixed_logit.fit(choice_design(choices.assign(condition=0), SOURCES, PREDICTORS))
    seconds = time.process_time() - began
    means = group_means(*(attempts[name] for name in ("value", "subject", "question", "condition")))
    # In lme4 a part by condition does not add up to zero, and so holds some of the overall part.
    variances = means.uncertainty.variances.copy()
    variances[[0, 2]] -= variances[[1, 3]] / len(means.means)
    figures = {
        "cpu_seconds": [seconds],
        "coefficients": fit.state.coefficients,
        "errors": np.sqrt(fit.covariance.diagonal()),
        "subject_sd": np.sqrt(fit.state.subject_variances),
        "question_sd": np.sqrt(fit.state.question_variances),
        "term_sd": np.sqrt(fit.state.row_variance),
        "means": means.means,
        "mean_errors": np.sqrt(means.covariance.diagonal()),
        "attempt_sd": means.sd * np.sqrt(variances / variances.sum()),
    }
    return {name: list(map(float, values)) for name, values in figures.items()}
