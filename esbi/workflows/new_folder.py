"""A folder of results that appears whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from esbi.core.errors import StudyError
from esbi.study.folder import Study


@contextmanager
def new_folder(study: Study, out: Path) -> Iterator[Path]:
    """Yield a folder to fill, which becomes `out` if the block succeeds."""
    out = out.resolve()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise StudyError("There is already something here.", "Choose a new or empty folder.", out)
    own = study.build_folder, study.logs_folder, study.records_folder
    if any(out.is_relative_to(folder.resolve()) for folder in own):
        raise StudyError("This is among the study's own files.", "Choose another folder.", out)
    aside = out.with_name(f".{secrets.token_hex(4)}.partial")
    aside.mkdir(parents=True)
    try:
        yield aside
        if out.exists():
            out.rmdir()
        aside.rename(out)
    finally:
        shutil.rmtree(aside, ignore_errors=True)
