import json
import re
from contextlib import closing
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esbi.core.errors import StudyError
from esbi.core.events import Action, Stage
from esbi.core.protocol import Condition, Item, Question
from esbi.run import messages
from esbi.run.actions import SubjectAction, Verb
from esbi.run.messages import require_known_messages
from esbi.run.state import RunState
from esbi.workflows.withdraw import withdraw
from tests.run.visiting import Visitor, aimed
from tests.tiny import PAGES, tiny_study


@pytest.fixture
def visitor(tmp_path):
    made = []

    def visitor(**protocol):
        made.append(Visitor(tiny_study(tmp_path, **protocol)))
        return made[-1]

    yield visitor
    for each in made:
        each.visit.close()


def test_a_double_click_presses_one_button(visitor):
    subject = visitor().press("agree").press("proceed", after=0.2)
    assert subject.title == "How it works"
    subject.press("proceed", "give_up").press("really_give_up", after=0.2)
    assert subject.view["question"]["give_up"]["text"] == "Yes, skip it"
    subject.wait(5)
    assert subject.view["question"]["give_up"]["text"] == "Skip practice"
    subject.press("really_give_up")
    assert subject.visit.run.state.stage is Stage.TRAINING


def test_a_double_click_chooses_a_row_once(visitor):
    subject = visitor().at_first_question()
    subject.do("search", text="cell")
    for after in (1, 0.2, 2):
        subject.do("choose", after, number=1)
    assert len(subject.logged(Action.CLICK)) == 2


def test_an_action_does_not_reach_a_newer_list_or_screen(visitor):
    subject = visitor(question_seconds=30).at_first_question()
    subject.do("search", text="cell")
    click, draft = aimed(subject.view, "choose", number=1), aimed(subject.view, "write", text="x")
    subject.do("search", text="law")
    subject.send(click)
    subject.wait(30)
    subject.press("3", "rate")
    subject.send(draft)
    assert subject.logged(Action.CLICK) == subject.logged(Action.DRAFT) == []


def test_the_same_search_is_logged_again_only_if_it_changes_the_screen(visitor):
    subject = visitor().at_first_question()
    for _ in range(3):
        subject.do("search", text="cell")
    subject.do("choose", number=0)
    subject.do("search", text="cell")
    assert len(subject.logged(Action.SEARCH)) == 2


def test_typing_through_a_time_out_rates_nothing(visitor):
    subject = visitor(question_seconds=30).at_first_question()
    subject.wait(30)
    for key in [*"in the year 1", "Enter"]:
        subject.do("key", 0.3, text=key)
    subject.do("key", 3, text="1")
    for key in [*"921", "Enter"]:
        subject.do("key", 0.3, text=key)
    assert subject.logged(Action.RATING) == []
    subject.do("key", 2, text="4")
    subject.do("key", 0.1, text="Enter")
    assert subject.logged(Action.RATING) == [{"value": 4}]


@pytest.mark.parametrize(
    ("top", "bottom", "shown"), [(0, 3.4, (0, 2)), (0.4, 3.5, (0, 3)), (0.6, 99, (1, 3))]
)
def test_a_row_is_on_screen_when_half_of_it_shows(visitor, top, bottom, shown):
    subject = visitor().at_first_question()
    subject.do("search", text="cell")
    subject.do("see_rows", top=top, bottom=bottom)
    assert subject.logged(Action.ROWS_SHOWN) == [dict(zip(("first", "last"), shown, strict=True))]


def test_the_practice_waits_for_a_search_that_finds_something(visitor):
    subject = visitor().press("agree", "proceed")
    steps = []
    for text in ("zebra", "cell", "zebra", "law"):
        subject.do("search", text=text)
        steps.append(subject.view["question"]["lesson"][0])
    assert steps == ["STEP 1 OF 6", "STEP 2 OF 6", "STEP 1 OF 6", "STEP 2 OF 6"]


def test_a_near_spelling_is_offered_and_logged(visitor):
    subject = visitor().at_first_question()
    subject.do("search", text="electrik")
    assert [each["text"] for each in subject.view["terms"]["spellings"]] == ["electric"]
    subject.do("respell", number=0)
    typed, taken = subject.logged(Action.SEARCH)
    assert (typed["spellings"], taken["text"], taken["respelled"]) == (
        ["electric"],
        "electric",
        True,
    )


def test_required_items_and_screening(visitor):
    items = [
        Item(id="adult", text="Over 18?", kind="choice", options=["Yes", "No"], admit=["Yes"]),
        Item(id="skill", text="Skill?", required=True),
    ]
    subject = visitor(before=items).press("agree")
    for values in ({}, {"adult": "Yes"}, {"adult": "Yes", "skill": "9"}, {"skill": "2"}):
        subject.press("hand_in", **values)
        assert subject.view["card"]["notes"][0]["text"].startswith("Please answer")
    subject.press("hand_in", adult="No", skill="2", other="ignored")
    assert subject.logged(Action.QUESTIONNAIRE) == [{"answers": {"adult": "No", "skill": "2"}}]
    assert subject.logged(Action.END) == [{"by": "screening"}]
    assert "other people" in subject.view["card"]["lines"][0]["text"]


def test_a_subject_can_stop_and_the_clock_runs_while_they_decide(visitor):
    subject = visitor().at_first_question()
    subject.do("write", text="so far")
    subject.press("stop", "go_on", "stop", "really_stop")
    assert subject.logged(Action.ANSWER) == [{"text": "so far", "outcome": "ended", "seconds": 5}]
    assert subject.logged(Action.END) == [{"by": "subject"}]


def test_extra_time_lengthens_the_block_and_the_question_in_hand(visitor):
    subject = visitor(minutes=10, question_seconds=30, show_progress=True).at_first_question()
    subject.visit.call_experimenter()
    subject.wait(0)
    subject.press("extra", "retry")
    assert [each["seconds"] for each in subject.view["countdowns"]] == [330, 900]
    subject.press("give_up", "really_give_up", "2", "rate")
    assert [each["seconds"] for each in subject.view["countdowns"]] == [30, 898]
    assert subject.view["question"]["caption"] == "QUESTION 2 OF 3"


def test_a_subject_withdrawn_during_their_run_is_logged_no_more(visitor):
    subject = visitor().at_first_question()
    run_id = subject.visit.run.state.record.id
    assert withdraw(subject.study, [run_id]) == []
    subject.do("write", text="private words")
    subject.press("retry")
    subject.visit.close()
    assert subject.title == "This run has ended"
    logs = b"".join(path.read_bytes() for path in subject.study.logs_folder.glob("*.sqlite"))
    assert b"private words" not in logs and run_id.encode() not in logs


def test_keys_have_their_names_on_a_mac(visitor):
    subject = visitor()
    subject.visit.mac = True
    keys = subject.press("agree").view["card"]["lines"][-1]["text"]
    assert "Cmd+F" in keys and "Ctrl" not in keys


def test_every_word_on_screen_can_be_translated(visitor):
    greek = {
        key: "λ" + "".join(re.findall(r"\{\w+\}", text))
        for key, text in messages._catalogue().items()
    }
    texts = dict.fromkeys(("consent", "instructions", "debriefing", "training_question"), "λ")
    subject = visitor(
        messages=greek, **texts, questions=[Question(id="a", question="λ")], question_seconds=60,
        before=[Item(id="i", text="λ")],
    )  # fmt: skip
    require_known_messages(subject.study)
    seen = set()

    def words(value, key=""):
        if isinstance(value, dict):
            return [word for name, each in value.items() for word in words(each, name)]
        if isinstance(value, list):
            return [word for each in value for word in words(each, key)]
        hidden = key in ("id", "screen", "role", "kind", "focus", "interface") or not isinstance(
            value, str
        )
        return [] if hidden else re.findall("[A-Za-z]+", re.sub("<.*?>", "", value))

    passing = ["proceed", "give_up", "really_give_up"]
    for name in ["agree", "hand_in", "stop", "go_on", *passing, *passing, "1", "rate"]:
        seen.update(words(subject.view))
        subject.do("search", 0, text="ζ")
        seen.update(words(subject.view))
        subject.press(name)
    assert subject.visit.run.state.stage is Stage.DONE
    assert seen | set(words(subject.view)) == set()


@pytest.mark.parametrize(
    ("own", "complaint"),
    [
        ({"sumbit": "Go"}, "Did you mean “submit”"),
        ({"found": "{n} Treffer"}, "can use {count}, {text}"),
        ({"submit": " "}, "is empty"),
    ],
)
def test_a_mistake_in_a_studys_messages_is_named_with_its_line(tmp_path, own, complaint):
    with pytest.raises(StudyError, match=re.escape(complaint)) as refusal:
        require_known_messages(tiny_study(tmp_path, messages=own))
    lines = (tmp_path / "study.toml").read_text("utf-8").split("\n")
    assert lines[refusal.value.line - 1].startswith(*own)


BUTTONS = """agree proceed hand_in submit give_up really_give_up rate 1 5 9 larger smaller stop
    go_on retry extra""".split()
DETAILS = st.fixed_dictionaries(
    {
        "text": st.sampled_from(["cell", "law", "c", "Enter", "3", "\ud800"]) | st.text(max_size=3),
        "number": st.integers(-2, 4) | st.integers(),
        "top": st.sampled_from([0, 1.5]) | st.floats(),
        "bottom": st.just(9) | st.floats(),
        "substring": st.booleans(),
    }
)
STEPS = st.one_of(
    st.tuples(st.sampled_from(get_args(Verb)), DETAILS),
    st.tuples(st.just("press"), st.fixed_dictionaries({"text": st.sampled_from(BUTTONS)})),
    st.sampled_from(
        [("search", {"text": "cell"}), ("choose", {}), ("open", {}), ("turn", {"number": 1})]
    ),
)


def test_no_actions_crash_a_run_or_show_what_is_hidden(tmp_path):
    conditions = [Condition(name="Hidden", sources=["HUM", "TT"])]
    questions = [Question(id=f"q{n}", question=f"Asked {n}?", answer="KEY") for n in range(4)]
    study = tiny_study(tmp_path, questions, conditions=conditions, question_seconds=40)
    subjects = iter(range(1, 10**6))
    to_a_page = [("search", {"text": "cell"}), ("choose", {}), ("open", {})]

    @settings(max_examples=20)
    @given(st.lists(st.tuples(STEPS, st.sampled_from([0, 1, 1, 9])), min_size=30, max_size=60))
    def check(steps):
        subject = Visitor(study, f"S{next(subjects)}").at_first_question()
        visit, state = subject.visit, subject.visit.run.state
        with closing(visit):
            for do, details in to_a_page:
                subject.do(do, **details)
            assert subject.view["page"]
            for (do, details), after in steps:
                subject.do(do, after, **details)
                visit.act(SubjectAction(do, "stale", **details))
                screens = visit.screens
                sent = json.dumps(
                    [subject.view, screens.term_rows(0, 99), screens.context_rows(0, 99)],
                    ensure_ascii=False,
                    allow_nan=False,
                )
                assert not re.search(r"HUM|HS|TT|KEY|Hidden", sent)
                assert set(re.findall(r"Asked (\d)", sent)) <= {str(state.position)}
                if not state.choice:
                    assert not [page for page in PAGES if page[:20] in sent]
            visit.run.save()
            stored = visit._loading.result().earlier_run(state.record.subject)
            replayed = RunState(state.record, stored.version(), state.listing)
            for event in stored.events():
                replayed.apply(event)
            assert (replayed.length, replayed.draft) == (state.length, state.draft)

    check()
