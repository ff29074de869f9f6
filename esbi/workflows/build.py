"""Building a study: its book is read and tagged, and its terms are found, merged and indexed."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

import esbi
from esbi.books.cache import prune, study_book
from esbi.books.fingerprint import book_digest, inputs_digest
from esbi.core.book import Book
from esbi.core.errors import BookError
from esbi.core.files import resource
from esbi.core.garbage import without_cycle_collection
from esbi.core.memo import Memo, digest, files_digest
from esbi.core.progress import Progress, silent
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import TaggedBook, tag_book
from esbi.search.term_search import TermIndex
from esbi.study.builds import BuildFolder, publish
from esbi.study.corrections import read_corrections
from esbi.study.folder import Study
from esbi.terms.building import make_build
from esbi.terms.listing import quick_copies

_LONGEST_WRITE_SECONDS = 600
_LIBRARIES = "numpy", "wordfreq"
"""Those whose data or sums decide a term."""
_UNREAD = "text", "layout"
"""The tags' digest stands for the text, and no term depends on the layout."""


@without_cycle_collection()
def build_study(study: Study, progress: Progress = silent) -> BuildFolder:
    """If this fails or is cancelled, the last good build stays in force."""
    study.require_build_inputs()
    settings = study.settings
    # Taken first, so that a file changed during the build leaves it out of date.
    files = book_digest(study)
    inputs = inputs_digest(study, files)
    corrections = read_corrections(study.records_folder)
    book = _read(study, files, progress)
    pipeline = ensure_pipeline(settings.book.pipeline, study.folder, progress)
    try:
        tagged = tag_book(book, pipeline, study.cache_folder, progress)
    except BookError as error:
        raise BookError(error.problem, error.remedy, study.path(settings.book.file)) from error
    _tidy(study.cache_folder)
    tagged.memo = Memo(study.cache_folder / "memo", _basis(tagged))
    build, account = make_build(tagged, settings.terms, study.folder, corrections, progress)
    del tagged
    progress("Indexing the terms", 0)
    with ThreadPoolExecutor(1) as beside:
        # Compressing lets other threads run.
        packing = beside.submit(lambda: build.packed)
        copies = quick_copies(build)
        TermIndex(build)
        packing.result()
    progress("Indexing the terms", 1)
    return publish(study, build, account.to_dict(), inputs, copies)


def _tidy(cache_folder: Path) -> None:
    """Of earlier readings and taggings, and of what killed builds and other releases have left."""
    prune(cache_folder)
    for path in filter(Path.is_file, cache_folder.iterdir()):
        with suppress(OSError):
            is_stale = time.time() - path.stat().st_mtime > _LONGEST_WRITE_SECONDS
            if is_stale and not path.name.startswith(("book-", "tags-")):
                path.unlink()


def _read(study: Study, files: str, progress: Progress) -> Book:
    book = study_book(study, files, progress)
    if "HUM" in study.settings.terms.sources and not book.index:
        raise study.mistake(
            ["terms", "sources"],
            "has HUM, but no index was found in the book.",
            "Give the index as a file, with book.index, or take HUM out.",
        )
    return book


def _basis(tagged: TaggedBook) -> str:
    """What all that a build works out depends on: the book, its tags, and ESBI itself."""
    book = [getattr(tagged.book, each.name) for each in fields(Book) if each.name not in _UNREAD]
    code = sorted(Path(esbi.__file__).parent.rglob("*.py"))
    libraries = sys.version, [version(name) for name in _LIBRARIES]
    models = resource("auto"), resource("natural_order")
    return digest([tagged.digest, book, libraries, files_digest([*code, *models])])
