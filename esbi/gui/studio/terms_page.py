"""The merged list, how its sources overlap, and what needs the experimenter's eye."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from esbi.core.build import Term
from esbi.core.words import counted
from esbi.gui.studio.corrections import Corrector
from esbi.gui.studio.fields import Combo
from esbi.gui.studio.layouts import Slot, empty_state, tabs
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page
from esbi.gui.studio.review_panel import ReviewPanel
from esbi.gui.studio.table import Column, TableView
from esbi.gui.studio.term_panel import TermPanel
from esbi.gui.widgets import STRETCH, button, column, frame, label, row
from esbi.study.builds import is_built
from esbi.terms.account import Finding
from esbi.terms.overview import BuildOverview

Group = tuple[str, ...]

_EXAMPLES = 8
_FINDINGS = {
    "unplaced": "No context, so not shown",
    "locator": "Page or link not found",
    "correction": "Correction no longer applies",
}
_CORRECTIONS = {
    "head": "List under another head",
    "reword": "Reword",
    "exclude": "Exclude",
    "place": "Place on pages",
}


def _group_name(group: Group) -> str:
    return f"Only {group[0]}" if len(group) == 1 else " + ".join(group)


class TermsPage(Page):
    title = "Terms"
    lead = (
        "Subjects search this list, but never see the sources. Your corrections are kept when you"
        " build again."
    )

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._corrector = Corrector(self, open_study)
        self._overview: BuildOverview | None = None
        self._filters: list[list[Group]] = []
        self._reworded: dict[int, str] = {}
        self._queue = ReviewPanel(open_study)
        views = {
            "Merged list": self._make_list(),
            "Overlaps": self._make_overlaps(),
            "To review": self._queue,
            "Not placed": self._make_findings(),
            "Corrections": self._make_corrections(),
        }
        self._tabs, self._absent, self._stack = tabs(views), Slot(), QStackedWidget()
        self._tabs.currentChanged.connect(self._pass_on_focus)
        self._stack.addWidget(self._absent)
        self._stack.addWidget(self._tabs)
        self.lay_out((self._stack, 1))
        open_study.loaded.connect(self._take_overview)
        open_study.corrected.connect(self._show_corrections)
        open_study.review_wanted.connect(lambda: self._tabs.setCurrentWidget(self._queue))
        open_study.builder.task.busy_changed.connect(self._explain_absence)
        self._explain_absence()

    def status(self) -> tuple[bool, str]:
        open_study = self.open_study
        if open_study.building:
            return False, "Building…"
        if open_study.current is False:
            return False, "Out of date" if open_study.overview else "Not built yet"
        if open_study.overview is None:
            return False, "Damaged" if open_study.overview_problem else "Loading…"
        return True, counted(len(open_study.overview.build.terms), "term")

    def _pass_on_focus(self) -> None:
        """On coming to the page, the queue takes keys at once."""
        reviewing = self._tabs.currentWidget() is self._queue
        self.setFocusProxy(self._queue if reviewing else self._tabs)

    def _explain_absence(self) -> None:
        open_study = self.open_study
        if open_study.building or (is_built(open_study.study) and not open_study.overview_problem):
            self._absent.put(
                empty_state(
                    "The terms are on their way", "You can go on working while ESBI builds them."
                )
            )
            return
        text = (
            open_study.overview_problem or "A build reads the book, and finds and merges its terms."
        )
        self._absent.put(
            empty_state("No terms yet", text, button("Build", open_study.build, "primary"))
        )

    def _term(self, number: int) -> Term:
        assert self._overview
        return self._overview.build.terms[number]

    def _wording(self, number: int) -> str:
        return self._reworded.get(number) or self._term(number).text

    def _contexts(self, number: int) -> int:
        assert self._overview
        return int(self._overview.context_counts[number])

    def _make_list(self) -> QWidget:
        self._search = QLineEdit(placeholderText="Find a term", clearButtonEnabled=True)
        self._search.setAccessibleName("Find a term")
        self._search.textChanged.connect(lambda: self._filter())
        self._source = Combo("Sources", shrinks=True)
        self._source.activated.connect(lambda: self._filter())
        self._count = label(role="muted", wrap=False)
        columns = [
            Column("Head", lambda number: self._term(number).head, 140),
            Column("Term", self._wording),
            Column("Sources", lambda number: ", ".join(self._term(number).ranks), 130),
            Column("Contexts", self._contexts, 96, number=True),
        ]
        self._list = TableView("Terms", columns, "No term matches.", sortable=True)
        self._panel = panel = TermPanel(self._corrector)
        self._list.chosen.connect(self._show_term)
        tools = row((self._search, 1), (self._source, 1), self._count, spacing=10)
        left = column(tools, (self._list.framed(), 1), spacing=10)
        return frame(row((left, 3), (panel, 2), spacing=12), "")

    def set_compact(self, compact: bool) -> None:
        """The contexts are beside the list anyway, and the terms need the room of their count."""
        super().set_compact(compact)
        self._list.setColumnHidden(len(self._list.rows.columns) - 1, compact)

    def _show_term(self) -> None:
        number = self._list.current
        self._panel.show_term(
            self._overview, number, "" if number is None else self._wording(number)
        )

    def _make_overlaps(self) -> QWidget:
        def share(item: tuple[Group, list[int]]) -> str:
            assert self._overview
            return f"{len(item[1]) / len(self._overview.build.terms):.1%}"

        def examples(item: tuple[Group, list[int]]) -> str:
            best = sorted(item[1][:: len(item[1]) // 500 + 1], key=self._contexts, reverse=True)
            return ", ".join(self._term(number).text for number in best[:_EXAMPLES])

        columns = [
            Column("Sources", lambda item: _group_name(item[0]), 200),
            Column("Terms", lambda item: len(item[1]), 90, number=True),
            Column("Share", share, 90, number=True),
            Column("For example", examples),
        ]
        self._overlaps = TableView("Overlaps", columns)
        self._overlaps.doubleClicked.connect(lambda: self._list_overlap())
        actions = row(button("List these terms", self._list_overlap), STRETCH)
        return frame(column((self._overlaps.framed(), 1), actions), "")

    def _make_findings(self) -> QWidget:
        columns = [
            Column("Finding", lambda found: _FINDINGS[found.kind], 230),
            Column("Entry as printed", lambda found: found.entry),
            Column("Term", lambda found: found.term),
            Column("Detail", lambda found: found.detail, 320),
        ]
        self._findings = table = TableView(
            "Not placed",
            columns,
            "ESBI found a place in the book for every term and every locator.",
        )
        fixes = self._corrector
        reword = button("Reword…", lambda: fixes.reword([table.current.entry], table.current.term))
        place = button("Place on pages…", lambda: fixes.place(table.current.term))
        exclude = button("Exclude", lambda: fixes.exclude(table.current.term))

        def offer() -> None:
            found: Finding | None = table.current
            fixable = found is not None and found.kind != "correction"
            reword.setEnabled(fixable and found is not None and found.source == "HUM")
            for action in (place, exclude):
                action.setEnabled(fixable and found is not None and bool(found.term))

        table.chosen.connect(offer)
        return frame(column((table.framed(), 1), row(reword, place, exclude, STRETCH)), "")

    def _make_corrections(self) -> QWidget:
        columns = [
            Column("Correction", lambda correction: _CORRECTIONS[correction.action], 220),
            Column("Term or entry", lambda correction: correction.target),
            Column("To", lambda correction: correction.value),
        ]
        none = (
            "There are no corrections yet. Choose a term in the merged list to correct or exclude"
            " it."
        )
        self._corrections = table = TableView("Corrections", columns, none)
        self._unreadable = label(role="warning")
        undo = button("Take back", lambda: self.open_study.correct(table.current, undo=True))
        table.chosen.connect(lambda: undo.setEnabled(table.current is not None))
        return frame(column((table.framed(), 1), row(undo, (self._unreadable, 1))), "")

    def _take_overview(self) -> None:
        selected = "" if self._list.current is None else self._term(self._list.current).text
        for table in (self._list, self._overlaps):
            table.show_items([])
        self._overview = overview = self.open_study.overview
        self._show_corrections()
        self._stack.setCurrentWidget(self._tabs if overview else self._absent)
        if overview is None:
            self._explain_absence()
            return
        groups = list(overview.overlaps)
        filters = {
            "All sources": groups,
            **{name: [g for g in groups if name in g] for name in overview.build.sources},
            **{_group_name(group): [group] for group in groups},
        }
        earlier, self._filters = self._source.currentText(), list(filters.values())
        self._source.clear()
        self._source.addItems(list(filters))
        self._source.setCurrentText(earlier)
        self._filter(selected)
        self._overlaps.show_items(list(overview.overlaps.items()))
        findings = overview.account.findings if overview.account else []
        findings = [found for found in findings if found.kind in _FINDINGS]
        self._findings.show_items(
            sorted(findings, key=lambda found: [*_FINDINGS].index(found.kind))
        )
        self._tabs.setTabText(3, f"Not placed ({len(findings):,})")

    def _filter(self, select: str = "") -> None:
        if self._overview:
            groups = self._filters[self._source.currentIndex()]
            numbers = self._overview.matching(self._search.text(), groups, self._reworded)
            self._list.show_items(
                numbers, (lambda n: self._term(n).text == select) if select else None
            )
            self._count.setText(counted(len(numbers), "term"))

    def _list_overlap(self) -> None:
        self._source.setCurrentText(_group_name(self._overlaps.current[0]))
        self._search.clear()
        self._filter()
        self._tabs.setCurrentIndex(0)

    def _show_corrections(self) -> None:
        open_study, corrections = self.open_study, self.open_study.corrections
        self._unreadable.setText(open_study.corrections_problem)
        self._reworded = self._overview.reworded(open_study.chosen) if self._overview else {}
        self._tabs.setTabText(2, f"To review ({len(open_study.waiting):,})")
        selected = self._corrections.current
        self._corrections.show_items(corrections, lambda correction: correction == selected)
        self._tabs.setTabText(4, f"Corrections ({len(corrections):,})")
        excluded = {each.target for each in corrections if each.action == "exclude"}
        targets = {each.target for each in corrections}
        self._list.rows.dimmed = lambda number: self._term(number).text in excluded
        self._findings.rows.dimmed = lambda found: bool({found.entry, found.term} & targets)
        self._list.repaint_rows()
        if self._list.current in self._reworded:
            self._show_term()
        self._findings.repaint_rows()
