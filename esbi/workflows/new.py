"""Making a study from a book."""

import os
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from esbi.books.reading import book_files, picture_files, read_book
from esbi.core.book import Book
from esbi.core.errors import StudyError
from esbi.core.files import replacing
from esbi.core.folders import require_usable_path
from esbi.core.progress import Progress, silent
from esbi.study.book_settings import BookSettings
from esbi.study.folder import SETTINGS_FILE, Study
from esbi.study.questions import read_questions, write_questions
from esbi.study.settings import QuestionSettings, Settings
from esbi.study.term_settings import TermSettings


def new_study(
    folder: Path,
    book_file: Path,
    index_file: Path | None = None,
    questions_file: Path | None = None,
    sources: Sequence[str] | None = None,
    book: Book | None = None,
    progress: Progress = silent,
) -> Study:
    """Copy the inputs into the folder, once all of them have been read without a mistake.

    `book` spares reading it again. By default the sources are HUM (given an index), HS and TT.
    """
    require_usable_path(folder)
    if (folder / SETTINGS_FILE).exists():
        raise StudyError("There is already a study here.", "Choose another folder.", folder)
    questions = read_questions(questions_file) if questions_file else []
    target = folder / QuestionSettings().file
    if questions_file and target.exists() and not target.samefile(questions_file):
        raise _in_the_way(target)
    book = book or read_book(book_file, index_file, progress)
    if sources is None:
        sources = ["HUM", "HS", "TT"] if book.index else ["HS", "TT"]
    settings = Settings(
        title=book.title,
        book=BookSettings(
            file=_bring(
                book_file,
                [*book_files(book_file), *picture_files(book_file)],
                folder / "book",
                folder,
            ),
            index=_bring(index_file, [index_file], folder / "index", folder) if index_file else "",
        ),
        terms=TermSettings(sources=list(sources)),
        questions=QuestionSettings(order_key=secrets.token_hex(16)),
    )
    if not target.exists():
        write_questions(target, questions)
    # Written last: until it exists the folder is not a study, and `new` can be run again.
    return Study(folder, settings).saved_with(settings)


def _bring(source: Path, files: Sequence[Path], into: Path, study: Path) -> str:
    """Copy a book's files, unless they are in the study already. Return its path there."""
    # A book that is the study's whole folder would take in its reports as chapters.
    if study.resolve() in source.resolve().parents:
        return source.resolve().relative_to(study.resolve()).as_posix()
    # Links are copied as the files that they lead to, under their own names.
    source = Path(os.path.normpath(source.absolute()))
    for file in files:
        target = into / os.path.relpath(file, source.parent)
        if target.exists() and target.read_bytes() != file.read_bytes():
            raise _in_the_way(target)
        with replacing(target) as aside:
            shutil.copyfile(file, aside)
    return f"{into.name}/{source.name}"


def _in_the_way(path: Path) -> StudyError:
    return StudyError("Another file has this name.", "Move it, or choose another folder.", path)
