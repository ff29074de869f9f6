"""The last page. It is made when first opened, since the analyses are slow to load."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent

from esbi.gui.studio.layouts import Slot
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page

if TYPE_CHECKING:
    from esbi.gui.studio.results.page import ResultsPage


class ResultsStep(Page):
    title = "Results"
    lead = "Read the report, grade the answers, and export or share the data."

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._slot = Slot()
        self._page: ResultsPage | None = None
        self.lay_out((self._slot, 1))

    def status(self) -> tuple[bool, str]:
        return False, "Grade, report, export"

    def showEvent(self, event: QShowEvent) -> None:
        from esbi.gui.studio.results.page import ResultsPage

        if self._page is None:
            self._page = ResultsPage()
            self._slot.put(self._page)
        if not event.spontaneous():
            self._page.set_study(self.open_study.study)
