"""The whole book as a bar, with a mark for each question."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from esbi.gui import theme

_MARGIN = 6


class Spread(QWidget):
    """Every position is a share of the book's text."""

    chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(20)
        self.setAccessibleName("Where the questions are in the book")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.questions: Sequence[float] = ()
        self._here = 0.0

    def show_places(self, questions: Sequence[float], here: float) -> None:
        self.questions, self._here = questions, here
        quarters = [sum(int(4 * share) == quarter for share in questions) for quarter in range(4)]
        summary = f"Questions in each quarter of the book: {', '.join(map(str, quarters))}"
        self.setAccessibleDescription(summary)
        self.setToolTip(summary)
        self.update()

    def _x(self, share: float) -> float:
        return _MARGIN + share * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.LINE))
            painter.drawRoundedRect(QRectF(_MARGIN, middle - 2, self._x(1) - _MARGIN, 4), 2, 2)
            painter.setPen(QColor(theme.CARD))
            painter.setBrush(QColor(theme.ACCENT))
            for share in self.questions:
                painter.drawEllipse(QPointF(self._x(share), middle), 5, 5)
            painter.setPen(QPen(QColor(theme.INK), 2))
            painter.drawLine(QPointF(x := self._x(self._here), 1), QPointF(x, self.height() - 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
        self.chosen.emit(min(max(share, 0), 1))
