"""An index as a table, with the columns heading, subheading, locators and see."""

import re
from collections.abc import Iterable
from pathlib import Path

from esbi.books.cross_references import split_targets
from esbi.books.index_lines import SEE
from esbi.books.locators import parse_locators, split_locators
from esbi.books.printed_index import merge_entries
from esbi.core.book import IndexEntry
from esbi.core.errors import BookError
from esbi.core.files import read_text
from esbi.core.tables import Row, for_spreadsheet, from_spreadsheet, read_table

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_HEADER = ("heading", "subheading", "locators", "see")
_COLUMNS = {
    "heading": ("headings", "main heading", "term", "terms", "index term", "entry", "main entry", "index entry", "subject", "topic", "keyword", "headword", "level 1"),
    "subheading": ("subheadings", "subentry", "subterm", "subtopic", "level 2"),
    "subsubheading": ("subsubentry", "level 3"),
    "locators": ("locator", "page", "pages", "page number", "page numbers", "page no", "pp"),
    "see": ("cross reference", "cross references", "xref"),
    "see also": ("also",),
}  # fmt: skip
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\b\d{1,2}-[A-Z][a-z]{2}\b|\b[A-Z][a-z]{2}-\d\d\b|\d+/\d+/\d+")


def read_index_table(path: Path) -> tuple[list[IndexEntry], list[str]]:
    entries: list[IndexEntry] = []
    remarks: list[str] = []
    heading = ""
    for row in _own_rows(path) or read_table(path, _COLUMNS, ["heading"]).rows:
        # People leave the heading out of the rows that repeat it.
        heading = " ".join(row["heading"].split()) or heading
        if not heading:
            raise BookError("The first entry has no heading.", "Give it one.", path, row.line)
        if date := _DATE.search(row["locators"]):
            problem = f"A spreadsheet has turned a range of pages into the date “{date[0]}”."
            raise BookError(
                problem, "Format the column as text, and type the pages again.", path, row.line
            )
        entry = _entry(heading, row)
        entries.append(entry)
        remarks += [
            f"Line {row.line}: the locator “{locator.text}” of “{heading}” names no page."
            for locator in entry.locators
            if not locator.first
        ]
    parents = {entry.heading for entry in entries if entry.subheading}
    kept = (
        e
        for e in entries
        if e.subheading or e.locators or e.see or e.see_also or e.heading not in parents
    )
    return split_targets(merge_entries(kept)), remarks


def index_as_tsv(entries: Iterable[IndexEntry]) -> str:
    rows = [_HEADER]
    for entry in entries:
        locators = ", ".join(locator.text for locator in entry.locators if locator.text)
        also = f"also {_listed(entry.see_also)}" if entry.see_also else ""
        see = "; ".join(filter(None, (_listed(entry.see), also)))
        rows.append((entry.heading, entry.subheading, locators, see))
    return "".join(
        "\t".join(for_spreadsheet(" ".join(cell.split())) for cell in row) + "\n" for row in rows
    )


def _listed(targets: tuple[str, ...]) -> str:
    return ("; " if any("," in target for target in targets) else ", ").join(targets)


def _own_rows(path: Path) -> list[Row]:
    """The rows of a file as `index_as_tsv` writes it, in which a quotation mark is only text."""
    lines = read_text(path).split("\n") if path.suffix.lower() == ".tsv" else [""]
    if tuple(lines[0].split("\t")) != _HEADER or any(
        '""' in line or line.count("\t") > 3 for line in lines
    ):
        return []
    rows = [line.split("\t") for line in lines]
    # A spreadsheet that saved the file has put quotes round the cells with commas.
    if any(re.fullmatch(r'".*"', cell) for row in rows for cell in row[2:3]):
        return []
    return [
        Row(
            number,
            {
                name: from_spreadsheet(cell.strip())
                for name, cell in zip(_HEADER, row, strict=False)
            },
        )
        for number, row in enumerate(rows[1:], 2)
        if "".join(row).strip()
    ]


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
    if list(row.cells) == ["heading"]:
        heading, locators = split_locators(heading)
    targets: tuple[list[str], list[str]] = ([], [])
    also = False
    for reference in f"{references};also {row['see also']}".split(";"):
        cue = re.match(r"\s*(?:see\b\s*)?(?:(also\b|cf\.)\s*)?", reference, re.IGNORECASE)
        also = also or bool(cue and cue[1])
        if target := reference[cue.end() if cue else 0 :].strip():
            targets[also].append(target)
    return IndexEntry(heading, subheading, locators, tuple(targets[0]), tuple(targets[1]))
