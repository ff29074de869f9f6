"""A table over a Python sequence. Only the rows on screen are ever asked for their text."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from esbi.gui import theme
from esbi.gui.studio.layouts import tooltip
from esbi.gui.widgets import column, frame

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROW_HEIGHT = 30
_LEAST_SHARED_WIDTH = 150
_NARROW_WIDTH = 92
"""A column does not shrink below this, or its title would be cut."""

_ROOT = QModelIndex()
_TOOLTIP_CHARACTERS = 900


class Column(NamedTuple):
    title: str
    value: Callable[[Any], str | int]
    width: int = 0
    """0 to share what the others leave."""
    number: bool = False


class _Model(QAbstractTableModel):
    def __init__(self, table: "TableView", columns: Sequence[Column]) -> None:
        super().__init__(table)
        self.columns = columns
        self.items: Sequence[Any] = []
        self.dimmed: Callable[[Any], bool] = lambda item: False

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        item, shown = self.items[index.row()], self.columns[index.column()]
        if role == Role.DisplayRole:
            value = shown.value(item)
            return f"{value:,}" if isinstance(value, int) else " ".join(value.split())
        if role == Role.ToolTipRole and not shown.number and (text := str(shown.value(item))):
            return tooltip(text[:_TOOLTIP_CHARACTERS] + "…" * (len(text) > _TOOLTIP_CHARACTERS))
        if role == Role.ForegroundRole and self.dimmed(item):
            return QColor(theme.FAINT)
        return _alignment(shown) if role == Role.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation is Qt.Orientation.Vertical or not 0 <= section < len(self.columns):
            return None
        shown = self.columns[section]
        return {Role.DisplayRole: shown.title, Role.TextAlignmentRole: _alignment(shown)}.get(
            Role(role)
        )


def _alignment(shown: Column) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if shown.number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableView):
    chosen = Signal()
    """The selected row has changed, or the rows have been replaced."""

    def __init__(
        self, name: str, columns: Sequence[Column], empty: str = "", sortable: bool = False
    ) -> None:
        """`empty` is shown while there are no rows."""
        super().__init__()
        self.rows = _Model(self, columns)
        self._empty, self._share = empty, 1.0
        self._unsorted: Sequence[Any] = []
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setProperty("role", "table")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionsClickable(sortable)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(lambda: self.show_items(self._unsorted))
        for number, shown in enumerate(columns):
            if shown.width:
                header.resizeSection(number, shown.width)
            else:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(lambda: self.chosen.emit())

    @property
    def current(self) -> Any:
        """The selected item, or None."""
        selected = self.selectionModel().selectedRows()
        return self.rows.items[selected[0].row()] if selected else None

    def show_items(self, items: Sequence[Any], select: Callable[[Any], bool] | None = None) -> None:
        """Selects the first item that passes `select`, or else the first of all."""
        self._unsorted, header = items, self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < len(self.rows.columns):
            by = self.rows.columns[header.sortIndicatorSection()]
            key = by.value if by.number else lambda item: str(by.value(item)).casefold()
            descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
            items = sorted(items, key=key, reverse=descending)
        self.rows.beginResetModel()
        self.rows.items = items
        self.rows.endResetModel()
        if not items:
            self.chosen.emit()
            return
        at = next((at for at, item in enumerate(items) if select(item)), 0) if select else 0
        self.selectRow(at)
        self.scrollTo(self.rows.index(at, 0))

    def repaint_rows(self) -> None:
        if self.rows.items:
            last = self.rows.index(len(self.rows.items) - 1, len(self.rows.columns) - 1)
            self.rows.dataChanged.emit(self.rows.index(0, 0), last)

    def framed(self) -> QFrame:
        return frame(column(self, margin=6))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where room is short, the fixed columns give way to those that hold the main text."""
        columns = self.rows.columns
        room = self.viewport().width() - _LEAST_SHARED_WIDTH * sum(
            not each.width for each in columns
        )
        share = min(max(room / max(sum(each.width for each in columns), 1), 0.6), 1)
        if share != self._share:
            self._share, header = share, self.horizontalHeader()
            for number, each in enumerate(columns):
                if each.width:
                    least = min(each.width, _NARROW_WIDTH)
                    header.resizeSection(number, max(round(each.width * share), least))
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.items:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self._empty)
