"""Making a back-of-the-book index for a book that need not belong to any study."""

from dataclasses import dataclass
from pathlib import Path

from esbi.books.printed_index.table import index_as_tsv
from esbi.books.reading import read_book
from esbi.core.book import Book
from esbi.core.errors import BookError
from esbi.core.progress import Progress, silent
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import tag_book
from esbi.terms.sources.auto.entries import make_entries
from esbi.terms.sources.auto.entry import Entry
from esbi.terms.sources.auto.model import shipped_model
from esbi.terms.sources.auto.printing import as_html, as_rows, as_text
from esbi.terms.sources.auto.ranking import Ranking, describe

_STAGE = "Choosing the headings"


@dataclass(frozen=True)
class MadeIndex:
    book: Book
    entries: list[Entry]

    def text(self) -> str:
        return as_text(self.entries, self.book)

    def tsv(self) -> str:
        return index_as_tsv(as_rows(self.entries, self.book))

    def html(self) -> str:
        return as_html(self.entries, self.book)


def ranked_headings(path: Path, progress: Progress = silent) -> list[str]:
    """Every candidate topic, best first."""
    return list(_rank(path, progress)[1].topics())


def make_index(
    path: Path, headings: int = 0, selective: bool = False, progress: Progress = silent
) -> MadeIndex:
    """With `headings` 0, of a length that suits the book. If `selective`, with fewer locators."""
    book, ranking = _rank(path, progress)
    progress(_STAGE, 0.3)
    return MadeIndex(book, make_entries(ranking, headings, selective=selective))


def _rank(path: Path, progress: Progress) -> tuple[Book, Ranking]:
    progress("Reading the book", 0)
    book = read_book(path, progress=progress)
    pipeline = ensure_pipeline(progress=progress)
    try:
        tagged = tag_book(book, pipeline, progress=progress)
    except BookError as error:
        raise BookError(
            "The text is not English prose.", "ESBI indexes English only.", path
        ) from error
    progress(_STAGE, 0)
    ranking = Ranking(describe(tagged), shipped_model())
    if not len(ranking.described.found):
        raise BookError("The book has no words to index.", "Check that it is the right file.", path)
    return book, ranking
