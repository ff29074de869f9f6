"""One term: where it came from, its contexts, and its corrections."""

from html import escape

from PySide6.QtWidgets import QFrame, QTextBrowser

from esbi.core.book import Span
from esbi.core.build import Term
from esbi.core.words import content_stems, counted
from esbi.gui import theme
from esbi.gui.studio.corrections import Corrector
from esbi.gui.studio.layouts import Line
from esbi.gui.widgets import STRETCH, button, column, label, row
from esbi.run.passages import highlights, marked_html
from esbi.terms.overview import BuildOverview, Context

_MOST_CONTEXTS = 60
_MOST_ENTRIES = 4


def context_html(context: Context, stems: frozenset[str]) -> str:
    text, whole = context.sentence, Span(0, len(context.sentence))
    html = marked_html(text, whole, {"term": highlights(text, whole, stems)})
    origin = _note(f"Page {context.page} · {', '.join(context.sources)}".removesuffix(" · "))
    return f"<p>{origin}<br>{html}</p>"


def _note(text: str) -> str:
    return f"<span style='color: {theme.MUTED}; font-size: 13px'>{escape(text)}</span>"


class TermPanel(QFrame):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._term = Term("", "", [], {}, {})
        self._entries: list[str] = []
        self._name, self._facts = Line(role="heading"), label(role="small")
        self._contexts = QTextBrowser(openLinks=False)
        self._contexts.setProperty("role", "plain")
        self._contexts.setAccessibleName("Contexts")
        self._contexts.document().setDocumentMargin(0)
        self._contexts.document().setDefaultStyleSheet(f".term {{ background: {theme.MARK}; }}")
        self._head = button("Change head…", lambda: corrector.head(*self._term[:2]))
        self._reword = button("Reword…", lambda: corrector.reword(self._entries, self._name.text()))
        self._reword.setToolTip("Only terms from the book's own index can be reworded.")
        self._exclude = button("Exclude", lambda: corrector.exclude(self._term.text))
        actions = row(self._head, self._reword, self._exclude, STRETCH)
        self.setLayout(column(self._name, self._facts, (self._contexts, 1), actions, margin=16))

    def show_term(self, overview: BuildOverview | None, number: int | None, wording: str) -> None:
        """`wording` is the term's, or one that was chosen since the build."""
        for action in (self._head, self._reword, self._exclude):
            action.setEnabled(number is not None)
        if overview is None or number is None:
            for widget in (self._name, self._facts, self._contexts):
                widget.clear()
            return
        self._term = term = overview.build.terms[number]
        self._entries = overview.entries.get(number, [])
        self._reword.setEnabled(bool(self._entries))
        self._name.setText(wording)
        facts = {
            "Ranked": [f"{rank + 1:,} in {source}" for source, rank in term.ranks.items()],
            "Printed as": self._entries[:_MOST_ENTRIES],
            "Also found as": term.forms[:_MOST_ENTRIES],
        }
        self._facts.setText(
            "\n".join(f"{name} {'; '.join(it)}" for name, it in facts.items() if it)
        )
        stems = frozenset(content_stems(" ".join([term.text, *term.forms])))
        shown = [context_html(each, stems) for each in overview.contexts(number, _MOST_CONTEXTS)]
        if rest := int(overview.context_counts[number]) - len(shown):
            shown.append(f"<p>{_note('… and ' + counted(rest, 'further context'))}</p>")
        self._contexts.setHtml("".join(shown))
