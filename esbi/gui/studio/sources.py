"""How the built-in term sources are offered."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from esbi.core.sources import BUILT_IN_SOURCES
from esbi.gui.studio.fields import check_box, explained
from esbi.gui.widgets import Part


def source_option(
    name: str, checked: bool, toggled: Callable[[bool], object]
) -> tuple[QCheckBox, Part]:
    """The box, and the box with its explanation."""
    _, title, meaning = BUILT_IN_SOURCES[name]
    box = check_box(f"{title[0].upper()}{title[1:]} ({name})", checked, toggled)
    return box, explained(box, meaning)
