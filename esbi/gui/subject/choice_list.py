"""A list in which a row is chosen by a click or Enter, never by moving over it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from esbi.gui import theme

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_TEXT_ROLES = {Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole}


class _Rows(QAbstractListModel):
    def __init__(self, view: "ChoiceList") -> None:
        super().__init__(view)
        self.count = 0
        self.text_of: Callable[[int], str] = str

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.text_of(index.row()) if role in _TEXT_ROLES and index.isValid() else None


def _paint_backing(painter: QPainter, area: QRect, fill: str, ringed: bool) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme.ACCENT), 1.5) if ringed else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 6, 6)
    painter.restore()


class ChoiceList(QTableView):
    """A table of one column, since Qt's list and tree views are slow at 100,000 rows."""

    chosen = Signal(int)

    def __init__(self, name: str, row_height: int) -> None:
        super().__init__()
        self.chosen_rank: int | None = None
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Always on, so that the rows never change width under the subject.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        self.verticalScrollBar().rangeChanged.connect(self._hide_idle_scroll_bar)
        self._hide_idle_scroll_bar(0, 0)

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        raise NotImplementedError

    @property
    def count(self) -> int:
        return self._rows.count

    def fill(self, count: int, text_of: Callable[[int], str]) -> None:
        self._rows.beginResetModel()
        self._rows.count, self._rows.text_of, self.chosen_rank = count, text_of, None
        self._rows.endResetModel()
        self.scrollToTop()

    def mark(self, rank: int | None) -> None:
        if rank != self.chosen_rank:
            for changed in {rank, self.chosen_rank}:
                if changed is not None:
                    self.update(self._rows.index(changed))
            self.chosen_rank = rank

    def move_to(self, rank: int) -> None:
        self.setCurrentIndex(self._rows.index(rank))

    def paintEvent(self, event: QPaintEvent) -> None:
        """In one pass: a delegate written in Python would cost a third of a frame."""
        viewport, stale = self.viewport(), event.region()
        pointer = viewport.mapFromGlobal(QCursor.pos()).y() if viewport.underMouse() else -1
        focused = self.currentIndex().row() if self.hasFocus() else None
        fills = {focused: theme.CARD, self.chosen_rank: theme.ACCENT_WASH}
        if pointer >= 0 and (hovered := self.rowAt(pointer)) != self.chosen_rank:
            fills[hovered] = theme.PAPER
        first, last = self.rowAt(event.rect().top()), self.rowAt(event.rect().bottom())
        if first < 0:
            return
        with QPainter(viewport) as painter:
            for rank in range(first, self.count if last < 0 else last + 1):
                area = QRect(
                    0, self.rowViewportPosition(rank), viewport.width(), self.rowHeight(rank)
                )
                if stale.intersects(area):
                    if rank in fills:
                        _paint_backing(painter, area, fills[rank], rank == focused)
                    self.paint_row(painter, area, rank)

    def keyboardSearch(self, search: str) -> None:
        """Qt's type-ahead would be a search that the log does not see."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.currentIndex().isValid() and not event.isAutoRepeat():
                self.chosen.emit(self.currentIndex().row())
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.count:
            self.move_to(0 if key == Qt.Key.Key_Home else self.count - 1)
        else:
            super().keyPressEvent(event)

    def _hide_idle_scroll_bar(self, low: int, high: int) -> None:
        self.verticalScrollBar().setEnabled(high > low)
