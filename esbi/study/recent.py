"""The studies that this user opened last."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from esbi.core.files import user_data_folder, write_text

_KEPT = 6


class Recent(NamedTuple):
    title: str
    folder: Path


def _file() -> Path:
    return user_data_folder() / "recent.json"


def recent_studies() -> list[Recent]:
    """Latest first, without those that are gone."""
    try:
        found = [
            Recent(str(name), Path(folder)) for name, folder in json.loads(_file().read_bytes())
        ]
        return [each for each in found if each.folder.is_dir()]
    except (OSError, ValueError, TypeError):
        return []


def remember(title: str, folder: Path) -> None:
    latest = Recent(title, folder.resolve())
    kept = [latest, *(each for each in recent_studies() if each.folder != latest.folder)][:_KEPT]
    # A convenience, which must not keep a study from opening.
    with suppress(OSError):
        write_text(_file(), json.dumps([[each.title, str(each.folder)] for each in kept]))
