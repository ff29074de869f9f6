"""An icon that opens the studio, so that a lab needs the terminal only once."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from platformdirs import user_data_path, user_desktop_path
from PySide6.QtCore import QFile

from esbi.core.errors import SetupError
from esbi.core.files import resource, write_text

_PROGRAM = "esbi-studio"


def add_launchers() -> list[Path]:
    """On the desktop and, on Linux, where some desktops show no icons, in the menu too."""
    program, desktop = _program(), user_desktop_path()
    if sys.platform != "linux":
        return [_link(program, desktop / ("ESBI.lnk" if sys.platform == "win32" else "ESBI"))]
    folders = [user_data_path("applications"), *filter(Path.is_dir, [desktop])]
    entries = [folder / "esbi.desktop" for folder in folders]
    for entry in entries:
        write_text(entry, _desktop_entry(program))
        entry.chmod(0o755)
    return entries


def _program() -> Path:
    beside = os.pathsep.join([sysconfig.get_path("scripts"), str(Path(sys.argv[0]).parent)])
    if found := shutil.which(_PROGRAM, path=beside):
        return Path(found).absolute()
    raise SetupError(f"The program {_PROGRAM} is not installed.", "Install ESBI again.")


def _link(program: Path, link: Path) -> Path:
    """Qt makes a shortcut on Windows, and a symbolic link elsewhere."""
    if link.is_symlink():
        link.unlink()
    if not QFile.link(str(program), str(link)):
        remedy = "Move away whatever has that name, and check the folder's permissions."
        raise SetupError("The launcher could not be made.", remedy, link)
    return link


def _desktop_entry(program: Path) -> str:
    # The format quotes an argument first, and then escapes the whole value.
    argument = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "ESBI",
        "Comment": "Find out which index terms help people find information",
        "Exec": f'env "{argument}"',
        "Icon": str(resource("icons", "esbi.svg")),
        "Categories": "Science;",
    }
    escapes = str.maketrans({"\\": "\\\\", "\n": "\\n"})
    return "[Desktop Entry]\n" + "".join(f"{k}={v.translate(escapes)}\n" for k, v in fields.items())
