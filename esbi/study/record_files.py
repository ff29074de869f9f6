"""What the files in records/ have in common: spreadsheets edit them, and sync clients copy them."""

import heapq
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

from esbi.core.folders import contents

_Row = TypeVar("_Row")

# How Dropbox, Nextcloud, Syncthing, OneDrive, Drive and the file managers name a second copy.
_COPY = re.compile(
    r"^copy of |(\s*\(.*\)|[ ._-]+(sync-)?conflict.*|[ -]+copy( \d+)?|-(desktop|laptop)-.*)+$",
    re.IGNORECASE,
)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def tables_in(folder: Path) -> list[Path]:
    files = contents(folder) if folder.is_dir() else ()
    # Excel's temporary files begin with a tilde.
    return [file for file in files if file.suffix.lower() == ".csv" and file.name[0] != "~"]


def original_name(path: Path) -> str:
    """The name, without its ending, of the file that this is a copy of; or its own."""
    # A Mac may store an accent apart from its letter.
    stem = unicodedata.normalize("NFC", path.stem)
    return _COPY.sub("", stem) or stem


def with_copies(path: Path) -> list[Path]:
    """The file, if it exists, and then each beside it whose name adds something to its own."""
    named = re.compile(rf"{re.escape(path.stem)}(?![^\W_])", re.IGNORECASE)
    found = [file for file in tables_in(path.parent) if named.match(original_name(file))]
    return sorted(found, key=lambda file: file != path)


def merged(files: Iterable[Sequence[_Row]], time: Callable[[_Row], str]) -> list[_Row]:
    """The rows of several copies of a file, each once, oldest first.

    Each copy keeps its order, and of rows with one time the first copy's come last.
    """
    known: Counter[_Row] = Counter()
    timed = []
    for rows in files:
        met: Counter[_Row] = Counter()
        new = []
        # A row that was added by hand has no time, and is as late as those above it.
        for latest, row in zip(accumulate(map(time, rows), max), rows, strict=True):
            met[row] += 1
            if met[row] > known[row]:
                new.append((latest, row))
        known |= met
        timed.append(new)
    return [row for _, row in heapq.merge(*reversed(timed), key=lambda pair: pair[0])]


def copy_notice(copy: Path, original: Path, rows: int) -> list[str]:
    """About the rows that only the copy has."""
    return [
        f"“{copy.name}” is taken as a second copy of “{original.name}”. What only it holds"
        f" ({rows:,} {'row' if rows == 1 else 'rows'}) counts too, and of two rows that disagree"
        " the later counts."
    ] * bool(rows)


def id_key(name: str) -> str:
    """The same for an id before and after a spreadsheet took it for a number: "01.50", "1,5"."""
    if number := re.fullmatch(r"0*(\d+)(?:[.,](\d*?)0*)?", name := name.strip().casefold()):
        return f"{number[1]}.{number[2] or ''}"
    return name


def matching_id(name: str, known: Collection[str]) -> str | None:
    """The id that a record means, if there is just one."""
    if name in known:
        return name
    found = [each for each in known if id_key(each) == id_key(name)]
    return found[0] if len(found) == 1 else None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        yield
