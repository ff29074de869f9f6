"""A term list that the experimenter brings: one term a line, or a table with a column of terms."""

import re
from pathlib import Path

from esbi.core.errors import DataError
from esbi.core.files import read_text
from esbi.core.tables import read_table
from esbi.core.words import WORD
from esbi.terms.source import Job, Phrase

MAX_TERM_CHARACTERS = 200

_TERM_NAMES = ["terms", "index term", "phrase", "phrases", "keyword", "keywords", "keyphrase",
               "keyphrases", "heading", "candidate"]  # fmt: skip
_COLUMNS = {"term": _TERM_NAMES, "head": []}
_TABLES = (".csv", ".tsv", ".xlsx")
_NUMBER = r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?"
_SCORE = re.compile(rf"\s*[,;]\s*{_NUMBER}$")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_HEADER = re.compile(rf'(?im)(?:^|[,;\t|]) *"?(?:term|{"|".join(_TERM_NAMES)})"? *(?:[,;\t|]|$)')


def phrases(job: Job) -> list[Phrase]:
    """In the file's order, placed by the common rule."""
    path = job.folder / job.settings.lists[job.name].replace("\\", "/")
    found = []
    for line, text, head in _read(path):
        if len(text) > MAX_TERM_CHARACTERS:
            problem = f"This is over {MAX_TERM_CHARACTERS} characters, too long for a term."
            raise DataError(problem, "Put one term on each line.", path, line)
        if WORD.search(text):
            found.append(Phrase(text, head=head, entry=text))
    if not found:
        raise DataError("The term list is empty.", "Put one term on each line.", path)
    return found


def _read(path: Path) -> list[tuple[int, str, str]]:
    """The line, the term and any head."""
    suffix = path.suffix.lower()
    text = "" if suffix == ".xlsx" else read_text(path)
    start = "\n".join(text.lstrip().split("\n")[: 50 if suffix in _TABLES else 1])
    if suffix == ".xlsx" or _HEADER.search(start):
        rows = read_table(path, _COLUMNS, ["term"]).rows
        return [(row.line, " ".join(row["term"].split()), row["head"]) for row in rows]
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip(" \t,;")]
    scored = all(_SCORE.search(line) for _, line in lines)
    return [(n, _term_on(_SCORE.sub("", line) if scored else line), "") for n, line in lines]


def _term_on(line: str) -> str:
    """Without the rank, score or bullet that an extractor prints beside it."""
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    term = next((cell for cell in cells if not re.fullmatch(_NUMBER, cell)), "".join(cells[:1]))
    return _BULLET.sub("", term).strip(' ,;"')
