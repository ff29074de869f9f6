"""Building a study: its book is read and tagged, and its terms are found, merged and indexed."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from esbi.books.cache import prune, study_book
from esbi.books.fingerprint import book_digest, inputs_digest
from esbi.core.book import Book
from esbi.core.errors import BookError
from esbi.core.progress import Progress, silent
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import tag_book
from esbi.search.term_search import TermSearch
from esbi.study.builds import BuildFolder, publish
from esbi.study.corrections import read_corrections
from esbi.study.folder import Study
from esbi.terms.building import make_build


def build_study(study: Study, progress: Progress = silent) -> BuildFolder:
    """If this fails or is cancelled, the last good build stays in force."""
    study.require_build_inputs()
    settings = study.settings
    # Taken first, so that a file changed during the build leaves it out of date.
    digest = book_digest(study)
    inputs = inputs_digest(study, digest)
    corrections = read_corrections(study.records_folder)
    with _without_cycle_collection():
        book = _read(study, digest, progress)
        pipeline = ensure_pipeline(settings.book.pipeline, study.folder, progress)
        try:
            tagged = tag_book(book, pipeline, study.cache_folder, progress)
        except BookError as error:
            raise BookError(error.problem, error.remedy, study.path(settings.book.file)) from error
        prune(study.cache_folder)
        build, account = make_build(tagged, settings.terms, study.folder, corrections, progress)
        del tagged
        progress("Indexing the terms", 0)
        TermSearch(build)
        progress("Indexing the terms", 1)
        return publish(study, build, account.to_dict(), inputs)


def _read(study: Study, digest: str, progress: Progress) -> Book:
    book = study_book(study, digest, progress)
    if "HUM" in study.settings.terms.sources and not book.index:
        raise study.mistake(
            ["terms", "sources"],
            "has HUM, but no index was found in the book.",
            "Give the index as a file, with book.index, or take HUM out.",
        )
    return book


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A build makes millions of small lasting objects, which Python would scan again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
