"""The pictures, tables and lists of an HTML file."""

import base64
import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from urllib.parse import unquote_to_bytes

from lxml import etree

from esbi.books.layout_marks import (
    BulletMark,
    CellEnd,
    CellStart,
    LayoutMark,
    PictureMark,
    TableMark,
)
from esbi.books.svg import pixels
from esbi.core.layout import MOST_SPANNED

TAGS = frozenset("img object svg table td th li".split())
_LONGEST_CELL = 1500
_NUMBER = re.compile(r"\W*\d[\d\W]*")
# HTML's parser has lowered the case of SVG's names.
_SVG_NAMES = re.compile(rb"viewbox|preserveaspectratio|lineargradient|radialgradient|clippath")
_SVG_CASED = {
    name.lower(): name
    for name in b"viewBox preserveAspectRatio linearGradient radialGradient clipPath".split()
}


class HtmlLayout:
    def __init__(self, load: Callable[[str], bytes]) -> None:
        """`load` gives the bytes at an address."""
        self._load = load
        self._cells: dict[etree._Element, CellStart] = {}
        self._counts: dict[etree._Element, int] = {}

    def opening(self, element: etree._Element) -> LayoutMark | None:
        if element.tag == "table":
            self._cells |= _cells_of(element)
        elif element.tag in ("td", "th"):
            return self._cells.get(element)
        elif element.tag == "li":
            return self._bullet(element)
        else:
            return self._picture(element)
        return None

    def closing(self, element: etree._Element) -> LayoutMark | None:
        return CellEnd() if self._cells.pop(element, None) else None

    def _bullet(self, item: etree._Element) -> BulletMark | None:
        lists = list(item.iterancestors("ul", "ol"))
        if not lists:
            return None
        own, start = lists[0], lists[0].get("start", "")
        number = self._counts[own] = (
            self._counts.get(own, int(start) - 1 if start.isdecimal() and len(start) < 7 else 0) + 1
        )
        if own.get("type") in ("a", "A") and 0 < number <= 26:
            return BulletMark(len(lists), chr(ord(own.get("type")) + number - 1) + ".")
        return BulletMark(len(lists), f"{number}." if own.tag == "ol" else "•")

    def _picture(self, element: etree._Element) -> PictureMark | None:
        alternative = " ".join(
            (
                element.get("alt") or element.get("aria-label") or element.findtext("title") or ""
            ).split()
        )
        style = element.get("style", "")
        width, height = (
            pixels(
                found[1]
                if (found := re.search(rf"(?<![\w-]){side}:([^;]*)", style))
                else element.get(side, "")
            )
            for side in ("width", "height")
        )
        address = element.get("src") or element.get("data") or ""
        if element.tag == "svg":
            # An e-book often wraps a photograph in a drawing, to scale it.
            if (image := element.find("image")) is None or len(element) > 1:
                return PictureMark(partial(_inline_drawing, element), alternative, width, height)
            address = image.get("xlink:href") or image.get("href") or ""
        if not address or 0 < max(width, height) <= 2:
            return None
        return PictureMark(partial(self._bytes_at, address), alternative, width, height)

    def _bytes_at(self, address: str) -> bytes:
        if not address.startswith("data:"):
            return self._load(address)
        kind, _, content = address.partition(",")
        try:
            return (
                base64.b64decode(content) if kind.endswith("base64") else unquote_to_bytes(content)
            )
        except ValueError:
            return b""


def _inline_drawing(element: etree._Element) -> bytes:
    element.set("xmlns", "http://www.w3.org/2000/svg")
    markup = etree.tostring(element, with_tail=False).replace(b"xlink:href", b"href")
    return _SVG_NAMES.sub(lambda name: _SVG_CASED[name[0]], markup)


def _cells_of(table: etree._Element) -> dict[etree._Element, CellStart]:
    """None, if the table only arranges the page."""
    rows = [row.xpath("td | th") for row in table.xpath("tr | */tr")]
    if len(rows) < 2 or max(map(len, rows)) < 2 or table.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return {}
    texts = [["".join(cell.itertext()).strip() for cell in row] for row in rows]
    if max(len(text) for row in texts for text in row) > _LONGEST_CELL:
        return {}
    mark = TableMark(_header_rows(rows, texts))
    return {
        cell: CellStart(mark, number, _span(cell, "colspan"), _span(cell, "rowspan"))
        for number, row in enumerate(rows)
        for cell in row
    }


def _header_rows(rows: list[list[etree._Element]], texts: list[list[str]]) -> int:
    """Those that are marked as such, or else a first row of words above columns of numbers."""

    def is_marked(row: list[etree._Element]) -> bool:
        in_head = row and row[0].getparent().getparent().tag == "thead"
        return bool(in_head or (row and all(c.tag == "th" or not (c.text or len(c)) for c in row)))

    if marked := sum(1 for _ in takewhile(is_marked, rows)):
        return marked
    numbers = [sum(bool(_NUMBER.fullmatch(text)) for text in row) for row in texts]
    if numbers[0] or sum(map(bool, numbers)) < len(rows) / 2:
        return 0
    return max((_span(cell, "rowspan") for cell in rows[0]), default=1)


def _span(cell: etree._Element, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), MOST_SPANNED) if value.isdecimal() and len(value) < 5 else 1
