"""Killing a subject's window: all that it showed must be in the log, and the run must resume."""

import os
import random
import sqlite3
from contextlib import closing
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

from esbi.core.events import Mode, Stage
from esbi.core.listing import Listing
from esbi.run.roster import read_roster
from esbi.run.state import RunState
from esbi.study.folder import Study
from experiments.faults.killing import killed


def _act_at_random(pipe: Connection, folder: Path, subject: str, seed: int, home: str) -> None:
    """Use the real window, and report what each paint shows."""
    os.environ.update(QT_QPA_PLATFORM="offscreen", ESBI_DATA_DIR=home)
    from PySide6.QtCore import QEvent, QObject, Qt
    from PySide6.QtTest import QTest

    from esbi.gui.subject.window import SubjectWindow
    from esbi.gui.theme import application

    qt, rng, key = application(), random.Random(seed), Qt.Key
    # Each look at this clock finds it a second on, so that no press is taken for a double click.
    window = SubjectWindow(Study.open(folder), Mode.REAL, subject, now=count().__next__)
    work, view = window.view.workspace, window.view
    window.show()
    while view.card.title == "Welcome":
        QTest.qWait(5)
    if view.card.title != "Your consent":
        window._call_experimenter()
    view.card.buttons.widgets[-1].click()

    class Witness(QObject):
        def eventFilter(self, widget: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and work.isVisible():
                shown = work.bar.answer.toPlainText(), work.search.terms.count
                pipe.send((window.run.state.length, *shown, work.text.contexts.chosen_rank))
            return False

    qt.installEventFilter(witness := Witness())
    pipe.send(None)
    moves = [
        lambda: QTest.keyClick(work.bar.answer, rng.choice("abc ")),
        lambda: (
            work.search.box.setText(rng.choice(["bee", "cell", "of"])),
            work.search.search.click(),
        ),
        work.search.browse.click,
        lambda: QTest.keyClick(work.search.terms, rng.choice([key.Key_Down, key.Key_PageDown])),
        lambda: QTest.keyClick(work.search.terms, key.Key_Return),
        lambda: work.text.contexts.choose(0),
        work.text.next.click,
    ]
    while witness and window.run.state.stage is not Stage.DONE:
        if window.run.state.stage is Stage.RATING:
            view.card.options.widgets[2].click()
        if view.card:
            view.card.buttons.widgets[-1].click()
        else:
            (work.bar.buttons.widgets[0].click if rng.random() < 0.02 else rng.choice(moves))()
        qt.processEvents()


def kill_runs(study: Study, kills: int, seed: int = 0) -> tuple[int, int]:
    """Return how many paints were checked against the log, and how many kills cut a commit."""
    rng, number, paints, cut, before = random.Random(seed), 1, 0, 0, []
    home = str(study.folder / "home")
    for _ in range(kills):
        arguments = study.folder, f"S{number}", rng.getrandbits(32), home
        shown = set(killed(_act_at_random, arguments, rng.uniform(0.05, 0.6))) - {None}
        cut += any(study.logs_folder.glob("*-journal"))
        roster = read_roster(study)
        assert not roster.failures and len(roster.runs) == number, "A run was lost or doubled."
        stored = roster.runs[-1].stored
        with closing(sqlite3.connect(stored.file)) as log:
            assert log.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        events = stored.events()
        assert events[: len(before)] == before, "The run did not resume where it was."
        assert [event.t for event in events] == sorted(event.t for event in events)
        state = RunState(stored.record, stored.version(), Listing(stored.build()))
        for length, draft, rows, opened in sorted(shown, key=lambda paint: paint[0]):
            assert length <= len(events), "An action was shown but not logged."
            for event in events[state.length : length]:
                state.apply(event)
            assert (draft, rows) == (state.draft, len(state.results.rows) if state.results else 0)
            if state.results and state.results.choice:
                assert opened == state.results.choice.opened
        paints += len(shown)
        number, before = (number + 1, []) if stored.finished else (number, events)
    return paints, cut
