"""The ten indexed books, each in two or three forms, described as the indexer would see them."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from esbi.books.reading import read_book
from esbi.core.book import Book
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import tag_book
from esbi.terms.evaluation import HumanIndex
from esbi.terms.sources.auto.features import Described, heading_features
from esbi.terms.sources.auto.keys import Key, phrase_key
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.model import as_rows
from esbi.terms.sources.auto.ranking import describe
from esbi.terms.sources.auto.text import key_code

PLAIN = "text.txt"
NEAR_MISS = 0.3
"""The target for a phrase that only opens a heading, or that is a sub-entry."""


class Title(NamedTuple):
    folder: str
    author: str
    original: str
    """The file that the book was published as."""
    source: str = ""
    """Its LaTeX, if that is complete, which is one more form to train on."""


TITLES = (
    Title("beard-us-history", "Beard", "16960-h.htm"),
    Title("darwin-descent", "Darwin", "2300-8.txt"),
    Title("darwin-origin", "Darwin", "1228-h.htm"),
    Title("dewey-how-we-think", "Dewey", "37423-h.htm"),
    Title("hailperin-os", "Hailperin", "osm-rev1.1.6.pdf", "os-book.tex"),
    Title("open-data-structures", "Morin", "ods-java.pdf"),
    Title("sicp", "Abelson", "sicp.epub"),
    Title("think-stats", "Downey", "thinkstats2.pdf", "book.tex"),
    Title("whitehead-mathematics", "Whitehead", "41568-pdf.pdf", "41568-t.tex"),
    Title("woodworth-psychology", "Woodworth", "31382-0.txt"),
)


@dataclass
class Example:
    """One form of one book."""

    title: Title
    path: Path
    book: Book
    described: Described
    rows: list[dict[str, str]]
    """Of its index.tsv."""

    @property
    def plain(self) -> bool:
        return self.path.name == PLAIN

    @cached_property
    def headings(self) -> set[Key]:
        return _keys(row["heading"] for row in self.rows)

    @cached_property
    def features(self) -> Floats:
        return np.ascontiguousarray(as_rows(heading_features(self.described)))

    @cached_property
    def keys(self) -> dict[int, Key]:
        """The human heading of each candidate that is one."""
        found = self.described.found
        wanted = {key_code(key): key for key in self.headings}
        codes = found.codes.tolist()
        for row, person in found.persons.items():
            codes[row] = key_code(phrase_key(person.natural))
        return {row: wanted[code] for row, code in enumerate(codes) if code in wanted}

    @cached_property
    def targets(self) -> Floats:
        found = self.described.found
        leads = _keys(row["heading"].split(",")[0] for row in self.rows)
        others = _keys(f"{row['heading']} {row['subheading']}" for row in self.rows)
        others |= _keys(row["see"].removeprefix("also ") for row in self.rows)
        near = np.isin(found.codes, [key_code(key) for key in leads | others])
        for row, person in found.persons.items():
            near[row] = phrase_key(person.surname) in leads
        targets = (near * NEAR_MISS).astype(np.float32)
        targets[list(self.keys)] = 1
        return targets

    @cached_property
    def cited(self) -> dict[Key, set[int]]:
        """The pages that the human index gives, if this form has printed pages."""
        return HumanIndex(self.book).pages if self.book.printed_pages else {}


def _keys(phrases: Iterable[str]) -> set[Key]:
    return set(filter(None, map(phrase_key, phrases)))


def load_examples(data: Path, cache: Path) -> list[Example]:
    examples = []
    for title in TITLES:
        folder = data / "books" / title.folder
        with (folder / "index.tsv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        for name in filter(None, (PLAIN, title.original, title.source)):
            book = read_book(folder / name)
            described = describe(tag_book(book, ensure_pipeline(), cache))
            examples.append(Example(title, folder / name, book, described, rows))
    return examples
