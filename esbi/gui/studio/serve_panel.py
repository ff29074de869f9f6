"""Serving the study to browsers, and who is where."""

import sys
from functools import partial
from typing import Any

from PySide6.QtCore import QProcess, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from esbi.core.errors import StudyError
from esbi.gui.studio.dialogs import CANCEL, Dialog, confirm, tell, telling
from esbi.gui.studio.fields import Fields, check_box
from esbi.gui.studio.layouts import field, scrolling
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.table import Column, TableView
from esbi.gui.widgets import STRETCH, button, column, label, row, set_role
from esbi.run.orders import give_order
from esbi.run.roster import read_roster
from esbi.study.visitors import Order, VisitorFiles

_LOOK_MS = 2000
_EXTRA_MINUTES = 5
_ENDINGS = {
    "finished": "Finished",
    "declined": "Did not consent",
    "stopped": "Stopped early",
    "screened_out": "Screened out",
}


class ServePanel(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self._open_study, self._files = open_study, VisitorFiles(open_study.study)
        self._server = server = QProcess(self)
        server.readyReadStandardOutput.connect(self._take_link)
        server.finished.connect(self._stopped)
        self._where: dict[str, str] | None = None

        self._serve = button("Serve in a browser", self._toggle, "primary")
        self._pilot, self._network = QCheckBox("As a pilot"), QCheckBox("To the whole network")
        self._network.setToolTip("Without this, only this computer can open the link.")
        self.link = QLineEdit(readOnly=True, placeholderText="The subjects' link")
        self.link.setAccessibleName("The subjects' link")
        self._with_link = [
            button("Copy", lambda: QGuiApplication.clipboard().setText(self.link.text())),
            button("Open", lambda: QDesktopServices.openUrl(QUrl(self.link.text()))),
        ]
        self._notice = label(role="muted")
        columns = [
            Column("Subject", lambda each: each[0], 120),
            Column("Where", lambda each: each[1]),
        ]
        self._table = TableView(
            "Subjects in a browser", columns, "Nobody is taking the study in a browser."
        )
        self._table.setMinimumHeight(110)
        self._table.chosen.connect(self._enable)
        self._orders = [
            button(f"Add {_EXTRA_MINUTES} minutes", partial(self._order, "extra_time")),
            button("Release…", partial(self._order, "release")),
            button("End…", partial(self._order, "end"), "danger"),
        ]
        self._closed = check_box("Closed to newcomers", self._files.closed, self._close)
        body = column(
            row(
                self._serve,
                self._pilot,
                self._network,
                STRETCH,
                button("Recruiting…", self._recruit, "quiet"),
                spacing=14,
            ),
            row((self.link, 1), *self._with_link),
            self._notice,
            (self._table.framed(), 1),
            row(self._closed, STRETCH, *self._orders),
        )
        self.setLayout(column(scrolling((body, 99))))
        timer = QTimer(self, interval=_LOOK_MS)
        timer.timeout.connect(self._look)
        timer.start()
        self._say("")

    @property
    def serving(self) -> bool:
        return self._server.state() != QProcess.ProcessState.NotRunning

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def may_leave(self) -> bool:
        """Stops the server, if the experimenter agrees."""
        text = "Subjects wait, with their clocks stopped, until the study is served again."
        if self.serving and self._where and not confirm(self, "Stop serving?", text, "Stop"):
            return False
        # Nothing that a subject was shown is unsaved, so the server needs no clean exit.
        self._server.kill()
        self._server.waitForFinished()
        return True

    def _toggle(self) -> None:
        if self.serving:
            self.may_leave()
        elif self._open_study.save():
            options = ["--pilot"] * self._pilot.isChecked()
            options += ["--host", "0.0.0.0"] * self._network.isChecked()
            folder = str(self._open_study.study.folder.resolve())
            self._server.start(sys.executable, ["-m", "esbi", "serve", *options, folder])
            self._say("Starting…")

    def _take_link(self) -> None:
        if self._server.canReadLine():
            self.link.setText(bytes(self._server.readLine().data()).decode().strip())
            self.link.setCursorPosition(0)
            name = self._open_study.study.settings.web.id_parameter
            needs = f" Each subject's link must end in ?{name}= and their id." if name else ""
            self._say(f"Subjects can use the link for as long as the study is open here.{needs}")

    def _stopped(self) -> None:
        said = bytes(self._server.readAllStandardError().data()).decode(errors="replace")
        self.link.clear()
        self._say(said.partition("esbi: ")[2].strip(), "warning")

    def _say(self, text: str, role: str = "muted") -> None:
        self._notice.setText(text)
        self._notice.setVisible(bool(text))
        set_role(self._notice, role)
        self._enable()

    def _enable(self) -> None:
        self._serve.setText("Stop serving" if self.serving else "Serve in a browser")
        set_role(self._serve, "" if self.serving else "primary")
        for option in (self._pilot, self._network):
            option.setEnabled(not self.serving)
        for each in self._with_link:
            each.setEnabled(bool(self.link.text()))
        for each in self._orders:
            each.setEnabled(self._table.current is not None)

    def _look(self) -> None:
        """It also follows a server that was started from a terminal."""
        if not self.isVisible():
            return
        self._closed.setChecked(self._files.closed)
        if (where := self._files.whereabouts()) != self._where:
            if (where or {}).keys() != (self._where or {}).keys():
                self._open_study.refresh()
            self._where, chosen = where, (self._table.current or [""])[0]
            self._table.show_items(list((where or {}).items()), lambda each: each[0] == chosen)

    def _close(self, closed: bool) -> None:
        with telling(self, "That did not work"):
            self._files.closed = closed

    def _order(self, order: Order) -> None:
        subject, study = self._table.current[0], self._open_study.study
        warnings = {
            "end": ("End", "Everything so far is kept, but an ended run cannot be resumed."),
            "release": (
                "Release",
                ("The subject can then open their link in another browser, and continue there."),
            ),
        }
        if order in warnings:
            verb, text = warnings[order]
            if not confirm(self, f"{verb} the run of {subject}?", text, verb):
                return
        with telling(self, "That did not work"):
            runs = [e.stored for e in read_roster(study).runs if e.stored.record.subject == subject]
            if not runs:
                raise StudyError(f"{subject} has no run any more.")
            self._say(give_order(study, runs[-1], order, 60 * _EXTRA_MINUTES))

    def _recruit(self) -> None:
        web: dict[str, Any] = self._open_study.editor.settings["web"]
        edited = web | {"endings": dict(web["endings"])}
        fields, endings = Fields(edited, lambda: None), Fields(edited["endings"], lambda: None)
        hint = "A completion code or a web address"
        ways_back = [field(name, endings.line(key, hint)) for key, name in _ENDINGS.items()]
        parameter = fields.line("id_parameter", "Such as PROLIFIC_PID")
        body = [
            row(
                (field("Parameter with the id", parameter), 1),
                field("Subjects wanted", fields.number("subjects", whole=True, none="No limit")),
                field("Abandoned after", fields.number("abandon_minutes", "min", least=1)),
            ),
            row(*ways_back[:2]),
            row(*ways_back[2:]),
        ]
        text = (
            "A platform such as Prolific or SONA puts each subject's id in the link. Name the"
            " parameter that holds it. Then give a completion code or a return address for each"
            " way in which a run can end. In an address, ESBI replaces {id} with the subject's"
            " platform id."
        )
        if Dialog(
            self, "Recruiting", text, {CANCEL: "", "Save": "primary"}, *body, width=760
        ).answer():
            web.update(edited)
            if self._open_study.save() and self.serving:
                tell(self, "Saved", "Stop serving and serve again for the change to take effect.")
            self._open_study.edit()
