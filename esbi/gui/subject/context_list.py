"""The sentences that a chosen row leads to."""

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

from esbi.core.book import Span
from esbi.core.build import Build, Ints
from esbi.gui import theme
from esbi.gui.subject.choice_list import ChoiceList
from esbi.run.passages import context_text, highlights

_PAGE_COLUMN, _PADDING, _LINE_HEIGHT = 76, 9, 22
_CACHED_ROWS = 300


def _highlight(text: str, span: Span) -> QTextLayout.FormatRange:
    # Qt counts in UTF-16, where a mathematical letter takes two units.
    start, end = (len(text[:at].encode("utf-16-le")) // 2 for at in span)
    style = QTextCharFormat()
    style.setBackground(QColor(theme.MARK))
    marked = QTextLayout.FormatRange()
    marked.start, marked.length, marked.format = start, end - start, style
    return marked


class ContextList(ChoiceList):
    """Only rows that come on screen are laid out, so thousands cost no more than ten."""

    def __init__(self) -> None:
        super().__init__("Sentences", 64)
        self.setVerticalScrollMode(ChoiceList.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        self._layouts: dict[int, QTextLayout] = {}
        self._font = theme.book_font(17)

    def show_contexts(self, build: Build, contexts: Ints, stems: frozenset[str]) -> None:
        self._build, self._contexts, self._stems = build, contexts, stems
        self._layouts.clear()
        self.fill(len(contexts), self._text)
        self._fit_rows()

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        book = self._build.book
        page = f"{'p.' if book.printed_pages else '§'} {book.label_at(int(self._contexts[rank]))}"
        painter.setPen(QColor(theme.LINE))
        if rank + 1 < self.count:
            painter.drawLine(area.left() + 10, area.bottom(), area.right() - 10, area.bottom())
        painter.setPen(QColor(theme.ACCENT))
        margin = QRect(area.left() + 10, area.top() + _PADDING + 1, _PAGE_COLUMN - 12, 40)
        painter.drawText(margin, Qt.TextFlag.TextWordWrap, page)
        painter.setPen(QColor(theme.INK))
        self._layout(rank).draw(painter, QPointF(_PAGE_COLUMN, area.top() + _PADDING + 1))

    def _text(self, rank: int) -> str:
        return context_text(self._build, int(self._contexts[rank]))

    def _layout(self, rank: int) -> QTextLayout:
        if rank not in self._layouts:
            if len(self._layouts) > _CACHED_ROWS:
                self._layouts.clear()
            text = self._text(rank)
            layout = self._layouts[rank] = QTextLayout(text, self._font)
            layout.setCacheEnabled(True)
            spans = highlights(text, Span(0, len(text)), self._stems)
            layout.setFormats([_highlight(text, span) for span in spans])
            width = max(self.viewport().width() - _PAGE_COLUMN - 12, 50)
            layout.beginLayout()
            while (line := layout.createLine()).isValid():
                line.setLineWidth(width)
                line.setPosition(QPointF(0, line.lineNumber() * _LINE_HEIGHT))
            layout.endLayout()
        return self._layouts[rank]

    def _fit_rows(self) -> None:
        rank = max(self.rowAt(0), 0)
        while rank < self.count and self.rowViewportPosition(rank) < self.viewport().height():
            self.setRowHeight(rank, self._layout(rank).lineCount() * _LINE_HEIGHT + 2 * _PADDING)
            rank += 1

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        # Fitting the rows that came on screen may have pushed the current one off it.
        self.updateGeometries()
        self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._layouts.clear()
        self._fit_rows()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_rows()
