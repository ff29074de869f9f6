"""Folders as Windows, macOS and their programs leave them, and names that they allow."""

import os
import re
import sys
from pathlib import Path

from esbi.core.errors import DataError

_CLUTTER = re.compile(
    r"(?:\.|~\$).*|(?:eh)?thumbs\.db|desktop\.ini|icon\r|__macosx"
    r"|\$recycle\.bin|system volume information|lost\+found",
    re.IGNORECASE | re.DOTALL,
)
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\..*)?")
_BARRED = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]$')


def is_clutter(name: str) -> bool:
    """Hidden or half-written, an editor's lock, or the system's own notes and waste basket."""
    return bool(_CLUTTER.fullmatch(name))


def contents(folder: Path) -> list[Path]:
    """What its owner sees in it."""
    return sorted(path for path in folder.iterdir() if not is_clutter(path.name))


def files_under(folder: Path) -> list[Path]:
    """At any depth, without clutter."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        files += [Path(parent, name) for name in names if not is_clutter(name)]
    return sorted(files)


def barred_on_windows(name: str) -> bool:
    return bool(_DEVICE.fullmatch(name) or _BARRED.search(name))


def require_usable_path(path: Path) -> None:
    """Windows would take a device's name for the device, and drop a final dot or space."""
    names = [name for name in path.parts if name not in (path.anchor, "..")]
    if sys.platform == "win32" and (name := next(filter(barred_on_windows, names), "")):
        remedy = (
            "Choose one that is no device's (such as CON or AUX), does not end in a dot or a"
            ' space, and has none of < > : " | ? *.'
        )
        raise DataError(f"Windows does not allow the name “{name}”.", remedy, path)
