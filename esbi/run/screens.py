"""A run's state as its subject sees it. Both front ends and replay draw what this gives."""

from collections.abc import Callable
from typing import Any, TypeVar

from esbi.core.events import Action, Mode, Stage
from esbi.core.protocol import Item
from esbi.run.messages import Messages
from esbi.run.passages import context_parts, markdown_html, page_html, row_stems
from esbi.run.run import MAX_ANSWER_CHARACTERS, RATINGS, TEXT_SIZES
from esbi.run.state import Choice, Results, RunState
from esbi.run.view import (
    Button,
    Card,
    ContextRow,
    Contexts,
    Countdown,
    Field,
    Line,
    Page,
    Question,
    Search,
    TermRow,
    Terms,
    View,
    button,
    card,
    warning,
)

_Part = TypeVar("_Part")

_SHORT_OF_TIME_SECONDS = 30
_LABELS = """language your_answer answer_hint search_hint search browse substring case_sensitive
    terms letters_name no_choice contexts page_name back_to_contexts previous_page
    next_page""".split()
_LESSONS = {
    Action.SEARCH: "lesson_search",
    "head": "lesson_group",
    "term": "lesson_term",
    Action.CONTEXT: "lesson_context",
    Action.BROWSE: "lesson_browse",
    Action.ANSWER: "lesson_answer",
}


def labels(say: Messages) -> dict[str, str]:
    return {key: say(key) for key in _LABELS}


def card_view(screen: str, shown: Card | None, labels: dict[str, str]) -> View:
    return View(
        screen=screen,
        asleep_ms=0,
        labels=labels,
        text_size=100,
        tools=[],
        card=shown,
        question=None,
        countdowns=[],
        terms=None,
        contexts=None,
        page=None,
    )


def prose(markdown: str) -> Line:
    return Line(role="body", html=markdown_html(markdown))


class Screens:
    def __init__(self, state: RunState, own_labels: dict[str, str] | None = None) -> None:
        self.state, self.mac = state, False
        self._say = Messages(state.protocol.messages)
        self._labels = own_labels or labels(self._say)
        self._kept: dict[str, tuple[object, Any]] = {}
        # What the subject has done on this screen that is not yet an action of the run.
        self.rating = 0
        self.unanswered: Item | None = None
        self.giving_up = False

    def view(self, t: float) -> View:
        state = self.state
        shown = card_view(str(state.stage_seq), None, self._labels)
        shown["text_size"] = size = state.text_size
        if state.stage is not Stage.DONE:
            shown["tools"] = self._keep("tools", (size, state.searching), self._tools)
        if not state.searching:
            shown["card"] = self._card()
            return shown
        shown["question"], shown["terms"] = self._question(), self._terms(state.results)
        shown["countdowns"] = self._countdowns(t)
        if choice := state.choice:
            shown["contexts"] = self._contexts(choice)
            if choice.page is not None:
                shown["page"] = self._keep("page", choice.page_seq, lambda: self._page(choice))
        return shown

    def term_rows(self, first: int, end: int) -> list[TermRow]:
        if (results := self.state.results) is None:
            return []
        listing, rows = self.state.listing, []
        group, alone = self._say("whole_group"), self._say("term_alone")
        for row in results.rows[max(first, 0) : max(end, 0)].tolist():
            if head := listing.is_head(row):
                text, note = listing.text(row), group
            else:
                term = listing.build.terms[listing.row_term[row]]
                text, note = term.text, alone if term.text == term.head else ""
            rows.append(TermRow(text=text, head=head, note=note))
        return rows

    def context_rows(self, first: int, end: int) -> list[ContextRow]:
        if (choice := self.state.choice) is None:
            return []
        build, stems = self.state.listing.build, self._stems(choice)
        return [
            ContextRow(
                label=self._page_name("short_page", build.book.label_at(offset)),
                parts=context_parts(build, offset, stems),
            )
            for offset in choice.contexts[max(first, 0) : max(end, 0)].tolist()
        ]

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
            case Stage.BEFORE | Stage.AFTER:
                missing = self.unanswered
                return card(
                    say(state.stage.value),
                    fields=list(map(self._field, state.items)),
                    notes=warning(say("please_answer", item=missing.text) if missing else ""),
                    buttons=[button("hand_in", say("continue"), "primary")],
                )
            case Stage.INSTRUCTIONS:
                keys = say("keys", ctrl=say("ctrl_on_a_mac" if self.mac else "ctrl"))
                lines = prose(state.protocol.instructions), Line(role="muted", text=keys)
                start = button("proceed", say("start_practice"), "primary")
                return card(say("instructions"), *lines, buttons=[start], focus="proceed")
            case Stage.READY:
                return self._ready_card()
            case Stage.RATING:
                return self._rating_card()
        if state.ended_by == "screening":
            return card(say("thanks"), say("screened_out"))
        return card(say("thanks"), prose(state.protocol.debriefing))

    def _field(self, item: Item) -> Field:
        ends = item.options if item.kind == "scale" and len(item.options) > 1 else []
        return Field(
            id=item.id,
            kind=item.kind,
            label=self._say("optional", item=item.text) if item.takes("") else item.text,
            options=item.answers or [],
            ends=ends[:1] + ends[-1:],
            value="",
            longest=MAX_ANSWER_CHARACTERS,
        )

    def _ready_card(self) -> Card:
        state, say = self.state, self._say
        parts, each = len(state.record.blocks), state.protocol.question_seconds
        title = say(
            "ready_part" if parts > 1 else "ready", number=state.block_number + 1, total=parts
        )
        allowed = say(
            "time_allowed_each" if each else "time_allowed",
            time=say.duration(state.block_left(state.t)),
            each=say.duration(each),
        )
        start = button("proceed", say("start"), "primary")
        return card(title, f"{allowed} {say('clock_rule')}", buttons=[start], focus="proceed")

    def _rating_card(self) -> Card:
        state, say = self.state, self._say
        return card(
            say("rate"),
            *warning(say("timed_out") if state.timed_out else ""),
            state.question.question,
            options=[
                button(str(n), f"{n}\n{say(f'rating_{n}')}", "option", chosen=n == self.rating)
                for n in RATINGS
            ],
            notes=[Line(role="muted", text=say("rate_hint"))],
            buttons=[button("rate", say("continue"), "primary", enabled=bool(self.rating))],
        )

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
            lesson=self._lesson() if training else [],
        )

    def _lesson(self) -> list[str]:
        """The first step not yet taken, or what must come before it now."""
        state, skills = self.state, list(_LESSONS)
        skill = next(each for each in skills if each not in state.practised)
        lesson = _LESSONS[skill]
        if skills.index(skill) <= skills.index(Action.CONTEXT) and state.results:
            if not state.results.terms:
                skill, lesson = Action.SEARCH, "lesson_search_again"
            elif skill == Action.CONTEXT and not state.choice:
                skill, lesson = "term", _LESSONS["term"]
        step = self._say("lesson", number=skills.index(skill) + 1, total=len(skills))
        return [step, self._say(lesson)]

    def _terms(self, results: Results | None) -> Terms:
        say, query = self._say, results.query if results else None
        summary, advice = "", "" if results else say("no_list")
        if results and query:
            found = "found" if results.terms else "found_none"
            summary = say.counted(found, results.terms, text=query.text)
            if results.spellings:
                advice = say("try_spelling")
            elif not results.terms:
                other = say("browse" if query.substring else "substring")
                advice = say("try_fewer" if len(query.words()) > 1 else "try_another", other=other)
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
        listing, count = self.state.listing, len(choice.contexts)
        text = listing.text(choice.row)
        return Contexts(
            id=str(choice.seq),
            count=count,
            title=self._say("group_title", text=text) if listing.is_head(choice.row) else text,
            summary=self._say.counted("context_count", count),
            opened=choice.opened,
        )

    def _page(self, choice: Choice) -> Page:
        assert choice.page is not None and choice.opened is not None
        build, readable = self.state.listing.build, self.state.readable_pages()
        sentence = build.sentence_at(int(choice.contexts[choice.opened]))
        return Page(
            id=str(choice.page_seq),
            label=self._page_name("page", build.book.pages[choice.page].label),
            html=page_html(build.book, choice.page, sentence, self._stems(choice)),
            has_previous=choice.page - 1 in readable,
            has_next=choice.page + 1 in readable,
        )

    def _stems(self, choice: Choice) -> frozenset[str]:
        return self._keep("stems", choice.row, lambda: row_stems(self.state.listing, choice.row))

    def _page_name(self, message: str, label: str) -> str:
        printed = self.state.listing.build.book.printed_pages
        return self._say(message if printed else "unprinted_page", label=label)
