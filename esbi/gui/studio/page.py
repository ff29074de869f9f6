"""What every page of an open study has."""

from PySide6.QtWidgets import QWidget

from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.widgets import Part, column, frame, label

_MARGINS = 24, 16, 24, 14
_SMALL_TABS = "QTabBar::tab { font-size: 13px; margin-right: 12px; }"


class Page(QWidget):
    title = ""
    lead = ""
    """One line on what to do here."""

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self.open_study = open_study

    def lay_out(self, *parts: Part) -> None:
        self._heading = frame(
            column(label(self.title, "title"), label(self.lead, "muted"), spacing=2), ""
        )
        self.setLayout(layout := column(self._heading, *parts, spacing=12))
        layout.setContentsMargins(*_MARGINS)

    def set_compact(self, compact: bool) -> None:
        """On a small screen the sidebar is heading enough."""
        if (layout := self.layout()) and compact != self._heading.isHidden():
            self._heading.setVisible(not compact)
            self.setStyleSheet(_SMALL_TABS * compact)
            layout.setContentsMargins(*(8,) * 4 if compact else _MARGINS)

    def status(self) -> tuple[bool, str]:
        """Whether this step is done, and a few words for the sidebar."""
        raise NotImplementedError
