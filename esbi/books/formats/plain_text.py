"""Plain text, hard-wrapped or a paragraph a line, with Project Gutenberg's conventions or none."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from esbi.books.formats.archives import read_source
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.page_marks import mark_pages, only_marks, split_marks, without_marks
from esbi.books.paragraphs import Document, Fragment, Paragraph, Piece
from esbi.books.titles import BIBLIOGRAPHY, CONTENTS, INDEX, looks_like_heading, top_heading
from esbi.core.book import Kind
from esbi.core.errors import BookError
from esbi.core.files import decode
from esbi.core.shifts import Shift, shifted

_WIDEST_WRAP = 135

_OTHER_FORMATS = {b"%PDF-": "PDF", b"PK\x03\x04": "EPUB, DOCX or ZIP", b"{\\rtf": "RTF"}
_TRANSLITERATION = re.compile(
    r"\[(?:Greek|Hebrew): ([^\[\]]{1,300})\]|\[(oe|OE|ae|AE)\]|\[[=):'`^~](\w)\]"
)
_CAPTION = re.compile(r"(?i:fig\.|figure|table) ?\d[\d.]*[.:](?:—| [A-Z(])")
FORMULA = r"(?<![\w$])(?:\$\$[^$]{1,2000}+\$\$|\$[^$\s][^$]{0,300}+(?<!\s)\$(?!\d))"
_INLINE = re.compile(
    r"(?<![\w\\])_(?P<italic>[^_\s][^_]{0,2000}+)_(?!_)"
    r"|(?<![\w=<>!])=(?P<bold>[^=\s][^=]{0,300}+)(?<!\s)=(?![\w=])"
    r"|(?<![\w*])\*\*?(?P<starred>[^\W_][^*]{0,300}+)(?<!\s)\*\*?(?![\w*])"
    r"|(?<![\w+~#])[+~#](?P<marked>[^\W\d_][\w ,.'’-]{2,80}+)(?<!\s)[+~#](?![\w+~#])"
    r"|(?<!`)`(?P<code>[^`'\s][^`'\n]{0,100}+)`"
    rf"|(?P<formula>{FORMULA})"
)
_SHIFTED = re.compile(r"([\^_])(?:\{([^{}\0]{1,20})\}|(?<=[\w)]\^)(-?\d{1,3})\b)")
_KEPT_UNDERSCORE = "\uffff"
_DASH = re.compile(r"(?<=[^\s-])--(?!-)|(?<!-)--(?=\s)")
_STRAY_UNDERSCORE = re.compile(r"(?<![\w\\])_(?!_)(?!\w{0,80}_)|(?<!_)(?<![^\W_]_[^\W_])_(?!\w)")
_RULE = re.compile(r"[\s*=_~.+|-]*")
_COLUMNS = re.compile(r"\S {3,}+\S|\||\+--")
_CODE = re.compile(
    r"[{};]$|^\s*(?:def |>>> |\$ |#include|return\b|import \w|\(define )|\w\(.{0,80}\)|[=<>!]=| = "
)
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]_]{0,3}$")


def read_plain_text(file: BookFile) -> Document:
    path = file.path
    data = read_source(path)
    for signature, form in _OTHER_FORMATS.items():
        if data.startswith(signature):
            problem = f"This is not plain text but {form}."
            raise BookError(problem, "Give its name the right ending, or save it as text.", path)
    return Document(text_paragraphs(decode(data, path)))


def text_paragraphs(text: str) -> list[Paragraph]:
    text = mark_pages(_TRANSLITERATION.sub(lambda match: match[match.lastindex or 0], text))
    paragraphs = [_paragraph(raw, tight) for raw, tight in _paragraphs(text)]
    # What is taken up in small letters was the start of a sentence, not a heading.
    for paragraph, following in pairwise(
        p for p in paragraphs if p.line and p.kind is not Kind.NOTE
    ):
        if paragraph.level == 2 and following.line[0].islower() and following.kind is Kind.PROSE:
            paragraph.kind, paragraph.level = Kind.PROSE, 0
    return paragraphs


def looks_like_code(text: str) -> bool:
    """Whether most lines are those of a program, a table or a drawing."""
    lines = [line for line in text.split("\n") if line.strip()]
    return sum(bool(_COLUMNS.search(line) or _CODE.search(line)) for line in lines) * 2 > len(lines)


def _paragraphs(text: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph, and whether it follows the last with no blank line between."""
    lines = [line.rstrip() for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    if not lengths:
        return
    wrapped = sum(length for length in lengths if length > _WIDEST_WRAP) < sum(lengths) / 4
    width = lengths[len(lengths) * 9 // 10]
    groups = [list(group) for filled, group in groupby(lines, bool) if filled]
    few_blank_lines = sum(len(group) for group in groups if len(group) > 25) > len(lengths) / 2
    for group in groups:
        start = 0
        for at in range(1, len(group)):
            before, line = group[at - 1], group[at]
            if (
                not wrapped
                or _is_title(before, at - 1 == start)
                or (
                    _SENTENCE_END.search(before)
                    and _is_title(line, True)
                    and line.strip()[0].isupper()
                )
                or (few_blank_lines and _ends_paragraph(before, line, width))
            ):
                yield "\n".join(group[start:at]), start > 0
                start = at
        yield "\n".join(group[start:]), start > 0


def _is_title(line: str, first: bool) -> bool:
    """Whether the line stands apart even with no blank line beside it."""
    line = without_marks(line).strip()
    if (len(line) > 2 and not line.strip("=-")) or line.startswith("***"):
        return True
    return first and any(title.fullmatch(line) for title in (INDEX, CONTENTS, BIBLIOGRAPHY))


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    room = len(line) + len(following.lstrip().partition(" ")[0]) < 0.85 * width
    indented = following[0].isspace() and not line[0].isspace()
    return (room and not following.lstrip()[0].islower()) or (
        indented and bool(_SENTENCE_END.search(line))
    )


def _paragraph(text: str, tight: bool) -> Paragraph:
    shown = without_marks(text)
    if _RULE.fullmatch(shown):
        return Paragraph(split_marks(Fragment(only_marks(text))))
    above, _, last = text.rpartition("\n")
    if above and "\n" not in above and len(last) > 2 and not last.strip("=- "):
        return Paragraph(
            _pieces(above), Kind.HEADING, 1 if "=" in last else 2, tight=tight, guessed=True
        )
    if "\n" in shown and (shown[0].isspace() or _COLUMNS.search(shown)) and looks_like_code(shown):
        return Paragraph(_pieces(text), Kind.CODE, tight=tight, guessed=True)
    paragraph = Paragraph(_pieces(text), tight=tight, guessed=True)
    if paragraph.line.startswith("$$") and paragraph.line.endswith("$$"):
        paragraph.kind = Kind.FORMULA
    elif _CAPTION.match(paragraph.line):
        paragraph.kind = Kind.NOTE
    elif looks_like_heading(paragraph.line):
        paragraph.kind, paragraph.level = Kind.HEADING, 1 if top_heading(paragraph.line) else 2
    return paragraph


def _written_out(match: re.Match[str]) -> str:
    """Its "_" must not be taken for the start of italics."""
    before, after = match.string[match.start() - 1], match.string[match.end() : match.end() + 1]
    text = shifted((match[2] or match[3]).replace("_", ""), Shift(match[1]), before, after)
    return text.replace("_", _KEPT_UNDERSCORE)


def _pieces(text: str, emphasis: bool = False) -> list[Piece]:
    def plain(part: str) -> list[Piece]:
        part = _STRAY_UNDERSCORE.sub("", part) if "_" in part else part
        part = part.replace(_KEPT_UNDERSCORE, "_")
        return split_marks(Fragment(_DASH.sub("—", part) if "--" in part else part, emphasis))

    text = _SHIFTED.sub(_written_out, text) if "{" in text or "^" in text else text
    pieces: list[Piece] = []
    at = 0
    for match in _INLINE.finditer(text) if any(mark in text for mark in "_=*`$+~#") else ():
        pieces += plain(text[at : match.start()])
        inside = match[match.lastgroup or 0]
        if match.lastgroup in ("code", "formula"):
            inside, math = inside.replace(_KEPT_UNDERSCORE, "_"), match.lastgroup == "formula"
            pieces += split_marks(Fragment(inside, emphasis, literal=True, math=math))
        else:
            pieces += _pieces(inside, True)
        at = match.end()
    return pieces + plain(text[at:])
