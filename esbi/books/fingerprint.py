"""Fingerprints of what a build is made from. Quick to import, and free of spaCy."""

import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path

from esbi.books.bounds import Bounds
from esbi.books.reading import book_files, picture_files
from esbi.core.errors import EsbiError
from esbi.core.folders import files_under
from esbi.study.builds import is_built, load_build
from esbi.study.corrections import read_corrections
from esbi.study.folder import Study

_Listing = Callable[[Path], list[Path]]


def is_current(study: Study) -> bool:
    """Whether book, pictures, index, lists, term settings and corrections are as last built."""
    try:
        # A station's copy has none of these, and nothing to be built again from.
        if not is_built(study) or study.pack_file.exists():
            return is_built(study)
        book, built = book_digest(study), load_build(study).inputs
        # Earlier builds counted a folder's clutter, and the earliest no pictures.
        digests = (inputs_digest(study, book, listed) for listed in (files_under, _all_files))
        return any(built in (present, present.partition(" ")[0]) for present in digests)
    except (EsbiError, OSError):
        return False


def book_digest(study: Study) -> str:
    book = study.settings.book
    files = book_files(study.path(book.file))
    parts = [[file.name for file in files], _contents(files), _named(study, book.index)]
    # Left out while they are at their defaults, so that earlier builds stay current.
    mending = book.model_dump(include={*Bounds._fields, "order"}, exclude_defaults=True)
    return _digest([*parts, mending] if mending else parts)


def inputs_digest(study: Study, book: str, listed: _Listing = files_under) -> str:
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
            [_named(study, file, listed) for file in files],
            read_corrections(study.records_folder),
        ]
    )
    return f"{words} {pictures_digest(study)}"


def pictures_digest(study: Study) -> str:
    """Of those in files of their own."""
    return _digest(_contents(picture_files(study.path(study.settings.book.file))))


def _all_files(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")))


def _named(study: Study, name: str, listed: _Listing = _all_files) -> list[str]:
    """The contents of the file, or the folder, that a setting names."""
    if not name:
        return []
    path = study.path(name)
    return _contents(listed(path) if path.is_dir() else [path])


def _contents(files: Iterable[Path]) -> list[str]:
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]
