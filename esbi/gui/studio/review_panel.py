"""The queue of doubtful entries: each is given its wording with one key, or by typing."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from esbi.core.words import content_stems, counted
from esbi.gui import theme
from esbi.gui.studio.dialogs import choose_file, choose_new_file, open_outside, tell, telling
from esbi.gui.studio.layouts import Line, scrolling, tooltip
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.table import Column, TableView
from esbi.gui.studio.term_panel import context_html
from esbi.gui.widgets import button, column, frame, label, row
from esbi.study.corrections import Correction, entry_key
from esbi.terms.overview import Context
from esbi.terms.review import MOST_WORDINGS, Doubt
from esbi.workflows.review import export_review, import_review

_KEYS = (
    "Press a number to pick a wording, or Enter for the first. You can also type your own, or"
    " press F2 to edit. Backspace takes back your last choice."
)


class ReviewPanel(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self._open_study = open_study
        self._picks: list[str] = []
        """The entries settled here, the latest last."""
        columns = [
            Column("Entry as printed", lambda doubt: doubt.entry),
            Column("Wording", lambda doubt: self._chosen(doubt) or doubt.wordings[0]),
            Column("Sure", self._sureness, 64, number=True),
        ]
        self._queue = TableView("Review queue", columns, "ESBI is sure of every entry's wording.")
        self._queue.rows.dimmed = lambda doubt: bool(self._chosen(doubt))
        self._queue.chosen.connect(self._show_doubt)
        self._queue.installEventFilter(self)
        self._progress = Line(role="muted")
        self._export = button("Export…", self._export_sheet)
        self._export.setToolTip("Save the entries, to review them in a spreadsheet.")
        sheets = row(self._export, button("Import…", self._import_sheet), (self._progress, 1))
        left = column((self._queue.framed(), 1), sheets, spacing=10)
        self._card = self._make_card()
        self.setLayout(row((left, 4), (self._card, 5), spacing=12))
        self.setFocusProxy(self._queue)
        open_study.loaded.connect(self._take_queue)
        open_study.corrected.connect(self._show_progress)

    def _make_card(self) -> QWidget:
        self._entry = label(role="heading")
        self._sentence = label()
        self._sentence.setTextFormat(Qt.TextFormat.RichText)
        self._choices = []
        for number in range(MOST_WORDINGS):
            choice, text = button("", partial(self._pick, number), "tile"), Line()
            key = label(str(number + 1), "to-do", wrap=False)
            key.setAlignment(Qt.AlignmentFlag.AlignCenter)
            choice.setLayout(row(key, (text, 1), spacing=10, margin=4))
            choice.setFixedHeight(36)
            choice.setCheckable(True)
            choice.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            # The box below stays where it is from one entry to the next.
            policy = choice.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            choice.setSizePolicy(policy)
            self._choices.append((choice, text))
        self._own = QLineEdit(placeholderText="Your own wording")
        self._own.setAccessibleName("Your own wording")
        self._own.installEventFilter(self)
        choices = column(*(choice for choice, _ in self._choices), spacing=0)
        parts = self._entry, choices, self._own, label(_KEYS, "small"), self._sentence
        return frame(column(scrolling(*parts, spacing=8), margin=16))

    def _chosen(self, doubt: Doubt) -> str:
        return self._open_study.chosen.get(entry_key(doubt.entry), "")

    def _sureness(self, doubt: Doubt) -> str:
        if self._chosen(doubt):
            return "✓"
        return "" if doubt.confidence is None else f"{doubt.confidence:.0%}"

    def showEvent(self, event: QShowEvent) -> None:
        self._queue.setFocus()

    def _take_queue(self) -> None:
        overview, waiting = self._open_study.overview, self._open_study.waiting
        current = self._queue.current
        here = next((d for d in waiting if current and d.entry == current.entry), None)
        here = here or next(iter(waiting), None)
        self._queue.show_items(overview.queue if overview else [], lambda doubt: doubt is here)
        self._show_progress()

    def _show_progress(self) -> None:
        total, waiting = len(self._queue.rows.items), len(self._open_study.waiting)
        done = "All are reviewed. Build to apply them." if total else ""
        self._progress.setText(f"{total - waiting:,} of {total:,} reviewed" if waiting else done)
        self._export.setEnabled(waiting > 0)
        self._queue.repaint_rows()
        self._mark_choice()

    def _show_doubt(self) -> None:
        doubt: Doubt | None = self._queue.current
        self._card.setVisible(doubt is not None)
        if doubt is None:
            return
        self._entry.setText(doubt.entry)
        context = Context(doubt.page, [], doubt.sentence)
        stems = frozenset(content_stems(doubt.entry))
        style = f"<style>.term {{ background: {theme.MARK}; }}</style>"
        self._sentence.setText(style + context_html(context, stems) if doubt.sentence else "")
        for number, (choice, text) in enumerate(self._choices):
            wording = doubt.wordings[number] if number < len(doubt.wordings) else ""
            text.setText(wording)
            choice.setAccessibleName(wording)
            choice.setToolTip(tooltip(wording))
            choice.setVisible(bool(wording))
        chosen = self._chosen(doubt)
        self._own.setText("" if chosen in doubt.wordings else chosen)
        self._mark_choice()

    def _mark_choice(self) -> None:
        chosen = self._queue.current and self._chosen(self._queue.current)
        for choice, text in self._choices:
            choice.setChecked(text.text() == chosen)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is not QEvent.Type.KeyPress or self._queue.current is None:
            return False
        assert isinstance(event, QKeyEvent)
        return self._in_box(event) if watched is self._own else self._in_queue(event)

    def _in_box(self, event: QKeyEvent) -> bool:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._own.text().strip():
            self._settle(self._own.text())
        elif event.key() == Qt.Key.Key_Escape:
            self._show_doubt()
            self._queue.setFocus()
        else:
            return False
        return True

    def _in_queue(self, event: QKeyEvent) -> bool:
        key, text, doubt = event.key(), event.text(), self._queue.current
        enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter or text.isdecimal() or key == Qt.Key.Key_Backspace:
            # A held key must not settle entries that nobody has read.
            if event.isAutoRepeat():
                return True
            if enter:
                self._settle(self._chosen(doubt) or doubt.wordings[0])
            elif text.isdecimal():
                self._pick(int(text) - 1)
            else:
                self._undo()
        elif key == Qt.Key.Key_F2 or (text.strip() and text.isprintable()):
            self._own.setText(text.strip() or self._chosen(doubt) or doubt.wordings[0])
            self._own.setFocus()
        else:
            return False
        return True

    def _pick(self, number: int) -> None:
        if 0 <= number < len(wordings := self._queue.current.wordings):
            self._settle(wordings[number])

    def _settle(self, wording: str) -> None:
        """Store it, and go on to the next entry that waits."""
        entry, at = self._queue.current.entry, self._queue.currentIndex().row()
        if self._open_study.correct(Correction("reword", entry, wording)):
            self._picks.append(entry)
            waiting = {doubt.entry for doubt in self._open_study.waiting}
            rows = [n for n, doubt in enumerate(self._queue.rows.items) if doubt.entry in waiting]
            self._queue.selectRow(min(rows, key=lambda n: (n < at, n), default=at))
            self._queue.setFocus()
        self._mark_choice()

    def _undo(self) -> None:
        """Take back the wording of this entry or, if it has none, the last one given."""
        current = self._queue.current
        entry = current.entry if self._chosen(current) else "".join(self._picks[-1:])
        rows = [n for n, doubt in enumerate(self._queue.rows.items) if doubt.entry == entry]
        if rows and self._open_study.correct(Correction("reword", entry), undo=True):
            self._picks = [each for each in self._picks if each != entry]
            self._queue.selectRow(rows[0])
            self._show_doubt()

    def _export_sheet(self) -> None:
        study = self._open_study.study
        start, kinds = study.folder / "review.xlsx", "Workbook (*.xlsx);;CSV (*.csv)"
        if file := choose_new_file(self, "Save the entries to review", start, kinds):
            with telling(self, "The sheet cannot be written"):
                path = file if file.suffix else file.with_suffix(".xlsx")
                entries = counted(export_review(study, path), "entry", "entries")
                text = (
                    "In the column “choice”, give a wording's number or type your own. Then"
                    " import the sheet."
                )
                tell(self, f"The sheet has {entries}", text)
                open_outside(path)

    def _import_sheet(self) -> None:
        path = choose_file(self, "Import a reviewed sheet", [".xlsx", ".csv", ".tsv"])
        with telling(self, "The sheet cannot be imported"):
            if path and self._open_study.may_change():
                imported = import_review(self._open_study.study, path)
                self._open_study.refresh()
                self._take_queue()
                tell(self, "The sheet is imported", str(imported))
