"""Keeping results from taking the place of what cannot be made again."""

from pathlib import Path

from esbi.core.errors import StudyError
from esbi.core.folders import require_usable_path
from esbi.study.folder import SETTINGS_FILE, Study

_OWN_FOLDERS = ("logs", "records", "build")


def check_destination(study: Study, path: Path) -> None:
    """Refuse a file that the study reads, or one in the folders that any study keeps."""
    require_usable_path(path)
    settings = study.settings
    book, terms = settings.book, settings.terms
    named = [SETTINGS_FILE, study.pack_file.name, *_OWN_FOLDERS, settings.questions.file]
    named += [book.file, book.index, terms.voc.vocabulary, terms.voc.model, *terms.lists.values()]
    own = [study.path(name).resolve() for name in named if name]
    target = path.resolve()
    for folder in target.parents:
        if (folder / SETTINGS_FILE).is_file():
            own += [folder / name for name in (SETTINGS_FILE, *_OWN_FOLDERS)]
    # A book's chapters may lie in the study's folder itself, which must not bar all of it.
    inside = [folder for folder in target.parents if folder != study.folder.resolve()]
    if any(_same(place, kept) for kept in own for place in (target, *inside)):
        remedy = f'Choose another place with --out, such as in "{study.folder / "results"}".'
        raise StudyError("This would be written over or among a study's own files.", remedy, path)
    if path.is_dir():
        raise StudyError("This is a folder.", "Give --out a file's name.", path)


def _same(first: Path, second: Path) -> bool:
    """By identity too, since many disks ignore letter case."""
    return first == second or (first.exists() and second.exists() and first.samefile(second))
