"""The book, and the sources that its terms come from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from esbi.books.audit.signs import relevant
from esbi.books.reading import INDEX_SUFFIXES
from esbi.core.book import AuditFinding
from esbi.core.child_process import in_child
from esbi.core.sources import BUILT_IN_SOURCES
from esbi.gui.studio.book_mending import ask_order, bounds_card, findings_card
from esbi.gui.studio.book_tab import BookTab
from esbi.gui.studio.dialogs import ask_text, choose_file, tell
from esbi.gui.studio.fields import Fields
from esbi.gui.studio.layouts import Line, Slot, card, field, figure, scrolling, tabs
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page
from esbi.gui.studio.sources import source_option
from esbi.gui.studio.tasks import TaskBar
from esbi.gui.widgets import STRETCH, Part, button, frame, label, row
from esbi.study.editor import bring_file

_CONTEXT_RULES = {
    "own": (
        "Each source brings its own",
        (
            "An index entry leads to the pages that it cites. An automatic term leads to where it"
            " occurs."
        ),
    ),
    "uniform": (
        "One rule for all sources",
        (
            "Every term leads to the sentences that have its words, so the sources differ only in"
            " their terms."
        ),
    ),
}


class BookPage(Page):
    title = "Book"
    lead = "Read the book as subjects will, write questions, and choose where the terms come from."

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._form, self._facts, self._bar = Slot(), Slot(), TaskBar()
        settings = frame(row((self._form, 1), (self._facts, 1), spacing=12), "")
        parts = {"Pages": BookTab(open_study), "Sources and settings": settings}
        self.lay_out((tabs(parts), 1), self._bar)
        open_study.reloaded.connect(self._make)
        open_study.loaded.connect(self._make_facts)
        self._make()

    @property
    def _terms(self) -> dict[str, Any]:
        return self.open_study.editor.settings["terms"]

    def status(self) -> tuple[bool, str]:
        accepted = self.open_study.editor.settings["book"]["accept"]
        if any(found.spoils and found.sign not in accepted for found in self._findings()):
            return False, "May be misread"
        sources = dict.fromkeys([*self._terms["sources"], *self._terms["lists"]])
        return bool(sources), ", ".join(sources) or "No sources"

    def _make(self) -> None:
        self._make_form()
        self._make_facts()

    def _edited(self) -> None:
        self._make_form()
        self.open_study.edit()

    def _make_form(self) -> None:
        terms = self._terms
        options = [
            source_option(name, name in terms["sources"], partial(self._toggle, name))[1]
            for name in BUILT_IN_SOURCES
        ]
        files = [
            self._file_row(f"{name}: {file}", "Remove", partial(self._remove_list, name))
            for name, file in terms["lists"].items()
        ]
        if "VOC" in terms["sources"]:
            vocabulary = f"VOC: {terms['voc']['vocabulary']}"
            files.insert(0, self._file_row(vocabulary, "Change…", self._choose_vocabulary))
        adder = row(button("Add your own term list…", self._add_list), STRETCH)
        rule = Fields(terms, self.open_study.edit).radios("contexts", _CONTEXT_RULES)
        self._form.put(
            scrolling(
                card(label("Term sources", "heading"), *options, *files, adder),
                card(label("Contexts", "heading"), rule),
            )
        )

    def _file_row(self, text: str, verb: str, action: Callable[[], None]) -> Part:
        return row((Line(text), 1), button(verb, action, "quiet"))

    def _make_facts(self) -> None:
        settings, overview = self.open_study.editor.settings, self.open_study.overview
        book = settings["book"]
        parts: list[Part] = [
            field("The study's title", Fields(settings, self.open_study.edit).line("title")),
            Line(f"Book: {book['file']}"),
            self._file_row(f"Index: {book['index']}", "Use the book's own", self._use_own_index)
            if book["index"]
            else self._file_row("Index: the book's own", "Use a file…", self._choose_index),
        ]
        remarks = []
        if overview and (account := overview.account):
            figures = row(
                figure(
                    f"{account.pages:,}", "pages" if account.printed_pages else "unnumbered pages"
                ),
                figure(f"{account.words:,}", "words"),
                figure(f"{account.entries:,}", "index entries"),
                STRETCH,
                spacing=32,
            )
            parts.append(figures)
            remarks = [label(remark, "muted") for remark in account.remarks]
        noticed = [card(label("What the build noticed", "heading"), *remarks)] if remarks else []
        findings = self._findings()
        audit = [findings_card(findings, book, self.open_study.edit)] if findings else []
        is_folder = self.open_study.study.path(book["file"]).is_dir()
        bounds = bounds_card(book, self.open_study.edit, self._order_files if is_folder else None)
        cards = [*audit, bounds, card(*parts)] if audit else [card(*parts), bounds]
        self._facts.put(scrolling(*cards, self._fine_points(), *noticed))

    def _findings(self) -> list[AuditFinding]:
        overview = self.open_study.overview
        found = overview and overview.account and overview.account.audit
        return relevant(found or [], self._terms["sources"])

    def _order_files(self) -> None:
        book = self.open_study.editor.settings["book"]

        def ask(files: dict[str, bool]) -> None:
            if (order := ask_order(self, files)) is not None:
                book["order"] = order
                self.open_study.edit()

        job = (
            "esbi.books.reading:file_order",
            self.open_study.study.path(book["file"]),
            book["order"],
        )
        self._bar.start(
            "Reading the files", lambda progress: in_child(*job, progress=progress), ask
        )

    def _fine_points(self) -> QWidget:
        technical = Fields(self._terms["tt"], self.open_study.edit)
        words = QLineEdit(", ".join(self._terms["tt"]["prepositions"]), placeholderText="None")
        words.textEdited.connect(
            lambda text: technical.set("prepositions", text.replace(",", " ").lower().split())
        )
        least = technical.number("min_frequency", "or more", least=1, whole=True)
        length = Fields(self._terms["auto"], self.open_study.edit).number(
            "headings", whole=True, none="Automatic"
        )
        inputs = row(
            field("TT: occurrences", least),
            field("AUTO: headings", length),
            STRETCH,
            spacing=12,
        )
        return card(
            label("Automatic sources", "heading"), inputs, field("TT: prepositions allowed", words)
        )

    def _toggle(self, name: str, checked: bool) -> None:
        if checked and name == "VOC" and not self._terms["voc"]["vocabulary"]:
            self._choose_vocabulary()
        else:
            self._use(name, checked)
        if name == "VOC":
            self._make_form()
        self.open_study.edit()

    def _use(self, name: str, used: bool) -> None:
        """In their saved order, so that switching a source off and on again changes nothing."""
        chosen = {*self._terms["sources"], name} - (set() if used else {name})
        order = [*self.open_study.study.settings.terms.sources, *BUILT_IN_SOURCES]
        self._terms["sources"] = [each for each in dict.fromkeys(order) if each in chosen]

    def _bring(self, file: Path, subfolder: str, use: Callable[[str], None]) -> None:
        def done(relative: str) -> None:
            use(relative)
            self._make_facts()
            self._edited()

        study = self.open_study.study
        self._bar.start("Copying the file", lambda _: bring_file(study, file, subfolder), done)

    def _choose_vocabulary(self) -> None:
        def use(relative: str) -> None:
            self._terms["voc"]["vocabulary"] = relative
            self._use("VOC", True)

        if file := choose_file(self, "Choose the vocabulary", (".obo", ".csv", ".tsv", ".xlsx")):
            self._bring(file, "vocabulary", use)

    def _choose_index(self) -> None:
        def use(relative: str) -> None:
            self.open_study.editor.settings["book"]["index"] = relative
            self._use("HUM", True)

        if file := choose_file(self, "Choose the index", INDEX_SUFFIXES):
            self._bring(file, "index", use)

    def _use_own_index(self) -> None:
        self.open_study.editor.settings["book"]["index"] = ""
        self._make_facts()
        self.open_study.edit()

    def _add_list(self) -> None:
        if not (
            file := choose_file(self, "Choose the term list", (".txt", ".csv", ".tsv", ".xlsx"))
        ):
            return
        text = "Your list becomes a source of terms. The report will call it by this name."
        name = ask_text(self, "Name the term list", text, "Name", "Add", file.stem.upper()[:12])
        if name in self._terms["lists"] or name.upper() in BUILT_IN_SOURCES:
            tell(self, "The list was not added", f"There is already a source called “{name}”.")
        elif name:
            self._bring(
                file, "lists", lambda relative: self._terms["lists"].update({name: relative})
            )

    def _remove_list(self, name: str) -> None:
        del self._terms["lists"][name]
        self._use(name, False)
        self._edited()
