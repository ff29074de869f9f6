"""The list of head rows and terms, and the letters that jump through it."""

from bisect import bisect_left
from string import ascii_uppercase

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from esbi.core.build import Ints
from esbi.core.listing import Listing
from esbi.core.words import fold
from esbi.gui import theme
from esbi.gui.subject.choice_list import ChoiceList

_ROW_HEIGHT, _BASELINE = 28, 19
_MARGIN, _INDENT = 10, 34


class TermList(ChoiceList):
    moved = Signal()
    """Other rows may be on screen now."""
    letter_typed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Index terms", _ROW_HEIGHT)
        self.setVerticalScrollMode(ChoiceList.ScrollMode.ScrollPerItem)
        self.verticalScrollBar().valueChanged.connect(lambda: self.moved.emit())
        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        self._fonts = [(font, QFontMetrics(font)) for font in (self.font(), bold)]

    def show_rows(self, listing: Listing, rows: Ints) -> None:
        self._listing, self._row_ids = listing, rows
        self.fill(len(rows), lambda rank: listing.text(rows[rank]))

    @property
    def room(self) -> int:
        """How many rows fit, counting one of which at least half shows."""
        return (self.viewport().height() + _ROW_HEIGHT // 2) // _ROW_HEIGHT

    def visible_ranks(self) -> tuple[int, int]:
        return (first := self.rowAt(0)), min(first + self.room, self.count) - 1

    def scroll_to(self, rank: int) -> None:
        self.scrollTo(self.model().index(rank, 0), ChoiceList.ScrollHint.PositionAtTop)

    def jump_to(self, letter: str) -> None:
        listing, rows = self._listing, self._row_ids

        def head(row: int) -> str:
            return fold(listing.build.terms[listing.terms(row)[0]].head)

        rank = min(bisect_left(rows, fold(letter), key=head), self.count - 1)
        self.scroll_to(rank)
        self.move_to(rank)
        self.setFocus()

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        row = self._row_ids[rank]
        is_head = self._listing.is_head(row)
        font, metrics = self._fonts[is_head]
        left, text = _MARGIN if is_head else _INDENT, self._listing.text(row)
        room = area.width() - left - 4
        if len(text) * font.pixelSize() > room:
            # The middle goes, since a long term's head may be at either end.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        painter.setFont(font)
        painter.drawText(left, area.top() + _BASELINE, text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalpha():
            self.letter_typed.emit(event.text().upper())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.moved.emit()


class LetterBar(QWidget):
    """Painted, since 26 buttons would not fit a narrow list. In the list, keys do the same."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Jump to a letter: type it in the list")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() / len(ascii_uppercase)
        font = QFont(self.font())
        font.setPixelSize(int(min(14, max(width, 8))))
        font.setWeight(QFont.Weight.DemiBold)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(theme.ACCENT))
            for at, letter in enumerate(ascii_uppercase):
                cell = QRectF(at * width, 0, width, self.height())
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, letter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = int(event.position().x() / self.width() * len(ascii_uppercase))
        self.chosen.emit(ascii_uppercase[min(max(at, 0), len(ascii_uppercase) - 1)])
