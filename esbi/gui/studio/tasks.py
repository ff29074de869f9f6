"""Work off the UI thread, with progress, Cancel and errors.

    self.bar = TaskBar()    # In a layout. Hidden until there is something to show.
    self.bar.start("Exporting", lambda progress: export(study, progress), self.show_result)

Work that forks, loads spaCy or keeps Python busy for long goes on to a process of its own:

    lambda progress: in_child("esbi.workflows.build:build_study", study, progress=progress)
"""

from collections.abc import Callable
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from esbi.core.errors import Cancelled, EsbiError, explain
from esbi.core.progress import Progress
from esbi.gui.widgets import button, column, label, row

Work = Callable[[Progress], Any]
"""It runs in another thread, so it must touch no widget."""

_POLL_MS = 25
_STEPS = 1000


class _Job(Thread):
    def __init__(self, work: Work) -> None:
        super().__init__(name="esbi-task")
        self._work = work
        self.latest: tuple[str, float] | None = None
        self.cancelled = False
        self.result: object = None
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self._work(self._report)
        except Exception as error:
            self.error = error

    def _report(self, stage: str, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.latest = stage, done


class Task(QObject):
    """Runs one piece of work at a time. Its signals and `done` arrive on the UI thread.

    A user's mistake gives `failed` its message; a bug is raised again on the UI thread.
    """

    progressed = Signal(str, float)
    failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._current: tuple[_Job, Callable[[Any], object]] | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(self, work: Work, done: Callable[[Any], object]) -> None:
        """Earlier work that is still going is cancelled, and its outcome dropped."""
        self.cancel()
        self._current = _Job(work), done
        self._current[0].start()
        self._timer.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        """The work stops at its next report. If it finishes first, `done` is still called."""
        if self._current:
            self._current[0].cancelled = True

    def abandon(self) -> None:
        """Cancel, and hear no more of it."""
        if self._current:
            self.cancel()
            self._current = None
            self._timer.stop()
            self.busy_changed.emit(False)

    def _poll(self) -> None:
        assert self._current
        job, done = self._current
        if job.is_alive():
            if job.latest and not job.cancelled:
                self.progressed.emit(*job.latest)
            return
        self.abandon()
        if job.error is None:
            done(job.result)
        elif isinstance(job.error, EsbiError | OSError):
            self.failed.emit(explain(job.error))
        elif not isinstance(job.error, Cancelled):
            raise job.error


class TaskBar(QWidget):
    """A task's stage, progress and Cancel while it runs, and its message if it fails."""

    def __init__(self) -> None:
        super().__init__()
        self.task = Task(self)
        self.problem = label(role="warning")
        self.stage = label(role="muted", wrap=False)
        self.cancel = button("Cancel", self._cancel)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._running = QWidget()
        self._running.setLayout(row((column(self.stage, self._bar), 1), self.cancel, spacing=16))
        self.setLayout(column(self._running, self.problem))
        self.task.progressed.connect(self._show_progress)
        self.task.failed.connect(self.show_problem)
        self.task.busy_changed.connect(lambda: self.show_problem(""))
        self.hide()

    def start(self, stage: str, work: Work, done: Callable[[Any], object]) -> None:
        self.task.start(work, done)
        self.cancel.setEnabled(True)
        self._show_progress(stage, 0)

    def show_problem(self, message: str) -> None:
        """An empty message takes the last one away."""
        self.problem.setText(message)
        self.problem.setVisible(bool(message))
        self._running.setVisible(self.task.busy)
        self.setVisible(self.task.busy or bool(message))

    def _show_progress(self, stage: str, done: float) -> None:
        self.stage.setText(f"{stage}…")
        # With no maximum the bar moves to and fro.
        self._bar.setMaximum(_STEPS if done else 0)
        self._bar.setValue(round(done * _STEPS))

    def _cancel(self) -> None:
        self.task.cancel()
        self.cancel.setEnabled(False)
        self.stage.setText("Stopping…")
