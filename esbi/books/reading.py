"""The way into this package: a file or a folder in, a Book or its index out."""

import re
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from esbi.books.assembly import assemble
from esbi.books.blocks import Document
from esbi.books.boilerplate import strip_boilerplate
from esbi.books.index_section import is_index, read_blocks, take_indexes
from esbi.books.printed_index import merge_entries
from esbi.core.book import Book, IndexEntry
from esbi.core.errors import BookError
from esbi.core.progress import Progress, silent

# Loaded when needed. These find the index and build the Book themselves...
_BOOK_READERS = {
    ".pdf": "esbi.books.pdf:read_pdf",
    ".tex": "esbi.books.latex:read_latex",
}
# ...and these leave both to `assemble`.
_DOCUMENT_READERS = {
    ".txt": "esbi.books.plain_text:read_plain_text",
}
BOOK_SUFFIXES = (*_BOOK_READERS, *_DOCUMENT_READERS)


def read_book(path: Path, index_path: Path | None = None, progress: Progress = silent) -> Book:
    if path.suffix.lower() in _BOOK_READERS:
        book = resolve_name(_BOOK_READERS[path.suffix.lower()])(path, progress)
    else:
        document = resolve_name(_DOCUMENT_READERS[path.suffix.lower()])(path)
        strip_boilerplate(document)
        book = assemble(document)
    if index_path:
        book.index = read_index(index_path)
    return book


def read_index(path: Path) -> list[IndexEntry]:
    return read_book(path).index


def book_files(path: Path) -> list[Path]:
    return [path]


def read_index_with_remarks(path: Path) -> tuple[list[IndexEntry], list[str]]:
    book = read_book(path)
    return book.index, book.remarks
