"""Asking for a correction to a term."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from esbi.gui.studio.dialogs import ask_text, combo_of
from esbi.gui.studio.layouts import field
from esbi.gui.studio.open_study import OpenStudy
from esbi.study.corrections import Correction

_WHEN = "The change takes effect at the next build."


class Corrector:
    def __init__(self, parent: QWidget, open_study: OpenStudy) -> None:
        self._parent, self._open_study = parent, open_study

    def head(self, term: str, head: str) -> None:
        text = f"“{term}” will be listed under this noun. {_WHEN}"
        new = ask_text(self._parent, "Change the head", text, "Head", "Change", head)
        if new not in ("", head):
            self._open_study.correct(Correction("head", term, new))

    def reword(self, entries: Sequence[str], term: str) -> None:
        """A term may stand for several of the index's entries."""
        text = f"Type the phrase that subjects should see for this entry of the index. {_WHEN}"
        entry = combo_of(entries)
        chooser = field("Entry as printed", entry)
        new = ask_text(self._parent, "Reword the entry", text, "Wording", "Reword", term, chooser)
        if new:
            self._open_study.correct(Correction("reword", entry.currentText(), new))

    def place(self, term: str) -> None:
        text = f"Type the pages to which “{term}” should lead, such as 72-74, 80. {_WHEN}"
        if pages := ask_text(self._parent, "Place the term", text, "Pages", "Place"):
            self._open_study.correct(Correction("place", term, pages))

    def exclude(self, term: str) -> None:
        self._open_study.correct(Correction("exclude", term))
