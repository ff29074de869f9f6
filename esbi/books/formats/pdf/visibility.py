"""What a reader of a PDF's page can see of its text layer."""

import ctypes
from functools import cached_property
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_WHITE = 250
_MOST_BACKGROUNDS = 2000

_Box = tuple[float, float, float, float]


class Visibility:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._colour = [ctypes.c_uint() for _ in range(4)]
        self._box = shown = page.get_bbox()
        # A printer's slugs and marks lie outside the size to which the paper is cut.
        if trim := page.get_trimbox(fallback_ok=False):
            left, bottom = max(shown[0], trim[0]), max(shown[1], trim[1])
            right, top = min(shown[2], trim[2]), min(shown[3], trim[3])
            self._box = (left, bottom, right, top) if left < right and bottom < top else shown

    def on_page(self, x: float, y: float) -> bool:
        return _holds(self._box, x, y)

    def leaves_no_ink(self, text: Any) -> bool:
        """Whether a text object is unpainted, transparent or white."""
        mode = raw.FPDFTextObj_GetTextRenderMode(text)
        return mode in _UNPAINTED or (mode == raw.FPDF_TEXTRENDERMODE_FILL and self._is_blank(text))

    def has_background(self, x: float, y: float) -> bool:
        """White text shows on a colour, and unpainted text spells out the scan beneath it."""
        boxes = self._backgrounds
        return len(boxes) > _MOST_BACKGROUNDS or any(_holds(box, x, y) for box in boxes)

    def _is_blank(self, drawn: Any) -> bool:
        red, green, blue, alpha = self._colour
        known = raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
        return known and (not alpha.value or min(red.value, green.value, blue.value) >= _WHITE)

    @cached_property
    def _backgrounds(self) -> list[_Box]:
        boxes = []
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        for number in range(raw.FPDFPage_CountObjects(self._page.raw)):
            drawn = raw.FPDFPage_GetObject(self._page.raw, number)
            kind = raw.FPDFPageObj_GetType(drawn)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                continue
            if kind == raw.FPDF_PAGEOBJ_PATH:
                raw.FPDFPath_GetDrawMode(drawn, fill, stroke)
                if not fill.value or self._is_blank(drawn):
                    continue
            left, bottom, right, top = (ctypes.c_float() for _ in range(4))
            raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
            boxes.append((left.value, bottom.value, right.value, top.value))
        return boxes


def _holds(box: _Box, x: float, y: float) -> bool:
    return box[0] - 1 <= x <= box[2] + 1 and box[1] - 1 <= y <= box[3] + 1
