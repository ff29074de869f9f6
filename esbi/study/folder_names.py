"""Names for new folders."""

import itertools
import re
from pathlib import Path

_LONGEST = 60


def free_folder(parent: Path, title: str, kind: str) -> Path:
    """Such as "Psychology study 2": not yet in `parent`, and allowed on every system."""
    name = " ".join([*re.findall(r"[\w-]+", title[:_LONGEST]), kind])
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(parent / name for name in names if not (parent / name).exists())
