"""The audit of a book."""

from esbi.books.audit import index, lists, text
from esbi.core.book import AuditFinding, Book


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
