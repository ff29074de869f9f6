"""The rules of a run. Both front ends and simulated subjects drive this one object."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from esbi.core.build import Ints
from esbi.core.errors import LogError, Withdrawn
from esbi.core.events import Action, Event, Outcome, RunRecord, Stage, Version
from esbi.core.listing import pack_rows
from esbi.core.printed import PrintedLocator
from esbi.core.protocol import Interface, Item
from esbi.run.clock import Clock
from esbi.run.state import RunState
from esbi.search.query import Query

if TYPE_CHECKING:
    # The first screen does not wait for Whoosh.
    from esbi.search.finder import TermFinder

Sink = Callable[[Sequence[Event]], None]
"""Stores the events of one action, all or none, or raises LogError."""

MAX_ANSWER_CHARACTERS = 5000
MAX_QUERY_CHARACTERS = 200
RATINGS = range(1, 6)
TEXT_SIZES = (85, 100, 115, 130, 150, 175)

_HEARTBEAT_SECONDS = 2
# What is left of a block after a time-out is zero only to within rounding.
_NO_TIME = 1e-3


_Step = tuple[Action, dict[str, Any]]


class Run:
    """Each action becomes events, which change `state` and go to the sink.

    An action that does not fit the moment (time ran out first, the run is paused, there is no such
    row) does nothing. If the sink fails, the run halts with its clock stopped until `resume`
    succeeds, and nothing of `state` may be shown meanwhile.
    """

    def __init__(
        self,
        record: RunRecord,
        version: Version,
        finder: "TermFinder",
        clock: Clock,
        sink: Sink,
        past: Sequence[Event] = (),
        holding: bool = False,
    ) -> None:
        """Start a run just consented to, or continue the one that `past` tells of."""
        self.state = RunState(record, version, finder.listing)
        self.halt: LogError | None = None
        self._finder, self._clock, self._sink = finder, clock, sink
        self.state.catch_up(past)
        self._reading = clock.read()
        self.t = self.state.t
        self.unsaved: list[Event] = []
        self.holding = holding
        """Whether events wait for `save`, so that several actions can share a commit."""
        if past:
            self._commit(
                *[(Action.RESUME, {"after": "restart"})] * (self.state.stage is not Stage.DONE)
            )
        else:
            first = Stage.BEFORE if version.protocol.before else Stage.INSTRUCTIONS
            self.state.stage = first
            self._commit((Action.CONSENT, {}), self._to(first))

    @property
    def stopped(self) -> bool:
        return self.halt is not None or self.state.paused or self.state.stage is Stage.DONE

    def save(self) -> None:
        if self.unsaved and self.halt is None:
            try:
                self._sink(self.unsaved)
                self.unsaved = []
            except LogError as error:
                self.halt = error

    def tick(self) -> None:
        """Let time pass. A window calls this several times a second."""
        if self._at(Stage.QUESTION) and self.t - self.state.t >= _HEARTBEAT_SECONDS:
            self._commit((Action.HEARTBEAT, {}))

    def proceed(self) -> None:
        """Leave the instructions, or the screen before a block."""
        if self._at(Stage.INSTRUCTIONS, Stage.READY):
            ready = self.state.stage is Stage.READY
            self._commit(self._to(Stage.QUESTION if ready else Stage.TRAINING))

    def fill_in(self, answers: Mapping[str, str]) -> Item | None:
        """Hand in a questionnaire, or else return the first item that is not answered."""
        if not self._at(Stage.BEFORE, Stage.AFTER_BLOCK, Stage.AFTER):
            return None
        items, stage, given = self.state.items, self.state.stage, {}
        for item in items:
            given[item.id] = item.tidied(_typed(answers.get(item.id, ""), MAX_ANSWER_CHARACTERS))
            if not item.takes(given[item.id]):
                return item
        if not all(item.admits(given[item.id]) for item in items):
            onward = [(Action.END, {"by": "screening"}), self._to(Stage.DONE)]
        elif stage is Stage.AFTER_BLOCK:
            onward = [self._after_block()]
        else:
            onward = [self._to(Stage.INSTRUCTIONS if stage is Stage.BEFORE else Stage.DONE)]
        self._commit((Action.QUESTIONNAIRE, {"answers": given}), *onward)
        return None

    def search(self, query: Query, respelled: bool = False) -> None:
        """Of the terms or of the text, whichever the block offers."""
        query = query._replace(text=_typed(query.text, MAX_QUERY_CHARACTERS))
        if not query.text.strip():
            return
        taken = {"respelled": True} if respelled else {}
        if self._using("terms"):
            terms = self._finder.search(query, sources := self.state.block.sources)
            near = [] if len(terms) else self._finder.near_spellings(query, sources)
            self._list(Action.SEARCH, query._asdict() | taken | _offering(near), terms)
        elif self._using("fulltext"):
            hits = self._finder.text.search(query.text)
            near = [] if hits.found else self._finder.text.respelled(query.text)
            data = {"text": query.text} | hits._asdict() | taken | _offering(near)
            self._commit((Action.TEXT_SEARCH, data))

    def respell(self, number: int) -> None:
        """Search for one of the spellings that were offered."""
        results = self.state.results
        if results and results.query and 0 <= number < len(results.spellings):
            self.search(Query(results.spellings[number], results.query.substring), respelled=True)

    def browse(self) -> None:
        if self._using("terms"):
            terms = np.flatnonzero(self._finder.offered(self.state.block.sources))
            self._list(Action.BROWSE, {}, terms)

    def jump(self, letter: str) -> None:
        """Go to a letter in Browse; `show_rows` then says what came on screen."""
        browsing = self._searching() and (results := self.state.results) and not results.query
        if browsing and self._rows() and len(letter) == 1 and letter.isalnum():
            self._commit((Action.JUMP, {"letter": letter}))

    def show_rows(self, first: int, last: int) -> None:
        """The rows with these ranks, and those between, are on screen."""
        if self._searching() and (results := self.state.results):
            self._show(Action.ROWS_SHOWN, first, min(last, self._rows() - 1), results.visible)

    def click(self, rank: int) -> None:
        if self._using("terms") and (results := self.state.results) and 0 <= rank < self._rows():
            listing, row = self.state.listing, int(results.rows[rank])
            term = None if listing.is_head(row) else int(listing.row_term[row])
            data = {"rank": rank, "row": row, "text": listing.text(row), "term": term}
            self._commit((Action.CLICK, data | {"contexts": len(self.state.contexts_of(row))}))

    def follow(self, rank: int, number: int) -> None:
        """Go where a locator or a cross-reference in a line of the printed index leads."""
        if not (self._using("printed") and 0 <= rank < self._rows()):
            return
        printed = self.state.printed
        if not 0 <= number < len((line := printed.lines[rank]).links):
            return
        entry, link = printed.entries[line.entry], line.links[number]
        named = ": ".join(filter(None, [entry.heading, entry.subheading]))
        data = {"rank": rank, "link": number, "entry": named, "text": link.text}
        if isinstance(link, PrintedLocator):
            self._commit((Action.LOCATOR, data), self._opening(0, link.contexts[0]))
        else:
            at = link.entry
            target = printed.rank_of(link.text) if at is None else printed.rank_of_entry[at]
            self._commit((Action.REFERENCE, data | {"target": target}))

    def show_contexts(self, first: int, last: int) -> None:
        if self._searching() and (choice := self.state.choice) and choice.page is None:
            last = min(last, len(choice.contexts) - 1)
            self._show(Action.CONTEXTS_SHOWN, first, last, choice.visible)

    def open_context(self, rank: int) -> None:
        if self._searching() and (choice := self.state.choice) and 0 <= rank < len(choice.contexts):
            self._commit(self._opening(rank, int(choice.contexts[rank])))

    def turn_page(self, step: int) -> None:
        page = self._open_page()
        if page is not None and step in (-1, 1) and page + step in self.state.readable_pages():
            self._commit((Action.PAGE, self._page(page + step)))

    def back(self) -> None:
        """From the page to the contexts."""
        if self._open_page() is not None and self.state.block.interface != "printed":
            self._commit((Action.BACK, {}))

    def write(self, draft: str) -> None:
        draft = _typed(draft, MAX_ANSWER_CHARACTERS)
        if self._searching() and draft != self.state.draft:
            self._commit((Action.DRAFT, {"text": draft}))

    def submit(self) -> None:
        """Hand in the draft."""
        if self._searching() and self.state.draft.strip():
            self._commit(*self._conclusion(Outcome.ANSWERED))

    def give_up(self) -> None:
        if self._searching():
            self._commit(*self._conclusion(Outcome.GAVE_UP))

    def rate(self, value: int) -> None:
        if self._at(Stage.RATING) and value in RATINGS:
            self._commit((Action.RATING, {"value": value}), self._after_rating())

    def size_text(self, percent: int) -> None:
        if percent in TEXT_SIZES and percent != self.state.text_size:
            self.note(Action.TEXT_SIZE, percent=percent)

    def note(self, kind: Action, **data: object) -> None:
        """Log what is true of the window, such as that it has lost the focus."""
        if self._at(*Stage):
            self._commit((kind, data))

    def pause(self, by: str = "experimenter") -> None:
        self.note(Action.PAUSE, by=by)

    def resume(self) -> None:
        """Go on after a pause; after a halt, first store the actions that failed."""
        self._advance()
        if self.halt is not None:
            if not isinstance(self.halt, Withdrawn):
                self.halt = None
                marked = self.unsaved[-1].kind is Action.RESUME or self.state.stage is Stage.DONE
                self._commit(*[(Action.RESUME, {"after": "halt"})] * (not marked))
        elif self.state.paused:
            self._commit((Action.RESUME, {"after": "pause"}))

    def give_time(self, seconds: float) -> None:
        if self._open() and seconds > 0:
            self._commit((Action.EXTRA_TIME, {"seconds": seconds}))

    def end(self, by: str = "experimenter") -> None:
        """Finish the run early. A draft is kept."""
        if self._open():
            answer = self._conclusion(Outcome.ENDED)[:1] if self.state.searching else []
            self._commit(*answer, (Action.END, {"by": by}), self._to(Stage.DONE))

    def _open(self) -> bool:
        """Whether it can still take events, be it paused or not."""
        self._advance()
        return self.halt is None and self.state.stage is not Stage.DONE

    def _rows(self) -> int:
        return len(self.state.results.rows) if self.state.results else 0

    def _show(self, kind: Action, first: int, last: int, shown: tuple[int, int] | None) -> None:
        if (first := max(first, 0)) <= last and (first, last) != shown:
            self._commit((kind, {"first": first, "last": last}))

    def _searching(self) -> bool:
        return self._at(Stage.TRAINING, Stage.QUESTION)

    def _using(self, interface: Interface) -> bool:
        return self._searching() and self.state.block.interface == interface

    def _opening(self, rank: int, offset: int) -> _Step:
        page = self._page(self.state.listing.build.book.page_at(offset))
        return Action.CONTEXT, {"rank": rank, "place": offset} | page

    def _open_page(self) -> int | None:
        return choice.page if self._searching() and (choice := self.state.choice) else None

    def _at(self, *stages: Stage) -> bool:
        self._advance()
        return not self.stopped and self.state.stage in stages

    def _advance(self) -> None:
        before, self._reading = self._reading, self._clock.read()
        if self.stopped:
            return
        self.t += self._reading.seconds - before.seconds
        steps = self._time_out() if self.state.stage is Stage.QUESTION else []
        if gap := self._reading.gap:
            steps.insert(0, (Action.GAP, gap._asdict()))
        if steps:
            self._commit(*steps)

    def _time_out(self) -> list[_Step]:
        left = {"block": self.state.block_left(self.t)}
        if (question_left := self.state.question_left(self.t)) is not None:
            left["question"] = question_left
        limit = min(left, key=left.__getitem__)
        if left[limit] > 0:
            return []
        # It ended at the deadline, not when we came to look.
        self.t = max(self.t + left[limit], self.state.t)
        return [(Action.TIMEOUT, {"limit": limit}), *self._conclusion(Outcome.TIMED_OUT)]

    def _conclusion(self, outcome: Outcome) -> list[_Step]:
        seconds = round(self.state.seconds_on_question(self.t), 4)
        answer = {"text": self.state.draft, "outcome": outcome.value, "seconds": seconds}
        training = self.state.stage is Stage.TRAINING
        return [(Action.ANSWER, answer), self._to(Stage.READY if training else Stage.RATING)]

    def _after_rating(self) -> _Step:
        state = self.state
        if state.position + 1 < len(state.block.questions) and state.block_left(self.t) > _NO_TIME:
            return self._to(Stage.QUESTION, position=state.position + 1)
        return self._to(Stage.AFTER_BLOCK) if state.protocol.after_block else self._after_block()

    def _after_block(self) -> _Step:
        state, blocks = self.state, self.state.record.blocks
        if (following := state.block_number + 1) < len(blocks):
            known = blocks[following].interface in {each.interface for each in blocks[:following]}
            return self._to(
                Stage.READY if known else Stage.INSTRUCTIONS, block=following, position=0
            )
        return self._to(Stage.AFTER if state.protocol.after else Stage.DONE)

    def _to(self, stage: Stage, **moved: int) -> _Step:
        here = {"block": self.state.block_number, "position": self.state.position}
        return Action.STAGE, {"stage": stage.value} | here | moved

    def _list(self, kind: Action, data: dict[str, Any], terms: Ints) -> None:
        rows = pack_rows(self.state.listing.rows(terms))
        self._commit((kind, data | {"terms": len(terms), "rows": rows}))

    def _page(self, page: int) -> dict[str, Any]:
        return {"page": page, "label": self.state.listing.build.book.pages[page].label}

    def _commit(self, *steps: _Step) -> None:
        state = self.state
        stage, block, position = state.stage, state.block, state.position
        events = []
        for seq, (kind, data) in enumerate(steps, state.length):
            if kind is Action.STAGE:
                stage = Stage(data["stage"])
                block, position = state.record.blocks[data["block"]], data["position"]
            asked = block.questions[position] if stage in (Stage.QUESTION, Stage.RATING) else ""
            events.append(Event(seq, kind, self._reading.utc, self.t, stage, asked, data))
        for event in events:
            state.apply(event)
        self.unsaved += events
        if not self.holding:
            self.save()


def _offering(spellings: list[str]) -> dict[str, Any]:
    return {"spellings": spellings} if spellings else {}


def _typed(text: str, longest: int) -> str:
    """Half of a surrogate pair, which a cut or a paste can leave, could not be stored."""
    return text[:longest].encode(errors="replace").decode()
