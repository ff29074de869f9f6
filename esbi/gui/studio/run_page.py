"""Checking the study, and handing the machine to a subject."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton

from esbi.core.events import Mode
from esbi.core.words import counted
from esbi.gui.studio.dialogs import confirm, tell
from esbi.gui.studio.layouts import Slot, scrolling, tabs
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page
from esbi.gui.studio.runs_panel import RunsPanel
from esbi.gui.studio.serve_panel import ServePanel
from esbi.gui.studio.tasks import Task
from esbi.gui.subject.window import EXPERIMENTER_KEY, SubjectWindow
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, set_role
from esbi.study.builds import is_built, load_build
from esbi.workflows.check import Finding, check_study

_CHECK_HEIGHT = 136


class RunPage(Page):
    title = "Run"
    lead = (
        f"The subject's window fills the screen. Press {EXPERIMENTER_KEY} there to pause or end"
        " the run."
    )

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._seen: list[Finding] = []
        self._passed: object = None
        self._checking, self._starting = Task(self), Task(self)
        self._verdict = Slot()
        self._real = button("Run a subject", lambda: self._start(Mode.REAL), "primary")
        self._pilot = button("Run a pilot", lambda: self._start(Mode.PILOT))
        self._pilot.setToolTip("A pilot is a trial run, which is left out of the results.")
        starters = column(self._real, self._pilot, STRETCH)
        self._real.setMinimumWidth(170)
        check = frame(row((self._verdict, 1), starters, spacing=24, margin=16))
        check.setFixedHeight(_CHECK_HEIGHT)
        panels = {"Runs": RunsPanel(open_study), "In a browser": ServePanel(open_study)}
        self.lay_out(check, (tabs(panels), 1))
        open_study.looked.connect(self._check)
        open_study.loaded.connect(self._check)
        open_study.builder.task.busy_changed.connect(self._check)
        self._say("Checking the study…")

    def status(self) -> tuple[bool, str]:
        runs = self.open_study.roster.runs if self.open_study.roster else []
        if real := sum(entry.mode is Mode.REAL for entry in runs):
            return True, counted(real, "real run")
        return False, "No real runs yet"

    def showEvent(self, event: QShowEvent) -> None:
        self.open_study.refresh()
        self._check()

    def _say(
        self, title: str, lines: Sequence[Finding] = (), *remedy: QPushButton, ready: bool = False
    ) -> None:
        details = [label(line.message, "warning" if line.blocks else "muted") for line in lines]
        actions = [row(*remedy, STRETCH)] if remedy else []
        body = label(title, "heading"), (scrolling(*actions, *details, spacing=6), 1)
        self._verdict.put(frame(column(*body, spacing=8), ""))
        self._real.setEnabled(ready)
        set_role(self._real, "" if remedy else "primary")
        self._pilot.setEnabled(ready)

    def _check(self) -> None:
        """What the studio can mend is said in its own words; the rest is `esbi check`."""
        open_study = self.open_study
        if not self.isVisible():
            return
        self._checking.abandon()
        if open_study.building:
            self._say("Waiting for the build…")
        elif open_study.editor.edited_files():
            self._say("Save your changes first", [], button("Save", open_study.save, "primary"))
        elif open_study.unreadable:
            self._say("The study cannot be run yet", [Finding(True, open_study.unreadable)])
        elif open_study.current is None:
            self._say("Checking the study…")
        elif not open_study.current and not open_study.at_station:
            self._say(
                "The terms must be built first", [], button("Build", open_study.build, "primary")
            )
        elif not open_study.editor.written_questions and not open_study.editor.unreadable:
            self._say("There are no questions", [Finding(False, "Add some on the Questions page.")])
        elif not open_study.refreshing:
            self._check_if_changed()

    def _check_if_changed(self) -> None:
        """The check reads the whole build, and the page is refreshed at every return to it."""
        open_study, study = self.open_study, self.open_study.study
        runs = open_study.roster and (
            open_study.roster.runs,
            list(map(str, open_study.roster.failures)),
        )
        state = (
            study,
            open_study.editor.written_questions,
            is_built(study) and load_build(study),
            runs,
        )

        def take(findings: list[Finding]) -> None:
            self._passed = None if any(finding.blocks for finding in findings) else state
            self._show_findings(findings)

        if state == self._passed:
            self._show_findings(self._seen)
        else:
            self._checking.start(lambda progress: check_study(study), take)

    def _show_findings(self, findings: list[Finding]) -> None:
        self._seen = findings
        if any(finding.blocks for finding in findings):
            self._say("The study cannot be run yet", findings)
        elif due := self._review_due():
            review = button("Review the wording", self._review, "primary")
            why = Finding(False, "A badly worded term is chosen less often.")
            self._say(f"Ready, but {due}", [why, *findings], review, ready=True)
        elif findings:
            self._say(f"Ready, with {counted(len(findings), 'warning')}", findings, ready=True)
        else:
            fine = Finding(False, "The check found nothing that would spoil a run.")
            self._say("Ready", [fine], ready=True)

    def _review_due(self) -> str:
        """Later, a review would make a new version of the study."""
        waiting = 0 if self.status()[0] else len(self.open_study.waiting)
        return f"{counted(waiting, 'entry awaits', 'entries await')} review" * bool(waiting)

    def _review(self) -> None:
        self.open_study.review_wanted.emit()

    def _start(self, mode: Mode) -> None:
        """Checked again, since files may have changed while the page was open."""
        self.open_study.catch_up()
        study, seen = self.open_study.study, self._seen
        if self.open_study.unreadable:
            return

        def go(findings: list[Finding]) -> None:
            news = "\n\n".join(each.message for each in findings if each not in seen)
            self._passed = None
            self._show_findings(findings)
            if any(finding.blocks for finding in findings):
                tell(self, "The study cannot be run", findings[0].message)
            elif not news or confirm(
                self, "The check has a warning", news, "Run anyway", "primary"
            ):
                self.open_study.run_subject(SubjectWindow(study, mode, locked=True))

        self._starting.start(lambda progress: check_study(study), go)
