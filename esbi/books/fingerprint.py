"""Fingerprints of what a build is made from. Quick to import, and free of spaCy."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from esbi.books.bounds import Bounds
from esbi.books.reading import book_files, picture_files
from esbi.core.errors import EsbiError
from esbi.study.builds import is_built, load_build
from esbi.study.corrections import read_corrections
from esbi.study.folder import Study


def is_current(study: Study) -> bool:
    """Whether book, pictures, index, lists, term settings and corrections are as last built."""
    try:
        # A station's copy has none of these, and nothing to be built again from.
        if not is_built(study) or study.pack_file.exists():
            return is_built(study)
        present = inputs_digest(study, book_digest(study))
        # An earlier release's build has no fingerprint of its pictures.
        return load_build(study).inputs in (present, present.partition(" ")[0])
    except (EsbiError, OSError):
        return False


def book_digest(study: Study) -> str:
    book = study.settings.book
    files = book_files(study.path(book.file))
    parts = [[file.name for file in files], _contents(files), _named(study, book.index)]
    # Left out while they are at their defaults, so that earlier builds stay current.
    mending = book.model_dump(include={*Bounds._fields, "order"}, exclude_defaults=True)
    return _digest([*parts, mending] if mending else parts)


def inputs_digest(study: Study, book: str) -> str:
    """`book` is the study's `book_digest`."""
    terms = study.settings.terms
    files = list(terms.lists.values())
    if "VOC" in terms.sources:
        files += [terms.voc.vocabulary, terms.voc.model]
    words = _digest(
        [
            book,
            study.settings.book.pipeline,
            terms.model_dump(exclude_defaults=True),
            [_named(study, file) for file in files],
            read_corrections(study.records_folder),
        ]
    )
    return f"{words} {pictures_digest(study)}"


def pictures_digest(study: Study) -> str:
    """Of those in files of their own."""
    return _digest(_contents(picture_files(study.path(study.settings.book.file))))


def _named(study: Study, name: str) -> list[str]:
    """The contents of the file, or the folder, that a setting names."""
    if not name:
        return []
    path = study.path(name)
    return _contents(sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path])


def _contents(files: Iterable[Path]) -> list[str]:
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]
