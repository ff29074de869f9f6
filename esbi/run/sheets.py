"""A PDF's pages as printed, and where on them some words are."""

import atexit
import ctypes
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageDraw

from esbi.core.book import Span
from esbi.core.layout import Box, Sheet
from esbi.core.quotes import find_letters
from esbi.run.passages import highlights

MOST_PIXELS = 16_000_000
_GRID = 100_000
_AREA = 0, 0, _GRID, _GRID, 0

_one_at_a_time = threading.Lock()
"""PDFium is not safe for threads, even on different files."""
_kept: dict[Path, pdfium.PdfDocument] = {}
"""The last that was opened, with the fonts that it has loaded."""


@atexit.register
def _close_documents() -> None:
    while _kept:
        _kept.popitem()[1].close()


class PrintedSheet(NamedTuple):
    folder: Path
    sheet: Sheet

    @contextmanager
    def _page(self) -> Iterator[pdfium.PdfPage]:
        with _one_at_a_time:
            if (path := self.folder / self.sheet.file) not in _kept:
                _close_documents()
                # From memory, so that the file can be replaced or removed on any system.
                _kept[path] = pdfium.PdfDocument(path.read_bytes())
            with closing(_kept[path][self.sheet.number]) as page:
                yield page

    def image(self, width: int) -> Image.Image:
        sheet = self.sheet
        scale = min(width / sheet.width, (MOST_PIXELS / sheet.width / sheet.height) ** 0.5)
        options = {"rev_byteorder": True, "draw_annots": False, "may_draw_forms": False}
        with self._page() as page, closing(page.render(scale, **options)) as bitmap:
            image: Image.Image = bitmap.to_pil().convert("RGB")
        for box in sheet.hidden:
            corners = [share * size for share, size in zip(box, image.size * 2, strict=True)]
            ImageDraw.Draw(image).rectangle(corners, "white")
        return image

    def find(self, words: str, near: float, stems: frozenset[str]) -> tuple[list[Box], list[Box]]:
        """The lines of the words, and those of them that are highlighted."""
        if not words:
            return [], []
        with self._page() as page, closing(page.get_textpage()) as characters:
            text = characters.get_text_range()
            if (span := find_letters(text, words, near)) is None:
                return [], []
            marked = highlights(text, span, stems)
            terms = [box for each in marked for box in self._boxes(characters, each)]
            return self._boxes(characters, span), terms

    def between(self, first: tuple[float, float], second: tuple[float, float]) -> tuple[str, float]:
        """The text from one point to another, and how far into the sheet's text it is."""
        ends = []
        with self._page() as page, closing(page.get_textpage()) as characters:
            for left, top in (first, second):
                x, y = ctypes.c_double(), ctypes.c_double()
                point = round(left * _GRID), round(top * _GRID)
                pdfium.raw.FPDF_DeviceToPage(page, *_AREA, *point, x, y)
                if (at := characters.get_index(x.value, y.value, self.sheet.width / 3, 8)) is None:
                    return "", 0
                ends.append(pdfium.raw.FPDFText_GetTextIndexFromCharIndex(characters, at))
            text = characters.get_text_range()
        return text[max(min(ends), 0) : max(ends) + 1], min(ends) / max(len(text), 1)

    def _boxes(self, characters: pdfium.PdfTextPage, span: Span) -> list[Box]:
        """One for each line, since PDFium gives one for each change of font."""
        first, last = (
            pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, at)
            for at in (span.start, span.end - 1)
        )
        lines: list[Box] = []
        for number in range(characters.count_rects(first, last - first + 1)):
            left, bottom, right, top = characters.get_rect(number)
            corners = [_as_shown(characters.page, *at) for at in ((left, bottom), (right, top))]
            box = _around(corners)
            if lines and box[1] < lines[-1][3] and box[3] > lines[-1][1]:
                box = _around([*corners, lines[-1][:2], lines.pop()[2:]])
            lines.append(box)
        x, y = 1 / self.sheet.width, 1.5 / self.sheet.height
        return [(left - x, top - y, right + x, bottom + y) for left, top, right, bottom in lines]


def _as_shown(page: pdfium.PdfPage, left: float, bottom: float) -> tuple[float, float]:
    x, y = ctypes.c_int(), ctypes.c_int()
    pdfium.raw.FPDF_PageToDevice(page, *_AREA, left, bottom, x, y)
    return x.value / _GRID, y.value / _GRID


def _around(points: list[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
