"""The list of head rows and terms, and the letters that jump through it."""

from collections.abc import Callable, Iterator
from functools import cache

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

from esbi.gui import theme
from esbi.gui.subject.choice_list import ChoiceList, Index
from esbi.gui.subject.controls import Send
from esbi.run.actions import SubjectAction
from esbi.run.view import TermRow

_ROW_HEIGHT, _BASELINE = 28, 19
_MARGIN, _INDENT = 10, 24


class TermList(ChoiceList):
    letter_typed = Signal(str)

    def __init__(self, send: Send) -> None:
        super().__init__(send, "choose")
        self.setVerticalScrollMode(ChoiceList.ScrollMode.ScrollPerItem)
        self.has_links = False
        """Links are chosen, and not rows."""
        self._link = 0
        self.verticalScrollBar().valueChanged.connect(lambda: self.moved())

    def scale_text(self, scale: float) -> None:
        self.verticalHeader().setDefaultSectionSize(round(_ROW_HEIGHT * scale))
        self._baseline = round(_BASELINE * scale)
        plain, bold, small = fonts = [QFont(self.font()) for _ in range(3)]
        for font, pixels in zip(fonts, (15, 15, 12), strict=True):
            font.setPixelSize(round(pixels * scale))
        bold.setWeight(QFont.Weight.DemiBold)
        self._fonts = [(font, QFontMetrics(font)) for font in (plain, bold, small)]

    def show_rows(self, id: str, count: int, rows: Callable[[int, int], list[TermRow]]) -> None:
        self._row = cache(lambda rank: rows(rank, rank + 1)[0])
        self.fill(id, count, lambda rank: self._row(rank)["text"])

    def spoken(self, rank: int) -> str:
        row = self._row(rank)
        return ", ".join(filter(None, [row["text"], row["note"], *row["links"]]))

    def scroll_to(self, rank: int) -> None:
        self.scrollTo(self.model().index(rank, 0), ChoiceList.ScrollHint.PositionAtTop)

    def jump_to(self, rank: int) -> None:
        self.scroll_to(rank)
        self.move_to(rank)
        self.setFocus()

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        row, y = self._row(rank), area.top() + self._baseline
        font, metrics = self._fonts[row["head"]]
        left, text = _MARGIN + _INDENT * row["indent"], row["text"]
        room = area.width() - left - 4
        if len(text) * font.pixelSize() > room:
            # The middle goes, since a long term's head may be at either end.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        painter.setFont(font)
        painter.setPen(QColor(theme.INK))
        painter.drawText(left, y, text)
        if row["note"]:
            painter.setFont(self._fonts[2][0])
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(left + metrics.horizontalAdvance(text) + _MARGIN, y, row["note"])
        for number, (link, x, width) in enumerate(self._links(rank)):
            painter.setFont(self._fonts[0][0])
            painter.setPen(QColor(theme.INK))
            if number or text:
                painter.drawText(x - self._fonts[0][1].horizontalAdvance(", "), y, ",")
            painter.setPen(QColor(theme.ACCENT))
            painter.drawText(x, y, link)
            if self.hasFocus() and (rank, number) == (self.currentIndex().row(), self._link):
                painter.fillRect(x, y + 2, width, 2, QColor(theme.ACCENT))

    def _links(self, rank: int) -> Iterator[tuple[str, int, int]]:
        """Each link's text, left edge and width."""
        row, plain = self._row(rank), self._fonts[0][1]
        if row["links"]:
            x = _MARGIN + _INDENT * row["indent"]
            gap = plain.horizontalAdvance(", ")
            if row["text"]:
                x += self._fonts[row["head"]][1].horizontalAdvance(row["text"]) + gap
            for link in row["links"]:
                yield link, x, (width := plain.horizontalAdvance(link))
                x += width + gap

    def choose(self, rank: int) -> None:
        if self.has_links:
            self._send(SubjectAction("follow", self.id, number=rank, link=self._link))
        else:
            super().choose(rank)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on an entry's own words leads nowhere, as in a book."""
        super().mousePressEvent(event)
        point = event.position().toPoint()
        links = self._links(rank) if (rank := self.rowAt(point.y())) >= 0 else ()
        hits = (n for n, (_, x, width) in enumerate(links) if x - 4 <= point.x() <= x + width + 4)
        self._link = next(hits, -1)

    def currentChanged(self, current: Index, previous: Index) -> None:
        self._link = 0
        super().currentChanged(current, previous)

    def step_across(self, step: int) -> None:
        """To the next link in the row, or past the last to what follows the list."""
        rank = self.currentIndex().row()
        links = len(self._row(rank)["links"]) if rank >= 0 else 0
        if self._link + step >= links:
            self.focusNextChild()
        else:
            self._link = max(self._link + step, 0)
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalpha():
            self.letter_typed.emit(event.text())
        elif event.key() == Qt.Key.Key_Right or (event.key() == Qt.Key.Key_Left and self.has_links):
            self.step_across(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.moved()


class LetterBar(QWidget):
    """Painted, since 26 buttons would not fit a narrow list. In the list, keys do the same."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._letters = ""
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def set_letters(self, letters: str) -> None:
        self._letters = letters

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() / len(self._letters)
        font = QFont(self.font())
        font.setPixelSize(int(min(14, max(width, 8))))
        font.setWeight(QFont.Weight.DemiBold)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(theme.ACCENT))
            for at, letter in enumerate(self._letters):
                cell = QRectF(at * width, 0, width, self.height())
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, letter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = int(event.position().x() / self.width() * len(self._letters))
        self.chosen.emit(self._letters[min(max(at, 0), len(self._letters) - 1)])
