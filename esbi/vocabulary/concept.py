"""One concept of a vocabulary."""

from typing import NamedTuple


class Concept(NamedTuple):
    id: str
    label: str = ""
    """Empty in a hierarchy of bare codes."""
    synonyms: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
