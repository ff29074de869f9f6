"""Asking what a shared data set may hold."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from esbi.gui.studio.dialogs import CANCEL, Dialog, choose_file
from esbi.gui.studio.fields import explained
from esbi.gui.widgets import STRETCH, button, column, label, row

SHARE, LIST = "Share…", "List what was typed…"

_ABOUT = (
    "In the data set, subjects get new random ids, and the ids of computers and platforms are"
    " removed. The following are also left out, unless you include them."
)
_EXTRAS = {
    "dates": ("Dates and times of day", "They could reveal who took part."),
    "book-text": (
        "Sentences of the book, and reference answers",
        "Include these only if you have the right to publish them.",
    ),
}
_TYPED = (
    "List it in a spreadsheet and read it. Edit or delete whatever could identify someone or copies"
    " the book, and then choose that sheet here."
)


class ShareDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        boxes = {name: QCheckBox(text) for name, (text, _) in _EXTRAS.items()}
        chosen = label("No sheet is chosen, so none of it is shared.", "small")
        buttons = (
            button(LIST, lambda: self._choose(LIST)),
            button("Choose the sheet that I have read…", self._pick),
        )
        super().__init__(
            parent,
            "Share the data",
            _ABOUT,
            {CANCEL: "", SHARE: "primary"},
            *(explained(box, _EXTRAS[name][1]) for name, box in boxes.items()),
            column(
                label("What subjects typed", "field"),
                label(_TYPED, "muted"),
                row(*buttons, STRETCH),
                chosen,
                spacing=6,
            ),
            width=600,
        )
        self.buttons[LIST] = buttons[0]
        self._boxes, self._chosen = boxes, chosen
        self.sheet: Path | None = None
        self.extras: list[str] = []

    def _pick(self) -> None:
        if sheet := choose_file(self, "The sheet that you have read", (".xlsx", ".csv", ".tsv")):
            self.sheet = sheet
            self._chosen.setText(f"The texts in “{sheet.name}” will be shared.")

    def _choose(self, name: str) -> None:
        self.extras = [extra for extra, box in self._boxes.items() if box.isChecked()]
        super()._choose(name)
