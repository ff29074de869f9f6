"""The pictures, tables and lists of a Word document."""

from collections import Counter
from functools import partial

from lxml import etree

from esbi.books.formats.archives import Archive
from esbi.books.formats.docx_numbering import Numbering
from esbi.books.formats.docx_styles import Style, attribute, number_in, setting_of
from esbi.books.layout_marks import (
    CellEnd,
    CellStart,
    LayoutMark,
    PictureMark,
    TableMark,
)
from esbi.core.layout import MOST_SPANNED

_EMUS_PER_PIXEL = 9525
_LONGEST_CELL = 1500
_RELATIONS, _NUMBERING = "word/_rels/document.xml.rels", "word/numbering.xml"


def own_elements(parent: etree._Element, tag: str) -> list[etree._Element]:
    """Its rows, cells or paragraphs, also those inside content controls and other wrappers."""
    walk = etree.iterwalk(parent, events=("start",), tag=f"{{*}}{tag}")
    found = []
    for _, element in walk:
        walk.skip_subtree()
        found.append(element)
    return found


class DocxLayout:
    def __init__(self, archive: Archive, root: etree._Element) -> None:
        self._archive = archive
        relations = archive.xml(_RELATIONS) if _RELATIONS in archive else ()
        self._targets = {each.get("Id"): each.get("Target", "") for each in relations}
        self._numbering = Numbering(
            archive.xml(_NUMBERING) if _NUMBERING in archive else etree.Element("none")
        )
        self._starts: dict[etree._Element, CellStart] = {}
        self._ends: set[etree._Element] = set()
        for table in root.iter("{*}tbl"):
            self._note_cells(table)

    def before(self, paragraph: etree._Element, style: Style) -> list[LayoutMark]:
        marks: list[LayoutMark] = [self._starts[paragraph]] if paragraph in self._starts else []
        bullet = self._numbering.next(style.list_name, style.list_depth)
        # An empty paragraph's number must not pass to the next.
        if bullet and paragraph.find(".//{*}t") is not None:
            marks.append(bullet)
        return marks

    def after(self, paragraph: etree._Element) -> list[LayoutMark]:
        return [CellEnd()] if paragraph in self._ends else []

    def picture(self, element: etree._Element) -> PictureMark:
        """For a drawing's `blip`, or an older file's `imagedata`."""
        target = self._targets.get(attribute(element, "embed") or attribute(element, "id"), "")
        load = partial(self._archive.picture, target if target[:1] == "/" else f"word/{target}")
        frame = next(element.iterancestors("{*}inline", "{*}anchor"), element)
        sides = (attribute(frame.find("{*}extent"), side) for side in ("cx", "cy"))
        width, height = (
            int(s) // _EMUS_PER_PIXEL if s.isdecimal() and len(s) < 10 else 0 for s in sides
        )
        return PictureMark(load, attribute(frame.find("{*}docPr"), "descr"), width, height)

    def _note_cells(self, table: etree._Element) -> None:
        """Unless the table only arranges the page."""
        rows = own_elements(table, "tr")
        cells = [own_elements(row, "tc") for row in rows]
        if len(rows) < 2 or max(map(len, cells)) < 2 or table.find(".//{*}tbl") is not None:
            return
        if any(
            len("".join(cell.itertext("{*}t"))) > _LONGEST_CELL for row in cells for cell in row
        ):
            return
        marked = sum(setting_of(row, "{*}trPr", "{*}tblHeader") is not None for row in rows)
        mark = TableMark(marked or 1, has_fillers=True)
        # From the foot up, so that a merged cell knows how many continue it.
        below: Counter[int] = Counter()
        for number, row in reversed(list(enumerate(cells))):
            column = 0
            for cell in row:
                columns = min(
                    max(number_in(setting_of(cell, "{*}tcPr", "{*}gridSpan")), 1), MOST_SPANNED
                )
                reach, merge = below.pop(column, 0) + 1, setting_of(cell, "{*}tcPr", "{*}vMerge")
                if merge is not None and attribute(merge) != "restart":
                    below[column] = reach
                if paragraphs := own_elements(cell, "p"):
                    start = CellStart(mark, number, columns, min(reach, MOST_SPANNED))
                    self._starts[paragraphs[0]] = start
                    self._ends.add(paragraphs[-1])
                column += columns
