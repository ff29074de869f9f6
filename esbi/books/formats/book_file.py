"""What the reader of a format is given."""

from pathlib import Path
from typing import NamedTuple

from esbi.books.bounds import UNBOUNDED, Bounds
from esbi.core.progress import Progress, silent


class BookFile(NamedTuple):
    path: Path
    name: str
    """What the other files of its book call it in their links."""
    bounds: Bounds = UNBOUNDED
    progress: Progress = silent
