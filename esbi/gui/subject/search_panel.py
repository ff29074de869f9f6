"""The left-hand panel: Search, Browse and the list that they give."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QSizePolicy, QStackedWidget

from esbi.core.protocol import Interface
from esbi.gui.subject.controls import Buttons, Send
from esbi.gui.subject.term_list import LetterBar, TermList
from esbi.gui.widgets import STRETCH, button, column, frame, label, on_enter, row, shortcut
from esbi.run.actions import SubjectAction
from esbi.run.run import MAX_QUERY_CHARACTERS
from esbi.run.screens import Screens
from esbi.run.view import Terms, View


class SearchPanel(QFrame):
    to_hits = Signal()

    def __init__(self, send: Send) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._send, self._screen = send, ""
        self._drawn: Terms | None = None

        self.box = QLineEdit(maxLength=MAX_QUERY_CHARACTERS)
        on_enter(self.box, self._search)
        self.search, self.browse = button("", self._search, "primary"), button("", self._browse)
        self.substring, self.case_sensitive = QCheckBox(), QCheckBox()
        for option in (self.substring, self.case_sensitive):
            option.setProperty("role", "muted")
            option.clicked.connect(self._search_again)

        self._summary, self.letters = label(role="muted", wrap=False), LetterBar()
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.letters.chosen.connect(self._jump)
        # One height for both, so that Search and Browse show as many rows.
        self._above_list = QStackedWidget()
        self._above_list.setFixedHeight(24)
        self._above_list.addWidget(self._summary)
        self._above_list.addWidget(self.letters)

        self.terms = terms = TermList(send)
        terms.letter_typed.connect(self._jump)
        self._advice = label(role="muted")
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.spellings = Buttons(
            lambda id: send(SubjectAction("respell", terms.id, number=int(id))), upright=True
        )
        self._searching = frame(row((self.box, 1), self.search, self.browse, spacing=6), "")
        options = row(self.substring, self.case_sensitive, STRETCH, spacing=16)
        self._options = frame(column(options, frame(role="rule")), "")
        advice = self._advice, row(STRETCH, self.spellings, STRETCH)
        self._instead = frame(column(STRETCH, *advice, STRETCH, margin=8), "")
        listed = column(self._above_list, terms, (self._instead, 1), spacing=2)
        self.setLayout(column(self._searching, self._options, listed, margin=12))
        self._interface = "terms"
        shortcut(self, self._focus_box, "Ctrl+F")
        shortcut(self, self._browse, "Ctrl+B")
        shortcut(self.box, self._into_list, "Down", local=True)

    def name_controls(self, labels: Mapping[str, str]) -> None:
        self.box.setPlaceholderText(labels["search_hint"])
        self.box.setAccessibleName(labels["search_hint"])
        self.terms.setAccessibleName(labels["terms"])
        self.letters.setAccessibleName(labels["letters_name"])
        for name in ("search", "browse", "substring", "case_sensitive"):
            getattr(self, name).setText(labels[name].replace("&", "&&"))

    def arrange(self, interface: Interface) -> None:
        self._interface, self.terms.has_links = interface, interface == "printed"
        self._searching.setVisible(interface != "printed")
        self._above_list.setVisible(interface != "fulltext")
        for part in (self.browse, self._options):
            part.setVisible(interface == "terms")

    def scale_text(self, scale: float) -> None:
        self.terms.scale_text(scale)

    def draw(self, view: View, screens: Screens, replay: bool) -> None:
        terms, last = view["terms"], self._drawn
        assert terms
        self._drawn = terms
        if last is None or terms["id"] != last["id"]:
            self._show_list(terms, screens)
        elif replay:
            self.terms.scroll_to(terms["top"])
        elif terms["jump"] and terms["jump"] != last["jump"]:
            self.terms.jump_to(terms["jump"][1])
        self.terms.mark(terms["chosen"])
        if view["screen"] != self._screen:
            self._screen = view["screen"]
            self._focus_box()

    def _show_list(self, terms: Terms, screens: Screens) -> None:
        """With no search, the options stay as the subject set them."""
        search = terms["search"]
        if self.box.text() != (text := search["text"] if search else ""):
            self.box.setText(text)
        if search:
            self.substring.setChecked(search["substring"])
            self.case_sensitive.setChecked(search["case_sensitive"])
        self.letters.set_letters(terms["letters"])
        self._above_list.setCurrentIndex(bool(terms["letters"]))
        self._summary.setText(terms["summary"])
        self._advice.setText(terms["advice"])
        self._instead.setVisible(bool(terms["advice"]))
        self.terms.setVisible(terms["count"] > 0)
        if layout := self.layout():
            layout.activate()
        self.spellings.draw(terms["spellings"])
        self.spellings.setVisible(bool(terms["spellings"]))
        self.terms.show_rows(terms["id"], terms["count"], screens.term_rows)
        self.terms.scroll_to(terms["top"])

    def _focus_box(self) -> None:
        (self.terms if self._interface == "printed" else self.box).setFocus()
        self.box.selectAll()

    def _search(self) -> None:
        self._send(
            SubjectAction(
                "search",
                self._screen,
                self.box.text(),
                substring=self.substring.isChecked(),
                case_sensitive=self.case_sensitive.isChecked(),
            )
        )

    def _search_again(self) -> None:
        if self._drawn and self._drawn["search"]:
            self._search()

    def _browse(self) -> None:
        self._send(SubjectAction("browse", self._screen))
        self._into_list()

    def _into_list(self) -> None:
        if self.terms.count:
            self.terms.setFocus(Qt.FocusReason.TabFocusReason)
        elif self.spellings.isVisible():
            self.spellings.widgets[0].setFocus()
        elif self._interface == "fulltext":
            self.to_hits.emit()

    def _jump(self, letter: str) -> None:
        self._send(SubjectAction("jump", self.terms.id, letter))
