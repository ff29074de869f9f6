"""The studio's questions and messages. All that they show is plain text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from esbi.core.errors import EsbiError, explain
from esbi.gui.studio.fields import Combo
from esbi.gui.studio.layouts import field
from esbi.gui.widgets import STRETCH, Part, button, column, label, row

CANCEL = "Cancel"

_WIDTH = 560
_MOST_LABEL_CHARACTERS = 900


class Dialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        choices: Mapping[str, str],
        *body: Part,
        width: int = _WIDTH,
    ) -> None:
        """`choices` gives each button's role. Enter presses the primary one, or else the first."""
        super().__init__(parent.window())
        self.setWindowTitle("ESBI")
        self.setAccessibleName(title)
        self.choice = ""
        self.buttons = {
            name: button(name, partial(self._choose, name), role) for name, role in choices.items()
        }
        default = max(choices, key=lambda name: choices[name] == "primary")
        self.buttons[default].setDefault(True)
        long = len(text) > _MOST_LABEL_CHARACTERS
        message = QPlainTextEdit(text, readOnly=True) if long else label(text)
        parts = label(title, "heading"), message, *body, row(STRETCH, *self.buttons.values())
        self.setLayout(layout := column(*parts, spacing=16, margin=24))
        self.setFixedWidth(width)
        self.resize(width, layout.totalHeightForWidth(width))
        if not body:
            self.buttons[default].setFocus()

    def _choose(self, name: str) -> None:
        self.choice = "" if name == CANCEL else name
        self.accept()

    def answer(self) -> str:
        """The chosen button's name; empty for Cancel or Escape."""
        self.exec()
        self.deleteLater()
        return self.choice


def tell(parent: QWidget, title: str, text: str) -> None:
    Dialog(parent, title, text, {"Close": "primary"}).answer()


def confirm(parent: QWidget, title: str, text: str, verb: str, role: str = "danger") -> bool:
    return bool(Dialog(parent, title, text, {CANCEL: "", verb: role}).answer())


def ask_text(
    parent: QWidget, title: str, text: str, name: str, verb: str, value: str = "", *before: Part
) -> str:
    """What was typed, which cannot be blank; empty if cancelled."""
    box = QLineEdit(value)
    box.selectAll()
    dialog = Dialog(parent, title, text, {CANCEL: "", verb: "primary"}, *before, field(name, box))
    dialog.buttons[verb].setEnabled(bool(value.strip()))
    box.textChanged.connect(lambda typed: dialog.buttons[verb].setEnabled(bool(typed.strip())))
    return box.text().strip() if dialog.answer() else ""


def combo_of(options: Sequence[str]) -> Combo:
    box = Combo(shrinks=True)
    box.addItems(options)
    return box


@contextmanager
def telling(parent: QWidget, title: str) -> Iterator[None]:
    """Show a user's mistake under this title, and go on after the block."""
    try:
        yield
    except (EsbiError, OSError) as error:
        tell(parent, title, explain(error))


def choose_file(parent: QWidget, title: str, suffixes: Collection[str] = ()) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in dict.fromkeys(suffixes))
    kinds = f"Files that ESBI reads ({patterns});;" * bool(suffixes) + "All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(name) if name else None


def choose_new_file(parent: QWidget, title: str, start: Path, kinds: str) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str, start: Path | None = None) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start or ""))
    return Path(name) if name else None


def open_outside(path: Path) -> None:
    """With the desktop's own program for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.resolve())))
