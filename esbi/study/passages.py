"""Which parts of a book the questions are about."""

import hashlib
from collections.abc import Sequence

from esbi.core.book import Book, Kind, Span
from esbi.core.protocol import Question
from esbi.core.quotes import find_quote
from esbi.study.questions import answer_pages

_SHORTEST_PASSAGE = 200


def question_offsets(questions: Sequence[Question], book: Book) -> list[int]:
    """Where the answer of each question is, for those that say."""
    offsets = []
    for question in questions:
        if quoted := find_quote(book, question.passage):
            offsets.append(quoted.start)
        elif pages := answer_pages(question, book)[0]:
            offsets.append(book.pages[pages[0]].start)
    return offsets


def drawn_passages(book: Book, seed: int) -> list[Span]:
    """The book's paragraphs in an order that only the seed decides, and no term has a part in."""
    prose = [Span(each.start, each.end) for each in book.passages if each.kind is Kind.PROSE]
    prose = [span for span in prose if span.end - span.start >= _SHORTEST_PASSAGE] or prose

    # By hash of its words, so that mending one part of the book leaves the rest in their order.
    def lot(span: Span) -> bytes:
        return hashlib.sha256(f"{seed}\n{book.text[span.start : span.end]}".encode()).digest()

    return sorted(prose, key=lot)
