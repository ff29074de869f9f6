"""The studio's last page: report, export, grading, replay and publishing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFileDialog, QFrame, QGridLayout, QLineEdit, QWidget

from esbi.core.progress import Progress
from esbi.core.words import counted
from esbi.gui.studio.dialogs import choose_folder, choose_new_file, open_outside, telling
from esbi.gui.studio.fields import Combo
from esbi.gui.studio.layouts import scrolling
from esbi.gui.studio.results.changes import NOTHING, ChangesDialog
from esbi.gui.studio.results.data_choice import DataChoice
from esbi.gui.studio.results.power import PowerDialog
from esbi.gui.studio.results.sharing import LIST, SHARE, ShareDialog
from esbi.gui.studio.tasks import TaskBar
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, row
from esbi.study.folder import Study
from esbi.study.folder_names import free_folder

if TYPE_CHECKING:
    # The analysis loads pandas, which the studio's start does not wait for.
    from esbi.analysis.export import Written
    from esbi.analysis.selection import Filters
    from esbi.run.roster import RosterEntry
    from esbi.workflows.grades import Grading

_FORMATS = {"CSV": "csv", "Excel": "xlsx", "JSON Lines": "jsonl", "SQLite": "sqlite"}
_SHEETS = "Spreadsheets (*.xlsx *.csv *.tsv)"


def _card(title: str, purpose: str, *controls: Part) -> QFrame:
    return frame(
        column(label(title, "heading"), label(purpose, "muted"), STRETCH, *controls, margin=16)
    )


class ResultsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar, self.outcome, self.data = TaskBar(), label(), DataChoice()
        self.data.chosen.connect(self._offer)
        self.opened: QWidget | None = None
        """The grading or replay window."""

        choice = _card(
            "Which data",
            "Real runs count by default. To use only some of the data, type ids with commas"
            " between them.",
            self.data,
            row(button("Review changes since earlier runs…", self._review), STRETCH),
        )

        self.format, self.runs = Combo("Format"), Combo("Run", shrinks=True)
        self.format.addItems(list(_FORMATS))
        self.grader = QLineEdit(placeholderText="Your initials")
        self.grader.setAccessibleName("Grader")
        self._needing_runs = [
            report := button("Open the report", self._open_report, "primary"),
            save := button("Save as…", self._save_report),
            export := button("Export…", self._export),
            grade := button("Grade", lambda: self._with_grading(self._open_grading)),
            sheet_out := button("Export a sheet…", self._write_sheet),
            sheet_in := button("Import a sheet…", self._read_sheet),
            replay := button("Replay", self._replay),
            paper := button("Write the folder…", self._write_paper),
            share := button("Share the data…", self._share),
        ]
        cards = [
            _card(
                "Report",
                "See which terms subjects chose, with plots and tests.",
                row(report, save, STRETCH),
                row(button("Plan the study's size…", self._plan), STRETCH),
            ),
            _card(
                "Tables",
                "Export every search, click and answer, with a guide to the columns.",
                row((self.format, 1), export),
            ),
            _card(
                "Grading",
                "Grade each answer from 1 to 3, without seeing who gave it.",
                row((self.grader, 1), grade),
                row(sheet_out, sheet_in, STRETCH),
            ),
            _card(
                "Replay",
                "Watch a run as its subject saw it.",
                row((self.runs, 1), replay),
                row(button("Add 25 simulated runs", self._simulate), STRETCH),
            ),
            _card(
                "For your paper",
                "Get the figures as SVG and PDF, the tables as CSV and LaTeX, and a draft of the"
                " methods.",
                row(paper, STRETCH),
            ),
            _card(
                "Sharing",
                "Make a data set without subjects' ids, with scripts that repeat the analysis.",
                row(share, STRETCH),
            ),
        ]
        grid = QGridLayout()
        grid.setSpacing(12)
        for at, card in enumerate(cards):
            grid.addWidget(card, *divmod(at, 2))
            grid.setColumnStretch(at % 2, 1)
        self.setLayout(column((scrolling(choice, grid), 1), self.outcome, self.bar, spacing=12))

    def set_study(self, study: Study) -> None:
        self._study = study
        self.outcome.clear()
        self.data.set_study(study)

    def _start(
        self,
        stage: str,
        work: "Callable[[Study, Filters, Progress], Any]",
        done: Callable[[Any], object],
    ) -> None:
        study, filters = self._study, self.data.filters()
        self.outcome.clear()
        self.bar.start(stage, lambda progress: work(study, filters(), progress), done)

    def _offer(self, entries: "Sequence[RosterEntry]") -> None:
        self.runs.clear()
        for entry in entries:
            record = entry.stored.record
            self.runs.addItem(f"{record.subject} · {record.started[:10]} · {entry.mode}")
        self._stored = [entry.stored for entry in entries]
        for control in self._needing_runs:
            control.setEnabled(bool(entries))

    def _open_report(self) -> None:
        self._report(self._study.folder / "report.html", show=True)

    def _save_report(self) -> None:
        start, kinds = self._study.folder / "report.html", "Web page (*.html);;Figures (*.json)"
        if file := choose_new_file(self, "Save the report", start, kinds):
            self._report(file, show=False)

    def _report(self, path: Path, show: bool) -> None:
        def write(study: Study, filters: "Filters", progress: Progress) -> "Written":
            from esbi.analysis.report import write_report

            return write_report(study, path, filters, progress)

        def done(written: "Written") -> None:
            self._tell(path, written)
            if show:
                open_outside(path)

        self._start("Writing the report", write, done)

    def _export(self) -> None:
        if not (chosen := choose_folder(self, "Export into", self._study.folder)):
            return
        # The study's own folder has a questions.csv, which an export must not replace.
        folder = chosen / "export" if chosen.samefile(self._study.folder) else chosen
        format = _FORMATS[self.format.currentText()]

        def write(study: Study, filters: "Filters", progress: Progress) -> "Written":
            from esbi.analysis.export import export

            return export(study, folder, format, filters, progress, two_processes=True)

        self._start("Exporting", write, lambda written: self._tell(folder, written))

    def _write_folder(
        self, kind: str, write: "Callable[[Study, Path, Filters, Progress], Written]"
    ) -> None:
        """Into a new folder inside the one that is chosen."""
        if parent := choose_folder(self, f"Where to put the {kind} folder", self._study.folder):
            out = free_folder(parent, self._study.title, kind)
            self._start(
                "Reading the logs",
                lambda study, filters, progress: write(study, out, filters, progress),
                lambda written: self._tell(out, written),
            )

    def _write_paper(self) -> None:
        def write(study: Study, out: Path, filters: "Filters", progress: Progress) -> "Written":
            from esbi.workflows.paper import write_paper

            return write_paper(study, out, filters, progress)

        self._write_folder("paper", write)

    def _share(self) -> None:
        choice = (dialog := ShareDialog(self)).answer()
        extras, sheet = dialog.extras, dialog.sheet

        def write(study: Study, out: Path, filters: "Filters", progress: Progress) -> "Written":
            from esbi.workflows.share import share

            filters = replace(filters, include=[*filters.include, *extras])
            return share(study, out, filters, sheet, progress)

        if choice == SHARE:
            self._write_folder("data", write)
        elif choice == LIST:
            self._list_typed()

    def _list_typed(self) -> None:
        start = self._study.folder / "typed.xlsx"
        if not (file := choose_new_file(self, "Save what subjects typed", start, _SHEETS)):
            return

        def write(study: Study, filters: "Filters", progress: Progress) -> str:
            from esbi.workflows.share import write_typed

            texts = counted(write_typed(study, file, filters), "text")
            return f"Saved {texts} in {file}. Read them, and then choose the sheet when you share."

        self._start("Listing what was typed", write, self.outcome.setText)

    def _tell(self, place: Path, written: "Written") -> None:
        self.outcome.setText(" ".join([f"Saved in {place}.", *self.data.untold(written.notices)]))

    def _simulate(self) -> None:
        def add(study: Study, filters: "Filters", progress: Progress) -> None:
            from esbi.run.readiness import require_current_build
            from esbi.workflows.simulate import simulate

            require_current_build(study)
            simulate(study, progress=progress)

        def done(_: None) -> None:
            self.data.include["simulated"].setChecked(True)
            self.data.count()

        self._start("Simulating subjects", add, done)

    def _plan(self) -> None:
        PowerDialog(self, self._study).answer()

    def _review(self) -> None:
        def find(study: Study, filters: "Filters", progress: Progress) -> tuple[Any, Any]:
            from esbi.workflows.versions import past_keys, rewordings

            return past_keys(study), rewordings(study)

        def ask(found: tuple[Any, Any]) -> None:
            keys, rewordings = found
            if not (keys.corrections() or rewordings):
                self.outcome.setText(NOTHING)
            elif (dialog := ChangesDialog(self, self._study, keys, rewordings)).answer():
                with telling(self, "The changes cannot be stored"):
                    self.outcome.setText(dialog.apply())
                self.data.count()

        self._start("Comparing with earlier runs", find, ask)

    def _replay(self) -> None:
        from esbi.gui.studio.results.replay import ReplayWindow

        self._open(ReplayWindow(self._stored[self.runs.currentIndex()]))

    def _open(self, window: QWidget) -> None:
        if self.opened:
            self.opened.close()
        self.opened = window
        window.show()

    def _with_grading(self, use: "Callable[[Grading], object]") -> None:
        grader = self.grader.text()

        def load(study: Study, filters: "Filters", progress: Progress) -> "Grading":
            from esbi.workflows.grades import Grading

            return Grading(study, grader, filters)

        def done(grading: "Grading") -> None:
            if grading.answers:
                use(grading)
            else:
                self.outcome.setText("These runs have no answers to grade.")

        self._start("Collecting the answers", load, done)

    def _open_grading(self, grading: "Grading") -> None:
        from esbi.gui.studio.results.grading import GradingWindow, progress_of

        window = GradingWindow(grading)
        window.closed.connect(lambda: self.outcome.setText(progress_of(grading)))
        self._open(window)

    def _write_sheet(self) -> None:
        start = self._study.folder / (f"answers to grade {self.grader.text()}".strip() + ".xlsx")
        if file := choose_new_file(self, "Save the answers", start, _SHEETS):
            self._with_grading(
                lambda grading: self._start(
                    "Writing the answers",
                    lambda *_: grading.write_sheet(file),
                    lambda _: self.outcome.setText(f"Saved in {file}."),
                )
            )

    def _read_sheet(self) -> None:
        grader, start = self.grader.text(), str(self._study.folder)
        name = QFileDialog.getOpenFileName(self, "Open graded answers", start, _SHEETS)[0]

        def read(study: Study, filters: "Filters", progress: Progress) -> str:
            from esbi.gui.studio.results.grading import progress_of
            from esbi.workflows.grades import Grading, import_sheet

            done = import_sheet(study, grader, Path(name))
            return f"{done.summary(study)} {progress_of(Grading(study, done.grader, filters))}"

        if name:
            self._start("Reading the grades", read, self.outcome.setText)
