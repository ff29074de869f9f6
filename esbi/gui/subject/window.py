"""The subject's window: it passes input to the Run, and shows the Run's state."""

import gc
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QCloseEvent

from esbi.core.events import Mode, Stage
from esbi.core.protocol import Question
from esbi.gui.subject.cards import Card, CardStack
from esbi.gui.subject.entrance import Entrance
from esbi.gui.subject.run_view import RunView
from esbi.gui.widgets import button, label, shortcut
from esbi.run.run import Run
from esbi.study.folder import Study

if TYPE_CHECKING:
    from esbi.run.admission import Admission

EXPERIMENTER_KEY = "Ctrl+Shift+E"

_TICK_MS = 100


def _load(study: Study, mode: Mode, questions: Sequence[Question] | None) -> "Admission":
    from esbi.run.admission import Admission

    return Admission(study, mode, questions)


class SubjectWindow(CardStack):
    closed = Signal()

    def __init__(
        self,
        study: Study,
        mode: Mode,
        subject: str = "",
        locked: bool = False,
        trial: Sequence[Question] | None = None,
    ) -> None:
        """`locked` is full screen, closed only by the experimenter.

        `trial` goes straight to those questions, past consent and training.
        """
        super().__init__(view := RunView())
        self.setWindowTitle("ESBI" if mode is Mode.REAL else f"ESBI ({mode})")
        self.setMinimumSize(660, 360)
        self.run: Run | None = None
        self.view = view
        self.view.acted.connect(self._act)
        self._locked, self._subject, self._trial = locked, subject.strip(), trial
        self._covered_for: object = False

        self._entrance = Entrance(lambda: self._loading.result(), self.view.show_card, self._admit)
        if self._subject or trial:
            self.view.show_card(Card("Welcome", label("Getting ready…", "body")))
        else:
            self._entrance.ask_for_id()
        shortcut(self, self._call_experimenter, EXPERIMENTER_KEY)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._load = partial(_load, study, mode, trial)

    @cached_property
    def _loading(self) -> "Future[Admission]":
        """Begun by the first tick: after the first paint, while the subject types their id."""
        pool = ThreadPoolExecutor(1)
        loading = pool.submit(self._load)
        pool.shutdown(wait=False)
        return loading

    def present(self) -> None:
        self.setGeometry(self.screen().availableGeometry())
        if self._locked:
            self.showFullScreen()
        else:
            self.showMaximized()
        self.activateWindow()

    def _tick(self) -> None:
        if self.run:
            length = self.run.state.length
            self.run.tick()
            if self.run.halt or self.run.state.length != length:
                self._show(self.run)
            elif self.run.state.searching:
                self.view.workspace.bar.show_time(self.run.state, self.run.t)
        elif self._loading.done() and self._trial:
            self._trial = None
            self._entrance.skip_to_questions()
        elif self._loading.done() and self._subject:
            subject, self._subject = self._subject, ""
            self._entrance.identify(subject)

    def _admit(self, run: Run) -> None:
        # A collection over a large book's terms would cost a subject several frames.
        gc.freeze()
        self.run = run
        self._show(run)

    def _act(self, action: Callable[[Run], object]) -> None:
        if self.run:
            action(self.run)
            self._show(self.run)

    def _show(self, run: Run) -> None:
        if not run.halt:
            self.view.show_state(run.state, run.t)
        self._cover(run)
        # Logged here, before Qt paints them.
        if run.state.results and not run.stopped:
            run.show_rows(*self.view.workspace.index.terms.visible_ranks())
            if run.halt or not run.state.results:
                self._show(run)

    def _cover(self, run: Run) -> None:
        """Hide the run while its clock is stopped."""
        reason = run.halt or run.state.paused
        if reason == self._covered_for:
            return
        self._covered_for = reason
        if run.halt:
            again = button("Try again", lambda: self._act(Run.resume), "primary")
            text = "Your answers cannot be saved just now, so the clock has stopped."
            body = label(text, "body"), label(str(run.halt), "warning")
            self.show_card(Card("Please call the experimenter", *body, buttons=[again]))
        elif run.state.paused:
            resume = button("Resume", lambda: self._act(Run.resume), "primary")
            options = [
                button("End the run", self._confirm_end),
                button("Close, to resume later", self._leave),
                resume,
            ]
            stopped = label("The clock is stopped.", "body")
            self.show_card(Card("Paused", stopped, buttons=options, first=resume))
        else:
            self.show_card(None)

    def _confirm_end(self) -> None:
        self._covered_for = None
        keep = button("Back", lambda: self._act(lambda run: None))
        options = [keep, button("End it", lambda: self._act(Run.end), "primary")]
        text = label("Everything so far is kept, but an ended run cannot be resumed.", "body")
        self.show_card(Card("End the run?", text, buttons=options, first=keep))

    def _call_experimenter(self) -> None:
        if self.run is None:
            if not self._entrance.call_experimenter():
                self._leave()
        elif self.run.halt or self.run.state.stage is Stage.DONE:
            self._leave()
        else:
            self._act(Run.pause)

    def _leave(self) -> None:
        self._locked = False
        self.close()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self._act(lambda run: run.focus(self.isActiveWindow()))
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._locked and event.spontaneous():
            event.ignore()
            return
        self._timer.stop()
        if self.run:
            self.run.pause(by="close")
            self.run = None
            gc.unfreeze()
        if self._loading.exception() is None:
            self._loading.result().close()
        self.closed.emit()
