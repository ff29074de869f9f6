"""Score `esbi read-index` on every book file, against the book's true index.

    python -m experiments.score_indexes DATA_FOLDER

DATA_FOLDER holds books/NAME/ with the book's files and index.tsv, and tools/score_index.py.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from esbi.books.printed_index.table import index_as_tsv
from esbi.books.reading import BOOK_SUFFIXES, read_index


def main(data: Path) -> None:
    scorer = data / "tools" / "score_index.py"
    print("| Book | File | Entries | Rows | Locators |\n|---|---|---:|---:|---:|")
    for truth in sorted(data.glob("books/*/index.tsv")):
        for file in _book_files(truth.parent):
            with tempfile.TemporaryDirectory() as scratch:
                entries = read_index(_prepared(file, Path(scratch)))
                parsed = Path(scratch, "parsed.tsv")
                parsed.write_text(index_as_tsv(entries), encoding="utf-8")
                expected = _as_printed(truth, Path(scratch)) if file.suffix == ".pdf" else truth
                command = [sys.executable, "-B", str(scorer), str(parsed), str(expected)]
                _, rows, _, locators = subprocess.check_output(command, text=True).split()
            # LaTeX source has no page numbers to be right or wrong about.
            locators = "none" if file.suffix == ".tex" else locators
            cells = (truth.parent.name, f"`{file.name}`", f"{len(entries):,}", rows, locators)
            print(f"| {' | '.join(cells)} |", flush=True)


def _book_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.iterdir()):
        is_chapter = file.suffix == ".tex" and b"\\documentclass" not in file.read_bytes()
        if file.suffix in BOOK_SUFFIXES and file.name != "text.txt" and not is_chapter:
            yield file


def _prepared(file: Path, scratch: Path) -> Path:
    """Open Data Structures includes NAME-lang where the file is NAME.tex, so mend a copy."""
    if file.suffix != ".tex" or b"-lang}" not in file.read_bytes():
        return file
    for source in file.parent.glob("*.tex"):
        (scratch / source.name).write_bytes(source.read_bytes().replace(b"-lang}", b"}"))
    return scratch / file.name


def _as_printed(truth: Path, scratch: Path) -> Path:
    """Without the rows that were never printed: those with no locator or cross-reference."""
    rows = truth.read_text(encoding="utf-8").splitlines()
    printed = scratch / "printed.tsv"
    printed.write_text("\n".join(r for r in rows if any(r.split("\t")[2:])), encoding="utf-8")
    return printed


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
