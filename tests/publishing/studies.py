"""A graded study of the three interfaces, within subjects, with names planted all through it."""

from contextlib import closing

import numpy as np

from esbi.core.events import Mode, Stage
from esbi.core.protocol import Condition, Item, Question
from esbi.log.writer import LogWriter
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.run import Run
from esbi.search.query import Query
from esbi.study.grades import AnswerKey, save_marks
from esbi.study.plan_settings import PlanSettings
from tests.illustrated import with_printed_index
from tests.stations import up_to_date
from tests.tiny import PAGES

AWKWARD = "50% & more_"
CONDITIONS = [
    Condition(name=AWKWARD, sources=["HUM", "HS"]),
    Condition(name="NA", sources=["HUM"], interface="printed"),
    Condition(name="=text", interface="fulltext"),
]
QUESTIONS = [
    Question(id=f"0{n}", question=f"What is carried, take {n}?", answer=PAGES[0], pages="1")
    for n in range(1, 10)
]
BEFORE = [
    Item(id="adult", text="Are you 18?", kind="choice", options=["Yes", "No"], admit=["Yes"]),
    Item(id="name", text="Who are you?", kind="text"),
    Item(id="phone", text="Your number?", kind="number"),
    Item(id="uses", text="What do you use?", kind="multiple", options=["Index", "Search"]),
]
AFTER_BLOCK = [
    Item(id="ease", text="How easy was it?", points=7),
    Item(id="check", text="Choose 2.", correct=["2"]),
]
SECONDS = {"terms": 40, "printed": 60, "fulltext": 40}
EASE = {"terms": 5, "printed": 2, "fulltext": 5}


def three_interfaces(folder, **plan):
    study = with_printed_index(
        folder,
        questions=QUESTIONS,
        conditions=CONDITIONS,
        design="within",
        order="random",
        before=BEFORE,
        after_block=AFTER_BLOCK,
    )
    study.pack_file.unlink()
    return up_to_date(declare(study, **plan))


def declare(study, **plan):
    return study.saved_with(study.settings.model_copy(update={"plan": PlanSettings(**plan)}))


def take_part(study, number, check="2", adult="Yes", pace=1, questions=None, grader="Gradwell"):
    """Returns the run's id. With `questions`, the subject leaves after that many."""
    rng, marks = np.random.default_rng(number), {}
    with closing(Admission(study, Mode.REAL)) as admission:
        clock, events = ManualClock(), []
        record = admission.new_record(f"Zelda {number}", "stationQX", clock.read().utc)
        run = Run(record, admission.version, admission.finder, clock, events.extend)
        state, slowness = run.state, rng.normal(0, 5)
        while not run.stopped and len(marks) != questions:
            if state.stage is Stage.BEFORE:
                personal = {"name": "Zelda Quist", "phone": "5550199887", "uses": "Index\nSearch"}
                run.fill_in(personal | {"adult": adult})
            elif state.stage is Stage.AFTER_BLOCK:
                ease = EASE[state.block.interface] + rng.integers(-1, 2)
                run.fill_in({"ease": str(ease), "check": check})
            elif state.stage is Stage.QUESTION:
                _look_up(run)
                clock.advance(pace * (SECONDS[state.block.interface] + slowness + rng.normal(0, 5)))
                marks[AnswerKey(record.id, state.question.id)] = _conclude(run, rng)
            elif state.stage is Stage.RATING:
                run.rate(int(rng.integers(1, 6)))
            else:
                run.give_up() if state.stage is Stage.TRAINING else run.proceed()
        with LogWriter(study.logs_folder / "laptop-of-Quist.sqlite") as writer:
            writer.add_run(record, admission.version, admission.finder.build, events)
    if grader:
        save_marks(study, grader, {key: mark for key, mark in marks.items() if mark})
    return record.id


def _look_up(run):
    if run.state.block.interface == "printed":
        run.show_rows(0, 3)
        run.follow(0, 0)
        run.follow(2, 0)
        return
    for text in ("Quist", "oxigen", "nerve"):
        run.search(Query(text))
    if run.state.block.interface == "terms":
        run.show_rows(0, 9)
        run.click(1)
    run.show_contexts(0, 0)
    run.open_context(0)


def _conclude(run, rng):
    """Returns the grade that the answer deserves."""
    run.write("Zelda's first thought")
    if rng.random() < 0.15:
        run.give_up()
        return None
    right = rng.random() < 0.7
    run.write(PAGES[0] if right else "No idea, says Zelda")
    run.submit()
    return 1 if right else int(rng.integers(2, 4))
