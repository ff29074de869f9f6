"""A list in which a row is chosen by a click or Enter, never by moving over it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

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


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "ChoiceList") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rank, state, area = index.row(), option.state, option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        chosen, focused = rank == self._view.chosen_rank, state & QStyle.StateFlag.State_HasFocus
        hovered = state & QStyle.StateFlag.State_MouseOver
        if chosen or focused or hovered:
            painter.setPen(QPen(QColor(theme.ACCENT), 1.5) if focused else Qt.PenStyle.NoPen)
            fill = theme.ACCENT_WASH if chosen else theme.PAPER if hovered else theme.CARD
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 6, 6)
        painter.setPen(QColor(theme.INK))
        self._view.paint_row(painter, area, rank)
        painter.restore()


class ChoiceList(QTableView):
    """A table of one column, since Qt's list and tree views are slow at 100,000 rows."""

    chosen = Signal(int)

    def __init__(self, name: str, row_height: int) -> None:
        super().__init__()
        self.chosen_rank: int | None = None
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Painter(self))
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
            self.chosen_rank = rank
            self.viewport().update()

    def move_to(self, rank: int) -> None:
        self.setCurrentIndex(self._rows.index(rank))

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
