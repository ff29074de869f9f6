import pytest
from pydantic import ValidationError

from esbi.core.errors import StudyError
from esbi.core.events import Action, Mode, Stage
from esbi.core.protocol import Condition, Item
from esbi.run.admission import Admission
from esbi.run.replay import Replay, describe
from esbi.run.roster import read_roster
from esbi.run.screens import Screens
from tests.illustrated import FULLTEXT, PRINTED, THREE_INTERFACES, with_printed_index
from tests.run.visiting import Visitor
from tests.tiny import tiny_study


@pytest.fixture
def visitor(tmp_path):
    made = []

    def visitor(**protocol):
        made.append(Visitor(with_printed_index(tmp_path, **protocol)))
        return made[-1]

    yield visitor
    for each in made:
        each.visit.close()


def lines(subject):
    return [
        (row["indent"], row["text"], row["links"]) for row in subject.visit.screens.term_rows(0, 99)
    ]


def test_a_printed_index_has_its_own_arrangement_and_no_search(visitor):
    subject = visitor(conditions=PRINTED).at_first_question()
    printed = [
        (0, "Axon", ["see Cell"]),
        (0, "Cell", []),
        (1, "parts of", ["1", "2–3"]),
        (0, "Vitamins", ["5"]),
    ]
    for do in ("search", "browse", "choose"):
        subject.do(do, text="cell")
        assert (lines(subject), subject.view["contexts"]) == (printed, None)
    subject.do("follow", number=0)
    assert subject.view["terms"]["jump"][1] == 1
    subject.do("jump", text="t")
    assert subject.view["terms"]["jump"][1] == 3


def test_a_locator_opens_its_page_and_a_range_can_be_read_whole(visitor):
    subject = visitor(conditions=PRINTED, neighbour_pages=0).at_first_question()
    for rank, link in ((1, 0), (2, -1), (2, 2), (9, 0)):
        subject.do("follow", number=rank, link=link)
    assert subject.view["page"] is None
    subject.do("follow", number=2, link=1)
    for _ in range(3):
        subject.do("turn", number=1)
    assert [
        each["label"] for each in subject.logged(Action.CONTEXT) + subject.logged(Action.PAGE)
    ] == ["2", "3"]
    assert subject.logged(Action.LOCATOR) == [
        {"rank": 2, "link": 1, "entry": "Cell: parts of", "text": "2-3"}
    ]


def test_a_source_with_no_arrangement_is_printed_by_its_heads(visitor):
    subject = visitor(conditions=[Condition(name="a", sources=["TT"], interface="printed")])
    assert lines(subject.at_first_question())[:3] == [
        (0, "cell", []),
        (1, "nerve cell", ["1"]),
        (1, "red cell", ["2"]),
    ]


def test_an_older_build_cannot_stand_in_for_the_indexers_arrangement(tmp_path):
    with pytest.raises(StudyError, match="needs a newer build"):
        Admission(tiny_study(tmp_path, conditions=PRINTED), Mode.REAL)


def test_a_search_of_the_text_shows_marked_sentences_and_no_terms(visitor):
    subject = visitor(conditions=FULLTEXT).at_first_question()
    subject.do("browse")
    subject.do("search", text="oxigen")
    subject.do("respell", number=0)
    subject.do("search", text="oxygen")
    assert [each["found"] for each in subject.logged(Action.TEXT_SEARCH)] == [0, 1]
    assert lines(subject) == []
    assert subject.visit.screens.context_rows(0, 9)[0]["parts"] == [
        "Red cells carry ",
        "oxygen",
        ".",
    ]
    subject.do("open", number=0)
    assert subject.view["page"]["label"] == "Page 2"


def test_each_interface_is_taught_before_its_block_and_each_block_is_asked_about(visitor):
    ease = Item(id="ease", text="Easy?", required=True)
    subject = visitor(conditions=THREE_INTERFACES, design="within", after_block=[ease]).press(
        "agree"
    )
    taught, views = [], []
    while subject.title != "Thank you":
        instructions = subject.view["card"]["lines"][0]["html"]
        subject.press("proceed")
        taught.append(
            (
                subject.view["interface"],
                instructions.split("<strong>")[1][:9],
                subject.view["question"]["lesson"][0],
            )
        )
        subject.do("search", text="cell")
        subject.do("follow", number=2)
        views.append((subject.visit.run.state.length, subject.view | {"asleep_ms": 0}))
        subject.press(
            "give_up", "really_give_up", "proceed", "give_up", "really_give_up", "3", "rate"
        )
        subject.press("hand_in", ease=str(len(taught)))
    assert taught == [
        ("terms", "index ter", "STEP 1 OF 6"),
        ("printed", "index</st", "STEP 1 OF 3"),
        ("fulltext", "searching", "STEP 1 OF 3"),
    ]
    assert [each["answers"]["ease"] for each in subject.logged(Action.QUESTIONNAIRE)] == [
        "1",
        "2",
        "3",
    ]
    replay = Replay(read_roster(subject.study).runs[0].stored)
    assert all(map(describe, replay.steps))
    for length, view in views:
        replay.go_to_time(replay.events[length - 1].t)
        assert Screens(replay.state).view(replay.t) == view
    assert "mixed index terms" not in subject.view["card"]["lines"][0]["html"]


@pytest.mark.parametrize(
    ("interface", "sources"), [("fulltext", ["HS"]), ("printed", ["HS", "TT"]), ("terms", [])]
)
def test_a_condition_has_the_sources_that_its_interface_takes(interface, sources):
    with pytest.raises(ValidationError, match="source"):
        Condition(name="a", sources=sources, interface=interface)


def test_every_statement_must_be_ticked_before_anything_is_stored(visitor):
    subject = visitor(consent_statements=["I am 18.", "I have read this."])
    subject.press("agree", statements="I am 18.")
    assert "tick every statement" in subject.view["card"]["notes"][0]["text"]
    assert not subject.study.logs_folder.exists()
    assert subject.press("agree", statements="I am 18.\nI have read this.").title == "How it works"


def test_numbers_and_multiple_choices_are_checked_and_tidied(visitor):
    items = [
        Item(id="age", text="Age?", kind="number", least=18, most=99),
        Item(id="uses", text="Uses?", kind="multiple", options=["Maps", "Indexes", "Search"]),
    ]
    subject = visitor(before=items).press("agree")
    for age in ("17", "1e2", "nan", "twenty", "20,000"):
        assert (
            subject.press("hand_in", age=age).view["card"]["notes"][0]["text"]
            == "Please give a number from 18 to 99: Age?"
        )
    subject.press("hand_in", uses="Other")
    assert subject.visit.run.state.stage is Stage.BEFORE
    subject.press("hand_in", age=" 20,5 ", uses="Search\nMaps")
    assert subject.logged(Action.QUESTIONNAIRE) == [
        {"answers": {"age": "20.5", "uses": "Maps\nSearch"}}
    ]


@pytest.mark.parametrize(
    ("item", "right", "wrong"),
    [
        ({"correct": 2}, "2", "3"),
        ({"kind": "number", "correct": [7]}, "7.0", "8"),
        ({"kind": "text", "correct": ["Blue"]}, "blue", "red"),
        ({"kind": "multiple", "options": ["a", "b", "c"], "correct": ["c", "a"]}, "a\nc", "a"),
    ],
)
def test_an_attention_check_knows_its_answer(item, right, wrong):
    check = Item(id="check", text="?", **item)
    assert (check.is_right(right), check.is_right(wrong), check.takes("")) == (True, False, False)
