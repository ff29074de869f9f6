"""One look for every window, whatever the desktop's own theme."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from esbi.core.files import resource

PAPER = "#f5f4ef"
CARD = "#ffffff"
INK = "#1f2933"
MUTED = "#5f6b76"
FAINT = "#a9b0b6"
LINE = "#dcdad2"
ACCENT = "#146c6c"
ACCENT_DARK = "#0d5151"
ACCENT_WASH = "#e1f0ee"
MARK = "#ffe08a"
MARK_WASH = "#fff6d9"
WARNING = "#a63d17"

BOOK_FONTS = ["Georgia", "Charter", "Noto Serif", "Liberation Serif", "DejaVu Serif"]
_FONTS = ["Segoe UI", "Helvetica Neue", "Inter", "Noto Sans", "Liberation Sans", "DejaVu Sans"]


def book_font(pixels: int) -> QFont:
    font = QFont(BOOK_FONTS)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPixelSize(pixels)
    return font


def application() -> QApplication:
    """The application, made if need be, and themed."""
    app = QApplication.instance() or QApplication(["esbi"])
    assert isinstance(app, QApplication)
    if not app.styleSheet():
        _apply(app)
    return app


def _apply(app: QApplication) -> None:
    app.setApplicationName("ESBI")
    app.setWindowIcon(QIcon(str(resource("icons", "esbi.svg"))))
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Light)
    font = QFont(_FONTS)
    font.setPixelSize(15)
    app.setFont(font)
    palette, role = QPalette(QColor(PAPER), QColor(PAPER)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), INK),
        ((role.Base,), CARD),
        ((role.AlternateBase,), PAPER),
        ((role.Highlight,), "#bfdedb"),
        ((role.Accent, role.Link), ACCENT),
        ((role.PlaceholderText,), MUTED),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    app.setPalette(palette)
    sheet = Template(resource("theme.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(globals(), ICONS=resource("icons").as_posix()))
