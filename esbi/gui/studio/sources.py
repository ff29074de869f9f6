"""How the built-in term sources are offered."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from esbi.gui.studio.fields import check_box, explained
from esbi.gui.widgets import Part

_SOURCES = {
    "HUM": ("The book's own index", "Each entry as a phrase in natural order."),
    "HS": ("Head sorting", "Noun phrases whose head noun recurs."),
    "TT": ("Technical terms", "Repeated phrases of adjectives and nouns."),
    "AUTO": ("ESBI's indexer", "An automatic index of about the length of a printed one."),
    "VOC": ("A controlled vocabulary", "Its concepts, wherever the book treats them."),
}


def source_option(
    name: str, checked: bool, toggled: Callable[[bool], object]
) -> tuple[QCheckBox, Part]:
    """The box, and the box with its explanation."""
    title, meaning = _SOURCES[name]
    box = check_box(f"{title} ({name})", checked, toggled)
    return box, explained(box, meaning)
