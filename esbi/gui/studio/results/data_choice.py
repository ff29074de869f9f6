"""The part of the Results page that says which runs and questions count."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from esbi.core.progress import Progress
from esbi.core.words import counted
from esbi.gui.studio.tasks import Task
from esbi.gui.widgets import STRETCH, column, label, row
from esbi.study.folder import Study

if TYPE_CHECKING:
    # The analysis loads pandas, which the studio's start does not wait for.
    from esbi.analysis.selection import Filters, Selection

_INCLUDABLE = ("pilot", "simulated", "excluded", "training")
_NARROWED = ("subjects", "questions", "conditions", "versions")


class DataChoice(QWidget):
    chosen = Signal(object)
    """With the roster's entries for the runs that now count."""

    def __init__(self) -> None:
        super().__init__()
        self._counting = Task(self)
        self._counting.failed.connect(self._show_failure)
        self.summary = label(role="muted")
        self.include = {kind: QCheckBox(kind.capitalize()) for kind in _INCLUDABLE}
        self.only = {name: QLineEdit(placeholderText=f"All {name}") for name in _NARROWED}
        for box in self.include.values():
            box.toggled.connect(self.count)
        for name, field in self.only.items():
            field.setAccessibleName(name)
            field.editingFinished.connect(self.count)
        kinds = row(label("Also count:", wrap=False), *self.include.values(), STRETCH, spacing=18)
        self.setLayout(column(kinds, row(*self.only.values()), self.summary))

    def set_study(self, study: Study) -> None:
        self._study = study
        self.count()

    def filters(self) -> "Callable[[], Filters]":
        """The widgets are read now; the filters are made in the worker, which does the import."""
        include = [kind for kind, box in self.include.items() if box.isChecked()]
        subjects, questions, conditions, version = (each.text() for each in self.only.values())

        def made() -> "Filters":
            from esbi.analysis.selection import Filters

            return Filters(include, [subjects], [questions], [conditions], version)

        return made

    def count(self) -> None:
        study, filters = self._study, self.filters()

        def select(progress: Progress) -> "Selection":
            from esbi.analysis.selection import select

            (selection := select(study, filters())).notice_records()
            return selection

        self._counting.start(select, self._show)

    def _show(self, selection: "Selection") -> None:
        chosen = [f"{counted(len(selection.runs), 'run')} chosen."] * bool(selection.runs)
        self.summary.setText(" ".join([*chosen, *map(_in_page_terms, selection.notices)]))
        self.chosen.emit(selection.runs)

    def _show_failure(self, message: str) -> None:
        self.summary.setText(message)
        self.chosen.emit([])

    def untold(self, notices: list[str]) -> list[str]:
        """Those that the summary does not have already."""
        return [each for each in map(_in_page_terms, notices) if each not in self.summary.text()]


def _in_page_terms(notice: str) -> str:
    """A notice without its advice about the command line's options."""
    notice = re.sub(r"`esbi \w+`,? or (with )?| on the studio's Results page", "", notice)
    return re.split(" To count such runs| To share what", notice)[0]
