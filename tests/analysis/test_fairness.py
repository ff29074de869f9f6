from dataclasses import replace

import pandas as pd
import pytest

from esbi.analysis.figures.fairness import form_guesses, unreviewed
from esbi.core.build import Build
from tests.tiny import tiny_build


def build_of(human, automatic):
    sources = {"HUM": human, "HS": automatic}
    return tiny_build([(t, t, [], {name: "cell"}) for name, ts in sources.items() for t in ts])


def test_clicks_on_unreviewed_terms_are_counted_from_the_stored_build():
    build = Build.unpack(replace(tiny_build(), unreviewed=[1, 2]).packed)
    assert unreviewed(build, pd.Series([1, 1, None, 0, 3], dtype="Int64")) == {
        "terms": 2,
        "clicked_terms": 3,
        "clicked_unreviewed": 1,
        "clicks": 4,
        "clicks_unreviewed": 2,
    }


def test_a_build_from_before_the_review_claims_nothing():
    assert unreviewed(Build.unpack(tiny_build().packed), pd.Series([1])) is None


def test_form_gives_away_the_terms_with_a_preposition_and_no_others():
    plain = [f"red cell{n}" for n in range(200)]
    human = [f"law of cell{n}" for n in range(80)] + [f"big cell{n}" for n in range(20)]
    guess = form_guesses(build_of(human, plain))["HUM"]
    assert (guess["own_marked"], guess["others_marked"]) == (0.8, 0)
    assert guess["accuracy"] == pytest.approx(0.9)
    alike = form_guesses(build_of([f"big cell{n}" for n in range(50)], plain))
    assert alike["HUM"]["accuracy"] == alike["HS"]["accuracy"] == 0.5
    assert form_guesses(build_of(human[:3], plain))["HUM"]["accuracy"] is None
