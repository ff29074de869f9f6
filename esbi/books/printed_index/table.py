"""An index as a table, with the columns heading, subheading, locators and see."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from esbi.books.printed_index.cross_references import split_targets
from esbi.books.printed_index.entries import IndexLine, merge_entries, parse_index
from esbi.books.printed_index.lines import SEE
from esbi.books.printed_index.locators import parse_locator, parse_locators
from esbi.core.book import Book, IndexEntry, Locator
from esbi.core.cells import typed_pages
from esbi.core.errors import BookError
from esbi.core.files import read_text, write_text
from esbi.core.tables import Row, for_spreadsheet, read_table, write_table

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_HEADER = ("heading", "subheading", "locators", "see")
_COLUMNS = {
    "heading": (
        *("headings", "main heading", "term", "terms", "index term", "entry", "main entry"),
        *("index entry", "subject", "topic", "keyword", "headword", "level 1"),
    ),
    "subheading": ("subheadings", "subentry", "subterm", "subtopic", "level 2"),
    "subsubheading": ("subsubentry", "level 3"),
    "locators": ("locator", "page", "pages", "page number", "page numbers", "page no", "pp"),
    "see": ("cross reference", "cross references", "xref"),
    "see also": ("also",),
}
_SAVED_AS_TEXT = re.compile(rb"\W{0,3}(?:heading|term|entry)\t[a-z]", re.IGNORECASE)
_QUOTED = re.compile(r'"(?>(?:[^"]++|"")*)"')
_CELL_OF_LINES = re.compile(r'[\t\n]"[^"\t\n]*+\n[^"\t]*+"(?=[\t\n]|$)')
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\b\d{1,2}-[A-Z][a-z]{2}\b|\b[A-Z][a-z]{2}-\d\d\b|\d+/\d+/\d+")


def is_table(path: Path) -> bool:
    """By its name, or by the header of a table that was saved as text."""
    if path.suffix.lower() == ".txt" and path.is_file():
        with path.open("rb") as file:
            return bool(_SAVED_AS_TEXT.match(file.read(100).replace(b"\0", b"")))
    return path.suffix.lower() in TABLE_SUFFIXES


def read_index_table(path: Path) -> tuple[list[IndexEntry], list[str]]:
    table = read_table(
        path, _COLUMNS, ["heading"], hidden_rows=False, quoted=not _is_as_printed(path)
    )
    rows, remarks = table.rows, table.remarks
    if table.columns == ["heading"]:
        entries, unread = parse_index(IndexLine(row["heading"]) for row in rows)
        return entries, remarks + unread
    entries = []
    if _ends_in_a_total(rows):
        remarks.append(f"Line {rows.pop().line} is the table's total, and is no entry.")
    heading = ""
    for row in rows:
        # People leave the heading out of the rows that repeat it.
        heading = " ".join(row["heading"].split()) or heading
        if not heading:
            raise BookError("The first entry has no heading.", "Give it one.", path, row.line)
        row.cells["locators"] = typed_pages(row["locators"]) or row["locators"]
        if date := _DATE.search(row["locators"]):
            problem = f"A spreadsheet has turned a range of pages into the date “{date[0]}”."
            remedy = "Format the column as text, and type the pages again."
            raise BookError(problem, remedy, path, row.line)
        entries.append(_entry(heading, row))
        remarks += [
            f"Line {row.line}: the locator “{locator.text}” of “{heading}” names no page."
            for locator in entries[-1].locators
            if not locator.first
        ]
    parents = {entry.heading for entry in entries if entry.subheading}
    kept = (e for e in entries if e != IndexEntry(e.heading) or e.heading not in parents)
    return split_targets(merge_entries(kept)), remarks


def _ends_in_a_total(rows: list[Row]) -> bool:
    """An index may end in an entry "Total", but its page is not the sum of the others."""
    if len(rows) < 3 or rows[-1]["heading"].lower().rstrip("s:") != "total" or rows[-1]["see"]:
        return False
    *pages, last = (row["locators"] for row in rows)
    return last in ("", str(sum(int(page) for page in pages if re.fullmatch(r"\d{1,5}", page))))


def with_pages(book: Book) -> list[IndexEntry]:
    """The book's index, with the printed pages that its marks stand on."""

    def paged(locator: Locator) -> Locator:
        if locator.text or not book.printed_pages or locator.anchor not in book.anchors:
            return locator
        ends = (book.anchors.get(name) for name in (locator.anchor, locator.end_anchor))
        labels = list(dict.fromkeys(book.label_at(at) for at in ends if at is not None))
        return (parse_locator("-".join(labels)) or locator)._replace(anchor=locator.anchor)

    return [replace(entry, locators=tuple(map(paged, entry.locators))) for entry in book.index]


def index_as_tsv(entries: Iterable[IndexEntry]) -> str:
    return "".join(
        "\t".join(map(for_spreadsheet, row)) + "\n" for row in [_HEADER, *_rows(entries)]
    )


def write_index(path: Path, entries: Iterable[IndexEntry]) -> None:
    """As CSV or XLSX if the name says so, and else as it is printed."""
    if path.suffix.lower() in (".csv", ".xlsx"):
        write_table(path, _HEADER, _rows(entries))
    else:
        write_text(path, index_as_tsv(entries))


def _rows(entries: Iterable[IndexEntry]) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = []
    for entry in entries:
        locators = ", ".join(dict.fromkeys(at.text for at in entry.locators if at.text))
        also = f"also {_listed(entry.see_also)}" if entry.see_also else ""
        see = "; ".join(filter(None, (_listed(entry.see), also)))
        rows.append(
            [" ".join(cell.split()) for cell in (entry.heading, entry.subheading, locators, see)]
        )
    return rows


def _listed(targets: tuple[str, ...]) -> str:
    return ("; " if any("," in target for target in targets) else ", ").join(targets)


def _is_as_printed(path: Path) -> bool:
    """Whether it is as `index_as_tsv` writes it, with quotation marks that are only text."""
    text = read_text(path) if path.suffix.lower() in (".tsv", ".txt") else ""
    if text.partition("\n")[0] != "\t".join(_HEADER) or _CELL_OF_LINES.search(text):
        return False
    # A spreadsheet that saves it again puts quotes round the cells with commas or quotes.
    delicate = [cell for cell in re.split("[\t\n]", text) if '"' in cell]
    return not all(_QUOTED.fullmatch(cell) and re.search('[,"]', cell[1:-1]) for cell in delicate)


def _entry(heading: str, row: Row) -> IndexEntry:
    subheading = " ".join(
        ", ".join(filter(None, (row["subheading"], row["subsubheading"]))).split()
    )
    listed, references = row["locators"].replace("\n", ", "), row["see"]
    if see := SEE.search(listed):
        listed, references = (
            listed[: see.start()].rstrip(". ("),
            f"{listed[see.start() :]};{references}",
        )
    locators = parse_locators(listed)
    targets: tuple[list[str], list[str]] = ([], [])
    also = False
    for reference in f"{references};also {row['see also']}".split(";"):
        cue = re.match(r"\s*(?:see\b\s*)?(?:(also\b|cf\.)\s*)?", reference, re.IGNORECASE)
        also = also or bool(cue and cue[1])
        if target := reference[cue.end() if cue else 0 :].strip():
            targets[also].append(target)
    return IndexEntry(heading, subheading, locators, tuple(targets[0]), tuple(targets[1]))
