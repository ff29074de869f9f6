"""Printed text with its fonts and places, from PDFium.

Calls into PDFium are the cost, so it is asked about lines and words, and seldom about letters.
"""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from esbi.books.formats.pdf.fonts import Font
from esbi.books.formats.pdf.visibility import Visibility
from esbi.core.errors import BookError
from esbi.core.files import read_bytes
from esbi.core.progress import Progress

MAX_PAGES = 10_000
MAX_PAGE_CHARACTERS = 200_000

_GONE = "\0"
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_WORD = re.compile(r"[^\s\0]+")
_ACCENTS = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"}
_ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_STRAY_ACCENT_REACH = 120
_TIDY = str.maketrans({_GONE: "", "\ufffe": "-", "\u2010": "-", "\u2011": "-", "\xa0": " "})
# TeX's bitmap fonts have no names and no Unicode: these are their codes, in T1 and in OT1.
_TEX_CODES = str.maketrans(
    dict(zip("\x1b\x1c\x1d\x1e\x1f\x0b\x0c\x0e\x0f\x10\x11\x15\x16", "ﬀﬁﬂﬃﬄﬀﬁﬃﬄ“”–—", strict=True))
)
_CONTROL_CODE = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f]")
_SMALLEST_TYPE = 3
_PAGE_OF_TEXT = 300


@dataclass(slots=True)
class PrintedText:
    """Text in one font on one baseline. Lengths are in points, and `y` grows down the page."""

    text: str
    font: Font
    size: float
    left: float
    right: float
    y: float
    spaced: bool
    """The file has a space before it."""
    embedded: bool
    """It is part of a drawing placed on the page."""


class Frame(NamedTuple):
    """A page held so that its text is upright, in the measures of its `PrintedText`."""

    left: float
    top: float
    width: float
    height: float
    turns: int
    """The quarter turns clockwise from that to the page as it is shown."""


@dataclass
class Extract:
    title: str
    labels: list[str]
    pages: list[list[PrintedText]]
    """In the file's order, which need not be the reader's."""
    pictures: list[int]
    """The pages, counted from 0, that hold an image and no text."""
    frames: list[Frame]


def extract_text(path: Path, progress: Progress) -> Extract:
    with _open(path) as document:
        if len(document) > MAX_PAGES:
            raise BookError(f"The PDF is over the limit of {MAX_PAGES:,} pages.", "Split it.", path)
        labels = [document.get_page_label(number) for number in range(len(document))]
        result = Extract(document.get_metadata_value("Title"), labels, [], [], [])
        fonts: dict[str, Font] = {}
        previous = None
        for number in range(len(document)):
            progress("Reading the book", number / len(document))
            try:
                page = document[number]
                text = page.get_textpage()
            except pdfium.PdfiumError as error:
                problem = f"Page {number + 1} of the PDF is damaged."
                raise BookError(problem, "Get a new copy of the file.", path) from error
            if text.count_chars() > MAX_PAGE_CHARACTERS:
                problem = f"Page {number + 1} has over {MAX_PAGE_CHARACTERS:,} characters."
                raise BookError(problem, "Take that page out of the PDF.", path)
            turns, texts = _PageText(text, fonts, Visibility(page)).printed_texts()
            result.pages.append(texts)
            left, bottom, right, top = page.get_bbox()
            corners = ((left, -top), (bottom, left), (-right, bottom), (-top, -right))
            width, height = (max(side, 1) for side in (right - left, top - bottom))
            width, height = (height, width) if turns % 2 else (width, height)
            shown = (page.get_rotation() // 90 - turns) % 4
            result.frames.append(Frame(*corners[turns], width, height, shown))
            if not result.pages[-1] and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                result.pictures.append(number)
            # Closed a page late, so that PDFium keeps the fonts that the two share.
            if previous is not None:
                previous.close()
            previous = page
        return result


def _open(path: Path) -> pdfium.PdfDocument:
    data = read_bytes(path)
    if b"%PDF-" not in data[:1024]:
        raise BookError("This is not a PDF file.", "Check its name, or get a new copy.", path)
    # PDFium opens some cut-off files, and shows what is left as if it were the whole.
    if data.rfind(b"%%EOF") < max(data.rfind(b"endobj"), 0):
        raise BookError("The PDF is cut off.", "Download or copy it again.", path)
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            remedy = "Open it with its password and save a copy that has none."
            raise BookError("The PDF is encrypted.", remedy, path) from error
        problem = "The PDF is damaged or has no pages."
        raise BookError(problem, "Get a new copy of the file.", path) from error


class _Style(NamedTuple):
    font: Font
    size: float
    turns: int
    """The quarter turns by which the text is rotated."""
    embedded: bool
    inkless: bool


class _PageText:
    def __init__(
        self, page: pdfium.PdfTextPage, book_fonts: dict[str, Font], visibility: Visibility
    ) -> None:
        self._visibility = visibility
        self._unseen: dict[int, list[PrintedText]] = {}
        self._page = page.raw
        self._book_fonts = book_fonts
        self._fonts: dict[bytes, Font] = {}
        self._styles: dict[bytes, _Style | None] = {}
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box, self._matrix, self._own_matrix = raw.FS_RECTF(), raw.FS_MATRIX(), raw.FS_MATRIX()
        text, count = page.get_text_range(), page.count_chars()
        if len(text) != count:
            # PDFium left out control codes, and positions in the text must be its own.
            text = "".join(map(self._character, range(count)))
        text = _CONTROL_CODE.sub(self._tex_character, text)
        self._text = self._with_accents_mended(text) if _ACCENT.search(text) else text

    def printed_texts(self) -> tuple[int, list[PrintedText]]:
        """The page's main direction, in quarter turns, and the texts that are written in it."""
        directions: dict[int, list[PrintedText]] = {}
        for line in _LINE.finditer(self._text):
            for start, end in self._stretches(*line.span()):
                if found := self._printed_text(start, end):
                    directions.setdefault(found[0], []).append(found[1])
        # A text layer may have outlived its scan.
        unseen = {n: texts for n, texts in self._unseen.items() if _weight(texts) > _PAGE_OF_TEXT}
        found_in = (directions or unseen).items()
        turns, texts = max(found_in, key=lambda each: _weight(each[1]), default=(0, []))
        return turns, _struck_once(texts)

    def _character(self, at: int) -> str:
        code = raw.FPDFText_GetUnicode(self._page, at)
        if code == 2 and raw.FPDFText_IsHyphen(self._page, at):
            return "\ufffe"
        return chr(code) if code <= 0x10FFFF else _GONE

    def _tex_character(self, code: re.Match[str]) -> str:
        font = self._font_at(code.start())
        return code[0].translate(_TEX_CODES) if font and not font.name else _GONE

    def _with_accents_mended(self, text: str) -> str:
        """Put each loose accent on the letter that it is drawn over."""
        letters = list(text)
        for accent in _ACCENT.finditer(text):
            at = accent.start()
            alone = text[at - 1 : at].isspace() and not text[at + 1 : at + 2].strip()
            reach = range(at - 1, max(at - (_STRAY_ACCENT_REACH if alone else 1), 0) - 1, -1)
            left, bottom, right, top = self._edges(at)
            for near in (at + 1, *reach):
                if text[near : near + 1].isalpha():
                    edges = self._edges(near)
                    over = edges[0] < (left + right) / 2 < edges[2]
                    if over and abs(edges[1] - bottom) < 0.7 * (top - bottom):
                        letter = text[near].replace("ı", "i") + _ACCENTS[accent[0]]
                        letters[near], letters[at] = unicodedata.normalize("NFC", letter)[0], _GONE
                        break
        return "".join(letters)

    def _edges(self, at: int) -> tuple[float, float, float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, at, box)
        return box.left, box.bottom, box.right, box.top

    def _object(self, at: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(self._page, at))

    def _stretches(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Cut a line where its drawing commands change, but inside a word only for a new font."""
        line = self._text[start:end]
        first, last = start + len(line) - len(line.lstrip(" \0")), start + len(line.rstrip(" \0"))
        if first >= last:
            return
        final = self._object(last - 1)
        opened, closed, current = first, first, b""
        for word in _WORD.finditer(self._text, first, last):
            begin, stop = word.span()
            ending = self._object(stop - 1)
            plain = ending != current and word[0].strip(".,;:“”").isalpha()
            if ending != current and not (
                plain and opened < closed and self._follows(closed, word)
            ):
                beginning = self._object(begin)
                if beginning != current:
                    if opened < closed:
                        yield opened, closed
                    opened = begin
                if beginning != ending and not (
                    plain and self._font_at(begin) is self._font_at(stop - 1)
                ):
                    for _, letters in groupby(range(begin, stop), self._style):
                        if (cut := next(letters)) > begin:
                            yield opened, cut
                            opened = cut
            current = ending
            if current == final:
                yield opened, last
                return
            closed = stop
        if opened < closed:
            yield opened, closed

    def _follows(self, end: int, word: re.Match[str]) -> bool:
        """Whether the word is the next in a row of like text. Some files draw each on its own."""
        if self._font_at(end - 1) is not self._font_at(word.end() - 1):
            return False
        _, bottom, right, top = self._edges(end - 1)
        left, own_bottom, _, own_top = self._edges(word.start())
        shift = abs(own_bottom - bottom) + abs(own_top - top)
        return 0 <= left - right < 0.8 * (top - bottom) and shift < 0.1 * (top - bottom)

    def _style(self, at: int) -> _Style | None:
        """None for what is not to be read: a space that PDFium added, or a slanting watermark."""
        drawn = raw.FPDFText_GetTextObject(self._page, at)
        if (key := bytes(drawn)) not in self._styles:
            matrix, own = self._matrix, self._own_matrix
            raw.FPDFText_GetMatrix(self._page, at, matrix)
            raw.FPDFPageObj_GetMatrix(drawn, own)
            size = raw.FPDFText_GetFontSize(self._page, at) * math.hypot(matrix.c, matrix.d)
            turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            embedded = abs(matrix.e - own.e) + abs(matrix.f - own.f) > 0.1
            font = self._font_at(at) if abs(turns - round(turns)) < 0.1 else None
            size = round(abs(size), 1)
            inkless = self._visibility.leaves_no_ink(drawn) if font else False
            self._styles[key] = (
                _Style(font, size, round(turns) % 4, embedded, inkless) if font else None
            )
        return self._styles[key]

    def _font_at(self, at: int) -> Font | None:
        drawn = raw.FPDFText_GetTextObject(self._page, at)
        if not drawn:
            return None
        handle = raw.FPDFTextObj_GetFont(drawn)
        if (font := self._fonts.get(bytes(handle))) is None:
            buffer = ctypes.create_string_buffer(256)
            raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
            font = Font.named(buffer.value.decode("latin-1"), max(raw.FPDFFont_GetFlags(handle), 0))
            if font.name:
                font = self._book_fonts.setdefault(font.name, font)
            self._fonts[bytes(handle)] = font
        return font

    def _printed_text(self, start: int, end: int) -> tuple[int, PrintedText] | None:
        """The text, after the number of quarter turns by which it is rotated."""
        if (style := self._style(start)) is None:
            return None
        font, size, turns, embedded, inkless = style
        raw.FPDFText_GetCharOrigin(self._page, start, self._x, self._y)
        x, y = self._x.value, self._y.value
        left, bottom, right, top = self._edges(end - 1)
        on_page = self._visibility.on_page
        if not (on_page(x, y) and on_page(left, (bottom + top) / 2)):
            shown = [at for at in range(start, end) if self._is_on_page(at)]
            if shown and (shown[0], shown[-1] + 1) != (start, end):
                return self._printed_text(shown[0], shown[-1] + 1)
            if not shown:
                return None
        place = ((x, right, -y), (y, top, x), (-x, -left, y), (-y, -bottom, -x))[turns]
        if size < _SMALLEST_TYPE and not font.name:
            size = round(top - bottom)  # A bitmap font can hide its scale in its glyphs.
        if not font.pitch_known and not turns and size:
            self._measure(font, size, start, end)
        text = self._text[start:end]
        if not text.isascii() or _GONE in text:
            text = text.translate(_TIDY)
        if font.signs and not (text := text.translate(font.signs).strip()):
            return None
        spaced = self._text[start - 1 : start] == " " and self._text[start - 2 : start - 1] != _GONE
        printed = PrintedText(text, font, size or 1, *place, spaced, embedded)
        if inkless and not self._visibility.has_background(x, y):
            self._unseen.setdefault(turns, []).append(printed)
            return None
        return turns, printed

    def _is_on_page(self, at: int) -> bool:
        left, bottom, right, top = self._edges(at)
        shown = self._text[at] not in " \0"
        return shown and self._visibility.on_page((left + right) / 2, (bottom + top) / 2)

    def _measure(self, font: Font, size: float, start: int, end: int) -> None:
        for at in range(start, end - 1):
            if font.pitch_known:
                return
            if self._text[at].isalpha() and self._text[at + 1] not in " \0":
                raw.FPDFText_GetCharOrigin(self._page, at, self._x, self._y)
                left = self._x.value
                raw.FPDFText_GetCharOrigin(self._page, at + 1, self._x, self._y)
                font.measure(self._text[at], (self._x.value - left) / size)


def _struck_once(printed_texts: list[PrintedText]) -> list[PrintedText]:
    """Bold type and shadows are often made by drawing the text again, a little to one side."""
    drawn: dict[str, PrintedText] = {}
    kept = []
    for printed in printed_texts:
        last, reach = drawn.get(printed.text), 0.15 * printed.size
        if not (last and abs(last.left - printed.left) < reach > abs(last.y - printed.y)):
            kept.append(printed)
            drawn[printed.text] = printed
    return kept


def _weight(printed_texts: list[PrintedText]) -> float:
    """A caption counts for more than the labels of the sideways drawing above it."""
    return sum(len(printed.text) * (0.1 if printed.embedded else 1) for printed in printed_texts)
