"""The books that the wording model is trained and tested on, found by their folders' names."""

import csv
from pathlib import Path

from esbi.books.reading import read_book
from esbi.core.book import Book, IndexEntry, Passage
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import TaggedBook, tag_book
from esbi.terms.placing import Placer
from esbi.terms.sources.human.locating import Locating
from esbi.terms.sources.human.natural_order.features import Entry

_NOT_HTML = {
    "advanced-linux-programming": "alp.pdf",
    "black-pharo-by-example": "PBE1.tex",
    "darwin-descent": "2300-8.txt",
    "hailperin-os": "osm-rev1.1.6.pdf",
    "hdf4-guide": "docx",
    "lessig-free-culture": "freeculture-original.pdf",
    "linux-device-drivers": "pdf",
    "open-data-structures": "ods-java.pdf",
    "sundstrom-reasoning": "html",
    "whitehead-mathematics": "41568-pdf.pdf",
    "woodworth-psychology": "31382-0.txt",
}


def author(name: str) -> str:
    return name.partition("-")[0]


def _read(data: Path, name: str) -> Book:
    with (data / "indexed-books" / "catalogue.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        if listed := [row["file"] for row in rows if row["name"] == name]:
            return read_book(data / "indexed-books" / listed[0])
    [folder] = data.glob(f"*books/{name}")
    return read_book(folder / _NOT_HTML[name] if name in _NOT_HTML else next(folder.glob("*.htm")))


def load(data: Path, name: str, cache: Path) -> TaggedBook:
    return tag_book(_read(data, name), ensure_pipeline(), cache)


def without_text(index: list[IndexEntry], cache: Path) -> TaggedBook:
    """An index whose book has none of its words, so that only what English shows is left."""
    text = "This is all."
    return tag_book(Book("", text, [Passage(0, len(text))], index=index), ensure_pipeline(), cache)


def entries(tagged: TaggedBook) -> list[Entry]:
    locating = Locating(tagged, Placer(tagged))
    return [Entry.of(entry, locating.all_cited(entry)) for entry in tagged.book.index]
