"""From a book file to a study: what was found in it, the sources, and where to keep it."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QLineEdit, QWidget

from esbi.books.reading import INDEX_SUFFIXES
from esbi.core.book import Book, IndexEntry
from esbi.core.child_process import in_child
from esbi.core.folders import contents
from esbi.gui.studio.dialogs import choose_file, choose_folder
from esbi.gui.studio.layouts import Line, Slot, card, empty_state, field, figure
from esbi.gui.studio.sources import source_option
from esbi.gui.studio.table import Column, TableView
from esbi.gui.studio.tasks import TaskBar
from esbi.gui.widgets import STRETCH, button, column, frame, label, row
from esbi.study.folder_names import free_folder
from esbi.study.term_settings import TermSettings
from esbi.workflows.new import new_study

_SIDE_WIDTH = 430


def _pointers(entry: IndexEntry) -> str:
    pages = ", ".join(locator.text or locator.first or "marked" for locator in entry.locators)
    see = [*(f"see {name}" for name in entry.see), *(f"see also {n}" for n in entry.see_also)]
    return "; ".join(filter(None, [pages, *see]))


_INDEX_COLUMNS = [
    Column("Heading", lambda entry: entry.heading),
    Column("Subheading", lambda entry: entry.subheading),
    Column("Points to", _pointers),
]


def _documents() -> Path:
    found = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(found) if found and Path(found).is_dir() else Path.home()


class NewStudy(QWidget):
    def __init__(
        self, file: Path, created: Callable[[Path], None], back: Callable[[], None]
    ) -> None:
        super().__init__()
        self._file, self._created = file, created
        self._index_file: Path | None = None
        self._book: Book | None = None
        self._found, self._bar = Slot(), TaskBar()
        self._create = button("Create and build", self._make, "primary")
        self._folder = QLineEdit(str(free_folder(_documents(), file.stem, "study")))
        usual = TermSettings().sources
        options = {
            name: source_option(name, name in usual, lambda checked: self._update())
            for name in (*usual, "AUTO")
        }
        self._boxes = {name: box for name, (box, _) in options.items()}
        sources = card(
            label("Term sources", "heading"),
            *(part for _, part in options.values()),
            label("Your own term lists and a vocabulary can be added later.", "small"),
        )
        place = card(
            field("The study's folder", self._folder, "The book is copied into it."),
            row(button("Choose another place…", self._choose_place), STRETCH),
        )
        side = frame(column(sources, place, STRETCH, spacing=12), "")
        side.setFixedWidth(_SIDE_WIDTH)
        heading = column(label("New study", "title"), Line(str(file), "muted"), spacing=2)
        body = column(heading, (row((self._found, 1), side, spacing=12), 1), spacing=12, margin=24)
        actions = row(button("Back", back), (self._bar, 99), STRETCH, self._create, spacing=20)
        actions.setContentsMargins(24, 10, 24, 10)
        self.setLayout(column((body, 1), frame(actions, "footer"), spacing=0))
        self._bar.task.busy_changed.connect(self._update)
        self._read(None)

    def _read(self, index_file: Path | None) -> None:
        def take(book: Book) -> None:
            self._book, self._index_file = book, index_file
            self._boxes["HUM"].setChecked(bool(book.index))
            self._boxes["HUM"].setEnabled(bool(book.index))
            self._update()
            self._create.setFocus()

        reader, file = "esbi.books.cache:audited_book", self._file
        self._bar.start(
            "Reading the book",
            lambda progress: in_child(reader, file, index_file, progress=progress),
            take,
        )

    def _update(self) -> None:
        busy = self._bar.task.busy
        self._create.setEnabled(bool(self._book and self._sources() and not busy))
        if self._book:
            self._found.put(self._describe(self._book))
        elif busy:
            self._found.put(empty_state("Reading the book", "Its index will be shown here."))
        else:
            again = button("Try again", lambda: self._read(None))
            text = "Go back to choose another file, or try this one again."
            self._found.put(empty_state("The book was not read", text, again))

    def _describe(self, book: Book) -> QWidget:
        figures = row(
            figure(f"{len(book.pages):,}", "pages" if book.printed_pages else "unnumbered pages"),
            figure(f"{len(book.text.split()):,}", "words"),
            figure(f"{len(book.index):,}", "index entries"),
            STRETCH,
            button("Use a separate index file…", self._choose_index),
            spacing=32,
        )
        none = "No index was found. Give it as a separate file, or compare automatic sources only."
        table = TableView("The index that was found", _INDEX_COLUMNS, none)
        table.show_items(book.index)
        doubts = [label(found.problem, "strong") for found in book.audit if found.spoils][:2]
        advice = label("You can mend or accept this on the study's Book page.", "small")
        doubted = [*doubts, advice] if doubts else []
        return card(Line(book.title, "heading"), figures, *doubted, (table, 1))

    def _sources(self) -> list[str]:
        return [name for name, box in self._boxes.items() if box.isChecked()]

    def _choose_index(self) -> None:
        if file := choose_file(self, "Choose the index", INDEX_SUFFIXES):
            self._read(file)

    def _choose_place(self) -> None:
        if place := choose_folder(self, "Choose where to keep the study"):
            # A drive itself is no place for a study's files, however empty.
            empty = not (contents(place) or os.path.ismount(place))
            self._folder.setText(
                str(place if empty else free_folder(place, self._file.stem, "study"))
            )

    def _make(self) -> None:
        if not (typed := self._folder.text().strip()):
            self._bar.show_problem("Name a folder for the study.")
            return
        folder = _documents() / Path(typed).expanduser()
        file, index, sources, book = self._file, self._index_file, self._sources(), self._book
        self._bar.start(
            "Copying the book",
            lambda progress: new_study(folder, file, index, None, sources, book, progress),
            lambda study: self._created(study.folder),
        )
