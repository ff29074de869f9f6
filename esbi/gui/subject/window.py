"""The subject's window: it passes input to a visit, and draws the visit's view."""

import gc
import sys
import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QClipboard, QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QWidget

from esbi.core.events import Mode
from esbi.core.protocol import Question
from esbi.gui.subject.run_view import RunView
from esbi.gui.widgets import column, shortcut
from esbi.run.actions import SubjectAction
from esbi.run.run import Run
from esbi.run.station_visit import StationVisit
from esbi.study.folder import Study

# Qt's Ctrl is a Mac's Command key.
_EXPERIMENTER_KEY = "Ctrl+Shift+E"
EXPERIMENTER_KEY = _EXPERIMENTER_KEY.replace("Ctrl", "Cmd" if sys.platform == "darwin" else "Ctrl")

_TICK_MS = 100


def _clear_clipboard() -> None:
    """Nobody may paste what was copied before their run, or during another's."""
    clipboard = QGuiApplication.clipboard()
    # Qt's clear() leaves another program's text in place on X11.
    clipboard.setText("")
    if clipboard.supportsSelection():
        clipboard.setText("", QClipboard.Mode.Selection)


class SubjectWindow(QWidget):
    closed = Signal()

    def __init__(
        self,
        study: Study,
        mode: Mode,
        subject: str = "",
        locked: bool = False,
        trial: Sequence[Question] | None = None,
        now: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`locked` is full screen, closed only by the experimenter. See `StationVisit`."""
        super().__init__()
        self.setWindowTitle("ESBI" if mode is Mode.REAL else f"ESBI ({mode})")
        self.setMinimumSize(660, 360)
        self.visit = StationVisit(study, mode, subject, trial, now)
        self.run: Run | None = None
        self._locked, self._is_trial = locked, bool(trial)
        self.view = RunView()
        self.view.acted.connect(self._act)
        self.setLayout(column(self.view))
        shortcut(self, self._call_experimenter, _EXPERIMENTER_KEY)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._draw()

    def present(self) -> None:
        self.setGeometry(self.screen().availableGeometry())
        if self._locked:
            self.showFullScreen()
        else:
            self.showMaximized()
        self.activateWindow()

    def _tick(self) -> None:
        self.visit.tick()
        self._draw()

    def _act(self, action: SubjectAction | None) -> None:
        if self._timer.isActive():
            if action:
                self.visit.act(action)
            self._draw()

    def _call_experimenter(self) -> None:
        self.visit.call_experimenter()
        self._draw()

    def _draw(self) -> None:
        """Qt paints only after this returns, when all that it will show is in the log."""
        visit = self.visit
        if visit.run and not self.run:
            self.run = visit.run
            # A collection over a large book's terms would cost a subject several frames.
            gc.freeze()
            if not self._is_trial:
                _clear_clipboard()
        self.view.draw(visit.view(), visit.screens)
        if self.run:
            for sight in self.view.sights():
                visit.act(sight)
            self.run.save()
            self.view.draw(visit.view(), visit.screens)
        if visit.over:
            self.close()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self._act(SubjectAction("focus", number=self.isActiveWindow()))
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        # Whoever asks: Cmd+Q arrives as a close that is not spontaneous.
        if self._locked and not self.visit.over:
            event.ignore()
            return
        if self._timer.isActive():
            self._timer.stop()
            self.visit.close()
            gc.unfreeze()
            if self.run and not self._is_trial:
                _clear_clipboard()
            self.closed.emit()
