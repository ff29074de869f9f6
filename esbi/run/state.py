"""Where a run stands. Only events change it, so a log replays into exactly what was seen."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from esbi.core.build import Ints
from esbi.core.events import Action, Block, Event, RunRecord, Stage, Version
from esbi.core.listing import Listing, unpack_rows
from esbi.core.printed import PrintedLocator
from esbi.core.protocol import Item, Question
from esbi.core.words import content_stems, fold
from esbi.run.printed_lines import PrintedLines, printed_lines
from esbi.search.query import Query


@dataclass
class Choice:
    """The contexts of a chosen row or locator, or those that a search of the text found."""

    seq: int
    """The event that made it, as for `Results`."""
    rank: int
    row: int | None
    """Only in the list of terms."""
    contexts: Ints
    stems: frozenset[str] = frozenset()
    """With no row, the words to highlight."""
    opened: int | None = None
    """The rank of the context opened last."""
    page: int | None = None
    """The page being read; None while the contexts are listed."""
    page_seq: int = 0
    flipped: bool = False
    """The subject has chosen the form of this very page."""
    visible: tuple[int, int] | None = None


@dataclass
class Results:
    """The list that a search or Browse gave, or the lines of a printed index."""

    seq: int
    """The event that made it, which tells it from any other list."""
    query: Query | None
    """None for Browse."""
    rows: Ints
    found: int
    """Terms, passages or entries."""
    spellings: list[str] = field(default_factory=list)
    jump: tuple[int, int] | None = None
    """The event of the last jump to a letter, and the rank that it led to."""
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
        self.stage_seq = self.block_number = self.position = 0
        self.text_size, self.plain_text = 100, False
        self.ended_by = ""
        """Who ended it early, if anyone did."""
        self.extra_seconds: defaultdict[int, float] = defaultdict(float)
        """By block."""
        self.paused = self.timed_out = False
        self.draft = ""
        self.results: Results | None = None
        self.practised: set[str] = set()
        """What was tried in training: kinds of action, and "head" or "term" for a click."""
        self._stage_began = self._block_used = self._question_extra = 0.0
        self._contexts: tuple[object, Ints] = None, np.zeros(0, np.int64)

    @property
    def block(self) -> Block:
        return self.record.blocks[self.block_number]

    @property
    def searching(self) -> bool:
        return self.stage in (Stage.TRAINING, Stage.QUESTION)

    @property
    def choice(self) -> Choice | None:
        return self.results.choice if self.results else None

    @property
    def printed(self) -> PrintedLines:
        return printed_lines(self.listing, *self.block.sources)

    @property
    def items(self) -> list[Item]:
        """Those of the questionnaire in hand."""
        return getattr(self.protocol, self.stage.value)

    @property
    def question(self) -> Question:
        if self.stage is Stage.TRAINING:
            return Question(id="", question=self.protocol.training_question)
        return self._questions[self.block.questions[self.position]]

    def seconds_on_question(self, t: float) -> float:
        return t - self._stage_began

    def block_left(self, t: float) -> float:
        running = self.seconds_on_question(t) if self.stage is Stage.QUESTION else 0
        return (
            self.block.seconds + self.extra_seconds[self.block_number] - self._block_used - running
        )

    def question_left(self, t: float) -> float | None:
        limit = self.question.seconds or self.protocol.question_seconds
        return limit + self._question_extra - self.seconds_on_question(t) if limit else None

    def readable_pages(self) -> range:
        """The opened context's pages and their allowed neighbours."""
        if (choice := self.choice) is None or choice.opened is None:
            return range(0)
        build, reach = self.listing.build, self.protocol.neighbour_pages
        start, end = build.sentence_at(int(choice.contexts[choice.opened]))
        book = build.book
        page = book.page_at(int(choice.contexts[choice.opened]))
        # A printed locator such as 40-64 opens at its first page, and all of it can be read.
        is_range = self.block.interface == "printed"
        last_cited = book.page_at(int(choice.contexts[-1])) if is_range else page
        first = min(page - reach, book.page_at(start))
        last = max(last_cited + reach, book.page_at(end - 1))
        return range(max(first, 0), min(last + 1, len(book.pages)))

    def contexts_of(self, row: int) -> Ints:
        """Kept, since a click asks twice: for its event, and when the event is applied."""
        if self._contexts[0] != (key := (row, self.block_number)):
            terms = self.listing.terms(row)
            self._contexts = key, self.listing.build.contexts(terms, self.block.sources)
        return self._contexts[1]

    def rank_of(self, start: str) -> int:
        """Where in the list the heads that begin like this stand, or would stand."""
        assert self.results
        if self.block.interface == "printed":
            return self.printed.rank_of(start)
        listing, rows = self.listing, self.results.rows

        def head(row: int) -> str:
            return fold(listing.build.terms[listing.terms(row)[0]].head)

        return min(bisect_left(rows, fold(start), key=head), len(rows) - 1)

    def catch_up(self, events: Sequence[Event]) -> None:
        """Apply them all, but for the lists of earlier screens, which are slow to rebuild."""
        last = max((event.seq for event in events if event.kind is Action.STAGE), default=0)
        for event in events:
            if event.seq >= last or event.kind not in (Action.SEARCH, Action.BROWSE):
                self.apply(event)

    def apply(self, event: Event) -> None:
        self.length, self.t = event.seq + 1, event.t
        data, results, choice = event.data, self.results, self.choice
        if event.stage is Stage.TRAINING and data.get("terms", data.get("found", 1)):
            self.practised.add(event.kind)
        match event.kind:
            case Action.STAGE:
                self._enter(event)
            case Action.SEARCH:
                query = Query(data["text"], data["substring"], data["case_sensitive"])
                self.results = Results(
                    event.seq,
                    query,
                    unpack_rows(data["rows"]),
                    data["terms"],
                    data.get("spellings", []),
                )
            case Action.BROWSE:
                self.results = Results(event.seq, None, unpack_rows(data["rows"]), data["terms"])
            case Action.JUMP if results:
                results.jump = event.seq, self.rank_of(data["letter"])
            case Action.ROWS_SHOWN if results:
                results.visible = data["first"], data["last"]
            case Action.CLICK if results:
                results.choice = Choice(
                    event.seq, data["rank"], data["row"], self.contexts_of(data["row"])
                )
                if event.stage is Stage.TRAINING:
                    self.practised.add("head" if data["term"] is None else "term")
            case Action.TEXT_SEARCH:
                self._take_hits(event)
            case Action.LOCATOR if results:
                link = self.printed.lines[data["rank"]].links[data["link"]]
                assert isinstance(link, PrintedLocator)
                stems = frozenset(content_stems(data["entry"]))
                results.choice = Choice(
                    event.seq, data["rank"], None, np.array(link.contexts), stems
                )
            case Action.REFERENCE if results:
                results.jump = event.seq, data["target"]
            case Action.CONTEXTS_SHOWN if choice:
                choice.visible = data["first"], data["last"]
            case Action.CONTEXT | Action.PAGE if choice:
                choice.opened = data.get("rank", choice.opened)
                choice.page, choice.page_seq, choice.visible = data["page"], event.seq, None
                choice.flipped = False
            case Action.BACK if choice:
                choice.page = None
            case Action.DRAFT:
                self.draft = data["text"]
            case Action.TIMEOUT:
                self.timed_out = True
            case Action.TEXT_SIZE:
                self.text_size = data["percent"]
            case Action.PLAIN_TEXT:
                self.plain_text = data["plain"]
                if choice:
                    choice.page_seq, choice.flipped = event.seq, True
            case Action.EXTRA_TIME:
                self.extra_seconds[self.block_number] += data["seconds"]
                self._question_extra += data["seconds"]
            case Action.END:
                self.ended_by = data["by"]
            case Action.PAUSE | Action.RESUME:
                self.paused = event.kind is Action.PAUSE

    def _take_hits(self, event: Event) -> None:
        data, spellings = event.data, event.data.get("spellings", [])
        self.results = Results(
            event.seq, Query(data["text"]), np.arange(0), data["found"], spellings
        )
        if data["contexts"]:
            contexts, stems = np.array(data["contexts"]), frozenset(data["stems"])
            self.results.choice = Choice(event.seq, 0, None, contexts, stems)

    def _enter(self, event: Event) -> None:
        if self.stage is Stage.QUESTION:
            self._block_used += self.seconds_on_question(event.t)
        if event.stage is Stage.READY:
            self._block_used = 0
        if event.stage is not Stage.RATING:
            self.timed_out = False
        self.stage, self.stage_seq = event.stage, event.seq
        self._stage_began, self._question_extra = event.t, 0
        self.block_number, self.position = event.data["block"], event.data["position"]
        self.draft, self.results, self.paused = "", None, False
        if event.stage is Stage.TRAINING:
            self.practised = set()
        if self.searching and self.block.interface == "printed":
            lines = np.arange(len(self.printed.lines))
            self.results = Results(event.seq, None, lines, len(self.printed.entries))
