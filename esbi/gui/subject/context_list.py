"""The sentences that a chosen row leads to."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent, QShowEvent, QTextDocument

from esbi.core.material import Ints, Material
from esbi.gui import theme
from esbi.gui.subject.choice_list import ChoiceList
from esbi.run.passages import context_html

_PAGE_COLUMN, _PADDING = 76, 9
_CACHED_ROWS = 300
_STYLE = f"p {{ line-height: 115%; margin: 0; }} .term {{ background: {theme.MARK}; }}"


class ContextList(ChoiceList):
    """Only rows that come on screen are laid out, so thousands cost no more than ten."""

    def __init__(self) -> None:
        super().__init__("Sentences", 64)
        self.setVerticalScrollMode(ChoiceList.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        self._documents: dict[int, QTextDocument] = {}
        self._font = theme.book_font(17)

    def show_contexts(self, material: Material, places: Ints, stems: frozenset[str]) -> None:
        self._material, self._places, self._stems = material, places, stems
        self._documents.clear()
        self.fill(len(places), self._plain_text)
        self._fit_rows()

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        book = self._material.book
        page = f"{'p.' if book.printed_pages else '§'} {book.label_at(int(self._places[rank]))}"
        painter.save()
        painter.setPen(QColor(theme.LINE))
        if rank + 1 < self.count:
            painter.drawLine(area.left() + 10, area.bottom(), area.right() - 10, area.bottom())
        painter.setPen(QColor(theme.ACCENT))
        margin = QRect(area.left() + 10, area.top() + _PADDING + 1, _PAGE_COLUMN - 12, 40)
        painter.drawText(margin, Qt.TextFlag.TextWordWrap, page)
        painter.translate(area.left() + _PAGE_COLUMN, area.top() + _PADDING)
        self._document(rank).drawContents(painter)
        painter.restore()

    def _plain_text(self, rank: int) -> str:
        start, end = self._material.sentence_at(int(self._places[rank]))
        return self._material.book.text[start:end]

    def _document(self, rank: int) -> QTextDocument:
        if rank not in self._documents:
            if len(self._documents) > _CACHED_ROWS:
                self._documents.clear()
            document = self._documents[rank] = QTextDocument()
            document.setDefaultFont(self._font)
            document.setDocumentMargin(0)
            document.setDefaultStyleSheet(_STYLE)
            html = context_html(self._material, int(self._places[rank]), self._stems)
            document.setHtml(f"<p>{html}</p>")
            # Last, since every change after it lays the text out again.
            document.setTextWidth(max(self.viewport().width() - _PAGE_COLUMN - 12, 50))
        return self._documents[rank]

    def _fit_rows(self) -> None:
        rank = max(self.rowAt(0), 0)
        while rank < self.count and self.rowViewportPosition(rank) < self.viewport().height():
            self.setRowHeight(rank, int(self._document(rank).size().height()) + 2 * _PADDING)
            rank += 1

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        # Fitting the rows that came on screen may have pushed the current one off it.
        self.updateGeometries()
        self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._documents.clear()
        self._fit_rows()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_rows()
