"""The left-hand panel: Search, Browse and the list that they give."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QSizePolicy, QStackedWidget

from esbi.core.words import counted
from esbi.gui.subject.term_list import LetterBar, TermList
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, shortcut
from esbi.run.run import MAX_QUERY_CHARACTERS
from esbi.run.state import Results, RunState
from esbi.search.query import Query


class SearchPanel(QFrame):
    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state: RunState | None = None
        self._results: Results | None = None

        self.box = QLineEdit(placeholderText="Search the terms", maxLength=MAX_QUERY_CHARACTERS)
        self.box.setAccessibleName("Search the terms")
        self.box.returnPressed.connect(self._search)
        self.search = button("Search", self._search, "primary")
        self.browse = button("Browse", self._browse)
        self.substring, self.case_sensitive = QCheckBox("Parts of words"), QCheckBox("Match case")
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

        self.terms = TermList()
        self.terms.chosen.connect(lambda rank: self.acted.emit(lambda run: run.click(rank)))
        self.terms.letter_typed.connect(self._jump)
        self._advice = label(role="muted")
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.terms.setLayout(column(self._advice, margin=16))

        self.setLayout(
            column(
                row((self.box, 1), self.search, self.browse, spacing=6),
                row(self.substring, self.case_sensitive, STRETCH, spacing=16),
                frame(role="rule"),
                column(self._above_list, self.terms, spacing=2),
                margin=12,
            )
        )
        shortcut(self, self.focus_box, "Ctrl+F")
        shortcut(self, self._browse, "Ctrl+B")
        shortcut(self.box, self._into_list, "Down", local=True)

    def focus_box(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def start_question(self) -> None:
        """The options stay as the subject set them."""
        self.box.clear()
        self.box.setFocus()

    def show_state(self, state: RunState) -> None:
        results = state.results
        if results is not self._results or state is not self._state:
            self._state = state
            self._results = results
            self.terms.show_rows(state.listing, (results or Results(None)).rows)
            self._describe(results, state)
        self.terms.mark(results.choice.rank if results and results.choice else None)

    def follow(self, results: Results) -> None:
        """For a replayed or resumed run: show what the subject typed and where they scrolled."""
        self.box.setText(results.query.text if results.query else "")
        if results.query:
            self.substring.setChecked(results.query.substring)
            self.case_sensitive.setChecked(results.query.case_sensitive)
        if results.visible:
            self.terms.scroll_to(results.visible[0])

    def _describe(self, results: Results | None, state: RunState) -> None:
        query = results.query if results else None
        self._above_list.setCurrentIndex(int(results is not None and query is None))
        summary, advice = "", ""
        if results is None:
            advice = "Search for a word, or browse the whole list."
        elif query:
            count = int((state.listing.row_term[results.rows] >= 0).sum())
            summary = f"{counted(count, 'term') if count else 'No terms'} for “{query.text}”"
            if not count:
                first = "fewer words" if len(query.words()) > 1 else "another word"
                advice = f"Try {first}, or {'Browse' if query.substring else 'Parts of words'}."
        self._summary.setText(summary)
        self._advice.setText(advice)
        self._advice.setVisible(bool(advice))

    def _search(self) -> None:
        query = Query(self.box.text(), self.substring.isChecked(), self.case_sensitive.isChecked())
        self.acted.emit(lambda run: run.search(query, self.terms.room))

    def _search_again(self) -> None:
        if self._results and self._results.query:
            self._search()

    def _browse(self) -> None:
        self.acted.emit(lambda run: run.browse(self.terms.room))
        self.box.clear()
        self._into_list()

    def _into_list(self) -> None:
        if self.terms.count:
            self.terms.setFocus(Qt.FocusReason.TabFocusReason)

    def _jump(self, letter: str) -> None:
        if self._results and self._results.query is None and self.terms.count:
            self.acted.emit(lambda run: run.jump(letter))
            self.terms.jump_to(letter)
