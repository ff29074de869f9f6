"""The numbers that Word puts before paragraphs: of lists, headings, figures and tables."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml import etree

from esbi.books.formats.docx_styles import attribute, number_in
from esbi.books.formats.page_marks import roman
from esbi.books.layout_marks import BulletMark

_LONGEST_MARKER = 40


class _Level(NamedTuple):
    start: int = 1
    format: str = "bullet"
    text: str = "•"
    """With "%1" for the first level's number, and so on."""

    def written(self, number: int) -> str:
        if self.format.endswith("Letter") and 0 < number <= 26:
            text = chr(ord("a") + number - 1)
        else:
            text = roman(number) if "Roman" in self.format and 0 < number < 100 else str(number)
        return "" if self.format == "none" else text.upper() if "upper" in self.format else text


class Numbering:
    def __init__(self, root: etree._Element) -> None:
        kinds = {attribute(k, "abstractNumId"): _levels(k) for k in root.iterfind("{*}abstractNum")}
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._restarts: dict[str, dict[int, int]] = {}
        for listed in root.iterfind("{*}num"):
            name, kind = attribute(listed, "numId"), attribute(listed.find("{*}abstractNumId"))
            self._lists[name] = kind, kinds.get(kind, {}) | _levels(listed)
            self._restarts[name] = {
                number_in(start.getparent(), "ilvl"): number_in(start) - 1
                for start in listed.iter("{*}startOverride")
            }
        # Lists of one kind count on from each other, unless they say that they start again.
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def next(self, name: str, depth: int) -> BulletMark | None:
        """Count a paragraph of this list, at this depth from 0."""
        if name in ("", "0") or not 0 <= depth < 9:
            return None
        kind, levels = self._lists.get(name, ("", {}))
        counts, level = self._counts[kind], levels.get(depth, _Level())
        counts |= self._restarts.pop(name, {})
        counts[depth] = counts.get(depth, level.start - 1) + 1
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)

        def number(found: re.Match[str]) -> str:
            own = levels.get(at := int(found[1]) - 1, _Level())
            return own.written(counts.get(at, own.start))

        marker = " ".join(re.sub("%([1-9])", number, level.text[:_LONGEST_MARKER]).split())
        # A lone sign is in a font of pictures.
        return BulletMark(
            depth + 1, "•" if level.format == "bullet" and len(marker) < 2 else marker
        )


def _levels(parent: etree._Element) -> dict[int, _Level]:
    return {
        number_in(level, "ilvl"): _Level(
            number_in(level.find("{*}start")),
            attribute(level.find("{*}numFmt")),
            attribute(level.find("{*}lvlText")),
        )
        for level in parent.iter("{*}lvl")
    }
