import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from esbi.analysis.figures import study_figures
from esbi.analysis.selection import Filters, select
from esbi.analysis.stats.choices import CONTROLS, choices_frame, source_column
from esbi.analysis.stats.preference import fit_choices
from esbi.analysis.tables import Reader
from esbi.core.errors import Cancelled, EsbiError
from esbi.core.events import Action, Mode, Stage
from esbi.core.protocol import Condition, Item, Question
from esbi.run.admission import Admission
from esbi.run.roster import read_roster
from esbi.simulate.taste import Row, Taste
from esbi.workflows.fast_studies import search_clicks
from esbi.workflows.simulate import simulate, simulated_runs
from tests.analysis.driving import command
from tests.stations import up_to_date
from tests.tiny import tiny_study

SOURCES = ["HUM", "HS", "TT"]


def runs_of(study, subjects, **prefer):
    admission = Admission(study, Mode.SIMULATED)
    return list(simulated_runs(admission, Taste(prefer), 0, range(1, subjects + 1)))


def stories(study):
    """Each subject's events, without the time of day."""
    return {
        entry.stored.record.subject: [event._replace(utc="") for event in entry.stored.events()]
        for entry in read_roster(study).runs
    }


@pytest.mark.parametrize("odds", [1, 4])
def test_the_choice_model_recovers_what_was_planted(make_study, odds):
    runs = runs_of(make_study(), 25, HUM=odds)
    clicks = [click for run in runs for click in search_clicks(run.record.id, run.looks)]
    preference = fit_choices(choices_frame(clicks, SOURCES), SOURCES).preference
    assert preference["HUM", "HS"].odds == pytest.approx(odds, rel=0.25)
    assert preference["HS", "TT"].odds == pytest.approx(1, rel=0.3)


def test_the_rows_chosen_among_are_those_that_the_log_shows(make_study):
    for run in runs_of(make_study(), 6):
        logged, shown = [], set()
        for event in run.events:
            if event.kind in (Action.SEARCH, Action.BROWSE):
                shown = set()
            elif event.kind is Action.ROWS_SHOWN:
                screen = range(event.data["first"], event.data["last"] + 1)
                shown.update(screen)
            elif event.kind is Action.CLICK and event.stage is Stage.QUESTION:
                assert event.data["rank"] in screen
                logged.append((len(shown), sorted(shown).index(event.data["rank"])))
        assert logged == [(len(look.rows), at) for look in run.looks for at in look.clicks] != []


def test_the_analysis_finds_in_the_log_the_choices_that_subjects_made(make_study):
    study = make_study()
    simulate(study, 3, prefer=["HUM=4"])
    (version,) = Reader(select(study, Filters(include=["simulated"]))).pooled()
    runs = runs_of(study, 3, HUM=4)
    clicks = [click for run in runs for click in search_clicks(run.record.id, run.looks)]
    made, found = choices_frame(clicks, SOURCES), version.choices()
    columns = ["choice", "question", "text", "head", "chosen", *CONTROLS]
    assert_frame_equal(found[columns], made[columns])
    in_source = list(map(source_column, SOURCES))
    assert_frame_equal(found[~found["head"]][in_source], made[~made["head"]][in_source])


def test_subjects_do_all_that_people_can(make_study):
    items = [
        Item(id="age", text="Age?", kind="choice", options=["young", "old"]),
        Item(id="ease", text="Easy?", points=3),
    ]
    runs = runs_of(make_study(before=items, after=items, question_seconds=40), 8)
    events = [event for run in runs for event in run.events]
    expected = """consent stage search browse jump rows_shown click contexts_shown context page back
        draft timeout answer rating questionnaire"""
    assert {event.kind.value for event in events} >= set(expected.split())
    assert any(event.kind is Action.SEARCH and not event.data["terms"] for event in events)
    assert all(run.events[-1].stage is Stage.DONE for run in runs)
    replies = [event.data["answers"] for event in events if event.kind is Action.QUESTIONNAIRE]
    assert {reply["ease"] for reply in replies} == {"1", "2", "3"}


def test_a_block_offers_only_its_own_sources(make_study):
    conditions = [Condition(name=source, sources=[source]) for source in ("HUM", "TT")]
    for run in runs_of(make_study(conditions=conditions, design="within"), 2):
        offered = {q: block.sources for block in run.record.blocks for q in block.questions}
        for look in run.looks:
            assert {row.sources for row in look.rows} <= {(), tuple(offered[look.question.id])}
        assert len({offered[look.question.id][0] for look in run.looks}) == 2


@pytest.mark.parametrize("wording", ["Why?", "???", "Qu'est-ce que 細胞 <b>=cmd</b>?"])
def test_questions_that_give_nothing_to_search_for(tmp_path, wording):
    runs = runs_of(tiny_study(tmp_path, [Question(id="q", question=wording)]), 3)
    assert all(run.events[-1].stage is Stage.DONE for run in runs)


def test_a_seed_repeats_and_a_second_call_adds_new_subjects(make_study):
    at_once, in_turns, other = make_study(), make_study(), make_study()
    simulate(at_once, 3, seed=7)
    simulate(in_turns, 2, seed=7)
    second = simulate(in_turns, 1, seed=7)
    simulate(other, 1, seed=8)
    assert (second.subjects, second.earlier) == (["SIM003"], 2)
    told = stories(at_once)
    assert told == stories(in_turns)
    assert told["SIM003"] != told["SIM001"] != stories(other)["SIM001"]
    assert {entry.mode for entry in read_roster(in_turns).runs} == {Mode.SIMULATED}


def test_a_cancelled_simulation_leaves_no_log(make_study):
    def cancel(stage, done):
        raise Cancelled

    study = make_study()
    with pytest.raises(Cancelled):
        simulate(study, 3, progress=cancel)
    assert not list(study.logs_folder.iterdir())


def test_preferences_as_typed():
    taste = Taste.parse([" hum = 4", "a=b=0.5"], 1, ["HUM", "a=b"])
    assert taste == Taste({"HUM": 4, "a=b": 0.5}, 1)


@pytest.mark.parametrize(
    ("prefer", "sd", "message"),
    [
        *((["HUM" + odds], 0, "as HUM=4") for odds in ("", "=", "=0", "=-1", "=nan", "=inf")),
        (["XX=2"], 0, "Choose from HUM, HS, TT"),
        (["HUM=2", "hum=3"], 0, "twice"),
        (["HUM=2"], float("nan"), "from 0 to 5"),
        ([], 1, "--prefer HUM=1"),
    ],
)
def test_a_wrong_preference_is_explained(prefer, sd, message):
    with pytest.raises(EsbiError, match=message):
        Taste.parse(prefer, sd, SOURCES)


def test_the_command(make_study, esbi):
    study = make_study()
    for name in ("simulate", "power"):
        assert "esbi build" in esbi(name, study.folder, "--prefer", "HUM=2", fails=True).stderr
    up_to_date(study)
    refused = esbi("simulate", study.folder, "--prefer", "AUTO=2", fails=True)
    assert "not a source" in refused.stderr and not study.logs_folder.exists()
    esbi("simulate", study.folder, "--subjects", 2, "--seed", 1, "--prefer", "HUM=4")
    assert list(stories(study)) == ["SIM001", "SIM002"]


def test_a_rows_own_appeal_is_shared_by_the_subjects_of_a_seed_and_blind_to_source():
    taste, rows = Taste(term_sd=1.5), [Row(f"term {n}", ("HUM",), False) for n in range(2000)]
    appeal = np.array(taste.own_appeal(rows, "q1", 7))
    assert (appeal.mean(), appeal.std()) == pytest.approx((0, 1.5), abs=0.1)
    elsewhere = [row._replace(sources=("HS",)) for row in rows[::-1]]
    assert taste.own_appeal(elsewhere, "q1", 7)[::-1] == list(appeal)
    for question, seed in (("q2", 7), ("q1", 8)):
        assert abs(np.corrcoef(appeal, taste.own_appeal(rows, question, seed))[0, 1]) < 0.1


def test_the_report_finds_the_term_sd_that_was_simulated(make_study):
    study = up_to_date(make_study())
    command("simulate", study.folder, "--subjects=30", "--term-sd=1.5")
    model = study_figures(study, Filters(include="simulated"))["model"]
    assert model["term_sd"] == pytest.approx(1.5, abs=0.4)
    with pytest.raises(EsbiError, match="--term-sd cannot be -1"):
        simulate(study, term_sd=-1)
