"""The audit of a book."""

from collections.abc import Sequence
from pathlib import Path

from esbi.books.audit import index, lists, text
from esbi.books.bounds import UNBOUNDED, Bounds
from esbi.books.printed_index.table import is_table
from esbi.books.reading import read_book
from esbi.core.book import AuditFinding, Book
from esbi.core.progress import Progress, silent


def audited_book(
    path: Path,
    index_path: Path | None = None,
    progress: Progress = silent,
    bounds: Bounds = UNBOUNDED,
    order: Sequence[str] = (),
) -> Book:
    """As `read_book`, with the audit's findings."""
    book = read_book(path, index_path, progress, bounds, order)
    book.audit = audit(book, index_path is not None and is_table(index_path))
    return book


def audit(book: Book, index_is_table: bool = False) -> list[AuditFinding]:
    """What would spoil a study comes first. The entries of a table are as their author meant."""
    pages = index.PageWords(book)
    findings = [
        *lists.left_in_text(book, pages),
        *(() if index_is_table else (*index.gaps(book), *index.in_entries(book.index))),
        *index.stray_locators(book, pages),
        *text.page_labels(book),
        *text.long_pages(book),
        *text.furniture(book),
        *text.wording(book),
    ]
    return sorted(findings, key=lambda finding: not finding.spoils)
