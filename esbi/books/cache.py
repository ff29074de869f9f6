"""Keeps a book as it was read, so that a rebuild need not read it again."""

import json
from collections.abc import Callable, Sequence
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path

import esbi.books
from esbi.books.audit.whole import audit
from esbi.books.bounds import UNBOUNDED, Bounds, SettingError
from esbi.books.fingerprint import pictures_digest
from esbi.books.pictures import PictureStore
from esbi.books.printed_index.table import is_table
from esbi.books.reading import read_book
from esbi.core.book import AuditFinding, Book, IndexEntry, Kind, Locator, Page, Passage, Span
from esbi.core.files import write_text
from esbi.core.layout import Layout
from esbi.core.memo import files_digest
from esbi.core.progress import Progress, silent
from esbi.study.folder import Study


def study_book(study: Study, digest: str, progress: Progress = silent) -> Book:
    """The audited book with its index, from the cache if its `book_digest` is unchanged."""
    settings = study.settings.book
    index = study.path(settings.index) if settings.index else None
    progress("Reading the book", 0)
    bounds = Bounds(*(getattr(settings, name) for name in Bounds._fields))
    path, pictures = study.path(settings.file), study.pictures_folder
    read = partial(
        audited_book, path, index, progress, bounds, settings.order, PictureStore(pictures)
    )
    digest += pictures_digest(study)
    try:
        book = cached_book(study.cache_folder, digest, read)
        return book if study.has_pictures(book) else read()
    except SettingError as error:
        raise study.mistake(["book", error.setting], error.rest, error.remedy) from error


def audited_book(
    path: Path,
    index_path: Path | None = None,
    progress: Progress = silent,
    bounds: Bounds = UNBOUNDED,
    order: Sequence[str] = (),
    store: PictureStore | None = None,
) -> Book:
    """As `read_book`, with the audit's findings."""
    book = read_book(path, index_path, progress, bounds, order, store)
    book.audit = audit(book, index_path is not None and is_table(index_path))
    return book


def cached_book(cache_folder: Path, digest: str, read: Callable[[], Book]) -> Book:
    """The book whose files have this digest, from the cache or else from `read`."""
    path = cache_folder / f"book-{digest}-{_readers_version()}.json"
    try:
        return _from_json(path.read_bytes())
    except (OSError, ValueError, TypeError):
        book = read()
    stored = {f.name: getattr(book, f.name) for f in fields(book)} | {
        "layout": book.layout.stored()
    }
    write_text(path, json.dumps(list(stored.values()), default=astuple))
    return book


def prune(cache_folder: Path) -> None:
    """Keep only the latest reading and the latest tagging."""
    for pattern in ("book-*.json", "tags-*.npz"):
        for old in sorted(cache_folder.glob(pattern), key=lambda path: path.stat().st_mtime)[:-1]:
            old.unlink(missing_ok=True)


def _readers_version() -> str:
    """Another release of ESBI may read the same file better."""
    return files_digest(sorted(Path(esbi.books.__file__).parent.rglob("*.py")))[:8]


def _from_json(data: bytes) -> Book:
    title, text, passages, pages, emphasis, literals, anchors, index, remarks, audit, layout = (
        json.loads(data)
    )
    return Book(
        title,
        text,
        [Passage(start, end, Kind(kind), level) for start, end, kind, level in passages],
        list(map(Page._make, pages)),
        list(map(Span._make, emphasis)),
        list(map(Span._make, literals)),
        anchors,
        [
            IndexEntry(heading, sub, tuple(map(Locator._make, locators)), tuple(see), tuple(also))
            for heading, sub, locators, see, also in index
        ],
        remarks,
        list(map(AuditFinding._make, audit)),
        Layout.from_stored(layout),
    )
