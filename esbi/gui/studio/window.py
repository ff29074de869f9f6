"""The studio's window: the welcome, a new study, or an open one."""

import sys
import traceback
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Lock
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from esbi.core.errors import EsbiError, explain
from esbi.core.progress import Progress
from esbi.gui.studio.dialogs import Dialog, tell
from esbi.gui.studio.layouts import Slot, empty_state, style_sheet
from esbi.gui.studio.tasks import Task
from esbi.gui.studio.welcome import Welcome
from esbi.gui.theme import application
from esbi.gui.widgets import button
from esbi.study.recent import remember

if TYPE_CHECKING:
    from esbi.gui.studio.study_view import StudyView
    from esbi.gui.subject.window import SubjectWindow
    from esbi.study.editor import StudyEditor

_SIZE = QSize(1320, 800)
_importing = Lock()


def open_studio(folder: Path | None = None) -> None:
    """Show the studio, with this study open, until it is closed."""
    qt = application()
    window = StudioWindow()
    window.show()
    if folder is not None:
        window.open_study(folder)
    usual, sys.excepthook = sys.excepthook, window.show_failure
    try:
        qt.exec()
    finally:
        sys.excepthook = usual


def _import_for_pages(progress: Progress) -> None:
    """The slow part of the pages' imports, which would otherwise hold the window up."""
    with _importing:
        for module in ("check", "import_runs", "review"):
            import_module(f"esbi.workflows.{module}")
        import_module("esbi.study.editor")
        import_module("markdown_it")


def _read_study(folder: Path, progress: Progress) -> "StudyEditor":
    _import_for_pages(progress)
    from esbi.study.editor import StudyEditor

    return StudyEditor(folder.resolve())


class StudioWindow(Slot):
    """Screens other than the welcome are imported when needed, so that it opens at once."""

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(style_sheet())
        self.setMinimumSize(880, 420)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(20, 50)))
        self.study_view: StudyView | None = None
        self.subject_window: SubjectWindow | None = None
        self._hidden: list[QWidget] = []
        self._failures: list[BaseException] = []
        self._showing_failure = False
        self._opening = Task(self)
        self._opening.failed.connect(self._refuse_study)
        self.welcome()
        # While the experimenter chooses a study.
        self._opening.start(_import_for_pages, lambda _: None)

    def _show(self, screen: QWidget, title: str) -> None:
        self._abandon_tasks()
        self.study_view = None
        self.put(screen)
        self.setWindowTitle(title)

    def _abandon_tasks(self) -> None:
        for task in self.findChildren(Task):
            task.abandon()

    def _may_leave(self) -> bool:
        return self.study_view is None or self.study_view.may_leave()

    def welcome(self) -> None:
        if self._may_leave():
            self._show(Welcome(self.new_study, self.open_study), "ESBI")

    def new_study(self, book: Path) -> None:
        with _importing:
            from esbi.gui.studio.new_study import NewStudy

        created = partial(self.open_study, build=True)
        self._show(NewStudy(book, created, self.welcome), "New study – ESBI")

    def open_study(self, folder: Path, build: bool = False) -> None:
        back = button("All studies", self.welcome, "quiet")
        self._show(empty_state("Opening the study…", str(folder), back, role=""), "ESBI")
        self._opening.start(partial(_read_study, folder), partial(self._take_study, build))

    def _take_study(self, build: bool, editor: "StudyEditor") -> None:
        from esbi.gui.studio.study_view import StudyView

        self.setWindowTitle(f"{editor.study.title} – ESBI")
        self.study_view = StudyView(editor, self.welcome)
        self.study_view.open_study.subject_wanted.connect(self._give_way)
        self.put(self.study_view)
        remember(editor.study.title, editor.study.folder)
        if build:
            self.study_view.open_study.build()

    def _refuse_study(self, message: str) -> None:
        self.welcome()
        tell(self, "The study cannot be opened", message)

    def _give_way(self, window: "SubjectWindow") -> None:
        """Replays and reports show sources and answers too, so every other window is hidden."""
        self._hidden = [other for other in QApplication.topLevelWidgets() if other.isVisible()]
        self.subject_window = window
        window.closed.connect(self._come_back)
        window.present()
        for other in self._hidden:
            other.hide()

    def _come_back(self) -> None:
        if self.subject_window:
            self.subject_window.deleteLater()
        self.subject_window = None
        while self._hidden:
            self._hidden.pop().show()
        self.activateWindow()
        if self.study_view:
            self.study_view.open_study.refresh()
        QTimer.singleShot(0, self, self._show_failures)

    def show_failure(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """For `sys.excepthook`. The studio goes on, with its edits."""
        sys.__excepthook__(kind, error, trace)
        # A failure in painting or in a timer comes again and again.
        if repr(error) not in map(repr, self._failures):
            self._failures.append(error)
            QTimer.singleShot(0, self, self._show_failures)

    def _show_failures(self) -> None:
        """They wait while a subject is at the machine."""
        if self._showing_failure or self.subject_window:
            return
        self._showing_failure = True
        while self._failures:
            error = self._failures[0]
            if isinstance(error, EsbiError | OSError):
                tell(self, "That did not work", explain(error))
            else:
                details = QPlainTextEdit("".join(traceback.format_exception(error)), readOnly=True)
                details.setAccessibleName("Details")
                text = "Your edits and logs are intact. Please send these details with a report."
                title, choices = "ESBI has a fault", {"Close": "primary"}
                Dialog(self, title, text, choices, details, width=760).answer()
            del self._failures[0]
        self._showing_failure = False

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            QTimer.singleShot(0, self, self._catch_up)
        super().changeEvent(event)

    def _catch_up(self) -> None:
        if self.study_view and self.isVisible() and not QApplication.activeModalWidget():
            self.study_view.open_study.catch_up()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_leave():
            self._abandon_tasks()
        else:
            event.ignore()
