"""A folder that appears whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from esbi.core.errors import StudyError
from esbi.core.folders import contents, require_usable_path
from esbi.study.folder import SETTINGS_FILE, Study


@contextmanager
def new_folder(study: Study, out: Path, advice: str = "") -> Iterator[Path]:
    """Yield a folder to fill, whose contents are in `out` if the block succeeds.

    `advice` is added to the refusal of a folder that is not empty.
    """
    require_usable_path(out)
    out = out.resolve()
    if out.exists() and (not out.is_dir() or contents(out)):
        remedy = f"Choose a new or empty folder. {advice}"
        raise StudyError("There is already something here.", remedy, out)
    # In build/ it would be deleted, and a station's logs in logs/ would count without an import.
    own = study.build_folder, study.logs_folder, study.records_folder
    if any(out.is_relative_to(folder.resolve()) for folder in own):
        raise StudyError("This is among the study's own files.", "Choose another folder.", out)
    for left_by_a_crash in out.glob(f".{'[0-9a-f]' * 8}.partial"):
        shutil.rmtree(left_by_a_crash, ignore_errors=True)
    # A folder that exists must stay: it may be a drive, a share or someone's working directory.
    aside = (out if out.exists() else out.parent) / f".{secrets.token_hex(4)}.partial"
    try:
        aside.mkdir(parents=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(out)) from error
    try:
        yield aside
        if aside.parent == out:
            _move_up(aside)
        else:
            aside.rename(out)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _move_up(aside: Path) -> None:
    """The settings go last, since a pack is no study until it has them."""
    moved: list[Path] = []
    try:
        for path in sorted(aside.iterdir(), key=lambda path: path.name == SETTINGS_FILE):
            moved.append(path.rename(aside.parent / path.name))
    except BaseException:
        for path in moved:
            path.rename(aside / path.name)
        raise
