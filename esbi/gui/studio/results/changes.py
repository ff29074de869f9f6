"""Deciding what edits to the question file mean for the runs that were made before them."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from esbi.gui.studio.dialogs import CANCEL, Dialog
from esbi.gui.studio.layouts import scrolling
from esbi.gui.widgets import STRETCH, Part, column, label, row
from esbi.study.changes import record_changes
from esbi.study.folder import Study

if TYPE_CHECKING:
    from esbi.analysis.keys import PastKeys
    from esbi.analysis.versions import Rewording

APPLY = "Apply"
NOTHING = (
    "Past runs have today's reference answers and pages, and no question was reworded between"
    " runs. If you correct an answer on the Questions page, come back here to apply it to past"
    " runs."
)

_ABOUT = (
    "Past runs keep the reference answers and pages that they had, unless you tick a correction."
    " The report lists each correction that you apply."
)


class ChangesDialog(Dialog):
    def __init__(
        self, parent: QWidget, study: Study, keys: "PastKeys", rewordings: "list[Rewording]"
    ) -> None:
        corrections = [(each, QCheckBox()) for each in keys.corrections()]
        verdicts = [(each, QComboBox()) for each in rewordings]
        parts: list[Part] = [label("Correct the answers of past runs", "field")] * bool(corrections)
        for correction, tick in corrections:
            tick.setAccessibleName(str(correction))
            parts.append(row(tick, (label(str(correction)), 1)))
        parts += [label("Reworded questions", "field")] * bool(verdicts)
        for rewording, box in verdicts:
            box.addItems(["The same question", "A different question"])
            box.setCurrentIndex(not rewording.same)
            box.setAccessibleName(f"Question {rewording.question}")
            was = label(f"{rewording.question} was: {rewording.old}", "muted")
            now = label(f"From version {rewording.version}: {rewording.new}")
            parts.append(column(was, now, row(box, STRETCH), spacing=4))
        area = scrolling(*parts)
        area.setMinimumHeight(min(90 * (len(corrections) + 2 * len(verdicts)), 380))
        choices = {CANCEL: "", APPLY: "primary"}
        super().__init__(parent, "Changes since earlier runs", _ABOUT, choices, area, width=720)
        self._study, self._keys = study, keys
        self.corrections, self.verdicts = corrections, verdicts

    def apply(self) -> str:
        """Store what was chosen, and say what that was."""
        chosen = [correction for correction, tick in self.corrections if tick.isChecked()]
        self._keys.correct(chosen)
        said = [(rewording, not box.currentIndex()) for rewording, box in self.verdicts]
        news = [r.decision(same) for r, same in said if not r.decided or r.same != same]
        record_changes(self._study, news)
        regrade = (
            " Grades that were given against the old answers are kept, so have those graded again."
        )
        done = f"Keys corrected: {len(chosen)}. Rewordings decided: {len(news)}."
        return done + regrade * any(each.part == "answer" for each in chosen)
