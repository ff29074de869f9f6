"""The way into this package: a file or a folder in, a Book or its index out."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name
from unicodedata import normalize

from esbi.books import folder
from esbi.books.assembly import assemble, take_index
from esbi.books.boilerplate import strip_boilerplate
from esbi.books.bounds import UNBOUNDED, Bounds, SettingError
from esbi.books.folder_order import in_book_order
from esbi.books.formats.archives import MAX_TEXT_BYTES, read_source
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.styles import style_sheet_files
from esbi.books.paragraphs import Document
from esbi.books.picture_names import PICTURE_SUFFIXES, named_pictures
from esbi.books.pictures import PictureStore
from esbi.books.printed_index.section import whole_file_index
from esbi.books.printed_index.table import TABLE_SUFFIXES, is_table, read_index_table, with_pages
from esbi.core.book import Book, IndexEntry
from esbi.core.errors import BookError
from esbi.core.garbage import without_cycle_collection
from esbi.core.progress import Progress, silent

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_LINKABLE_SUFFIXES = (*_HTML_SUFFIXES, ".md", ".markdown")
_LATEX_SUFFIXES = tuple(".tex .ltx .sty .cls .def .cfg .bbl .ind .inc .tikz .pgf".split())

# Each takes a BookFile and gives a Document. They are loaded when needed.
_READERS = {
    ".pdf": "esbi.books.formats.pdf:read_pdf",
    ".tex": "esbi.books.formats.latex:read_latex",
    **dict.fromkeys(_HTML_SUFFIXES, "esbi.books.formats.html:read_html"),
    **dict.fromkeys((".md", ".markdown"), "esbi.books.formats.markdown:read_markdown"),
    **dict.fromkeys((".txt", ".text"), "esbi.books.formats.plain_text:read_plain_text"),
    ".epub": "esbi.books.formats.epub:read_epub",
    ".docx": "esbi.books.formats.docx:read_docx",
}
BOOK_SUFFIXES = tuple(_READERS)
INDEX_SUFFIXES = (*TABLE_SUFFIXES, *BOOK_SUFFIXES)

_FORMATS = "PDF, EPUB, HTML, LaTeX, DOCX, Markdown or plain text (.txt)"
_STAGE = "Reading the book"


@without_cycle_collection()
def read_book(
    path: Path,
    index_path: Path | None = None,
    progress: Progress = silent,
    bounds: Bounds = UNBOUNDED,
    order: Sequence[str] = (),
    store: PictureStore | None = None,
) -> Book:
    """The book, with the index in `index_path` if that is given, else with its own if any.

    `order` names the files of a folder that are to be read. Pictures are kept in `store`.
    """
    book = assemble(_whole_document(path, progress, bounds, order), bounds, store)
    book.title = book.title or folder.title_from_name(path)
    if not any(character.isalpha() for character in book.text):
        problem = (
            "This is an index with no text before it." if book.index else "The book has no text."
        )
        raise BookError(problem, "Choose the file that holds the book's text.", path)
    index_path = index_path or (None if book.index else _table_in(path))
    if index_path is not None:
        book.index, remarks = read_index_with_remarks(index_path)
        book.remarks += [f"{index_path.name}: {remark}" for remark in remarks]
    return book


def read_index(path: Path) -> list[IndexEntry]:
    """The index in a book or an index file. It is an error if there is none."""
    return read_index_with_remarks(path)[0]


def read_index_with_remarks(path: Path) -> tuple[list[IndexEntry], list[str]]:
    entries, remarks = read_index_table(path) if is_table(path) else _index_in(path)
    if not entries:
        remedy = (
            "An index is found under a heading such as “Index”, or in LaTeX's or Word's index"
            " marks. One in a file of its own has an entry a line, or the columns heading,"
            " subheading, locators and see."
        )
        raise BookError("No index was found.", remedy, path)
    return entries, remarks


def _index_in(path: Path) -> tuple[list[IndexEntry], list[str]]:
    """The book's own; else its folder's table, or the whole file if that is an index."""
    document = _whole_document(path, silent, UNBOUNDED, ())
    if document.entries or path.is_dir():
        book = assemble(document, UNBOUNDED)
        table = None if book.index else _table_in(path)
        return read_index_table(table) if table else (with_pages(book), book.remarks)
    paragraphs, entries, remarks = take_index(document, UNBOUNDED)
    if entries or path.suffix.lower() in (".pdf", ".tex"):
        return entries, remarks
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


def picture_files(path: Path) -> list[Path]:
    """The pictures that the book's files name, so far as they are inside its folder."""
    root = path if path.is_dir() else path.parent
    found: dict[Path, None] = {}
    sources = [file for file in book_files(path) if file.suffix.lower() == ".tex"]
    if sources:
        # Macros may put a figure's name together, so any file that the source mentions is taken.
        text = " ".join(read_source(file).decode("utf-8", "replace") for file in sources)
        named = _name_parts(text)
        found |= {
            file: None
            for file in folder.folder_files(root, (*PICTURE_SUFFIXES, ".pdf"))
            if file.stem != path.stem
            and (_name_parts(file.stem) <= named or _name_parts(file.name) <= named)
        }
    for page in folder.folder_files(path, _LINKABLE_SUFFIXES) if path.is_dir() else [path]:
        if page.suffix.lower() in _LINKABLE_SUFFIXES and page.is_file():
            found |= dict.fromkeys(named_pictures(page, read_source(page), root))
    return [
        file for file in found if file.is_file() and file.resolve().is_relative_to(root.resolve())
    ]


def _name_parts(text: str) -> set[str]:
    return set(re.findall(r"[\w.+-]+", normalize("NFC", text).casefold()))


def file_order(path: Path, order: Sequence[str], progress: Progress = silent) -> dict[str, bool]:
    """For each file of a folder, whether it is read. Those that are come first, in their order."""
    files = folder.folder_files(path, BOOK_SUFFIXES)
    read = dict.fromkeys(_ordered_parts(path, progress, UNBOUNDED, order), True)
    names = (file.relative_to(path).as_posix() for file in files)
    return read | {name: name in read for name in names}


def _whole_document(
    path: Path, progress: Progress, bounds: Bounds, order: Sequence[str]
) -> Document:
    progress(_STAGE, 0)
    if order and not path.is_dir():
        raise SettingError("order", "is for a book that is a folder of files.", "Delete it.")
    if not path.is_dir():
        return _document(BookFile(path, path.name, bounds, progress))
    parts = _ordered_parts(path, progress, bounds, order)
    left_out = len(folder.folder_files(path, BOOK_SUFFIXES)) - len(parts) if order else 0
    return folder.join_documents(parts, folder.title_from_name(path), left_out)


def _ordered_parts(
    path: Path, progress: Progress, bounds: Bounds, order: Sequence[str]
) -> dict[str, Document]:
    files = folder.folder_files(path, BOOK_SUFFIXES)
    if order:
        return dict(_parts(folder.named_files(order, files, path), path, bounds, progress))
    texts = [file for file in files if not folder.is_about_the_folder(file, path)]
    # Beside a LaTeX book lie the chapters that it includes, its figures and its PDF.
    texts = [f for f in texts if f.suffix.lower() == ".tex" and _is_latex_book(f)] or texts
    if not texts:
        raise BookError("The folder holds no book.", f"Put files of {_FORMATS} in it.", path)
    guides = [file for file in files if folder.may_list_the_files(file, path)]
    parts = dict(_parts(texts, path, bounds, progress))
    return in_book_order(parts, dict(_parts(guides, path, bounds, silent)).values())


def _document(file: BookFile) -> Document:
    path = file.path
    if reader := _READERS.get(path.suffix.lower()):
        document = resolve_name(reader)(file)
    elif not path.exists():
        raise BookError("There is no such file.", "Check its name and folder.", path)
    else:
        problem = f"ESBI reads no book whose name ends in “{path.suffix or path.name}”."
        raise BookError(problem, f"Save it as {_FORMATS}.", path)
    strip_boilerplate(document)
    return document


def _table_in(path: Path) -> Path | None:
    tables = folder.folder_files(path, TABLE_SUFFIXES) if path.is_dir() else []
    return next(filter(folder.is_named_index, tables), None)


def _is_latex_book(file: Path) -> bool:
    source = read_source(file)
    return bool(
        re.search(rb"(?m)^[ \t]*+\\documentclass(?!.{0,200}\{(?:standalone|subfiles)\})", source)
    )


def _parts(
    files: list[Path], root: Path, bounds: Bounds, progress: Progress
) -> Iterator[tuple[str, Document]]:
    size = 0
    for number, file in enumerate(files):
        progress(_STAGE, number / len(files))
        name = file.relative_to(root).as_posix()
        document = _document(BookFile(file, name, bounds))
        size += sum(len(paragraph.text) for paragraph in document.paragraphs)
        if size > MAX_TEXT_BYTES:
            problem = f"The folder's text is over the limit of {MAX_TEXT_BYTES // 10**6} MB."
            raise BookError(problem, "Put the book in a folder of its own.", root)
        for paragraph in document.paragraphs if folder.is_named_index(file) else ():
            paragraph.in_index = True
        linkable = file.suffix.lower() in _LINKABLE_SUFFIXES
        yield name, document if linkable else folder.with_own_anchors(document, name)
