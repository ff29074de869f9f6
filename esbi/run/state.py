"""Where a run stands. Only events change it, so a log replays into exactly what was seen."""

from dataclasses import dataclass, field

import numpy as np

from esbi.core.build import Ints
from esbi.core.events import Action, Block, Event, RunRecord, Stage, Version
from esbi.core.listing import Listing, unpack_rows
from esbi.core.protocol import Question
from esbi.search.query import Query


def _no_rows() -> Ints:
    return np.zeros(0, np.int64)


@dataclass
class Choice:
    """A chosen row and its contexts."""

    rank: int
    row: int
    contexts: Ints
    opened: int | None = None
    """The rank of the context opened last."""
    page: int | None = None
    """The page being read; None while the contexts are listed."""


@dataclass
class Results:
    """The list that a search or Browse gave."""

    query: Query | None
    """None for Browse."""
    rows: Ints = field(default_factory=_no_rows)
    visible: tuple[int, int] | None = None
    choice: Choice | None = None


class RunState:
    def __init__(self, record: RunRecord, version: Version, listing: Listing) -> None:
        self.record, self.protocol, self.listing = record, version.protocol, listing
        self._questions = {question.id: question for question in version.questions}
        self.length = 0
        """How many events it has taken."""
        self.t = 0.0
        self.stage = Stage.INSTRUCTIONS
        self.block_number = self.position = 0
        self.paused = self.timed_out = False
        self.draft = ""
        self.results: Results | None = None
        self.practised: set[str] = set()
        """What was tried in training: kinds of action, and "head" or "term" for a click."""
        self._stage_began = self._block_used = 0.0
        self._contexts: tuple[object, Ints] = None, _no_rows()

    @property
    def block(self) -> Block:
        return self.record.blocks[self.block_number]

    @property
    def searching(self) -> bool:
        return self.stage in (Stage.TRAINING, Stage.QUESTION)

    @property
    def question(self) -> Question:
        if self.stage is Stage.TRAINING:
            return Question(id="", question=self.protocol.training_question)
        return self._questions[self.block.questions[self.position]]

    def seconds_on_question(self, t: float) -> float:
        return t - self._stage_began

    def block_left(self, t: float) -> float:
        running = self.seconds_on_question(t) if self.stage is Stage.QUESTION else 0
        return self.block.seconds - self._block_used - running

    def question_left(self, t: float) -> float | None:
        limit = self.question.seconds or self.protocol.question_seconds
        return limit - self.seconds_on_question(t) if limit else None

    def readable_pages(self) -> range:
        """The opened context's pages and their allowed neighbours."""
        choice = self.results.choice if self.results else None
        if choice is None or choice.opened is None:
            return range(0)
        build, reach = self.listing.build, self.protocol.neighbour_pages
        start, end = build.sentence_at(int(choice.contexts[choice.opened]))
        book = build.book
        page = book.page_at(int(choice.contexts[choice.opened]))
        first = min(page - reach, book.page_at(start))
        last = max(page + reach, book.page_at(end - 1))
        return range(max(first, 0), min(last + 1, len(book.pages)))

    def contexts_of(self, row: int) -> Ints:
        """Kept, since a click asks twice: for its event, and when the event is applied."""
        if self._contexts[0] != (key := (row, self.block_number)):
            terms = self.listing.terms(row)
            self._contexts = key, self.listing.build.contexts(terms, self.block.sources)
        return self._contexts[1]

    def apply(self, event: Event) -> None:
        self.length, self.t = event.seq + 1, event.t
        data, results = event.data, self.results
        choice = results.choice if results else None
        if event.stage is Stage.TRAINING:
            self.practised.add(event.kind)
        match event.kind:
            case Action.STAGE:
                self._enter(event)
            case Action.SEARCH:
                query = Query(data["text"], data["substring"], data["case_sensitive"])
                self.results = Results(query, unpack_rows(data["rows"]))
            case Action.BROWSE:
                self.results = Results(None, unpack_rows(data["rows"]))
            case Action.ROWS_SHOWN if results:
                results.visible = data["first"], data["last"]
            case Action.CLICK if results:
                results.choice = Choice(data["rank"], data["row"], self.contexts_of(data["row"]))
                if event.stage is Stage.TRAINING:
                    self.practised.add("head" if data["term"] is None else "term")
            case Action.CONTEXT if choice:
                choice.opened, choice.page = data["rank"], data["page"]
            case Action.PAGE if choice:
                choice.page = data["page"]
            case Action.BACK if choice:
                choice.page = None
            case Action.DRAFT:
                self.draft = data["text"]
            case Action.TIMEOUT:
                self.timed_out = True
            case Action.PAUSE | Action.RESUME:
                self.paused = event.kind is Action.PAUSE

    def _enter(self, event: Event) -> None:
        if self.stage is Stage.QUESTION:
            self._block_used += self.seconds_on_question(event.t)
        if event.stage is Stage.READY:
            self._block_used = 0
        if event.stage is not Stage.RATING:
            self.timed_out = False
        self.stage, self._stage_began = event.stage, event.t
        self.block_number, self.position = event.data["block"], event.data["position"]
        self.draft, self.results, self.paused = "", None, False
