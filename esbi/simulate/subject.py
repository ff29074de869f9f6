"""One simulated subject's way through a run."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from esbi.core.build import Ints
from esbi.core.events import Stage
from esbi.core.printed import PrintedLocator
from esbi.core.protocol import Item, Question
from esbi.core.words import WORD, content_words, stem
from esbi.run.clock import ManualClock
from esbi.run.run import RATINGS, Run
from esbi.search.query import Query
from esbi.simulate.taste import Row, Taste, blind_appeal, topics

SCREEN_ROWS = 25

_BRISK_RUN_SECONDS = 2000
"""A subject with more time than this works more slowly rather than doing more."""
_MOST_SECONDS_A_QUESTION = 400
_MOST_CLICKS = 3
_CONTEXTS_SCANNED = 12

# How likely a subject is to do each thing, when it could.
_GUESSES = 0.02
_BROWSES = 0.07
_TYPES_TWO_WORDS = 0.15
_TRIES_A_SUBSTRING = 0.5
_SCROLLS_ON = 0.5
_PASSES_A_LIST_OVER = 0.1
_CLICKS_AGAIN = 0.5
_OPENS_A_CONTEXT = 0.7
_TRUSTS_THE_SENTENCE = 0.2
_TURNS_THE_PAGE = 0.15


@dataclass
class Look:
    """What a subject saw of one list, and did with it."""

    question: Question
    query: str
    """Empty for Browse."""
    rows: list[Row]
    condition: str
    clicks: list[int] = field(default_factory=list)
    """Indexes in `rows`."""


class _QuestionOver(Exception):
    pass


class SimulatedSubject:
    """Settles how far to scroll, then chooses among all the rows seen, by their odds."""

    def __init__(
        self,
        run: Run,
        clock: ManualClock,
        taste: Taste,
        answer_pages: dict[str, list[int]],
        seed: int,
        number: int,
    ) -> None:
        """`answer_pages` stands in for knowing an answer on sight; the keys are questions' ids."""
        self._run, self._clock, self._answer_pages = run, clock, answer_pages
        self._taste, self._seed = taste, seed
        self._rng = rng = np.random.default_rng([seed, number])
        self._state = run.state
        self._build = run.state.listing.build
        self._liking = taste.log_odds(rng)
        limit = min(run.state.protocol.question_seconds or math.inf, _MOST_SECONDS_A_QUESTION)
        seconds = sum(min(b.seconds, limit * len(b.questions)) for b in run.state.record.blocks)
        self._pace = max(seconds / _BRISK_RUN_SECONDS, 1) * rng.lognormal(0, 0.2)
        self._looks: list[Look] = []
        self._effort = 0.0
        """The share of the question's allowance that went on lists which gave no answer."""
        self._best = False, 0, ""
        """Of the best sentence read: whether it answers, the question's words in it, its text."""

    def take_part(self) -> list[Look]:
        """Go through the whole run. Returns the looks at lists outside training."""
        run, state = self._run, self._state
        while not run.stopped:
            match state.stage:
                case Stage.BEFORE | Stage.AFTER_BLOCK | Stage.AFTER:
                    items = state.items
                    self._wait(5 * len(items))
                    run.fill_in({item.id: self._reply(item) for item in items})
                case Stage.TRAINING | Stage.QUESTION:
                    with suppress(_QuestionOver):
                        self._work_on(state.question)
                case Stage.RATING:
                    self._wait(3)
                    felt = self._rng.normal(1.5 + 3 * self._effort, 0.6)
                    run.rate(min(max(round(felt), RATINGS[0]), RATINGS[-1]))
                case _:
                    self._wait(20)
                    run.proceed()
        return self._looks

    def _reply(self, item: Item) -> str:
        """An attentive subject, of the kind that the study admits."""
        if item.correct:
            return "\n".join(item.correct) if item.kind == "multiple" else item.correct[0]
        if item.kind == "number":
            limits = [limit for limit in (item.least, item.most) if limit is not None]
            return f"{np.mean(limits or 1):f}"
        answers = item.admit or item.answers
        return answers[self._rng.integers(len(answers))] if answers else "A simulated reply."

    def _work_on(self, question: Question) -> None:
        self._effort, self._best = 0, (False, 0, "")
        allowance = self._allowance()
        self._wait(6)
        if self._does(_GUESSES):
            self._best = False, 0, "A simulated guess."
        else:
            ways = {
                "terms": self._try_terms,
                "printed": self._try_index,
                "fulltext": self._try_text,
            }
            for _ in ways[self._state.block.interface](question):
                spent = self._state.seconds_on_question(self._run.t) / allowance
                if not self._best[0]:
                    self._effort = spent
                if spent > (0.7 if self._best[0] else 1):
                    break
        if answer := self._best[2]:
            self._do(10, self._run.write, answer)
            self._do(1, self._run.submit)
        else:
            self._do(3, self._run.give_up)

    def _allowance(self) -> float:
        """The seconds to spend on this question: about an even share of those left."""
        state = self._state
        if state.stage is Stage.TRAINING:
            return 30
        share = state.block_left(self._run.t) / (len(state.block.questions) - state.position)
        limit = min(state.question_left(self._run.t) or math.inf, _MOST_SECONDS_A_QUESTION)
        return min(max(share, 60), limit) * self._rng.lognormal(-0.1, 0.3)

    def _keywords(self, question: Question) -> tuple[list[str], list[int]]:
        """The question's content words, and the order to try them in."""
        words = [word for word in WORD.findall(question.question) if content_words(word)]
        # Long words tend to come first, as they tend to carry the topic.
        keenness = 2 * np.log([len(word) for word in words]) + self._rng.gumbel(size=len(words))
        return words, np.argsort(-keenness).tolist()

    def _try_terms(self, question: Question) -> Iterator[None]:
        """Each of these three yields after every try."""
        for query, ranks in self._scanned_lists(question):
            self._choose(question, query, ranks)
            yield

    def _try_text(self, question: Question) -> Iterator[None]:
        words, order = self._keywords(question)
        for first in range(len(words)):
            typed = [words[at] for at in order[first : first + self._rng.integers(1, 4)]]
            self._do(2 + len(typed), self._run.search, Query(" ".join(typed).lower()))
            if self._state.choice:
                self._read(question)
            yield

    def _try_index(self, question: Question) -> Iterator[None]:
        (words, order), printed = self._keywords(question), self._state.printed
        for word in [words[at] for at in order] * 2:
            self._do(2, self._run.jump, word[0].upper())
            seen = self._scan(self._state.rank_of(word))
            lines = [printed.lines[rank] for rank in seen]
            links = [(at, n) for at, line in enumerate(lines) for n in range(len(line.links))]
            entries = [" ".join(printed.entries[lines[at].entry][:2]) for at, _ in links]
            shared = np.array([len(topics(entry) & topics(question.question)) for entry in entries])
            keenest = np.argsort(-2 * shared - self._rng.gumbel(size=len(links)))[:_MOST_CLICKS]
            for at, number in (links[each] for each in keenest if shared[each]):
                self._scroll_back_to(seen, at)
                self._do(1, self._run.follow, seen[at], number)
                if isinstance(link := lines[at].links[number], PrintedLocator):
                    self._wait(12)
                    self._best = max(self._best, *self._judged(question, link.contexts))
                if self._best[0] or not self._does(_CLICKS_AGAIN):
                    break
            yield

    def _scanned_lists(self, question: Question) -> Iterator[tuple[str, list[int]]]:
        """Bring up list after list, and yield each one's query and the ranks seen."""
        words, order = self._keywords(question)
        for at in order * 2:
            if self._does(_BROWSES):
                yield "", self._browse(words[at])
                continue
            text = " ".join(words[at : at + 1 + self._does(_TYPES_TWO_WORDS)]).lower()
            self._do(3, self._run.search, Query(text))
            if not len(self._rows()) and self._does(_TRIES_A_SUBSTRING):
                text = stem(words[at])
                self._do(3, self._run.search, Query(text, substring=True))
            yield text, self._scan(0)
        yield "", self._browse(words[0] if words else "a")

    def _browse(self, word: str) -> list[int]:
        self._do(2, self._run.browse)
        opening = self._show(0)
        self._do(1, self._run.jump, word[0].upper())
        return sorted({*opening, *self._scan(self._state.rank_of(word))})

    def _rows(self) -> Ints:
        assert self._state.results
        return self._state.results.rows

    def _scan(self, first: int) -> list[int]:
        seen = {*self._show(first)}
        while seen and max(seen) + 1 < len(self._rows()) and self._does(_SCROLLS_ON):
            seen.update(self._show(max(seen) + 1))
        return sorted(seen)

    def _show(self, first: int) -> range:
        end = min(first + SCREEN_ROWS, len(self._rows()))
        screen = range(max(end - SCREEN_ROWS, 0), end)
        self._do(0, self._run.show_rows, screen.start, end - 1)
        self._wait(1.5 + 0.15 * len(screen))
        return screen

    def _choose(self, question: Question, query: str, ranks: list[int]) -> None:
        if not ranks or self._does(_PASSES_A_LIST_OVER):
            return
        rows = [self._row(row) for row in self._rows()[ranks].tolist()]
        look = Look(question, query, rows, self._state.block.condition)
        if self._state.stage is Stage.QUESTION:
            self._looks.append(look)
        liking = [sum(self._liking.get(source, 0) for source in row.sources) for row in look.rows]
        appeal = blind_appeal(look.rows, query, question.question) + liking
        appeal += self._taste.own_appeal(look.rows, question.id, self._seed)
        # With Gumbel noise, each next best is drawn in proportion to the odds of those left.
        for at in np.argsort(-appeal - self._rng.gumbel(size=len(ranks)))[:_MOST_CLICKS].tolist():
            self._scroll_back_to(ranks, at)
            self._do(1, self._run.click, ranks[at])
            look.clicks.append(at)
            self._read(question)
            if not self._does(_CLICKS_AGAIN):
                break

    def _scroll_back_to(self, ranks: list[int], at: int) -> None:
        """Show the row among rows already seen, so that no new one becomes an alternative."""
        assert self._state.results and self._state.results.visible
        first, last = self._state.results.visible
        if not first <= ranks[at] <= last:
            stretch = [rank for n, rank in enumerate(ranks) if rank - n == ranks[at] - at]
            self._show(min(ranks[at], stretch[-1] + 1 - SCREEN_ROWS))

    def _row(self, row: int) -> Row:
        listing = self._state.listing
        if listing.is_head(row):
            return Row(listing.text(row), (), True)
        term, offered = self._build.terms[listing.row_term[row]], self._state.block.sources
        return Row(term.text, tuple(s for s in term.sources if s in offered), False)

    def _read(self, question: Question) -> None:
        """Scan the chosen row's first contexts, and perhaps open the most promising."""
        assert self._state.results and self._state.results.choice
        contexts = self._state.results.choice.contexts[:_CONTEXTS_SCANNED].tolist()
        self._do(0, self._run.show_contexts, 0, len(contexts) - 1)
        self._wait(1 + 0.7 * len(contexts))
        sentences = self._judged(question, contexts)
        best = max(sentences)
        if best[0] and self._does(_TRUSTS_THE_SENTENCE):
            self._best = max(self._best, best)
        elif best[0] or self._does(_OPENS_A_CONTEXT):
            self._do(1, self._run.open_context, sentences.index(best))
            if self._does(_TURNS_THE_PAGE):
                self._do(10, self._run.turn_page, 1)
            self._do(7, self._run.back)
            self._best = max(self._best, best)

    def _judged(self, question: Question, contexts: Sequence[int]) -> list[tuple[bool, int, str]]:
        book, asked = self._build.book, topics(question.question)
        pages = self._answer_pages.get(question.id)
        sentences = []
        for offset in contexts:
            text = book.text[slice(*self._build.sentence_at(offset))]
            shared = len(topics(text) & asked)
            answers = book.page_at(offset) in pages if pages else 2 * shared > len(asked)
            sentences.append((answers, shared, text))
        return sentences

    def _does(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _wait(self, seconds: float) -> None:
        self._clock.advance(seconds * self._pace * self._rng.uniform(0.6, 1.4))

    def _do(self, seconds: float, action: Callable[..., None], *arguments: Any) -> None:
        self._wait(seconds)
        action(*arguments)
        if not self._state.searching:
            raise _QuestionOver
