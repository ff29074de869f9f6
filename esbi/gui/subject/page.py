"""One page of the book: its text with pictures and tables, or a PDF's sheets as printed."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontInfo,
    QImage,
    QImageReader,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QStackedWidget, QTextBrowser

from esbi.gui import theme
from esbi.run.view import SheetView

if TYPE_CHECKING:
    from esbi.run.sheets import PrintedSheet

    Pictures = Mapping[str, Path | PrintedSheet]

_LINE_WIDTH, _SHEET_WIDTH, _BETWEEN_SHEETS = 700, 860, 10
_SIZED_PICTURE = re.compile(r'<img src="([^"]+)"(?: width="(\d+)" height="(\d+)")?')
_PAGE_STYLE = f"""
    p {{ line-height: 128%; margin: 0 0 12px 0; }}
    h2, h3 {{ font-weight: 600; margin: 14px 0 10px 0; }}
    h2 {{ font-size: large; }}
    h3 {{ font-size: medium; }}
    pre {{ font-size: small; white-space: pre-wrap; margin: 0 0 12px 16px; }}
    .goes-on {{ margin-bottom: 0; }}
    table {{ border-collapse: collapse; margin: 4px 0 14px 0; }}
    td, th {{ font-size: small; border: 1px solid {theme.FAINT}; }}
    th {{ background: {theme.PAPER}; font-weight: 600; }}
    img {{ vertical-align: middle; }}
    .picture {{ line-height: 100%; text-align: center; }}
    .note, .bibliography, .gap {{ font-size: small; color: {theme.MUTED}; }}
    .formula, .depth1 {{ margin-left: 24px; }}
    .depth2 {{ margin-left: 48px; }}
    .depth3 {{ margin-left: 72px; }}
    .depth4 {{ margin-left: 96px; }}
    .item {{ text-indent: -18px; margin-bottom: 5px; }}
    .emphasis {{ font-style: italic; }}
    .literal {{ font-size: small; }}
    .context {{ background: {theme.MARK_WASH}; }}
    .term {{ background: {theme.MARK}; }}
"""


def _fixed_family() -> str:
    return QFontInfo(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)).family()


@lru_cache(maxsize=32)
def _drawing(path: Path, width: int, height: int) -> QImage:
    """Not by Qt, which runs the lines of a label together and drops some."""
    import resvg_py

    serif, sans = (QFontInfo(font).family() for font in (theme.book_font(18), QFont()))
    fonts: dict[str, Any] = {
        "serif_family": serif,
        "sans_serif_family": sans,
        "monospace_family": _fixed_family(),
    }
    try:
        png = resvg_py.svg_to_bytes(
            svg_path=str(path), width=width, height=height, dpi=96, font_family=serif, **fonts
        )
    except ValueError:
        return QImage()
    return QImage.fromData(bytes(png))


class _Text(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        code = f'.literal {{ font-family: "{_fixed_family()}"; }}'
        self.document().setDefaultStyleSheet(_PAGE_STYLE + code)
        # Or each page would be laid out twice, as the bar comes and goes.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        # A wide table scrolls, so that no number is broken in two.
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.scale = 1.0
        self._files: dict[str, tuple[Path, QSize]] = {}

    def show_html(self, html: str, pictures: "Pictures") -> None:
        self._files = {}
        room = self.viewport().width() - 2 * self.document().documentMargin() - 16

        def fitted(found: re.Match[str]) -> str:
            path = pictures[found[1]]
            assert isinstance(path, Path)
            size = (
                QSize(int(found[2]), int(found[3])) if found[2] else QImageReader(str(path)).size()
            )
            size *= min(self.scale, room / max(size.width(), 1))
            # A name for each size, since Qt keeps a picture by its name.
            self._files[name := f"{size.width()}-{found[1]}"] = path, size
            return f'<img src="{name}" width="{size.width()}" height="{size.height()}"'

        self.document().clear()
        # Not the widget's font, which a style sheet further up would take back.
        self.document().setDefaultFont(theme.book_font(round(18 * self.scale)))
        self.setHtml(_SIZED_PICTURE.sub(fitted, html))
        # Lay the whole page out now, or the scroll bar would not reach the sentence yet.
        self.document().size()
        self.scrollToAnchor("context")
        bar = self.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.setValue(bar.value() - self.height() // 4)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Only the page's own pictures, each read at the size of its pixels on the screen."""
        if (found := self._files.get(QUrl(name).toString())) is None:
            return QImage()
        path, size = found[0], found[1] * self.devicePixelRatio()
        if path.suffix == ".svg":
            # The text would fit it by dropping a row of pixels, which may be a whole line.
            return _drawing(path, size.width(), size.height()).scaled(
                size, mode=Qt.TransformationMode.SmoothTransformation
            )
        reader = QImageReader(str(path))
        reader.setScaledSize(size)
        return reader.read()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(round(self.width() - _LINE_WIDTH * self.scale) // 2, 8)
        self.setViewportMargins(side, 0, side - 8, 0)
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_for_the_page(event):
            event.ignore()
        else:
            super().keyPressEvent(event)


class _Sheets(QAbstractScrollArea):
    dragged = Signal(str, float)
    """The words between two points, and how far down the page they are."""

    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(30)
        self.scale = 1.0
        self._sheets: list[tuple[SheetView, PrintedSheet]] = []
        self._images: dict[tuple[object, int], QImage] = {}
        self._pressed = QPointF()

    def show_sheets(self, sheets: "list[tuple[SheetView, PrintedSheet]]") -> None:
        self._sheets = sheets
        shown = {printed for _, printed in sheets}
        self._images = {key: image for key, image in self._images.items() if key[0] in shown}
        self._fit()
        self.viewport().update()

    def scroll_to_context(self) -> None:
        self.verticalScrollBar().setValue(0)
        for (sheet, _), area in zip(self._sheets, self._areas(), strict=True):
            if sheet["context"]:
                top = area.top() + sheet["context"][0][1] * area.height()
                self.verticalScrollBar().setValue(round(top - self.height() / 4))
                return

    def _width(self) -> int:
        return round(min(self.viewport().width(), _SHEET_WIDTH) * self.scale)

    def _areas(self) -> list[QRectF]:
        width, top, areas = self._width(), -self.verticalScrollBar().value(), []
        left = max((self.viewport().width() - width) // 2, 0) - self.horizontalScrollBar().value()
        for sheet, _ in self._sheets:
            areas.append(QRectF(left, top, width, height := round(width * sheet["shape"])))
            top += height + _BETWEEN_SHEETS
        return areas

    def _fit(self) -> None:
        height = sum(round(area.height()) + _BETWEEN_SHEETS for area in self._areas())
        view, across = self.viewport(), self.horizontalScrollBar()
        for bar, whole, shown in (
            (self.verticalScrollBar(), height, view.height()),
            (across, self._width(), view.width()),
        ):
            bar.setRange(0, max(whole - shown, 0))
            bar.setPageStep(shown)
        across.setValue(across.maximum() // 2)

    def _image(self, printed: "PrintedSheet") -> QImage:
        key = printed, round(self._width() * self.devicePixelRatio())
        if key not in self._images:
            made = printed.image(key[1])
            image = QImage(made.tobytes(), *made.size, 3 * made.width, QImage.Format.Format_RGB888)
            self._images = {k: v for k, v in self._images.items() if k[1] == key[1]}
            self._images[key] = image.convertToFormat(QImage.Format.Format_RGB32)
        return self._images[key]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for (sheet, printed), area in zip(self._sheets, self._areas(), strict=True):
                if not area.intersects(QRectF(event.rect())):
                    continue
                image = self._image(printed)
                # Pixel for pixel, unless it had to be made smaller than asked.
                exact = abs(image.width() - area.width() * self.devicePixelRatio()) < 2
                size = image.size().toSizeF() / self.devicePixelRatio() if exact else area.size()
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                painter.drawImage(QRectF(area.topLeft(), size), image)
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
                for boxes, colour in (
                    (sheet["context"], theme.MARK_WASH),
                    (sheet["terms"], theme.MARK),
                ):
                    for left, top, right, bottom in boxes:
                        wide, high = area.width(), area.height()
                        box = QRectF(
                            left * wide, top * high, (right - left) * wide, (bottom - top) * high
                        )
                        painter.fillRect(box.translated(area.topLeft()), QColor(colour))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_for_the_page(event):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for (_, printed), area in zip(self._sheets, self._areas(), strict=True):
            if area.contains(self._pressed):
                points = (point - area.topLeft() for point in (self._pressed, event.position()))
                first, second = ((p.x() / area.width(), p.y() / area.height()) for p in points)
                self.dragged.emit(*printed.between(first, second))


def _is_for_the_page(event: QKeyEvent) -> bool:
    turning = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_T)
    return turning and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier


class PageWidget(QStackedWidget):
    turned = Signal(int)
    flipped = Signal()
    """From the sheets to the text, or back."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.sheets = _Text(), _Sheets()
        for each in (self.text, self.sheets):
            each.setFrameShape(QFrame.Shape.NoFrame)
            self.addWidget(each)
        self.setFocusProxy(self.text)
        self._shown: tuple[str, list[SheetView], Pictures] | None = None

    def scale_text(self, scale: float) -> None:
        self.text.scale = self.sheets.scale = scale
        if self._shown:
            self.show_page(*self._shown)

    def show_page(self, html: str, sheets: list[SheetView], pictures: "Pictures") -> None:
        """The sheets if there are any, or else the text."""
        self._shown = html, sheets, pictures
        shown = self.sheets if sheets else self.text
        self.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        self.mark_sheets(sheets, pictures)
        if sheets:
            self.sheets.scroll_to_context()
        else:
            self.text.show_html(html, pictures)

    def mark_sheets(self, sheets: list[SheetView], pictures: "Pictures") -> None:
        printed: list[Any] = [pictures[sheet["name"]] for sheet in sheets]
        self.sheets.show_sheets(list(zip(sheets, printed, strict=True)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _is_for_the_page(event):
            super().keyPressEvent(event)
        elif event.key() != Qt.Key.Key_T:
            self.turned.emit(-1 if event.key() == Qt.Key.Key_Left else 1)
        elif not event.isAutoRepeat():
            self.flipped.emit()
