"""Which terms a question's words find, and which lead to its answer, by source."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QFrame

from esbi.core.build import Ints
from esbi.core.protocol import Question
from esbi.core.words import listed
from esbi.gui.studio.dialogs import Dialog
from esbi.gui.studio.table import ROW_HEIGHT, Column, TableView
from esbi.gui.widgets import button, column, label, row, set_role
from esbi.study.questions import answer_pages, pages_problem
from esbi.terms.overview import BuildOverview, Reach, favoured

_NAMED_TERMS = 40
_KEY = (
    "A term is “found” if a search for one of the question's words returns it. It is"
    " “useful” if it leads to a page that has the answer."
)


def tally(reaches: Sequence[dict[str, Reach]]) -> str:
    if not reaches:
        return ""
    counts = {name: sum(len(reach[name].both) > 0 for reach in reaches) for name in reaches[0]}
    shares = listed(f"{count} of {len(reaches)} in {name}" for name, count in counts.items())
    return f"A question's own words can lead to its answer. They do so for {shares}."


def _verdict(
    overview: BuildOverview | None, question: Question, reach: dict[str, Reach]
) -> tuple[str, str]:
    """A sentence and its role."""
    if overview is None:
        return "Build the terms to see which sources this question's wording favours.", "small"
    if problem := pages_problem(question, overview.build.book):
        return problem, "warning"
    if not answer_pages(question, overview.build.book)[0]:
        return "Give the answer pages to see which sources the wording favours.", "small"
    if names := favoured(reach):
        return f"The question's own words lead to the answer only in {listed(names)}.", "warning"
    if any(len(terms.both) for terms in reach.values()):
        return "The question's own words lead to the answer in every source.", "small"
    return "The question's own words do not lead to the answer in any source." * bool(
        reach
    ), "small"


class ReachPanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._overview: BuildOverview | None = None
        self._reach: dict[str, Reach] = {}
        columns = [
            Column("Source", lambda item: item[0], 76),
            Column("Found", lambda item: self._named(item[1].by_words)),
            Column("Useful", lambda item: self._named(item[1].to_pages)),
            Column("Both", lambda item: self._named(item[1].both)),
        ]
        self._table = TableView("Reach by source", columns)
        self._table.setSelectionMode(TableView.SelectionMode.NoSelection)
        self._verdict = label()
        self._more = button("List the terms…", self._list_all, "quiet")
        heading = row((self._verdict, 1), self._more)
        key = label(_KEY, "small")
        key.setContentsMargins(9, 4, 9, 4)
        heading.setContentsMargins(9, 0, 0, 0)
        self.setLayout(column(self._table, heading, key, spacing=2, margin=7))

    def _text(self, term: int) -> str:
        assert self._overview
        return self._overview.build.terms[term].text

    def _named(self, terms: Ints) -> str:
        names = ", ".join(map(self._text, terms[:_NAMED_TERMS])) + "…" * (len(terms) > _NAMED_TERMS)
        return f"{len(terms):,}: {names}" if names else "none"

    def show_reach(
        self, overview: BuildOverview | None, question: Question, reach: dict[str, Reach]
    ) -> None:
        self._overview, self._reach = overview, reach
        self._table.show_items(list(reach.items()))
        header = self._table.horizontalHeader().sizeHint().height()
        self._table.setFixedHeight(header + ROW_HEIGHT * len(reach) + 2)
        self._table.setVisible(bool(reach))
        self._more.setEnabled(bool(reach))
        text, role = _verdict(overview, question, reach)
        self._verdict.setText(text)
        set_role(self._verdict, role)

    def _list_all(self) -> None:
        rows = [
            (self._text(term), source, term in found, term in leading)
            for source, reach in self._reach.items()
            for found, leading in [(set(reach.by_words.tolist()), set(reach.to_pages.tolist()))]
            for term in np.union1d(*reach).tolist()
        ]
        columns = [
            Column("Term", lambda item: item[0]),
            Column("Source", lambda item: item[1], 100),
            Column("Found", lambda item: "yes" * item[2], 150),
            Column("Useful", lambda item: "yes" * item[3], 160),
        ]
        table = TableView("Terms for the question", columns, "There are none.", sortable=True)
        table.show_items(sorted(rows, key=lambda item: (not item[3], not item[2])))
        table.setMinimumHeight(380)
        choices = {"Close": "primary"}
        Dialog(self, "Terms for the question", _KEY, choices, table.framed(), width=760).answer()
