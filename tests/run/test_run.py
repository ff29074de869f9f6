import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import LogError
from esbi.core.events import Action, Mode, Stage
from esbi.core.protocol import Condition, Item, Question
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock, SystemClock
from esbi.run.run import Run
from esbi.run.state import RunState
from esbi.search.query import Query
from tests.tiny import tiny_study


class Rig:
    """A run at its first question, with its events in a list."""

    def __init__(self, admission, clock=None):
        self.admission, self.clock = admission, clock or ManualClock()
        self.events, self.failure = [], None
        self.record = admission.new_record("S1", "here", "")
        self.run = self.reopened()
        self.run.proceed()
        self.run.give_up()
        self.run.proceed()

    def reopened(self):
        past, admission = list(self.events), self.admission
        return Run(self.record, admission.version, admission.finder, self.clock, self.sink, past)

    def sink(self, events):
        if self.failure:
            raise self.failure
        self.events += events

    def data(self, kind):
        return [event.data for event in self.events if event.kind is kind and event.question]

    def rows(self):
        state = self.run.state
        return [state.listing.text(row) for row in state.results.rows]

    def sentences(self):
        build = self.run.state.listing.build
        spans = map(build.sentence_at, self.run.state.results.choice.contexts)
        return [build.book.text[start:end] for start, end in spans]


@pytest.fixture
def rig(tmp_path):
    return lambda clock=None, **options: Rig(
        Admission(tiny_study(tmp_path, **options), Mode.REAL), clock
    )


def test_a_head_row_gives_all_its_terms_contexts_but_is_no_click_on_them(rig):
    subject = rig()
    subject.run.search(Query("cell"))
    assert subject.rows() == ["cell", "cell", "nerve cell", "red cell"]
    subject.run.click(0)
    assert len(subject.sentences()) == 3
    subject.run.click(1)
    assert subject.sentences() == ["The cell has a long axon."]
    assert [click["term"] is None for click in subject.data(Action.CLICK)] == [True, False]


def test_pages_turn_only_as_far_as_the_study_allows(rig):
    run = (subject := rig(neighbour_pages=1)).run
    run.search(Query("advantage"))
    run.click(1)
    run.open_context(0)
    for step in (1, 1, -1, -1, -1):
        run.turn_page(step)
    assert [turn["label"] for turn in subject.data(Action.PAGE)] == ["4", "3", "2"]


def test_a_time_out_keeps_the_draft_and_ends_at_the_deadline(rig):
    subject = rig(question_seconds=30)
    subject.run.write("half an ans")
    subject.clock.advance(31.5)
    subject.run.write("half an answer")
    expected = {"text": "half an ans", "outcome": "timed_out", "seconds": 30}
    assert subject.data(Action.ANSWER) == [expected]
    assert subject.run.state.stage is Stage.RATING


def test_a_questions_own_limit_overrides_the_protocols(rig):
    subject = rig(question_seconds=30, questions=[Question(id="a", question="?", seconds=5)])
    assert subject.run.state.question_left(subject.run.t) == 5


def test_ratings_and_pauses_are_off_the_clock_and_the_last_question_is_still_rated(rig):
    run = (subject := rig(minutes=1)).run
    subject.clock.advance(20)
    run.give_up()
    subject.clock.advance(500)
    run.rate(3)
    run.pause()
    subject.clock.advance(500)
    run.search(Query("cell"))
    run.resume()
    assert run.state.block_left(run.t) == 40
    assert run.state.results is None
    subject.clock.advance(40)
    run.tick()
    assert subject.data(Action.TIMEOUT) == [{"limit": "block"}]
    run.rate(5)
    assert run.state.stage is Stage.DONE


def test_a_run_resumes_with_its_draft_and_time(rig):
    subject = rig(minutes=1)
    subject.run.write("signals")
    subject.clock.advance(25)
    subject.run.tick()
    subject.clock.advance(9999)
    resumed = subject.reopened()
    assert (resumed.state.question.id, resumed.state.draft) == ("q1", "signals")
    assert resumed.state.block_left(resumed.t) == 35


def test_a_failed_write_stops_the_clock_and_is_retried(rig):
    run = (subject := rig(minutes=1)).run
    subject.failure = LogError("The disk is full.")
    run.search(Query("cell"))
    assert run.halt is subject.failure
    subject.clock.advance(100)
    run.resume()
    assert run.halt is not None
    subject.failure = None
    run.resume()
    assert [event.kind for event in subject.events[-2:]] == [Action.SEARCH, Action.RESUME]
    assert run.state.block_left(run.t) == 60
    assert len(subject.rows()) == 4


@pytest.mark.parametrize(
    ("monotonic", "wall", "counted"),
    [(0.1, 600, 0.1), (600, 600, 0), (0.1, -3600, 0.1)],
    ids=["suspend on Linux", "suspend on Windows", "wall clock set back"],
)
def test_a_gap_is_marked_and_not_counted(rig, monotonic, wall, counted):
    now = {"monotonic": 0, "wall": 1e9}
    subject = rig(SystemClock(lambda: now["monotonic"], lambda: now["wall"]))
    now.update(monotonic=monotonic, wall=1e9 + wall)
    subject.run.give_up()
    assert subject.data(Action.GAP)[0]["wall_seconds"] == wall
    assert subject.data(Action.ANSWER)[0]["seconds"] == counted


def test_each_block_has_its_own_clock_terms_and_contexts(rig):
    conditions = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["TT"])]
    run = (subject := rig(minutes=2, design="within", conditions=conditions)).run
    run.search(Query("cell"))
    run.click(0)
    assert subject.rows() == ["cell", "nerve cell"]
    assert subject.sentences() == ["The cell has a long axon."]
    subject.clock.advance(61)
    run.rate(1)
    assert run.state.stage is Stage.READY
    run.proceed()
    run.search(Query("nerve"))
    run.click(1)
    assert subject.sentences() == ["A nerve cell carries signals."]
    assert run.state.block_left(run.t) == 60


def test_the_experimenter_ends_a_paused_run_and_the_draft_is_kept(rig):
    run = (subject := rig(after=[Item(id="fun", text="Fun?")])).run
    run.write("so far")
    run.pause()
    run.end()
    assert subject.data(Action.ANSWER)[0]["outcome"] == "ended"
    assert run.state.stage is Stage.DONE


def test_whatever_is_done_the_log_replays_to_the_same_state_within_the_time(tmp_path):
    admission = Admission(tiny_study(tmp_path, minutes=1, question_seconds=25), Mode.REAL)
    moves = {
        "wait": lambda rig: rig.clock.advance(7.3),
        "search": lambda rig: rig.run.search(Query("cell")),
        "restart": lambda rig: setattr(rig, "run", rig.reopened()),
        "write": lambda rig: rig.run.write(rig.run.state.draft + "x"),
        "click": lambda rig: rig.run.click(1),
        "open": lambda rig: rig.run.open_context(0),
        "rate": lambda rig: rig.run.rate(2),
    }
    for name in ("browse", "back", "submit", "give_up", "pause", "resume", "tick"):
        moves[name] = lambda rig, name=name: getattr(rig.run, name)()

    @given(st.lists(st.sampled_from([*moves, "wait", "wait"]), min_size=20, max_size=80))
    def check(names):
        subject = Rig(admission)
        for name in names:
            moves[name](subject)
        replayed = RunState(subject.record, admission.version, admission.finder.listing)
        for event in subject.events:
            replayed.apply(event)
        live, times = subject.run.state, [event.t for event in subject.events]
        assert (replayed.stage, replayed.draft) == (live.stage, live.draft)
        assert [event.seq for event in subject.events] == list(range(len(times)))
        assert times == sorted(times)
        seconds = [answer["seconds"] for answer in subject.data(Action.ANSWER)]
        assert sum(seconds) <= 60.001
        assert all(0 <= each <= 25 for each in seconds)

    check()


@pytest.mark.parametrize("rank", [-1, 4, 999])
def test_a_row_or_context_that_is_not_there_cannot_be_chosen(rig, rank):
    run = (subject := rig()).run
    run.search(Query("cell"))
    run.click(rank)
    assert subject.data(Action.CLICK) == []
    run.click(0)
    run.open_context(rank)
    assert subject.data(Action.CONTEXT) == []


def test_the_rule_for_silences_can_be_replaced(rig):
    now = [0]
    subject = rig(SystemClock(lambda: now[0], lambda: now[0], lambda silence: min(silence, 60)))
    for silence in (10, 500):
        now[0] += silence
        subject.run.tick()
    subject.run.give_up()
    assert subject.data(Action.ANSWER)[0]["seconds"] == 70
    assert [gap["monotonic_seconds"] for gap in subject.data(Action.GAP)] == [500]
