"""The sentences that a chosen row leads to."""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QResizeEvent,
    QShowEvent,
    QTextCharFormat,
    QTextLayout,
)

from esbi.gui import theme
from esbi.gui.subject.choice_list import ChoiceList
from esbi.gui.subject.controls import Send
from esbi.run.view import ContextRow

_PAGE_COLUMN, _PADDING, _LINE_HEIGHT = 76, 9, 22
_CACHED_ROWS = 300


def _formats(parts: list[str]) -> list[QTextLayout.FormatRange]:
    """The first part is a table's header, and then every second is highlighted."""
    muted, marked = QTextCharFormat(), QTextCharFormat()
    muted.setForeground(QColor(theme.MUTED))
    marked.setBackground(QColor(theme.MARK))
    # Qt counts in UTF-16, where a mathematical letter takes two units.
    edges = [0, *accumulate(len(part.encode("utf-16-le")) // 2 for part in parts)]
    ranges = []
    for start, end in zip(edges[::2], edges[1::2], strict=False):
        ranges.append(each := QTextLayout.FormatRange())
        each.start, each.length, each.format = start, end - start, marked if ranges[1:] else muted
    return ranges


class ContextList(ChoiceList):
    """Only rows that come on screen are laid out, so thousands cost no more than ten."""

    def __init__(self, send: Send) -> None:
        super().__init__(send, "open")
        self.verticalHeader().setDefaultSectionSize(64)
        self.setVerticalScrollMode(ChoiceList.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        self._layout = lru_cache(_CACHED_ROWS)(self._lay_out)

    def scale_text(self, scale: float) -> None:
        self._font = theme.book_font(round(17 * scale))
        self._line_height = round(_LINE_HEIGHT * scale)
        self._refit()

    def show_rows(self, id: str, count: int, rows: Callable[[int, int], list[ContextRow]]) -> None:
        self._row = lru_cache(_CACHED_ROWS)(lambda rank: rows(rank, rank + 1)[0])
        self._layout.cache_clear()
        self.fill(id, count, lambda rank: "".join(self._row(rank)["parts"]))
        self._fit_rows()

    def spoken(self, rank: int) -> str:
        row = self._row(rank)
        return ": ".join(filter(None, [row["label"], row["header"], "".join(row["parts"])]))

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        painter.setPen(QColor(theme.LINE))
        if rank + 1 < self.count:
            painter.drawLine(area.left() + 10, area.bottom(), area.right() - 10, area.bottom())
        painter.setPen(QColor(theme.ACCENT))
        margin = QRect(area.left() + 10, area.top() + _PADDING + 1, _PAGE_COLUMN - 12, 40)
        painter.drawText(margin, Qt.TextFlag.TextWordWrap, self._row(rank)["label"])
        painter.setPen(QColor(theme.INK))
        self._layout(rank).draw(painter, QPointF(_PAGE_COLUMN, area.top() + _PADDING + 1))

    def _lay_out(self, rank: int) -> QTextLayout:
        row = self._row(rank)
        header = row["header"] and f"{row['header']}\u2028"
        layout = QTextLayout(header + "".join(row["parts"]), self._font)
        layout.setCacheEnabled(True)
        layout.setFormats(_formats([header, *row["parts"]]))
        width = max(self.viewport().width() - _PAGE_COLUMN - 12, 50)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, line.lineNumber() * self._line_height))
        layout.endLayout()
        return layout

    def _refit(self) -> None:
        self._layout.cache_clear()
        self._fit_rows()

    def _fit_rows(self) -> None:
        rank = max(self.rowAt(0), 0)
        while rank < self.count and self.rowViewportPosition(rank) < self.viewport().height():
            self.setRowHeight(
                rank, self._layout(rank).lineCount() * self._line_height + 2 * _PADDING
            )
            rank += 1
        self.moved()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        # Fitting the rows that came on screen may have pushed the current one off it.
        self.updateGeometries()
        self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_rows()
