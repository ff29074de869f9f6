"""Running heads and page numbers: taken off the pages, and read for the pages' labels."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from esbi.books.formats.page_marks import ROMAN_VALUES, roman
from esbi.books.formats.pdf.lines import Line, merged, rows

_NEARBY_PAGES = 6
_MARGIN_ROWS = 3
"""A proof has the printer's lines above the running head."""
_NUMBER = r"\d{1,4}|[ivxlc]{1,9}|[IVXLC]{1,9}"
_FOLIO = re.compile(
    rf"^[-–—\[( ]*({_NUMBER})(?=[\]) ]|[-–—]?$)"
    rf"|(?:^|(?<=[ \[(]))({_NUMBER})(?=(?: ?/ ?\d+| of \d+)?[-–—\]) ]*$)"
)
# A file's name or page, a date and a time.
_SLUG = re.compile(
    r"(?=.*\b\d\d?:\d\d\b)(?=.*(?:\d[/.-]\d\d?[/.-]\d|, \d{4}))"
    r"(?=.*(?:\bPage \w|\w\.(?:indd|qx[dp]|fm|pmd?|dvi|tex|docx?)\b))"
)


class _Numbering(NamedTuple):
    style: str
    """"1", "i" or "I"."""
    offset: int

    def label(self, page: int) -> str:
        value = page + self.offset
        if self.style == "1":
            return str(value)
        return roman(value) if self.style == "i" else roman(value).upper()


class _Edge(NamedTuple):
    """A page's first or last row."""

    top: bool
    parts: list[Line]
    line: Line
    apart: bool

    @property
    def slot(self) -> tuple[bool, int]:
        return self.top, round(self.line.y / 2)

    @property
    def wording(self) -> tuple[bool, str]:
        return self.top, re.sub(r"[\W\d]+", "", self.line.text.lower())


def strip_furniture(pages: list[list[Line]], file_labels: list[str], body_size: float) -> list[str]:
    """Remove running heads, feet and page numbers from `pages`.

    Return each page's label, or nothing if neither the pages nor the file give any.
    """
    for number, page in enumerate(pages):
        heights = [line.y for line in page]
        for y in (min(heights), max(heights)) if page else ():
            row = [line for line in page if abs(line.y - y) < 2]
            if row and _SLUG.match(merged(row).text[:200]):
                pages[number] = page = [line for line in page if line not in row]
    printed: dict[int, _Numbering] = {}
    stripped: set[tuple[int, bool]] | None = None
    for _ in range(_MARGIN_ROWS):
        edges = [edge for page in pages for edge in _edges(page)]
        if stripped is not None:
            edges = [edge for edge in edges if (edge.line.page, edge.top) in stripped]
        numbered = _numbered(
            [e for e in edges if e.line.page not in printed], len(pages), body_size
        )
        printed |= {line.page: numbering for line, numbering in numbered.items()}
        small = [edge for edge in edges if edge.line.size < 1.2 * body_size]
        sure = {*numbered, *_repeated(small)}
        in_slot = Counter(edge.slot for edge in edges)
        sure_in_slot = Counter(edge.slot for edge in edges if edge.line in sure)
        sure |= {e.line for e in small if sure_in_slot[e.slot] > max(in_slot[e.slot] / 2, 1)}
        stripped = set()
        for top, parts, line, _apart in edges:
            if line in sure:
                pages[line.page] = [other for other in pages[line.page] if other not in parts]
                stripped.add((line.page, top))
    agreeing = sum(file_labels[page] == found.label(page) for page, found in printed.items())
    if any(file_labels) and (agreeing >= 0.9 * len(printed) or len(printed) < len(pages) / 5):
        return [label or f"PDF {page}" for page, label in enumerate(file_labels, 1)]
    return _completed(printed, len(pages)) if printed else []


def _edges(page: list[Line]) -> list[_Edge]:
    page_rows = rows(sorted(page, key=lambda line: line.y))
    edges = []
    for top, ordered in ((True, page_rows), (False, page_rows[:0:-1])):
        if ordered:
            line = merged(ordered[0])
            apart = len(ordered) == 1 or abs(ordered[1][0].y - line.y) > 1.55 * line.size
            edges.append(_Edge(top, ordered[0], line, apart))
    return edges


def _numbered(edges: list[_Edge], page_count: int, body_size: float) -> dict[Line, _Numbering]:
    """The rows with a number that keeps step with those of the pages nearby, one a page."""
    seen: defaultdict[_Numbering, set[int]] = defaultdict(set)
    candidates = []
    for edge in edges:
        line = edge.line
        alone = len(line.text) < 10 and "," not in line.text
        if not (edge.apart or alone) or line.starts_with_mark:
            continue
        if line.size > 1.25 * body_size and len(edge.parts) == 1 and not line.text.isdigit():
            continue  # "Chapter 2" on the second page.
        for text in dict.fromkeys([line.text, *(part.text for part in edge.parts)]):
            for match in _FOLIO.finditer(text):
                numeral = match[1] or match[2]
                style = "1" if numeral.isdigit() else "i" if numeral.islower() else "I"
                if value := int(numeral) if style == "1" else ROMAN_VALUES.get(numeral.lower()):
                    numbering = _Numbering(style, value - line.page)
                    seen[numbering].add(line.page)
                    candidates.append((line, numbering, alone))
    best: dict[int, tuple[tuple[int, bool], Line, _Numbering]] = {}
    for line, numbering, alone in candidates:
        near = range(line.page - _NEARBY_PAGES, line.page + _NEARBY_PAGES + 1)
        support = len(seen[numbering].intersection(near))
        needed = min(3 if numbering.style == "1" else 2, max(page_count - 1, 2 - alone))
        if support >= needed and (line.page not in best or (support, alone) > best[line.page][0]):
            best[line.page] = (support, alone), line, numbering
    return {line: numbering for _, line, numbering in best.values()}


def _repeated(edges: list[_Edge]) -> list[Line]:
    """The rows whose words stand at the same height on pages nearby."""
    heights: dict[tuple[tuple[bool, str], int], float] = {
        (edge.wording, edge.line.page): edge.line.y for edge in edges if edge.wording[1]
    }
    repeated = []
    for edge in edges:
        line, wording = edge.line, edge.wording
        near = range(line.page - _NEARBY_PAGES, line.page + _NEARBY_PAGES + 1)
        others = [heights[wording, page] for page in near if (wording, page) in heights]
        # "Ibid., p. 7." ends many a page, and is no running foot.
        sentence = not edge.top and (line.starts_with_mark or line.text.endswith("."))
        if sum(abs(y - line.y) < line.size for y in others) >= (
            10 if sentence else 3 if edge.apart else 5
        ):
            repeated.append(line)
    return repeated


def _completed(printed: dict[int, _Numbering], page_count: int) -> list[str]:
    """Labels for every page: one with no number counts back from the next, or on from the last."""
    labels = {page: numbering.label(page) for page, numbering in printed.items()}
    taken = set(labels.values())
    for pages in (range(page_count - 1, -1, -1), range(page_count)):
        numbering = None
        for page in pages:
            if page in labels:
                numbering = printed.get(page)
            elif numbering and page + numbering.offset > 0 and numbering.label(page) not in taken:
                labels[page] = numbering.label(page)
                taken.add(labels[page])
            else:
                numbering = None
    return [labels.get(page, f"PDF {page + 1}") for page in range(page_count)]
