"""The right-hand panel: a chosen row's contexts, or the page around one of them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout, QTextBrowser

from esbi.core.words import counted
from esbi.gui import theme
from esbi.gui.subject.context_list import ContextList
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, shortcut
from esbi.run.passages import page_html, row_stems
from esbi.run.state import Choice, RunState

_LINE_WIDTH, _ROOMY_WIDTH = 700, 460
_PAGE_STYLE = f"""
    p {{ line-height: 128%; margin: 0 0 12px 0; }}
    h2, h3 {{ font-weight: 600; margin: 14px 0 10px 0; }}
    h2 {{ font-size: large; }}
    h3 {{ font-size: medium; }}
    pre {{ font-size: 14px; white-space: pre-wrap; margin: 0 0 12px 16px; }}
    .note, .bibliography {{ font-size: 15px; color: {theme.MUTED}; }}
    .formula {{ margin-left: 24px; }}
    .emphasis {{ font-style: italic; }}
    .context {{ background: {theme.MARK_WASH}; }}
    .term {{ background: {theme.MARK}; }}
"""


class _Page(QTextBrowser):
    turned = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFont(theme.book_font(18))
        self.document().setDefaultStyleSheet(_PAGE_STYLE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.turned.emit(-1 if event.key() == Qt.Key.Key_Left else 1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max((self.width() - _LINE_WIDTH) // 2, 8)
        self.setViewportMargins(side, 0, side - 8, 0)
        super().resizeEvent(event)


class TextPanel(QFrame):
    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._choice: Choice | None = None
        self._shown: tuple[int | None, int | None] = (None, None)

        hint = label("Choose a term to see the sentences that it points to.", "muted")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.contexts = ContextList()
        self.contexts.chosen.connect(lambda n: self.acted.emit(lambda run: run.open_context(n)))
        self._title, self._count = label(role="heading", wrap=False), label("", "muted", False)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        heading = row((self._title, 1), self._count, margin=8)
        self._listed = frame(column(heading, frame(role="rule"), self.contexts, margin=10), "")

        self.page = _Page()
        self.page.turned.connect(self._turn)
        self.back = button("← Sentences", self._go_back, "quiet")
        self.previous = button("‹ Previous", lambda: self._turn(-1), "quiet")
        self.next = button("Next ›", lambda: self._turn(1), "quiet")
        self._label = label(role="heading", wrap=False)
        controls = row(self.back, STRETCH, self.previous, self._label, self.next, spacing=4)
        self._reader = frame(column(controls, frame(role="rule"), self.page, margin=10), "")
        shortcut(self._reader, self._go_back, "Esc", "Alt+Left")

        self._stack = QStackedLayout(self)
        for view in (hint, self._listed, self._reader):
            self._stack.addWidget(view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = self.width() < _ROOMY_WIDTH
        self.previous.setText("‹" if narrow else "‹ Previous")
        self.next.setText("›" if narrow else "Next ›")

    def show_state(self, state: RunState) -> None:
        choice = state.results.choice if state.results else None
        if choice is None:
            self._choice = None
            self._stack.setCurrentIndex(0)
            return
        if choice is not self._choice:
            self._list_contexts(state, choice)
        elif (choice.opened, choice.page) == self._shown:
            return
        was_reading = choice is self._choice and self._shown[1] is not None
        self._choice, self._shown = choice, (choice.opened, choice.page)
        self.contexts.mark(choice.opened)
        if choice.page is not None and choice.opened is not None:
            self._show_page(state, choice, choice.page, choice.opened)
        else:
            self._stack.setCurrentWidget(self._listed)
            if was_reading:
                self.contexts.setFocus()

    def _list_contexts(self, state: RunState, choice: Choice) -> None:
        listing, count = state.listing, len(choice.contexts)
        text = listing.text(choice.row)
        self._title.setText(f"All terms under “{text}”" if listing.is_head(choice.row) else text)
        self._count.setText(counted(count, "sentence"))
        self.contexts.show_contexts(listing.build, choice.contexts, row_stems(listing, choice.row))

    def _show_page(self, state: RunState, choice: Choice, page: int, opened: int) -> None:
        build, readable = state.listing.build, state.readable_pages()
        book, sentence = build.book, build.sentence_at(int(choice.contexts[opened]))
        self._stack.setCurrentWidget(self._reader)
        self.page.setFocus()
        self._label.setText(f"{'Page' if book.printed_pages else '§'} {book.pages[page].label}")
        self.previous.setEnabled(page - 1 in readable)
        self.next.setEnabled(page + 1 in readable)
        self.page.setHtml(page_html(book, page, sentence, row_stems(state.listing, choice.row)))
        # Lay the whole page out now, or the scroll bar would not reach the sentence yet.
        self.page.document().size()
        self.page.scrollToAnchor("context")
        bar = self.page.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.setValue(bar.value() - self.page.height() // 4)

    def _turn(self, step: int) -> None:
        self.acted.emit(lambda run: run.turn_page(step))

    def _go_back(self) -> None:
        self.acted.emit(lambda run: run.back())
