import re

from esbi.books.builder import BookBuilder
from esbi.books.printed_index.locators import parse_locators
from esbi.core.book import IndexEntry, Kind
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import tag_book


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


def tagged_book(text, index=()):
    return tag_book(_book(text, index), ensure_pipeline())
