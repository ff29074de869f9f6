"""The first screen: start from a book, or go back to a study."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QLabel, QWidget

from esbi.core.files import resource
from esbi.gui.studio.dialogs import choose_file, choose_folder
from esbi.gui.studio.layouts import Line, card, empty_state, tile
from esbi.gui.widgets import STRETCH, button, column, frame, label, row
from esbi.study.recent import recent_studies

_WIDTH = 960


class Welcome(QWidget):
    def __init__(self, new: Callable[[Path], None], reopen: Callable[[Path], None]) -> None:
        super().__init__()
        self._new, self._reopen = new, reopen
        self.setAcceptDrops(True)
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icons", "esbi.svg"))).pixmap(64))
        purpose = label("Find out which index terms help people find information.", "body")
        heading = row(logo, (column(label("ESBI", "hero"), purpose, spacing=0), 1), spacing=18)
        start = empty_state(
            "Start from a book",
            "Choose a book or drop it here. ESBI reads PDF, EPUB, Word, HTML, LaTeX, Markdown and"
            " plain text.",
            button("New study…", self._choose_book, "primary"),
            button("From a folder of chapters…", self._choose_chapters, "quiet"),
            role="drop",
        )
        start.setMinimumHeight(280)
        halves = row((start, 6), (self._recent(), 5), spacing=18)
        sheet = frame(column(heading, halves, spacing=26), "")
        sheet.setMaximumWidth(_WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, (sheet, 99), STRETCH), STRETCH, margin=20))

    def _recent(self) -> QWidget:
        tiles = [
            tile(title, Line(str(folder), "small"), partial(self._reopen, folder))
            for title, folder in recent_studies()
        ]
        none = [] if tiles else [label("The studies that you open will be listed here.", "muted")]
        heading = label("Recent studies", "heading")
        opener = row(button("Open a study…", self._choose_study), STRETCH)
        return card(heading, column(*tiles, *none, spacing=0), STRETCH, opener)

    def _choose_book(self) -> None:
        from esbi.books.reading import BOOK_SUFFIXES

        if book := choose_file(self, "Choose the book", BOOK_SUFFIXES):
            self._new(book)

    def _choose_chapters(self) -> None:
        if folder := choose_folder(self, "Choose the folder of chapters"):
            self._new(folder)

    def _choose_study(self) -> None:
        if folder := choose_folder(self, "Choose the study's folder"):
            self._reopen(folder)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and urls[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        from esbi.study.folder import SETTINGS_FILE

        path = Path(event.mimeData().urls()[0].toLocalFile())
        is_study = path.name == SETTINGS_FILE or (path / SETTINGS_FILE).is_file()
        (self._reopen if is_study else self._new)(path)
