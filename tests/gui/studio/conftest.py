import threading

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QTableView,
    QTabWidget,
    QWidget,
)

from esbi.gui.studio.tasks import Task
from esbi.gui.studio.window import StudioWindow
from esbi.gui.theme import application
from tests.stations import up_to_date

PATIENCE_MS = 90_000


class User:
    """Works the studio as a person does: by what is on the screen."""

    def __init__(self, qtbot, monkeypatch):
        application()
        self.qtbot, self._monkeypatch = qtbot, monkeypatch
        self.window = StudioWindow()
        self.window.show()
        self._replies, self.asked = [], []
        self._watch = QTimer(interval=5, timeout=self._answer_dialog)
        self._watch.start()

    @property
    def screen(self):
        return QApplication.activeModalWidget() or self.window.subject_window or self.window

    @property
    def open_study(self):
        return self.window.study_view.open_study

    def _named(self, name, kind):
        def names(widget):
            text = widget.text().split("\n")[-1] if isinstance(widget, QAbstractButton) else None
            return widget.accessibleName(), text

        return [w for w in self.screen.findChildren(kind) if w.isVisible() and name in names(w)]

    def find(self, name, kind=QWidget):
        self.wait(lambda: any(widget.isEnabled() for widget in self._named(name, kind)))
        return [widget for widget in self._named(name, kind) if widget.isEnabled()][-1]

    def press(self, name):
        if subject := self.window.subject_window:
            self.wait(lambda: not subject.visit.view()["asleep_ms"])
        self.find(name, QAbstractButton).click()

    def type(self, name, text):
        box = self.find(name)
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        if not text:
            self.qtbot.keyClick(box, Qt.Key.Key_Delete)

    def tab(self, title):
        tabs = next(tabs for tabs in self.screen.findChildren(QTabWidget) if tabs.isVisible())
        titles = [tabs.tabText(at).split(" (")[0] for at in range(tabs.count())]
        tabs.setCurrentIndex(titles.index(title))

    def rows(self, name):
        model = self.find(name, QTableView).model()
        columns = range(model.columnCount())
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]

    def text(self):
        return "\n".join(w.text() for w in self.screen.findChildren(QLabel) if w.isVisible())

    def will_choose(self, path):
        self._monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    def will_reply(self, button, **typed):
        self._replies.append((button, typed))

    def _answer_dialog(self):
        if dialog := QApplication.activeModalWidget():
            self.asked.append(self.text())
            if not self._replies:
                dialog.reject()
                pytest.fail(f"Unexpected: {self.asked[-1]}")
            button, typed = self._replies.pop(0)
            for name, text in typed.items():
                self.type(name, text)
            dialog.buttons[button].click()

    def wait(self, condition):
        if not condition():
            self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        QApplication.processEvents()
        self.wait(lambda: not any(task.busy for task in self.window.findChildren(Task)))
        assert not self._replies

    def open(self, study):
        self.window.open_study(study.folder)
        self.wait(lambda: self.window.study_view)
        self.settle()

    def go(self, page):
        self.press(page)
        self.settle()

    def leave(self):
        self._watch.stop()
        if self.window.subject_window:
            self.window.subject_window.close()
        self.window.study_view = None
        self.window.close()
        for thread in threading.enumerate():
            if thread.name == "esbi-task":
                thread.join()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(qtbot, monkeypatch):
    user = User(qtbot, monkeypatch)
    yield user
    user.leave()


@pytest.fixture
def tiny(tiny):
    return up_to_date(tiny)
