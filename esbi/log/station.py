"""This machine's random id, which names its log in every study."""

import hashlib
import platform
import secrets
from pathlib import Path

from esbi.core.files import user_data_folder, write_text
from esbi.log.reader import LOG_SUFFIX


def station_id() -> str:
    # Filed by machine, since a lab's machines often share a disk image or a home folder.
    machine = hashlib.sha256(platform.node().encode()).hexdigest()[:12]
    path = user_data_folder() / f"station-{machine}"
    if not path.exists():
        # The letter keeps a spreadsheet from reading the id as a number.
        write_text(path, f"m{secrets.token_hex(6)}")
    return path.read_text("utf-8").strip()


def station_log(logs_folder: Path) -> Path:
    return logs_folder / f"station-{station_id()}{LOG_SUFFIX}"
