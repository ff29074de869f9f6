"""A term list that the experimenter brings: one term a line, or a table with a column of terms."""

import re
from pathlib import Path

from esbi.core.book import IndexEntry
from esbi.core.errors import DataError
from esbi.core.files import read_text
from esbi.core.tables import read_table
from esbi.core.words import WORD
from esbi.terms.account import Finding
from esbi.terms.sources.human.worded import worded
from esbi.terms.sources.interface import Job, Phrase

MAX_TERM_CHARACTERS = 200

_TERM_NAMES = ["terms", "index term", "phrase", "phrases", "keyword", "keywords", "keyphrase",
               "keyphrases", "heading", "candidate"]  # fmt: skip
_COLUMNS = {"term": _TERM_NAMES, "head": []}
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_SCORES = re.compile(rf"(?: ?[,;] ?{_NUMBER}){{1,3}}$")
_RANK = re.compile(r"^\d+[,;]")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) ")
_FENCE = "```"
_TOTAL = re.compile(r"(?:Totals?|TOTALS?):?[-+\s,;|\d.e]*")
_ROWS_ABOVE_A_HEADER = 4


def phrases(job: Job) -> list[Phrase]:
    """In the file's order, placed by the common rule."""
    path = job.folder / job.settings.lists[job.name].replace("\\", "/")
    found: list[Phrase] = []
    inverted = []
    for line, text, head in _read(path, job.remarks):
        if len(text) > MAX_TERM_CHARACTERS:
            problem = f"This is over {MAX_TERM_CHARACTERS} characters, too long for a term."
            raise DataError(problem, "Put one term on each line.", path, line)
        if not WORD.search(text):
            job.findings.extend([Finding("unplaced", job.name, text, text)] if text else [])
            continue
        if ", " in text and not len(job.tagged.concordance.find(text)):
            inverted.append(len(found))
        found.append(Phrase(text, head=head, entry=text))
    names = [found[at].entry for at in inverted]
    for at, (natural, *_) in zip(
        inverted, worded(job, names, [*map(IndexEntry, names)]), strict=True
    ):
        head = found[at].head or natural.head
        found[at] = found[at]._replace(text=natural.text, head=head, names=natural.names)
    if not found:
        raise DataError("The term list is empty.", "Put one term on each line.", path)
    return found


def _read(path: Path, remarks: list[str]) -> list[tuple[int, str, str]]:
    """The line, the term and any head."""
    if path.suffix.lower() != ".xlsx":
        numbered = enumerate(read_text(path).split("\n"), 1)
        lines = [(n, line.strip()) for n, line in numbered if line.strip(' \t,;|"')]
        lines = [(n, line) for n, line in lines if not line.startswith(_FENCE)]
        above = _rows_above_header([line for _, line in lines[: _ROWS_ABOVE_A_HEADER + 1]], path)
        if above is None:
            if lines and _is_total(lines[-1][1]):
                remarks.append(_total_remark(path, lines.pop()[0]))
            return _without_figures(lines)
        remarks += [f"{path.name}: “{line}” is above the header, and is no term." for line in above]
    rows = read_table(path, _COLUMNS, ["term"]).rows
    if rows and _is_total(" ".join(rows[-1].cells.values())):
        remarks.append(_total_remark(path, rows.pop().line))
    return [(row.line, " ".join(row["term"].split()), row["head"]) for row in rows]


def _is_total(row: str) -> bool:
    """With no figure beside it, "Total" is a term like any other."""
    return bool(_TOTAL.fullmatch(row.strip())) and any(map(str.isdigit, row))


def _total_remark(path: Path, line: int) -> str:
    return f"{path.name}: line {line} is the table's total, and is no term."


def _rows_above_header(lines: list[str], path: Path) -> list[str] | None:
    """None if there is no header. In a plain list, "heading" or "term" may be a term itself."""
    is_table = path.suffix.lower() in (".csv", ".tsv")
    for at, line in enumerate(lines):
        cells = [cell.strip(' "').lower().replace("_", " ") for cell in re.split("[,;\t|]", line)]
        names = _TERM_NAMES if is_table or len(cells) > 1 else ["terms", "keywords"]
        if not {"term", *names}.isdisjoint(cells) and (is_table or at == 0 or "\t" in line):
            return [line.strip(',;\t"') for line in lines[:at]]
    return None


def _without_figures(lines: list[tuple[int, str]]) -> list[tuple[int, str, str]]:
    """Drop the ranks, scores and bullets that extractors print beside their terms."""
    texts = [_term_cell(line) for _, line in lines]
    for figure in (_SCORES, _RANK, _BULLET):
        if all(map(figure.search, texts)):
            texts = [figure.sub("", text) for text in texts]
    return [(n, text.strip(' ,;"'), "") for (n, _), text in zip(lines, texts, strict=True)]


def _term_cell(line: str) -> str:
    cells = [" ".join(cell.split()) for cell in line.split("\t") if cell.strip()]
    return next((cell for cell in cells if not re.fullmatch(_NUMBER, cell)), "".join(cells[:1]))
