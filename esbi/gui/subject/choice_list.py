"""A list in which a row is chosen by a click or Enter, never by moving over it."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from esbi.gui import theme
from esbi.gui.subject.controls import Send
from esbi.run.actions import SubjectAction, Verb

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractListModel):
    def __init__(self, view: "ChoiceList") -> None:
        super().__init__(view)
        self.count = 0
        self.texts: dict[int, Callable[[int], str]] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.texts[role](index.row()) if role in self.texts and index.isValid() else None


def _paint_backing(painter: QPainter, area: QRect, fill: str, ringed: bool) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme.ACCENT), 1.5) if ringed else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 6, 6)
    painter.restore()


class ChoiceList(QTableView):
    """A table of one column, since Qt's list and tree views are slow at 100,000 rows."""

    def __init__(self, send: Send, choosing: Verb) -> None:
        super().__init__()
        self.id, self._send, self._choosing = "", send, choosing
        self.chosen_rank: int | None = None
        self._rows = _Rows(self)
        self.setModel(self._rows)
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
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: self.choose(index.row()))
        self.verticalScrollBar().rangeChanged.connect(self._hide_idle_scroll_bar)
        self._hide_idle_scroll_bar(0, 0)

    def paint_row(self, painter: QPainter, area: QRect, rank: int) -> None:
        raise NotImplementedError

    def spoken(self, rank: int) -> str:
        raise NotImplementedError

    @property
    def count(self) -> int:
        return self._rows.count

    def choose(self, rank: int) -> None:
        self._send(SubjectAction(self._choosing, self.id, number=rank))

    def sight(self, seeing: Verb) -> Iterator[SubjectAction]:
        """Where the list's edges are, if it is on screen."""
        if self.count and self.isVisible():
            top, bottom = self._in_rows(0), self._in_rows(self.viewport().height())
            yield SubjectAction(seeing, self.id, top=top, bottom=bottom)

    def _in_rows(self, y: int) -> float:
        if (rank := self.rowAt(y)) < 0:
            return self.count
        return rank + (y - self.rowViewportPosition(rank)) / self.rowHeight(rank)

    def moved(self) -> None:
        """Other rows may be on screen now."""
        self._send(None)

    def fill(self, id: str, count: int, text_of: Callable[[int], str]) -> None:
        self.id = id
        self._rows.beginResetModel()
        self._rows.count, self.chosen_rank = count, None
        roles = Qt.ItemDataRole
        self._rows.texts = {roles.DisplayRole: text_of, roles.AccessibleTextRole: self.spoken}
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
                self.choose(self.currentIndex().row())
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.count:
            self.move_to(0 if key == Qt.Key.Key_Home else self.count - 1)
        else:
            super().keyPressEvent(event)

    def _hide_idle_scroll_bar(self, low: int, high: int) -> None:
        self.verticalScrollBar().setEnabled(high > low)
