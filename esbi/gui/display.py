"""Whether Qt can open a window here. Asked before Qt is loaded, since Qt aborts if it cannot."""

import ctypes
import os
import shutil
import subprocess
import sys

from esbi.core.errors import SetupError

# What PySide6 leaves to a Linux system, and the Debian package of each.
_BASE_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _missing(libraries: dict[str, str]) -> list[str]:
    if sys.platform != "linux":
        return []
    return [package for library, package in libraries.items() if not _loads(library)]


def _platform() -> str:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen
    if sys.platform != "linux":
        return "native"
    return "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"


def has_display() -> bool:
    if _platform() != "xcb":
        return True
    if not os.environ.get("DISPLAY") or not _loads("libxcb.so.1"):
        return bool(os.environ.get("DISPLAY"))
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets when its only client leaves, and would then refuse Qt.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _lacking(packages: list[str]) -> SetupError:
    command = f"sudo apt-get install {' '.join(packages)}"
    return SetupError("Qt needs system libraries that are missing.", f"Run: {command}")


def require_display() -> None:
    if not has_display():
        problem = "There is no display, so no window can open."
        raise SetupError(problem, "Use a desktop session; `esbi --help` lists what needs none.")
    if missing := _missing(_BASE_LIBRARIES | (_X11_LIBRARIES if _platform() == "xcb" else {})):
        raise _lacking(missing)


def install_system_libraries() -> None:
    """As root, install what Qt lacks; otherwise raise with the command that would."""
    if (missing := _missing(_BASE_LIBRARIES | _X11_LIBRARIES)) and sys.platform == "linux":
        if os.geteuid() != 0 or not shutil.which("apt-get"):
            raise _lacking(missing)
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for arguments in (["update"], ["install", "-y", *missing, "fonts-dejavu-core"]):
            command = ["apt-get", "-qq", *arguments]
            if subprocess.run(command, stdout=subprocess.DEVNULL, env=environment).returncode:
                raise _lacking(missing)
