"""PDF with a text layer.

- Up to four columns are read in order. Running heads, page numbers, margin numbers, a printer's
  slugs, footnote marks, the labels inside drawings and text that cannot be seen are dropped.
- Pages take the numbers printed on them; the file's own labels are used where they agree, or where
  no numbers are printed. A reflowed book with marks such as "[Pg 12]" takes its pages from those.
- Paragraphs are joined across pages. Footnotes, side notes and captions stay on their own page.
- Headings, emphasis, code and formulas are told by their fonts.
- A line-end hyphen is kept or dropped as the book spells the word elsewhere, or else by an English
  word list.
- A scan with no text and an encrypted or cut-off file are refused. Pages that are only a picture
  are named in the remarks.

The limits are in `extract`: MAX_PAGES and MAX_PAGE_CHARACTERS.
"""

import re
from collections import Counter
from pathlib import Path

from esbi.books.formats.book_file import BookFile
from esbi.books.formats.pdf.columns import in_reading_order
from esbi.books.formats.pdf.extract import Extract, PrintedText, extract_text
from esbi.books.formats.pdf.flow import join_paragraphs
from esbi.books.formats.pdf.fonts import Font
from esbi.books.formats.pdf.furniture import strip_furniture
from esbi.books.formats.pdf.hyphens import Hyphens
from esbi.books.formats.pdf.index import take_bounded_index, take_index
from esbi.books.formats.pdf.line_groups import Body, group_lines
from esbi.books.formats.pdf.lines import line_parts
from esbi.books.formats.pdf.margin_numbers import without_margin_numbers
from esbi.books.formats.pdf.original_pages import renumber, take_page_marks
from esbi.books.formats.pdf.sheets import printed_file
from esbi.books.formats.pdf.wording import Writer
from esbi.books.legibility import word_share
from esbi.books.paragraphs import Document
from esbi.core.errors import BookError

_OCR = "Run it through OCR (for example with OCRmyPDF), or use the book in another format."
_FILE_NAME = re.compile(
    r"(?i)\.[a-z]{3,4}$|^\S*\.\d+$|^\(?(?:untitled|anonymous)\)?$|^about:blank$"
)
_PICTURE_PAGES_NAMED = 20
_SAMPLE_CHARACTERS = 200


def read_pdf(file: BookFile) -> Document:
    content = extract_text(file.path, file.progress)
    _refuse_unreadable(content, file.path)
    page_texts = without_margin_numbers(_without_drawings(content.pages))
    font, size = _body_type(page_texts)
    pages = [line_parts(printed_texts, number) for number, printed_texts in enumerate(page_texts)]
    own_labels = strip_furniture(pages, content.labels, size)
    labels = own_labels or [str(number) for number in range(1, len(pages) + 1)]
    turns = take_page_marks(pages)
    lines = every_line = in_reading_order(pages, size)
    body, hyphens = Body(lines, font, size), Hyphens([line.text for line in lines])
    if file.bounds.index_starts or file.bounds.index_ends:
        bounded = take_bounded_index(lines, body, hyphens, labels, file.bounds)
        lines, entries, remarks = bounded or (lines, [], [])
    else:
        bounded = None
        lines, entries, remarks = take_index(lines, body, hyphens)
    remarks += _picture_remarks(content, labels)
    groups = join_paragraphs(group_lines(lines, body))
    index_lines = set(every_line).difference(lines)
    parts = [*(group.lines for group in groups), [a for a in every_line if a in index_lines]]
    # A reflowed book's sheets are not the pages that its index cites.
    printed = None if turns else printed_file(file.path, content, parts)
    if turns:
        labels = renumber([line for group in groups for line in group.lines], turns)
    paragraphs = Writer(labels, body, hyphens, printed).write(groups)
    title = "" if _FILE_NAME.search(content.title) else content.title.strip()
    document = Document(paragraphs, title, entries, remarks, index_bounded=bounded is not None)
    document.pages_counted = not (own_labels or turns)
    return document


def _refuse_unreadable(content: Extract, path: Path) -> None:
    text = " ".join(printed.text for printed_texts in content.pages for printed in printed_texts)
    if len(content.pictures) > len(content.pages) / 2:
        raise BookError("The PDF is a scan: its pages are pictures, with no text.", _OCR, path)
    if not text.strip():
        raise BookError("The PDF has no text.", f"If it is a scan: {_OCR}", path)
    step = max(len(text) // 100, _SAMPLE_CHARACTERS)
    sample = " ".join(text[at : at + _SAMPLE_CHARACTERS] for at in range(0, len(text), step))
    unknown = len(re.findall("[\ue000-\uf8ff\ufffd]", sample))
    if unknown > len(sample) / 3 or (len(sample) > _SAMPLE_CHARACTERS and word_share(sample) < 0.3):
        problem = "The PDF has no usable text: its fonts do not say which letters they draw."
        raise BookError(problem, _OCR, path)


def _picture_remarks(content: Extract, labels: list[str]) -> list[str]:
    if not content.pictures:
        return []
    names = ", ".join(labels[page] for page in content.pictures[:_PICTURE_PAGES_NAMED])
    more = len(content.pictures) - _PICTURE_PAGES_NAMED
    return [f"These pages are pictures with no text: {names}{f' and {more} more' * (more > 0)}."]


def _without_drawings(pages: list[list[PrintedText]]) -> list[list[PrintedText]]:
    """Drop the labels in drawings. A whole page that was placed as a drawing is kept."""

    def is_text(printed_texts: list[PrintedText]) -> bool:
        placed = sum(len(printed.text) for printed in printed_texts if printed.embedded)
        return (
            placed
            > 10 * sum(len(printed.text) for printed in printed_texts if not printed.embedded) + 500
        )

    if sum(map(is_text, pages)) > len(pages) / 3 or all(r.embedded for p in pages for r in p):
        return pages
    return [
        printed_texts if is_text(printed_texts) else [r for r in printed_texts if not r.embedded]
        for printed_texts in pages
    ]


def _body_type(pages: list[list[PrintedText]]) -> tuple[Font, float]:
    """The font and size of most of the text. In a typescript, fixed pitch does not mean code."""
    letters: Counter[tuple[Font, float]] = Counter()
    for printed_texts in pages:
        for printed in printed_texts:
            letters[printed.font, printed.size] += len(printed.text)
    if sum(count for (font, _), count in letters.items() if font.fixed) > 0.8 * letters.total():
        for font, _ in letters:
            font.fixed = False
    return max(letters, key=lambda found: (not found[0].fixed, letters[found]))
