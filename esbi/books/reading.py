"""The way into this package: a file or a folder in, a Book or its index out."""

import re
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from esbi.books import folder
from esbi.books.assembly import assemble, settled
from esbi.books.boilerplate import strip_boilerplate
from esbi.books.formats.archives import MAX_TEXT_BYTES, read_source
from esbi.books.formats.styles import style_sheet_files
from esbi.books.paragraphs import Document
from esbi.books.printed_index.entries import merge_entries
from esbi.books.printed_index.section import take_indexes, whole_file_index
from esbi.books.printed_index.table import TABLE_SUFFIXES, is_table, read_index_table
from esbi.core.book import Book, IndexEntry
from esbi.core.errors import BookError
from esbi.core.progress import Progress, silent

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_LATEX_SUFFIXES = tuple(".tex .ltx .sty .cls .def .cfg .bbl .ind .inc .tikz .pgf".split())

# Readers are loaded when needed. These take (path, progress) and give a Book.
_BOOK_READERS = {
    ".pdf": "esbi.books.formats.pdf:read_pdf",
    ".tex": "esbi.books.formats.latex:read_latex",
}
# These take (path, the name by which other files link to it) and give a Document.
_LINKABLE_READERS = {
    **dict.fromkeys(_HTML_SUFFIXES, "esbi.books.formats.html:read_html"),
    **dict.fromkeys((".md", ".markdown"), "esbi.books.formats.markdown:read_markdown"),
}
# These take (path) and give a Document.
_DOCUMENT_READERS = {
    **dict.fromkeys((".txt", ".text"), "esbi.books.formats.plain_text:read_plain_text"),
    ".epub": "esbi.books.formats.epub:read_epub",
    ".docx": "esbi.books.formats.docx:read_docx",
}
BOOK_SUFFIXES = (*_BOOK_READERS, *_LINKABLE_READERS, *_DOCUMENT_READERS)
INDEX_SUFFIXES = (*TABLE_SUFFIXES, *BOOK_SUFFIXES)

_FORMATS = "PDF, EPUB, HTML, LaTeX, DOCX, Markdown or plain text (.txt)"
_STAGE = "Reading the book"


def read_book(path: Path, index_path: Path | None = None, progress: Progress = silent) -> Book:
    """The book, with the index in `index_path` if that is given, else with its own if any."""
    book = _read(path, progress)
    if not any(character.isalpha() for character in book.text):
        problem = (
            "This is an index with no text before it." if book.index else "The book has no text."
        )
        raise BookError(problem, "Choose the file that holds the book's text.", path)
    if index_path is not None:
        book.index, remarks = read_index_with_remarks(index_path)
        book.remarks += [f"{index_path.name}: {remark}" for remark in remarks]
    return book


def read_index(path: Path) -> list[IndexEntry]:
    """The index in a book or an index file. It is an error if there is none."""
    return read_index_with_remarks(path)[0]


def read_index_with_remarks(path: Path) -> tuple[list[IndexEntry], list[str]]:
    suffix = path.suffix.lower()
    if is_table(path):
        entries, remarks = read_index_table(path)
    elif path.is_dir() or suffix in _BOOK_READERS:
        book = _read(path, silent)
        entries, remarks = book.index, book.remarks
    else:
        entries, remarks = _index_of(_document(path, path.name))
    if not entries:
        remedy = (
            "An index is found under a heading such as “Index”, or in LaTeX's or Word's index"
            " marks. One in a file of its own has an entry a line, or the columns heading,"
            " subheading, locators and see."
        )
        raise BookError("No index was found.", remedy, path)
    return entries, remarks


def _index_of(document: Document) -> tuple[list[IndexEntry], list[str]]:
    """As printed, if it is; else from the marks; else the whole file, if that is an index."""
    paragraphs = settled(document.paragraphs)
    entries, remarks = take_indexes(list(paragraphs))
    if entries or document.entries:
        return merge_entries(entries or document.entries), remarks
    return whole_file_index(paragraphs)


def book_files(path: Path) -> list[Path]:
    """Every file that `read_book` may open for this book. All are inside its folder."""
    if path.is_dir():
        return folder.folder_files(path, (*INDEX_SUFFIXES, ".css", *_LATEX_SUFFIXES))
    if path.is_file() and path.suffix.lower() == ".tex":
        return list(dict.fromkeys([path, *folder.folder_files(path.parent, _LATEX_SUFFIXES)]))
    if path.is_file() and path.suffix.lower() in _HTML_SUFFIXES:
        return [path, *style_sheet_files(path, path.parent)]
    return [path]


def _read(path: Path, progress: Progress) -> Book:
    if path.is_dir():
        book = _read_folder(path, progress)
    elif reader := _BOOK_READERS.get(path.suffix.lower()):
        book = resolve_name(reader)(path, progress)
    else:
        progress(_STAGE, 0)
        book = assemble(_document(path, path.name))
    book.title = book.title or path.resolve().stem
    return book


def _document(path: Path, name: str) -> Document:
    suffix = path.suffix.lower()
    if suffix in _BOOK_READERS:
        return folder.as_document(_read(path, silent))
    if suffix in _LINKABLE_READERS:
        document = resolve_name(_LINKABLE_READERS[suffix])(path, name)
    elif suffix in _DOCUMENT_READERS:
        document = resolve_name(_DOCUMENT_READERS[suffix])(path)
    elif not path.exists():
        raise BookError("There is no such file.", "Check its name and folder.", path)
    else:
        problem = f"ESBI reads no book whose name ends in “{path.suffix or path.name}”."
        raise BookError(problem, f"Save it as {_FORMATS}.", path)
    strip_boilerplate(document)
    return document


def _read_folder(path: Path, progress: Progress) -> Book:
    files = folder.folder_files(path, INDEX_SUFFIXES)
    tables = [f for f in files if f.suffix.lower() in TABLE_SUFFIXES and folder.is_named_index(f)]
    texts = [
        f
        for f in files
        if f.suffix.lower() in BOOK_SUFFIXES and not folder.is_about_the_folder(f, path)
    ]
    # Beside a LaTeX book lie the chapters that it includes, its figures and its PDF.
    roots = [f for f in texts if f.suffix.lower() == ".tex" and _is_latex_book(f)]
    texts = roots or texts
    if not texts:
        raise BookError("The folder holds no book.", f"Put files of {_FORMATS} in it.", path)
    document = folder.join_documents(_parts(texts, path, progress))
    book = assemble(document)
    if tables and not book.index:
        book.index, remarks = read_index_with_remarks(tables[0])
        book.remarks += remarks
    return book


def _is_latex_book(file: Path) -> bool:
    source = read_source(file)
    return bool(
        re.search(rb"(?m)^[ \t]*+\\documentclass(?!.{0,200}\{(?:standalone|subfiles)\})", source)
    )


def _parts(files: list[Path], root: Path, progress: Progress) -> Iterator[tuple[str, Document]]:
    size = 0
    for number, file in enumerate(files):
        progress(_STAGE, number / len(files))
        name = file.relative_to(root).as_posix()
        document = _document(file, name)
        size += sum(len(paragraph.text) for paragraph in document.paragraphs)
        if size > MAX_TEXT_BYTES:
            problem = f"The folder's text is over the limit of {MAX_TEXT_BYTES // 10**6} MB."
            raise BookError(problem, "Put the book in a folder of its own.", root)
        for paragraph in document.paragraphs if folder.is_named_index(file) else ():
            paragraph.in_index = True
        linkable = file.suffix.lower() in _LINKABLE_READERS
        yield name, document if linkable else folder.with_own_anchors(document, name)
