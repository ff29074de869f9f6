"""The open study, which all pages share: its edits, its build and its runs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from esbi.books.fingerprint import is_current
from esbi.core.child_process import in_child
from esbi.core.errors import EsbiError, explain
from esbi.core.events import Mode
from esbi.core.progress import Progress
from esbi.core.words import counted
from esbi.gui.studio.dialogs import CANCEL, Dialog, confirm, tell, telling
from esbi.gui.studio.tasks import Task, TaskBar
from esbi.run.roster import Roster, read_roster
from esbi.study.builds import is_built, load_build
from esbi.study.corrections import Correction, add_corrections, read_corrections, remove_correction
from esbi.study.editor import StudyEditor
from esbi.study.folder import Study
from esbi.terms.overview import BuildOverview
from esbi.terms.review import Doubt, chosen_wordings, unsettled
from esbi.workflows.runs import with_rules


def _look(study: Study, progress: Progress) -> tuple[bool, Roster | str]:
    try:
        return is_current(study), with_rules(study, read_roster(study))
    except (EsbiError, OSError) as error:
        return is_current(study), explain(error)


class OpenStudy(QObject):
    changed = Signal()
    """Anything that the sidebar or the footer shows."""
    reloaded = Signal()
    """The draft's values were replaced, so forms must be made again."""
    loaded = Signal()
    looked = Signal()
    """`current` and `roster` have been read again."""
    corrected = Signal()
    """`corrections` and `chosen` have been read again."""
    review_wanted = Signal()
    subject_wanted = Signal(QWidget)

    def __init__(self, view: QWidget, editor: StudyEditor) -> None:
        super().__init__(view)
        self._view, self.editor = view, editor
        self.overview: BuildOverview | None = None
        self.overview_problem = ""
        self.current: bool | None = None
        """Whether the build is up to date; None while that is not known."""
        self.roster: Roster | None = None
        self.roster_problem = ""
        self.corrections: list[Correction] = []
        self.corrections_problem = ""
        self.chosen: dict[str, str] = {}
        """The experimenter's wordings by `entry_key`, whether or not the build has them yet."""
        self.unreadable = ""
        """Why study.toml, as another program left it, cannot be read."""
        self.builder = TaskBar()
        self.builder.cancel.setText("Cancel the build")
        self._looking, self._loading = Task(self), Task(self)
        self._loaded_folder: Path | None = None
        self._change_accepted = False
        self._loading.failed.connect(self._take_overview)
        self.builder.task.busy_changed.connect(self.edit)

    @property
    def study(self) -> Study:
        return self.editor.study

    @property
    def building(self) -> bool:
        return self.builder.task.busy

    @property
    def refreshing(self) -> bool:
        return self._looking.busy or self._loading.busy

    @property
    def at_station(self) -> bool:
        return self.study.pack_file.exists()

    @property
    def waiting(self) -> list[Doubt]:
        """The entries that await review."""
        return unsettled(self.overview.queue, self.corrections) if self.overview else []

    def edit(self) -> None:
        """Call after changing the draft."""
        self.changed.emit()

    def catch_up(self) -> None:
        """Take in what other programs have changed."""
        try:
            self.unreadable = ""
            if self.editor.catch_up():
                self.reloaded.emit()
        except (EsbiError, OSError) as error:
            self.unreadable = explain(error)
        self.refresh()

    def refresh(self) -> None:
        study = self.study
        self._looking.start(partial(_look, study), self._take_look)
        built = load_build(study) if is_built(study) and not self.at_station else None
        if built and built.folder != self._loaded_folder:
            self._loaded_folder = built.folder
            self._loading.start(lambda progress: BuildOverview(built), self._take_overview)
        self._read_corrections()
        self.changed.emit()

    def _read_corrections(self) -> None:
        self.corrections, self.corrections_problem = [], ""
        try:
            self.corrections = read_corrections(self.study.records_folder)
        except (EsbiError, OSError) as error:
            self.corrections_problem = explain(error)
        self.chosen = chosen_wordings(self.corrections)
        self.corrected.emit()

    def _take_look(self, found: tuple[bool, Roster | str]) -> None:
        self.current, roster = found
        self.roster, self.roster_problem = (
            (None, roster) if isinstance(roster, str) else (roster, "")
        )
        self.looked.emit()
        self.changed.emit()

    def _take_overview(self, overview: BuildOverview | str) -> None:
        self.overview, self.overview_problem = (
            (None, overview) if isinstance(overview, str) else (overview, "")
        )
        self.loaded.emit()
        self.changed.emit()

    def save(self) -> bool:
        """False if edits remain, because they are invalid or the experimenter drew back."""
        if not self.editor.edited_files():
            return True
        with telling(self._view, "The changes cannot be saved"):
            self.editor.validated()
            if not self._settle_conflicts():
                return False
            if self.editor.changes_what_subjects_meet() and not self.may_change():
                return False
            self.editor.save()
            self.current = None
            self.catch_up()
            return True
        return False

    def _settle_conflicts(self) -> bool:
        if not (files := self.editor.conflicts()):
            return True
        title = f"Another program has changed {' and '.join(file.name for file in files)}"
        text = "If you save, you overwrite those changes. If you load them, you lose your own."
        theirs, mine = "Load theirs", "Overwrite with mine"
        choices = {CANCEL: "", theirs: "danger", mine: "danger"}
        choice = Dialog(self._view, title, text, choices).answer()
        if choice == theirs:
            self._drop(files)
        return choice == mine

    def discard(self) -> None:
        text = "The study goes back to how it was last saved."
        if confirm(self._view, "Discard your changes?", text, "Discard"):
            with telling(self._view, "The study cannot be read"):
                self._drop(self.editor.edited_files())

    def _drop(self, files: list[Path]) -> None:
        self.editor.catch_up(files)
        self.reloaded.emit()
        self.refresh()

    def may_change(self) -> bool:
        """Warns, once between runs, if real subjects have already met the study as it is."""
        if self._change_accepted:
            return True
        roster = self.roster if self.roster and not self._looking.busy else read_roster(self.study)
        if not (real := sum(entry.mode is Mode.REAL for entry in roster.runs)):
            return True
        text = (
            "Their results stay as they are. Later subjects will meet a new version of the study."
            " ESBI analyses the versions together, unless their book, sources or conditions"
            " differ."
        )
        title = f"This study has {counted(real, 'real run')}"
        self._change_accepted = confirm(self._view, title, text, "Change it anyway")
        return self._change_accepted

    def run_subject(self, window: QWidget) -> None:
        self._change_accepted = False
        self.subject_wanted.emit(window)

    def build(self) -> None:
        with telling(self._view, "The study cannot be built"):
            self.catch_up()
            if self.unreadable:
                tell(self._view, "The study cannot be built", self.unreadable)
            elif not self.building and self.save() and self.may_change():
                work = partial(in_child, "esbi.workflows.build:build_study", self.study)
                self.builder.start(
                    "Starting", lambda progress: work(progress=progress), self._built
                )

    def _built(self, built: object) -> None:
        self.current = None
        self.refresh()

    def correct(self, correction: Correction, undo: bool = False) -> bool:
        with telling(self._view, "The correction cannot be stored"):
            if self.may_change():
                if undo:
                    remove_correction(self.study.records_folder, correction)
                else:
                    add_corrections(self.study.records_folder, [correction])
                self.refresh()
                return True
        return False

    def may_leave(self) -> bool:
        if self.editor.edited_files():
            choices = {"Discard them": "danger", CANCEL: "", "Save": "primary"}
            text = f"“{self.study.title}” has changes that are not saved."
            choice = Dialog(self._view, "Save your changes?", text, choices).answer()
            if not choice or (choice == "Save" and not self.save()):
                return False
        text = "The study keeps its last build, and can be built again."
        return not self.building or confirm(self._view, "Stop the build?", text, "Stop it")
