"""This machine's random id, and the name of its log in each copy of a study."""

import hashlib
import platform
import secrets
from contextlib import suppress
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
    """No other copy of the study has a log of this name, so copying files overwrites none."""
    own = own_logs(logs_folder)
    # Logs that came from another copy could, under their old names, replace longer originals.
    for log in set(logs_folder.glob(f"station-{station_id()}-*{LOG_SUFFIX}")).difference(own):
        if not Path(f"{log}-journal").exists():
            with suppress(OSError):
                log.rename(_new_name(logs_folder))
    return next(iter(own or own_logs(logs_folder)), _new_name(logs_folder))


def own_logs(logs_folder: Path) -> list[Path]:
    """Those that this machine writes in this very folder."""
    return sorted(logs_folder.glob(f"{_prefix(logs_folder)}*{LOG_SUFFIX}"))


def _prefix(logs_folder: Path) -> str:
    place = hashlib.sha256(bytes(logs_folder.resolve())).hexdigest()[:6]
    return f"station-{station_id()}-{place}"


def _new_name(logs_folder: Path) -> Path:
    # Random besides, since another copy may once have stood in this place.
    return logs_folder / f"{_prefix(logs_folder)}{secrets.token_hex(3)}{LOG_SUFFIX}"
