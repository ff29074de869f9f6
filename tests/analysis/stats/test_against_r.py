"""from_r holds simulated data and what glmmTMB and lme4 made of it; see experiments/against_r."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from experiments.against_r import our_figures

FOLDER = Path(__file__).with_name("from_r")


@pytest.fixture(scope="module")
def both():
    return our_figures(FOLDER), json.loads((FOLDER / "figures.json").read_text())


def test_the_choice_model_agrees_with_glmmtmb(both):
    ours, theirs = both
    gaps = np.subtract(ours["coefficients"], theirs["coefficients"]) / theirs["errors"]
    assert np.abs(gaps).max() < 0.1
    assert ours["errors"] == approx(theirs["errors"], rel=0.06)
    assert ours["term_sd"] == approx(theirs["term_sd"], rel=0.03)
    # Ours are by restricted likelihood, and so a little larger.
    for name in ("subject_sd", "question_sd"):
        assert max(theirs[name]) > 0.4
        assert np.square(ours[name]) == approx(np.square(theirs[name]), abs=0.1)


def test_the_model_of_conditions_agrees_with_lme4(both):
    ours, theirs = both
    for name in ("means", "mean_errors", "attempt_sd"):
        assert ours[name] == approx(theirs[name], rel=0.01, abs=1e-3)
