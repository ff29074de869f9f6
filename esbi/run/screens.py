"""A run's state as its subject sees it. Both front ends and replay draw what this gives."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from esbi.core.events import Mode, Stage
from esbi.core.printed import PrintedLocator
from esbi.core.protocol import Item
from esbi.run import stage_cards as cards
from esbi.run.messages import Messages
from esbi.run.pages import PageContent, Pages
from esbi.run.passages import context_parts, row_stems
from esbi.run.practice import lesson
from esbi.run.printed_lines import PrintedLine
from esbi.run.run import TEXT_SIZES
from esbi.run.state import Choice, Results, RunState
from esbi.run.view import (
    Button,
    Card,
    ContextRow,
    Contexts,
    Countdown,
    Page,
    Question,
    Search,
    TermRow,
    Terms,
    View,
    button,
)

if TYPE_CHECKING:
    from esbi.run.sheets import PrintedSheet

_Part = TypeVar("_Part")

_SHORT_OF_TIME_SECONDS = 30
_LABELS = """language your_answer answer_hint search_hint search browse substring case_sensitive
    terms letters_name no_choice contexts page_name printed_page back_to_contexts previous_page
    next_page""".split()
_RENAMED = {
    "printed": {"terms": "printed_index", "no_choice": "no_locator"},
    "fulltext": {"search_hint": "text_search_hint", "no_choice": "no_text_search"},
}
"""The labels that another interface words in its own way."""


def labels(say: Messages) -> dict[str, str]:
    return {key: say(key) for key in _LABELS}


def card_view(screen: str, shown: Card | None, labels: dict[str, str]) -> View:
    return View(
        screen=screen,
        asleep_ms=0,
        labels=labels,
        interface="terms",
        text_size=100,
        tools=[],
        card=shown,
        question=None,
        countdowns=[],
        terms=None,
        contexts=None,
        page=None,
    )


class Screens:
    def __init__(
        self,
        state: RunState,
        pictures: Path | None = None,
        own_labels: dict[str, str] | None = None,
    ) -> None:
        self.state, self.mac = state, False
        self._say = Messages(state.protocol.messages)
        self._labels = own_labels or labels(self._say)
        self._pages = Pages(state.listing.build.book, pictures, self._say)
        self._kept: dict[str, tuple[object, Any]] = {}
        # What the subject has done on this screen that is not yet an action of the run.
        self.rating = 0
        self.unanswered: Item | None = None
        self.giving_up = False

    def view(self, t: float) -> View:
        state = self.state
        interface = state.block.interface
        shown = card_view(
            str(state.stage_seq), None, self._keep("labels", interface, self._labels_now)
        )
        shown["interface"] = interface
        shown["text_size"] = size = state.text_size
        if state.stage is not Stage.DONE:
            shown["tools"] = self._keep("tools", (size, state.searching), self._tools)
        if not state.searching:
            shown["card"] = self._card()
            return shown
        shown["question"], shown["terms"] = self._question(), self._terms(state.results)
        shown["countdowns"] = self._countdowns(t)
        if choice := state.choice:
            shown["contexts"] = None if interface == "printed" else self._contexts(choice)
            if choice.page is not None:
                shown["page"] = self._keep("page", choice.page_seq, lambda: self._page(choice))
        return shown

    def term_rows(self, first: int, end: int) -> list[TermRow]:
        if (results := self.state.results) is None:
            return []
        if self.state.block.interface == "printed":
            return list(
                map(self._printed_row, self.state.printed.lines[max(first, 0) : max(end, 0)])
            )
        listing, rows = self.state.listing, []
        group, alone = self._say("whole_group"), self._say("term_alone")
        for row in results.rows[max(first, 0) : max(end, 0)].tolist():
            if head := listing.is_head(row):
                text, note = listing.text(row), group
            else:
                term = listing.build.terms[listing.row_term[row]]
                text, note = term.text, alone if term.text == term.head else ""
            rows.append(TermRow(text=text, head=head, indent=int(not head), note=note, links=[]))
        return rows

    def _printed_row(self, line: PrintedLine) -> TermRow:
        links = [
            link.text.replace("-", "–")
            if isinstance(link, PrintedLocator)
            else self._say("see_also" if link.also else "see", entry=link.text)
            for link in line.links
        ]
        return TermRow(
            text=line.text, head=line.is_heading, indent=line.indent, note="", links=links
        )

    def context_rows(self, first: int, end: int) -> list[ContextRow]:
        if (choice := self.state.choice) is None or self.state.block.interface == "printed":
            return []
        build, stems = self.state.listing.build, self._stems(choice)
        return [
            ContextRow(
                label=self._pages.name(build.book.page_at(offset), short=True),
                header=self._pages.header_above(offset),
                parts=context_parts(build, offset, stems),
            )
            for offset in choice.contexts[max(first, 0) : max(end, 0)].tolist()
        ]

    def pictures(self) -> "dict[str, Path | PrintedSheet]":
        """Those of the open page, and no others, by the names that its view uses."""
        choice = self.state.choice
        return self._content(choice).pictures if choice and choice.page is not None else {}

    def _keep(self, name: str, key: object, make: Callable[[], _Part]) -> _Part:
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]

    def _countdowns(self, t: float) -> list[Countdown]:
        state, say = self.state, self._say
        if state.stage is Stage.TRAINING:
            return [Countdown(name=say("not_timed"), seconds=None, urgent=False)]
        limits = {"time_left": (block_left := state.block_left(t))}
        if (question_left := state.question_left(t)) is not None:
            limits = {"question_time_left": min(question_left, block_left)} | limits
        return [
            Countdown(name=say(name), seconds=round(left, 3), urgent=left <= _SHORT_OF_TIME_SECONDS)
            for name, left in limits.items()
        ]

    def _tools(self) -> list[Button]:
        say, size = self._say, self.state.text_size
        sizing = [
            button(
                name,
                say(name),
                "quiet",
                enabled=size != limit,
                name=f"{say(name)} {say(f'{name}_name')}",
            )
            for name, limit in (("smaller", TEXT_SIZES[0]), ("larger", TEXT_SIZES[-1]))
        ]
        return [*sizing * self.state.searching, button("stop", say("stop"), "quiet")]

    def _card(self) -> Card:
        state, say = self.state, self._say
        match state.stage:
            case Stage.INSTRUCTIONS:
                return cards.instructions_card(state, say, self.mac)
            case Stage.READY:
                return cards.ready_card(state, say)
            case Stage.RATING:
                return cards.rating_card(state, say, self.rating)
            case Stage.DONE:
                return cards.last_card(state, say)
        return cards.questionnaire_card(state, say, self.unanswered)

    def _labels_now(self) -> dict[str, str]:
        renamed = _RENAMED.get(self.state.block.interface, {})
        return self._labels | {label: self._say(key) for label, key in renamed.items()}

    def _question(self) -> Question:
        state, say = self.state, self._say
        if training := state.stage is Stage.TRAINING:
            caption = [say("practice")]
        else:
            numbered = "question_of" if state.protocol.show_progress else "question"
            caption = [say(numbered, number=state.position + 1, total=len(state.block.questions))]
            if len(state.record.blocks) > 1:
                caption.insert(0, say("part", number=state.block_number + 1))
        caption += [say("pilot")] * (state.record.mode is Mode.PILOT)
        sure = "really_" * self.giving_up
        return Question(
            caption=" · ".join(caption),
            text=state.question.question,
            draft=state.draft,
            submit=button("submit", say("submit"), "primary", enabled=bool(state.draft.strip())),
            give_up=button(
                f"{sure}give_up", say(sure + ("skip_practice" if training else "give_up"))
            ),
            lesson=lesson(state, say) if training else [],
        )

    def _terms(self, results: Results | None) -> Terms:
        say, query = self._say, results.query if results else None
        interface, summary, advice = self.state.block.interface, "", ""
        if results and results.spellings:
            advice = say("try_spelling")
        if interface == "fulltext" and results and query and not results.found:
            advice = f"{say('no_hits', text=query.text)} {advice}".strip()
        elif interface == "terms" and results and query:
            found = "found" if results.found else "found_none"
            summary = say.counted(found, results.found, text=query.text)
            if not (results.found or advice):
                other = say("browse" if query.substring else "substring")
                advice = say("try_fewer" if len(query.words()) > 1 else "try_another", other=other)
        elif interface == "terms" and not results:
            advice = say("no_list")
        return Terms(
            id=str(results.seq if results else self.state.stage_seq),
            count=len(results.rows) if results else 0,
            search=query
            and Search(
                text=query.text, substring=query.substring, case_sensitive=query.case_sensitive
            ),
            summary=summary,
            advice=advice,
            spellings=[
                button(str(n), text) for n, text in enumerate(results.spellings if results else [])
            ],
            letters=say("letters") if results and not query else "",
            top=results.visible[0] if results and results.visible else 0,
            jump=list(results.jump or ()) if results else [],
            chosen=results.choice.rank if results and results.choice else None,
        )

    def _contexts(self, choice: Choice) -> Contexts:
        say, listing, results = self._say, self.state.listing, self.state.results
        count = len(choice.contexts)
        if choice.row is None:
            assert results and results.query
            title = say("hits", text=results.query.text)
            counting = "best_hits" if results.found > count else "hit_count"
            summary = say.counted(counting, results.found, shown=count)
        else:
            title, summary = listing.text(choice.row), say.counted("context_count", count)
            title = say("group_title", text=title) if listing.is_head(choice.row) else title
        return Contexts(
            id=str(choice.seq), count=count, title=title, summary=summary, opened=choice.opened
        )

    def _content(self, choice: Choice) -> PageContent:
        def make() -> PageContent:
            assert choice.page is not None and choice.opened is not None
            sentence = self.state.listing.build.sentence_at(int(choice.contexts[choice.opened]))
            return self._pages.content(choice.page, sentence, self._stems(choice))

        return self._keep("content", (choice.seq, choice.opened, choice.page), make)

    def _page(self, choice: Choice) -> Page:
        assert choice.page is not None
        content, readable = self._content(choice), self.state.readable_pages()
        # A sentence that cannot be marked in print is shown in the text, where it can.
        plain = self.state.plain_text or (content.lost and not choice.flipped)
        return Page(
            id=str(choice.page_seq),
            label=self._pages.name(choice.page),
            html=content.html,
            sheets=[] if plain else content.sheets,
            flip=self._say("as_printed" if plain else "as_text") if content.sheets else "",
            has_back=self.state.block.interface != "printed",
            has_previous=choice.page - 1 in readable,
            has_next=choice.page + 1 in readable,
        )

    def _stems(self, choice: Choice) -> frozenset[str]:
        if (row := choice.row) is None:
            return choice.stems
        return self._keep("stems", row, lambda: row_stems(self.state.listing, row))
