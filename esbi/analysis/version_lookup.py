"""One version of a study as its log has it, with the look-ups that every run of it needs."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from esbi.analysis.dictionary import JOIN, Columns
from esbi.analysis.stats.choices import SeenRow, term_form
from esbi.analysis.versions import Met
from esbi.core.listing import Listing, unpack_rows
from esbi.core.protocol import Question
from esbi.core.words import content_words
from esbi.coverage.terms import share_covered, terms
from esbi.study.answer_keys import with_key
from esbi.study.folder import Study
from esbi.study.questions import answer_pages, pages_problem

Sources = tuple[str, ...]

_CACHED = 100_000


class Asked(NamedTuple):
    """A question with its key."""

    question: Question
    pages: frozenset[int]
    terms: frozenset[str]
    """The reference answer's."""

    def coverage(self, text: str) -> float | None:
        return share_covered(self.terms, terms(text)) if self.terms else None

    def on_answer_pages(self, *pages: int) -> bool | None:
        return not self.pages.isdisjoint(pages) if self.pages else None


class RowFacts(NamedTuple):
    row: int
    head: bool
    term: int | None
    text: str
    sources: str


@lru_cache(1000)
def list_id(packed: str) -> str:
    # The letter keeps a spreadsheet from reading the id as a number.
    return "l" + hashlib.sha256(packed.encode()).hexdigest()[:12]


class VersionLookup:
    def __init__(self, study: Study, met: Met, listing: Listing) -> None:
        self.study, self.listing = study, listing
        self.number, self.id, self.version = met
        self.build = listing.build
        self._keys: dict[str, dict[str, Asked]] = {}
        # Subjects meet the same rows again and again. The caches go with the version.
        self.rows = lru_cache(200)(unpack_rows)
        self.row_facts = lru_cache(None)(self._row_facts)
        self.alternative = lru_cache(_CACHED)(self._alternative)
        self._contexts = lru_cache(_CACHED)(
            lambda row, among: self.build.contexts(listing.terms(row), among)
        )
        self.contexts_on = lru_cache(_CACHED)(self._contexts_on)
        self.context = lru_cache(_CACHED)(self._context)

    def asked(self, answer_key: str) -> dict[str, Asked]:
        """By question id; training's is empty."""
        if answer_key not in self._keys:
            training = Question(id="", question=self.version.protocol.training_question)
            self._keys[answer_key] = {
                question.id: Asked(
                    question,
                    frozenset(answer_pages(question, self.build.book)[0]),
                    frozenset(terms(question.answer)),
                )
                for question in (
                    *with_key(self.study, answer_key, self.version.questions),
                    training,
                )
            }
        return self._keys[answer_key]

    @property
    def unknown_pages(self) -> list[str]:
        """About the keys that were looked up, a sentence if some name what the book lacks."""
        problems = {
            question.id: problem
            for asked in self._keys.values()
            for question, *_ in asked.values()
            if (problem := pages_problem(question, self.build.book))
        }
        first = next(iter(problems.values()), "")
        return [
            f"Not all the answer's pages were found for {', '.join(problems)}. {first} Correct the"
            " question file, then apply that to past runs with `esbi keys`."
        ] * bool(problems)

    def term_sources(self, term: int, among: Sources) -> Sources:
        ranks = self.build.terms[term].ranks
        return tuple(name for name in self.build.sources if name in ranks and name in among)

    def _row_facts(self, row: int, among: Sources) -> RowFacts:
        if self.listing.is_head(row):
            return RowFacts(row, True, None, self.listing.text(row), "")
        term = int(self.listing.row_term[row])
        sources = JOIN.join(self.term_sources(term, among))
        return RowFacts(row, False, term, self.listing.text(row), sources)

    def _alternative(self, row: int, following: int, among: Sources) -> SeenRow:
        """A head row takes the sources of its bare noun, if that is the next row of the list."""
        text, head = self.listing.text(row), self.listing.is_head(row)
        if head and self.listing.text(following) != text:
            return SeenRow(text, (), head)
        term = int(self.listing.row_term[following if head else row])
        return SeenRow(text, self.term_sources(term, among), head)

    def _contexts_on(self, row: int, among: Sources, pages: frozenset[int]) -> dict[int, str]:
        """By rank among the row's contexts, the sentences of those that are on these pages."""
        book, offsets = self.build.book, self._contexts(row, among)
        spans = (book.page_span(page) for page in pages)
        ranks = (rank for span in spans for rank in range(*offsets.searchsorted(span)))
        return {rank: book.text[slice(*self.build.sentence_at(offsets[rank]))] for rank in ranks}

    def sentences_on(self, offsets: Sequence[int], pages: frozenset[int]) -> dict[int, str]:
        """As `contexts_on`, for offsets in any order."""
        book = self.build.book
        return {
            rank: book.text[slice(*self.build.sentence_at(offset))]
            for rank, offset in enumerate(offsets)
            if book.page_at(offset) in pages
        }

    def _context(self, row: int | None, offset: int, among: Sources) -> tuple[str, str]:
        """Its sentence, and the sources by which the row, or else the block, leads to it."""
        start, end = self.build.sentence_at(offset)
        sources = (
            among if row is None else self.build.context_sources(self.listing.terms(row), offset)
        )
        return self.build.book.text[start:end], JOIN.join(s for s in sources if s in among)

    def term_columns(self) -> Columns:
        terms, sources = self.build.terms, tuple(self.build.sources)
        parts = [term.text.split() for term in terms]
        distinct = {part for each in parts for part in each}
        prepositions = {part for part in distinct if term_form(part)[1]}
        content = {part for part in distinct if content_words(part)}
        return {
            "version": [self.number] * len(terms),
            "term": list(range(len(terms))),
            "row": self.listing.term_row.tolist(),
            "head_row": self.listing.head_row.tolist(),
            "text": [term.text for term in terms],
            "head": [term.head for term in terms],
            "sources": [JOIN.join(self.term_sources(n, sources)) for n in range(len(terms))],
            "words": list(map(len, parts)),
            "prepositions": [sum(part in prepositions for part in each) for each in parts],
            "content_words": [sum(part in content for part in each) for each in parts],
        }

    def term_source_rows(self) -> Iterator[dict[str, object]]:
        for number, term in enumerate(self.build.terms):
            for source, rank in term.ranks.items():
                facts = {"term": number, "source": source, "rank": rank}
                yield facts | {
                    "version": self.number,
                    "contexts": len(term.contexts.get(source, ())),
                }

    def list_columns(self, packed: str) -> Columns:
        rows = unpack_rows(packed)
        firsts = np.flatnonzero(np.diff(rows, prepend=-2) > 1)
        lasts = np.flatnonzero(np.diff(rows, append=len(self.listing) + 1) > 1)
        return {
            "version": [self.number] * len(firsts),
            "list": [list_id(packed)] * len(firsts),
            "rank": firsts.tolist(),
            "first_row": rows[firsts].tolist(),
            "last_row": rows[lasts].tolist(),
        }
