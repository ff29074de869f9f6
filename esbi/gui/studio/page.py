"""What every page of an open study has."""

from PySide6.QtWidgets import QWidget

from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.widgets import Part, column, label

MARGINS = 24, 16, 24, 14


class Page(QWidget):
    title = ""
    lead = ""
    """One line on what to do here."""

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self.open_study = open_study

    def lay_out(self, *parts: Part) -> None:
        heading = column(label(self.title, "title"), label(self.lead, "muted"), spacing=2)
        self.setLayout(layout := column(heading, *parts, spacing=12))
        layout.setContentsMargins(*MARGINS)

    def status(self) -> tuple[bool, str]:
        """Whether this step is done, and a few words for the sidebar."""
        raise NotImplementedError
