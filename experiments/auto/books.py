"""The indexed books, who wrote them, and which of them may be trained on."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from esbi.books.reading import read_book
from esbi.core.book import IndexEntry, Locator
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import TaggedBook, tag_book

TEST_AUTHORS = frozenset(
    """bergson campbell esenwein fairchild gilbreth howard kinne klapper loeb luckiesh marr mills
    ogden penrose slosson smith spence strong thompson thorpe downey holsinger lebl morin""".split()
)
"""Twenty old ones drawn at random and four modern ones. Nothing may be tuned on their books."""
NOT_SHIPPED = {
    "downey": "his books are for non-commercial use only",
    "woodworth": "the Woodworth study sets AUTO against this book's index",
}
_UNCATALOGUED = (
    ("beard-us-history/16960-h.htm", "beard", 1921),
    ("darwin-descent/2300-8.txt", "darwin", 1874),
    ("darwin-origin/1228-h.htm", "darwin", 1859),
    ("dewey-how-we-think/37423-h.htm", "dewey", 1910),
    ("hailperin-os/osm-rev1.1.6.pdf", "hailperin", 2014),
    ("open-data-structures/ods-java.pdf", "morin", 2013),
    ("sicp/sicp.epub", "abelson", 1996),
    ("think-stats/thinkstats2.pdf", "downey", 2014),
    ("whitehead-mathematics/41568-pdf.pdf", "whitehead", 1911),
    ("woodworth-psychology/31382-0.txt", "woodworth", 1921),
)


@dataclass
class Title:
    folder: Path
    file: Path
    author: str
    modern: bool
    paged: bool
    """Whether the index cites page numbers that the file has."""

    @cached_property
    def index(self) -> list[IndexEntry]:
        return read_rows((self.folder / "index.tsv").read_text(encoding="utf-8"))

    def tagged(self, cache: Path) -> TaggedBook:
        return tag_book(read_book(self.file), ensure_pipeline(), cache)


def read_table(text: str) -> list[dict[str, str]]:
    return list(
        csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    )


def read_rows(tsv: str) -> list[IndexEntry]:
    """Word for word, so that the figures do not move with the reader of printed indexes."""
    return [
        IndexEntry(row["heading"], row["subheading"], (Locator(row["locators"]),))
        for row in read_table(tsv)
    ]


def titles(data: Path) -> list[Title]:
    found = []
    for file, author, year in _UNCATALOGUED:
        path = data / "books" / file
        paged = author not in ("darwin", "abelson")
        found.append(Title(path.parent, path, author, year > 1950, paged))
    shelf = data / "indexed-books"
    for row in read_table((shelf / "catalogue.tsv").read_text(encoding="utf-8")):
        author, modern = row["name"].split("-")[0], int(row["year"]) > 1950
        if "non-commercial" in row["licence"] and author not in NOT_SHIPPED:
            raise ValueError(f"{row['name']} may not be trained on: add its author to NOT_SHIPPED")
        paged = row["has_pages"] == "yes"
        found.append(Title(shelf / row["name"], shelf / row["file"], author, modern, paged))
    return found
