"""An index in filing order, as plain text and as a web page."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from esbi.core.book import Book, IndexEntry, Locator
from esbi.core.files import resource
from esbi.core.words import FUNCTION_WORDS, words
from esbi.terms.sources.auto.entry import Entry, Range

_WIDTH = 78
_EXCERPT = 110


def filing_order(text: str) -> tuple[list[str], str]:
    """Word by word, without regard to case, accents or punctuation."""
    return words(text), text


def _sub_order(entry: Entry) -> list[str]:
    """A sub-entry's opening "in" or "of the" is not filed."""
    parts = words(entry.text)
    return [word for word in parts if word not in FUNCTION_WORDS] or parts


def filed(entries: Iterable[Entry]) -> list[tuple[str, Entry]]:
    """Headings and *see* references from A to Z, each with the entry that it stands for."""
    lines = [(text, entry) for entry in entries for text in (entry.text, *entry.aliases)]
    return sorted(lines, key=lambda line: filing_order(line[0]))


def _title(entry: Entry) -> str:
    return f"{entry.text} ({entry.acronym})" if entry.acronym else entry.text


def _locator(book: Book, pages: Range, dash: str = "-") -> Locator:
    first = book.pages[pages.first].label
    last = book.pages[pages.last].label if pages.last > pages.first else ""
    return Locator(f"{first}{dash}{last}" if last else first, first, last)


def cited_rows(entries: Iterable[Entry], book: Book) -> Iterator[tuple[IndexEntry, list[Range]]]:
    """Each line in the form that a book's own index is read into, with its locators' ranges."""

    def locators(entry: Entry) -> tuple[Locator, ...]:
        return tuple(_locator(book, pages) for pages in entry.ranges)

    for text, entry in filed(entries):
        if text != entry.text:
            yield IndexEntry(text, see=(entry.text,)), []
            continue
        also = tuple(sorted(entry.see_also, key=filing_order))
        if entry.ranges or also:
            yield IndexEntry(_title(entry), locators=locators(entry), see_also=also), entry.ranges
        for sub in sorted(entry.subentries, key=_sub_order):
            yield IndexEntry(_title(entry), sub.text, locators(sub)), sub.ranges


def as_rows(entries: Iterable[Entry], book: Book) -> list[IndexEntry]:
    return [row for row, _ in cited_rows(entries, book)]


def _letter(heading: str) -> str:
    initial = "".join(words(heading))[:1].upper()
    return initial if "A" <= initial <= "Z" else "#"


def as_text(entries: Iterable[Entry], book: Book) -> str:
    blocks = []
    for _, rows in groupby(as_rows(entries, book), lambda row: _letter(row.heading)):
        lines = []
        for heading, group in groupby(rows, lambda row: row.heading):
            own, *subs = list(group)
            if own.subheading:
                own, subs = IndexEntry(heading), [own, *subs]
            lines.append(_line("", heading, own))
            lines += [_line("  ", sub.subheading, sub) for sub in subs]
        blocks.append("".join(f"{line}\n" for line in lines))
    return "\n".join(blocks)


def _line(indent: str, text: str, row: IndexEntry) -> str:
    line = ", ".join([text, *(locator.text for locator in row.locators)])
    for words_before, targets in (("See", row.see), ("See also", row.see_also)):
        if targets:
            line += f". {words_before} {'; '.join(targets)}"
    return textwrap.fill(
        line,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=" " * 6,
        break_on_hyphens=False,
        break_long_words=False,
    )


def as_html(entries: list[Entry], book: Book) -> str:
    """One file that needs nothing else. Pointing at a locator shows the words that it cites."""
    import jinja2

    def excerpt(pages: Range) -> str:
        place = pages.positions[0]
        around = book.text[max(0, place - _EXCERPT) : place + _EXCERPT]
        return f"… {' '.join(around.split()[1:-1])} …"

    source = resource("auto", "index.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template.render(
        book=book,
        letters=[
            (key, list(lines)) for key, lines in groupby(filed(entries), lambda x: _letter(x[0]))
        ],
        anchors={entry.text: f"h{number}" for number, entry in enumerate(entries)},
        title=_title,
        label=lambda pages: _locator(book, pages, "–").text,
        excerpt=excerpt,
        subentries=lambda entry: sorted(entry.subentries, key=_sub_order),
        see_also=lambda entry: sorted(entry.see_also, key=filing_order),
    )
