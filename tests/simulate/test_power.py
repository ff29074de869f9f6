import json

import numpy as np
import pytest
from typer.testing import CliRunner

from esbi.analysis.stats.choices import CONTROLS, choices_frame
from esbi.cli.commands.simulate import app
from esbi.core.errors import EsbiError
from esbi.core.events import Mode
from esbi.core.protocol import Condition, Question
from esbi.run.admission import Admission
from esbi.simulate.taste import Taste
from esbi.workflows import power as workflow
from esbi.workflows.fast_studies import Abilities, ResultLists, clicked, scored, search_clicks
from esbi.workflows.power import power
from esbi.workflows.simulate import simulated_runs
from experiments.calibration import Calibration, estimates, liking_long_terms
from experiments.calibration import stopping_at_the_first_good_row as first_good
from tests.stations import up_to_date
from tests.tiny import tiny_study

SOURCES = ["HUM", "HS", "TT"]


@pytest.fixture(autouse=True)
def _few_scouts(monkeypatch):
    monkeypatch.setattr(workflow, "_SCOUTS", 4)
    monkeypatch.setattr("experiments.calibration.SCOUTS", 4)


def test_the_fast_path_chooses_as_subjects_do_in_the_run(make_study):
    taste, rng = Taste({"HUM": 4}), np.random.default_rng(0)
    runs = list(simulated_runs(Admission(make_study(), Mode.SIMULATED), taste, 0, range(30)))
    clicks = [click for run in runs for click in search_clicks(run.record.id, run.looks)]
    real = choices_frame(clicks, SOURCES)
    lists = ResultLists(runs, SOURCES)
    fast = clicked(scored(lists.sample(30, None, rng), taste, rng))
    assert len(fast) == len(real) and fast["chosen"].sum() == real["chosen"].sum()
    for column in ("source:HUM", "source:TT", "head", *CONTROLS):
        ours, theirs = (frame[column][frame["chosen"]] for frame in (fast, real))
        assert abs(ours.mean() - theirs.mean()) <= 3 * np.hypot(ours.sem(), theirs.sem())

    fixed = clicked(scored(lists.sample(40, 100, rng), taste, rng))
    assert fixed.groupby("subject")["chosen"].sum().tolist() == [100] * 40
    assert not fixed[fixed["chosen"]].duplicated(["list", "text", "head"]).any()


@pytest.fixture
def small_sizes(monkeypatch):
    monkeypatch.setattr(workflow, "SIMULATED_SIZES", (5, 10, 20))


def test_a_weaker_preference_needs_more_subjects_and_more_questions(make_study, small_sizes):
    study = make_study()
    strong, weak = (power(study, [f"HUM={odds}"], 0.5, studies=27)[0] for odds in (6, 1.4))
    assert (strong.first, strong.second, strong.odds) == ("HUM", "HS", 6)
    assert strong.needed <= 7 and not strong.points[0].projected and strong.points[-1].projected
    # Four questions hold too few terms, however many subjects answer them.
    assert weak.needed is None and 4 < weak.least_questions < 40
    assert [plan.questions for plan in weak.plans] == [4, 8, 16]
    assert not study.logs_folder.exists()


@pytest.mark.parametrize("design", ["between", "within"])
def test_the_power_to_tell_conditions_apart_is_that_of_counting_studies(tmp_path, design):
    questions = [Question(id=f"q{n}", question=f"Why {n}?") for n in range(20)]
    conditions = [Condition(name=name, sources=[name]) for name in ("HUM", "HS")]
    study = tiny_study(tmp_path, questions, conditions=conditions, design=design)
    (curve,) = power(study, answered=["hs=62%", "HUM=0.8"], term_sd=0.5, studies=60)
    assert (curve.first, curve.second, curve.shares) == ("HUM", "HS", (0.8, 0.62))
    assert curve.plans[1].needed < curve.needed
    rng = np.random.default_rng(1)
    outcomes = workflow._conditions(study, {"HUM": 0.8, "HS": 0.62}, Abilities(1, 0.5), rng)
    found = [outcomes(curve.needed, 20)["HUM", "HS"] for _ in range(200)]
    assert np.mean([2 * each > high for each, high in found]) == pytest.approx(0.8, abs=0.09)


def test_sources_that_never_meet_are_refused_at_once(make_study):
    study = make_study(conditions=[Condition(name=s, sources=[s]) for s in ("HUM", "HS")])
    with pytest.raises(EsbiError, match="No condition shows"):
        power(study, ["HUM=4"])


def test_too_few_choices_get_a_reason(make_study, monkeypatch):
    monkeypatch.setattr(workflow, "SIMULATED_SIZES", (6,))
    curve = power(make_study(), ["HUM=4"], clicks=1, studies=3)[0]
    assert curve.needed is None and "The model needs" in curve.obstacle


def test_what_cannot_be_asked(make_study, tmp_path):
    with pytest.raises(EsbiError, match="no preference"):
        power(make_study(), ["HUM=1"])
    with pytest.raises(EsbiError, match="nothing to detect"):
        power(make_study())
    with pytest.raises(EsbiError, match="no two conditions"):
        power(make_study(), answered=["a=0.5"])
    with pytest.raises(EsbiError, match="such as 0"):
        power(make_study(), ["HUM=2"], wanted=80)
    with pytest.raises(EsbiError, match="about this book"):
        power(tiny_study(tmp_path, [Question(id="q", question="Who is Zog?")]), ["HUM=2"])


def test_the_command(make_study, small_sizes):
    folder = up_to_date(make_study()).folder
    arguments = ["power", str(folder), "--prefer=HUM=9", "--sd=0", "--studies=20"]
    text, data = (CliRunner().invoke(app, arguments + more).stdout for more in ([], ["--json"]))
    needed = json.loads(data)["HUM:TT"]["needed"]
    assert f"HUM against TT, odds 9: about {needed} subjects for 80% power.\n" in text
    assert "That is with 4 questions; with 8, about" in text


def test_the_calibration_s_other_subjects_are_blind_to_source(make_study):
    calibration = Calibration(make_study(), studies=4, clicks=30, seed=0)
    for chooser in (first_good, liking_long_terms):
        frames = list(calibration.fast(25, chooser))
        assert frames[0].groupby("choice")["chosen"].sum().eq(1).all()
        odds = [each.odds for each in estimates(frames, form=True)[0]]
        assert np.median(odds) == pytest.approx(1, abs=0.3)
