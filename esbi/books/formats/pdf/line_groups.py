"""Lines grouped into paragraphs, headings, listings, formulas and notes, column by column."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise, takewhile

from esbi.books.formats.pdf.fonts import Font
from esbi.books.formats.pdf.lines import Line
from esbi.core.book import Kind

_SENTENCE_END = re.compile(r"[.?!:][\])”’\"']*$")
_BULLET = re.compile(r"[•◦▪■●○‣·\uf0a7\uf0b7]")
_ITEM = re.compile(r"(?:[–*∗-]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\d+\.\d+|\[\w+\]) ")
_CAPTION = re.compile(
    r"(?i:figure|fig\.|table|listing|plate|exhibit|chart|map) ?(?:[A-Z]\.)?[\dIVX]+(?:[.\-–]\d+)*"
    r"[a-z]?(?:[:.](?: |$)|$| [-–—A-Z])"
)
_SECTION_NUMBER = re.compile(r"(?:\d+|[A-Z](?=\.\d))((?:\.\d+)*)\.? ")
_DIVISION = re.compile(r"(?i:chapter|part|appendix|book|lecture) \w+\.?|\d{1,2}|[IVX]+\.?")
_WORDS = re.compile(r"[^\W\d_]{3,}")
_SIGNS = re.compile(r"[=<>≤≥≈∑∫√±×−+]")
_HEADING_CHARACTERS = 160


@dataclass(eq=False)
class LineGroup:
    lines: list[Line]
    kind: Kind = Kind.PROSE
    level: int = 0
    caption: bool = False
    aside: bool = False
    """It is a footnote or part of a figure, and may stand in the middle of a paragraph."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @property
    def is_running_text(self) -> bool:
        """Sentences, as against labels, cells and lists of titles."""
        if self.kind is not Kind.PROSE:
            return False
        first, last = self.lines[0], self.lines[-1]
        wordy = sum(map(len, _WORDS.findall(first.text))) > len(first.text) / 3
        return (len(self.lines) > 2 or (wordy and not first.tabular)) and (
            (ends_sentence(last) and len(self.text) > 12)
            or any(a.right - a.left > 0.75 * (a.limit - a.margin) for a in (first, last))
        )

    def set_aside(self) -> None:
        self.aside = True
        if self.kind.yields_terms:
            self.kind = Kind.NOTE


class Body:
    """How the book's ordinary text is set."""

    def __init__(self, lines: list[Line], font: Font, size: float) -> None:
        self.font, self.size, self._lines = font, size, lines

    @cached_property
    def leading(self) -> float:
        """The distance between baselines, in ems."""
        gaps = Counter(
            round((b.y - a.y) / a.size, 1)
            for a, b in pairwise(self._lines)
            if a.column == b.column and self.has_size(a) and b.y > a.y and is_full(a, b)
        )
        commonest = max(gaps.values(), default=0)
        return min((gap for gap, count in gaps.items() if count > commonest / 2), default=1.2)

    def has_size(self, line: Line) -> bool:
        return abs(line.size / self.size - 1) < 0.06


def ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text[-6:]))


def is_full(line: Line, following: Line) -> bool:
    """Whether the line ends because the next word did not fit."""
    word = following.text.partition(" ")[0]
    width = len(word) * (following.right - following.left) / max(len(following.text), 1)
    # A quotation is set in from the right as far as it is from the left.
    inset = min(line.left - line.margin, following.left - following.margin, 3 * line.size)
    return line.right + 1.15 * width + line.size + inset > line.limit


def ends_in_hyphen(line: Line) -> bool:
    return line.text[-1:] in "-\xad" and line.text[-2:-1].isalpha()


def runs_on(line: Line, following: Line) -> bool:
    """Whether the wording shows a sentence going on from one line to the next."""
    return ends_in_hyphen(line) or (following.text[:1].islower() and not ends_sentence(line))


def starts_item(line: Line, previous: Line) -> bool:
    return bool(_BULLET.match(line.text) or (_ITEM.match(line.text) and ends_sentence(previous)))


def group_lines(lines: list[Line], body: Body) -> list[LineGroup]:
    groups: list[LineGroup] = []
    unfinished_note = False
    for (_, beside), column in groupby(lines, key=lambda line: (line.column, line.beside)):
        if beside:
            _insert_side_note(LineGroup(list(column), Kind.NOTE, aside=True), groups)
            continue
        found: list[LineGroup] = []
        for line in column:
            if found and _continues(found[-1], line, body):
                found[-1].lines.append(line)
            else:
                found.append(LineGroup([line], Kind.CODE if _is_code(line) else Kind.PROSE))
        for group in found:
            _classify(group, body)
        _mark_floats(found, body)
        unfinished_note = _mark_footnotes(found, body, unfinished_note)
        groups += _gathered(found)
    _rank_headings([group for group in groups if group.kind is Kind.HEADING])
    return groups


def _insert_side_note(note: LineGroup, groups: list[LineGroup]) -> None:
    """After the paragraph that it stands beside."""
    own, at = note.lines[0], len(groups)
    while at and (other := groups[at - 1].lines[0]).page == own.page and other.y > own.y + own.size:
        at -= 1
    groups.insert(at, note)


def _is_code(line: Line) -> bool:
    return line.code_share > 0.85 and not _BULLET.match(line.text)


def _continues(group: LineGroup, line: Line, body: Body) -> bool:
    last = group.lines[-1]
    gap = (line.y - last.y) / (max(last.size, line.size) * body.leading)
    if not 0 < gap < 1.8:
        return False
    if group.kind is Kind.CODE:
        return _is_code(line) or (
            line.printed_texts[0].font.fixed and gap < 1.15 and line.code_share > 0.5
        )
    # Justified lines that end together are full, even where a picture makes them short.
    flush = any(abs(a.right - last.right) < 0.05 * a.size for a in (line, *group.lines[-2:-1]))
    full, flows = (flush and len(last.text) > 30) or is_full(last, line), runs_on(last, line)
    ratio = max(last.size, line.size) / min(last.size, line.size)
    if _is_code(line):
        return (
            full and gap < 1.15 and (last.printed_texts[-1].font.fixed or not ends_sentence(last))
        )
    if ratio > (1.3 if full and flows else 1.08) or starts_item(line, last):
        return False
    if last.size > 1.15 * body.size:
        return gap < 1.35 and not _SECTION_NUMBER.match(line.text)
    if full and flows:
        return gap < 1.45 or (body.has_size(line) and line.indent < last.indent + 0.5)
    if gap > 1.2 or line.starts_with_mark or last.tabular:
        return False
    if last.bold and len(group.lines) == 1 and not line.bold:
        return False
    if (
        flows
        and not _ITEM.match(line.text)
        and last.right - last.left > (last.limit - last.margin) / 2
    ):
        return True  # Ragged text, or text that is set round a picture.
    shift = (line.left - last.left) / line.size
    if not full or not ends_sentence(last):
        return full and not (shift < -0.6 and len(group.lines) > 1 and _ITEM.match(line.text))
    if len(group.lines) > 1:
        return abs(shift) < 0.6
    hanging = _BULLET.match(last.text) or _ITEM.match(last.text) or last.printed_texts[0].font.bold
    return shift < 0.6 or bool(hanging)


def _classify(group: LineGroup, body: Body) -> None:
    if group.kind is Kind.CODE:
        return
    text = group.text
    if _CAPTION.match(text):
        group.kind, group.caption, group.aside = Kind.NOTE, True, True
    elif _is_heading(group, text, body):
        group.kind = Kind.HEADING
    elif len(group.lines) <= 4 and _is_formula(group, text):
        group.kind = Kind.FORMULA


def _is_heading(group: LineGroup, text: str, body: Body) -> bool:
    first = group.lines[0]
    if len(text) > _HEADING_CHARACTERS or first.tabular or group.size < 0.85 * body.size:
        return False
    large = group.size > 1.12 * body.size
    if _DIVISION.fullmatch(text):
        return large or not text.isdigit()
    if not _WORDS.search(text) or "=" in text or _BULLET.match(text) or text[-1] in ",;":
        return False
    if large:
        return group.size > 1.3 * body.size or first.bold or not text[0].islower()
    if len(group.lines) > 2 or text[0].islower():
        return False
    if all(line.bold for line in group.lines):
        return not body.font.bold
    before, after = first.left - first.margin, first.limit - first.right
    if text.isupper() and abs(before - after) < 2 * first.size and not _SIGNS.search(text):
        return all(not printed.font.math for printed in first.printed_texts)
    number = _SECTION_NUMBER.match(text)
    other_face = all(printed.font is not body.font for printed in first.printed_texts)
    return bool(number and number[1]) and other_face and not ends_sentence(group.lines[-1])


def _is_formula(group: LineGroup, text: str) -> bool:
    printed_texts = [printed for line in group.lines for printed in line.printed_texts]
    plain = " ".join(
        printed.text for printed in printed_texts if not (printed.font.math or printed.font.fixed)
    )
    letters = sum(map(len, _WORDS.findall(plain)))
    mathematical = any(
        printed.font.math and not _BULLET.match(printed.text) for printed in printed_texts
    )
    if not (mathematical or _SIGNS.search(text)):
        return not any(map(str.isalpha, text))
    displayed = group.lines[0].indent > 3.5 and bool(_SIGNS.search(text))
    return letters < (0.7 if displayed else 0.15) * len(text) and not _BULLET.match(text)


def _mark_floats(column: list[LineGroup], body: Body) -> None:
    """Mark the cells, labels and listings that belong to each caption."""

    def is_content(group: LineGroup) -> bool:
        titled = group.size > 1.12 * body.size or _SECTION_NUMBER.match(group.text)
        prose = group.is_running_text and group.size > 0.85 * body.size
        return not (group.aside or prose or (group.kind is Kind.HEADING and titled))

    for at, caption in enumerate(column):
        if not caption.caption:
            continue
        above = list(takewhile(is_content, reversed(column[:at])))
        near = above and caption.lines[0].y - above[0].lines[-1].y < 4 * body.size
        if near or (above and len(above) == at):
            content = above
        elif caption.text[0] in "TL":  # Tables and listings often have theirs on top.
            content = list(takewhile(is_content, column[at + 1 :]))
        else:
            content = []
        for group in content:
            group.set_aside()


def _mark_footnotes(column: list[LineGroup], body: Body, carried_over: bool) -> bool:
    """Mark the small print that ends a column. Return whether its last sentence is unfinished."""
    start = len(column)
    while start and column[start - 1].size < 0.94 * body.size:
        start -= 1
    if not start:
        return False
    for at in range(start, len(column)):
        first = column[at].lines[0]
        marked = first.starts_with_mark or re.match(r"(?:\d{1,3}\.? ?|[*∗†‡§] ?)\D\D", first.text)
        if marked or (carried_over and at == start):
            for group in column[at:]:
                group.set_aside()
            return not ends_sentence(column[-1].lines[-1]) and len(column[-1].lines) > 1
    return False


def _gathered(column: list[LineGroup]) -> list[LineGroup]:
    """Join the parts of a formula or listing, and "Chapter 2" to its title."""
    groups = column[:1]
    for group in column[1:]:
        last = groups[-1]
        if (last.kind, last.aside) == (group.kind, group.aside) and (
            group.kind in (Kind.FORMULA, Kind.CODE)
            or (group.kind is Kind.HEADING and _DIVISION.fullmatch(last.text))
        ):
            last.lines += group.lines
        else:
            groups.append(group)
    return groups


def _rank_headings(headings: list[LineGroup]) -> None:
    """Larger type ranks higher. A style that only a title page has makes no level of its own."""

    def style(heading: LineGroup) -> tuple[int, int]:
        number = _SECTION_NUMBER.match(heading.text)
        size = round(max(line.size for line in heading.lines))
        return -size, number[1].count(".") if number else 0

    pages = Counter(found for found, _ in {(style(h), h.lines[0].page) for h in headings})
    least = 3 if len(headings) > 30 else 1
    depths: dict[int, list[int]] = {}
    for (size, depth), count in sorted(pages.items()):
        if count >= least:
            depths.setdefault(size, []).append(depth)
    # Numbers tell levels of one size apart; an unnumbered heading ranks with the highest of them.
    styles = [(size, d) for size, found in depths.items() for d in found if d or len(found) == 1]
    for heading in headings:
        own = style(heading)
        heading.level = min(1 + sum(other < own for other in styles), 6)
