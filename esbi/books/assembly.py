"""Sorts a document's paragraphs into the readable text and the index."""

import re
from collections import defaultdict
from dataclasses import replace

from esbi.books.bounds import UNBOUNDED, Bounds, keep_body
from esbi.books.builder import BookBuilder
from esbi.books.contents import strip_contents
from esbi.books.laying_out import lay_out
from esbi.books.layout_marks import CellStart
from esbi.books.line_ends import LineEnds
from esbi.books.note_marks import CITES, return_notes
from esbi.books.notes import lift_bracketed_notes
from esbi.books.paragraphs import CELL_BORDER, Anchor, Document, Fragment, PageMark, Paragraph
from esbi.books.pictures import PictureStore
from esbi.books.printed_index.entries import merge_entries
from esbi.books.printed_index.section import take_indexes
from esbi.books.titles import BIBLIOGRAPHY, NOTES, names_a_part
from esbi.core.book import Book, IndexEntry, Kind, Locator
from esbi.core.words import counted, words

_LEAST_IN_PAGES = 0.2
_CITATION = re.compile(
    r"\b(?:1[5-9]|20)\d\d\b|\b(?:pp|[Vv]ols?|[Cc]haps?|eds?)\.|\b[A-Z]\. ?[A-Z]|https?:"
)


def assemble(
    document: Document, bounds: Bounds = UNBOUNDED, store: PictureStore | None = None
) -> Book:
    paragraphs, entries, remarks = take_index(document, bounds)
    keep_body(paragraphs, bounds)
    strip_contents(paragraphs)
    _mark_sections(paragraphs)
    builder = BookBuilder()
    builder.title, builder.index, builder.remarks = (
        document.title or _title(paragraphs),
        entries,
        remarks,
    )
    line_ends = LineEnds(paragraphs)
    for paragraph in _rejoined(paragraphs):
        _write(paragraph, builder, line_ends)
    book = builder.finish()
    lay_out(book, builder.marks, store)
    _drop_false_pages(book)
    _resolve_links(book)
    _trust_links(book)
    return book


def take_index(
    document: Document, bounds: Bounds
) -> tuple[list[Paragraph], list[IndexEntry], list[str]]:
    """The paragraphs outside the index, with notes in their places; the entries; all remarks."""
    paragraphs = return_notes(lift_bracketed_notes(document.paragraphs))
    for paragraph in paragraphs:
        paragraph.write_out_shifts()
    if document.index_bounded:
        return paragraphs, merge_entries(document.entries), document.remarks
    printed, remarks = take_indexes(paragraphs, bounds)
    # An index that was printed from marks repeats them less exactly, and may be out of date.
    marked = {_wording(e) for e in document.entries if not any(at.text for at in e.locators)}
    kept = [entry for entry in printed if _wording(entry) not in marked]
    if len(marked) > len(printed) / 2:
        stale = counted(len(kept), "entry", "entries")
        remarks = [f"The printed index has {stale} that no index mark makes; the marks were used."]
        remarks, kept = remarks if kept else [], []
    return paragraphs, merge_entries([*document.entries, *kept]), document.remarks + remarks


def _title(paragraphs: list[Paragraph]) -> str:
    """The first heading, unless that only names a part of the book."""
    first = next((paragraph.line for paragraph in paragraphs if paragraph.kind is Kind.HEADING), "")
    return "" if names_a_part(first) else first


def _wording(entry: IndexEntry) -> tuple[str, ...]:
    return tuple(words(f"{entry.heading} {entry.subheading}"))


def _write(paragraph: Paragraph, builder: BookBuilder, line_ends: LineEnds) -> None:
    builder.begin(paragraph.kind, paragraph.level)
    begun = border = False
    for piece in paragraph.pieces:
        if piece is CELL_BORDER:
            border = begun
        elif isinstance(piece, Fragment):
            if piece.text.strip():
                # Without a mark between them, two cells would read as one phrase.
                if border:
                    builder.separate(" · ")
                begun, border = True, False
            text = piece.text if paragraph.kind is Kind.CODE else line_ends.mend(piece.text)
            emphasis = piece.emphasis and paragraph.kind is not Kind.HEADING
            builder.add(text, emphasis, piece.literal, piece.math)
        elif isinstance(piece, PageMark):
            builder.page(piece.label)
        elif piece.mark:
            builder.mark(piece.mark)
        else:
            builder.anchor(piece.name)


def _mark_sections(paragraphs: list[Paragraph]) -> None:
    """Give what stands under "References" or "Footnotes" its kind."""
    starts = [at for at, paragraph in enumerate(paragraphs) if _starts_section(paragraph)]
    for start, end in zip(starts, [*starts[1:], len(paragraphs)], strict=False):
        title = paragraphs[start].line
        section = [
            p
            for p in paragraphs[start + 1 : end]
            if p.line and p.kind in (Kind.PROSE, Kind.HEADING)
        ]
        if NOTES.fullmatch(title):
            kind = Kind.NOTE
            if not any(paragraph.line for paragraph in paragraphs[start + 1 : end]):
                paragraphs[start] = paragraphs[start].emptied()
        # A chapter on C++ has "References" too.
        elif BIBLIOGRAPHY.fullmatch(title) and sum(map(_cites, section)) > len(section) / 2:
            kind = Kind.BIBLIOGRAPHY
        else:
            continue
        for paragraph in section:
            paragraph.kind, paragraph.level = kind, 0


def _starts_section(paragraph: Paragraph) -> bool:
    if paragraph.kind is Kind.HEADING:
        return not (
            paragraph.guessed and "," in paragraph.line and _CITATION.search(paragraph.line)
        )
    return paragraph.ends_file or (
        len(paragraph.line) < 60 and bool(BIBLIOGRAPHY.fullmatch(paragraph.line))
    )


def _cites(paragraph: Paragraph) -> bool:
    titles = (
        piece.text for piece in paragraph.pieces if isinstance(piece, Fragment) and piece.emphasis
    )
    return bool(_CITATION.search(paragraph.line)) or any(
        " " in t and t[0].isupper() for t in titles
    )


def _rejoined(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Mend paragraphs that a page break, a picture or a note parted in mid-sentence."""
    joined: list[Paragraph] = []
    between: list[Paragraph] = []
    unfinished: Paragraph | None = None
    for paragraph in paragraphs:
        if not paragraph.line or paragraph.kind is Kind.NOTE:
            between.append(paragraph)
            continue
        is_prose = paragraph.kind is Kind.PROSE and not _is_in_table(paragraph)
        marks = [m for p in between if not p.line for m in p.pieces if not isinstance(m, Fragment)]
        notes = [p for p in between if p.line]
        parted = notes or any(isinstance(p, PageMark) for p in [*marks, *paragraph.pieces[:2]])
        if unfinished and is_prose and paragraph.line[0].islower() and parted:
            _append(unfinished, marks, paragraph)
            joined += notes
        else:
            unfinished = replace(paragraph, pieces=list(paragraph.pieces))
            joined += [*between, unfinished]
        if not (is_prose and (paragraph.line[-1].isalnum() or paragraph.line[-1] in ",;-")):
            unfinished = None
        between = []
    return joined + between


def _is_in_table(paragraph: Paragraph) -> bool:
    marks = (piece.mark for piece in paragraph.pieces if isinstance(piece, Anchor))
    return any(isinstance(mark, CellStart) for mark in marks)


def _append(paragraph: Paragraph, marks: list[PageMark | Anchor], rest: Paragraph) -> None:
    pieces = list(rest.pieces)
    while isinstance(closing := paragraph.pieces[-1], Anchor) and closing.mark:
        marks = [closing, *marks]
        paragraph.pieces.pop()
    while isinstance(opening := pieces[0], Anchor) and opening.mark:
        marks = [*marks, opening]
        pieces.pop(0)
    last, first = paragraph.pieces[-1], pieces[0]
    if isinstance(last, Fragment) and isinstance(first, Fragment) and last.text.endswith("-"):
        # The page turned inside a word, whose second half goes back to join the first.
        half, space, others = first.text.lstrip().partition(" ")
        paragraph.pieces[-1] = last._replace(text=f"{last.text}\n{half}")
        pieces[0] = first._replace(text=space + others)
    paragraph.pieces += [*marks, Fragment(" "), *pieces]


def _drop_false_pages(book: Book) -> None:
    """A stray form feed or a few ids make no pages, if nearly all of the text is in long ones."""
    lengths = [end - page.start for page, end in book.printed_spans]
    longest = book.longest_page
    in_pages = sum(length for length in lengths if length <= longest)
    if any(length > longest for length in lengths) and in_pages < _LEAST_IN_PAGES * len(book.text):
        book.printed_pages = []
        book.remarks.append(
            "The file marks too few pages, so its text was divided into numbered stretches."
        )


def _resolve_links(book: Book) -> None:
    """A link to a file that the book lacks leads to its id, if only one element has that."""
    lost = {at.anchor for e in book.index for at in e.locators} - book.anchors.keys() - {""}
    by_id: defaultdict[str, list[int]] = defaultdict(list)
    for name, offset in book.anchors.items() if lost else ():
        if not name.startswith(CITES):
            by_id[name.partition("#")[2]].append(offset)
    for name in lost:
        if "#" in name and len(found := by_id[name.partition("#")[2]]) == 1:
            book.anchors[name] = found[0]


def _trust_links(book: Book) -> None:
    """Some e-books number an entry's links 1, 2, 3. Those numbers are not pages."""
    numbers = (
        {page.label: number for number, page in enumerate(book.pages)} if book.printed_pages else {}
    )

    def misleads(locator: Locator) -> bool:
        return abs(book.page_at(book.anchors[locator.anchor]) - numbers[locator.first]) > 1

    def is_checkable(locator: Locator) -> bool:
        return locator.first in numbers and locator.anchor in book.anchors

    linked = [at for entry in book.index for at in entry.locators if is_checkable(at)]
    if sum(map(misleads, linked)) > len(linked) / 2:
        book.index = [
            replace(
                e,
                locators=tuple(
                    Locator("", anchor=at.anchor) if at.anchor else at for at in e.locators
                ),
            )
            for e in book.index
        ]
