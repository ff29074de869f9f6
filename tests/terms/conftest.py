import re
from pathlib import Path

import pytest

from esbi.books.builder import BookBuilder
from esbi.books.locators import parse_locators
from esbi.core.book import IndexEntry, Kind
from esbi.study.settings import TermSettings
from esbi.terms.material import make_material
from esbi.terms.pipeline import ensure_pipeline
from esbi.terms.tagging import tag_book


def _book(text, index=()):
    """A passage a line. "# " opens a heading, "> " code, "@ " a reference; {12} starts a page,
    <name> is an anchor and `this` a literal. An entry is "heading|sub-entry|locators|see"."""
    builder = BookBuilder()
    kinds = {"# ": Kind.HEADING, "> ": Kind.CODE, "@ ": Kind.BIBLIOGRAPHY}
    for line in map(str.strip, text.strip().splitlines()):
        builder.begin(kinds.get(line[:2], Kind.PROSE))
        for part in re.split(r"(\{\w+\}|<\w+>|`[^`]*`)", line[2:] if line[:2] in kinds else line):
            if part[:1] in ("{", "<"):
                (builder.page if part[0] == "{" else builder.anchor)(part[1:-1])
            else:
                builder.add(part.strip("`"), literal=part[:1] == "`")
    for entry in index:
        if isinstance(entry, str):
            heading, sub, locators, see = (*entry.split("|"), "", "", "")[:4]
            entry = IndexEntry(heading, sub, parse_locators(locators), (see,) if see else ())
        builder.index.append(entry)
    return builder.finish()


class Made:
    def __init__(self, material, account):
        self.material, self.account = material, account
        self.terms = {term.text: term for term in material.terms}

    def ranked(self, source):
        terms = [term for term in self.material.terms if source in term.ranks]
        return [term.text for term in sorted(terms, key=lambda term: term.ranks[source])]

    def pages(self, text):
        return self.material.pages(list(self.terms).index(text))

    def contexts(self, text, source=None):
        places = self.material.contexts([list(self.terms).index(text)], source and [source])
        spans = map(self.material.sentence_at, places)
        return [self.material.book.text[start:end] for start, end in spans]

    def findings(self, kind):
        return [(finding.entry, finding.detail) for finding in self.account.of_kind(kind)]


@pytest.fixture(scope="session")
def tag():
    return lambda text, index=(): tag_book(_book(text, index), ensure_pipeline())


@pytest.fixture(scope="session")
def make(tag):
    def make(text, sources, index=(), corrections=(), folder=Path(), **settings):
        settings = TermSettings(sources=sources.split(), **settings)
        return Made(*make_material(tag(text, index), settings, folder, list(corrections)))

    return make
