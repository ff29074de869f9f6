"""Printed page numbers in plain text: {12}, [Pg 12], form feeds."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from esbi.books.paragraphs import Fragment, PageMark, Paragraph, Piece
from esbi.core.book import Kind

_LABEL = r"(\d{1,4}|[ivxl]{1,7})"
NAMED_MARK = re.compile(rf"[\[{{<] ?(?i:pg|page|p)\.? ?{_LABEL}[\]}}>]")
_RULED_MARK = re.compile(rf"(?m)^ *+[-=]{{2,}}+ ?(?i:page) {_LABEL} ?[-=]{{2,}}+ *+$")
_BRACES = re.compile(rf"(?<![\^_\\}}])\{{ ?{_LABEL} ?\}}")
_REMARK_ON_PAGES = re.compile(r"(?m)^\{[a-z]+ \d+[^{}\n]*\}$")
_BRACKETS = re.compile(r"\[(\d{1,4})\]")
_MARK = re.compile("\x00([^\x00]*)\x00")
_FOLIO = re.compile(
    rf"[-–\[ ]{{0,2}}(?i:page )?{_LABEL}[-–\] ]{{0,2}}"
    r"|(\d{1,4}) {2,}+\D.*|\D.*\S {2,}+(\d{1,4})"
)
_ROMAN_DIGITS = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_SHORTEST_PAGE, _LONGEST_PAGE = 300, 20_000


def mark_pages(text: str) -> str:
    """The text with its page numbers, whatever their style, as marks for `split_marks`."""
    text = text.replace("\x00", "")
    if style := mark_style(text):
        text = _REMARK_ON_PAGES.sub("", text) if style is _BRACES else text
        return style.sub(lambda mark: _mark(mark[1]), text.replace("\f", "\n"))
    return _mark_form_feeds(text) if "\f" in text.strip() else text.replace("\f", "\n")


def mark_style(text: str) -> re.Pattern[str] | None:
    """The pattern of the numbers that count up through the text as pages do."""
    for style in (NAMED_MARK, _RULED_MARK, _BRACES, _BRACKETS):
        marks = list(style.finditer(text))
        numbered = [mark for mark in marks if mark[1].isdecimal()]
        steps = [int(after[1]) - int(before[1]) for before, after in pairwise(numbered)]
        if not marks or sum(0 < step <= 20 for step in steps) < 0.65 * len(steps):
            continue
        if len(text) > _LONGEST_PAGE * len(marks):
            continue
        if style in (NAMED_MARK, _RULED_MARK):
            return style
        # A note's number occurs twice: in the text, and at the note.
        if len({mark[1] for mark in numbered}) < 0.8 * len(numbered):
            continue
        if not steps:
            alone = re.search(rf"(?m)^{re.escape(marks[0][0])}$", text)
            return style if alone and style is _BRACES else None
        gaps = [after.start() - before.end() for before, after in pairwise(numbered)]
        # Pages are about equally long; citations come where they are needed.
        usual = median(gaps)
        even = sum(0.7 * usual < gap < 1.3 * usual for gap in gaps) > 0.7 * len(gaps)
        if style is _BRACES or (len(steps) >= 10 and usual >= _SHORTEST_PAGE and even):
            return style
    return None


def split_printed_marks(paragraphs: list[Paragraph]) -> None:
    """Find page numbers in the text of a format that could have marked them up, but has not."""
    marked = any(
        isinstance(piece, PageMark) for paragraph in paragraphs for piece in paragraph.pieces
    )
    prose = [
        paragraph for paragraph in paragraphs if paragraph.kind not in (Kind.CODE, Kind.FORMULA)
    ]
    style = mark_style("\n".join(paragraph.text for paragraph in prose))
    if style is None or (marked and style is not NAMED_MARK):
        return
    for paragraph in prose:
        if style.search(paragraph.text):
            pieces: list[Piece] = []
            for piece in paragraph.pieces:
                if isinstance(piece, Fragment) and not piece.literal and style.search(piece.text):
                    text = style.sub(lambda mark: "" if marked else _mark(mark[1]), piece.text)
                    pieces += split_marks(piece._replace(text=text))
                else:
                    pieces.append(piece)
            paragraph.set_pieces(pieces)


def roman(value: int) -> str:
    numeral = ""
    for digits, worth in _ROMAN_DIGITS.items():
        numeral, value = numeral + digits * (value // worth), value % worth
    return numeral


ROMAN_VALUES = {roman(value): value for value in range(1, 400)}


def split_marks(fragment: Fragment) -> list[Piece]:
    """The fragment, parted at the marks that `mark_pages` left in it."""
    if "\x00" not in fragment.text:
        return [fragment]
    parts = enumerate(_MARK.split(fragment.text))
    return [
        PageMark(part) if at % 2 else fragment._replace(text=part) for at, part in parts if part
    ]


def without_marks(text: str) -> str:
    return _MARK.sub("", text) if "\x00" in text else text


def only_marks(text: str) -> str:
    return "".join(map(_mark, _MARK.findall(text)))


def _mark(label: str) -> str:
    return f"\x00{label}\x00"


def _mark_form_feeds(text: str) -> str:
    """Pages take the numbers printed at their heads or feet, and lose their running heads."""
    pages = [page.strip("\n").rstrip().split("\n") for page in text.split("\f")]
    folios = [{end: _folio(page[end]) for end in (0, -1)} for page in pages]
    offsets = Counter(
        int(folio) - number
        for number, ends in enumerate(folios)
        for folio in set(ends.values())
        if folio.isdecimal()
    )
    heads = Counter(page[0].strip() for page in pages if len(page) > 1)
    agreed = [offset for offset, count in offsets.most_common() if count >= min(3, len(pages) - 1)]
    offset = agreed[0] if agreed else 1
    marked = []
    for number, (page, ends) in enumerate(zip(pages, folios, strict=True)):
        label = ""
        for end, folio in ends.items():
            fits = int(folio) - number in agreed[:20] if folio.isdecimal() else number + offset < 1
            if folio and fits and not label:
                label, page[end] = folio, ""
                offset = int(folio) - number if folio.isdecimal() else offset
        if heads[page[0].strip()] >= 3 and len(page[0].strip()) < 80 and not page[0].endswith("."):
            page[0] = ""
        label = label or (str(number + offset) if number + offset > 0 else f"front {number + 1}")
        marked.append(f"{_mark(label)}\n\n" + "\n".join(page))
    return "\n\n".join(marked)


def _folio(line: str) -> str:
    match = _FOLIO.fullmatch(line.strip()[:200])
    return next(filter(None, match.groups())) if match else ""
