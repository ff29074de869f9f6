"""Printed text joined into lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from esbi.books.formats.pdf.extract import PrintedText
from esbi.books.note_marks import is_note_mark
from esbi.core.shifts import Shift, shifted

_SPACE = 0.15
_APART = 1.2
"""A gap, in ems, that may be the one between two columns."""
_CELLS_APART = 2.5
_NOTE_MARK = re.compile(r"[\d,]{1,7}|[*∗†‡§¶]{1,3}")


@dataclass(eq=False)
class Line:
    printed_texts: list[PrintedText]
    page: int
    left: float
    right: float
    y: float
    size: float
    beside: bool = False
    """It is in a note beside the text."""
    column: int = 0
    """Counted through the book."""
    margin: float = 0
    limit: float = 0
    """The column's left and right edges."""

    @cached_property
    def pieces(self) -> list[tuple[str, PrintedText]]:
        """Each printed text with the space before it. Footnote marks are left out."""
        pieces: list[tuple[str, PrintedText]] = []
        right = self.left
        printed_texts = self._with_whole_scripts(self.printed_texts[self.starts_with_mark :])
        for printed, following in zip(printed_texts, [*printed_texts[1:], None], strict=True):
            text, gap = printed.text, (printed.left - right) / self.size
            right = max(right, printed.right)
            shift = self._shift(printed)
            # Small type that stands apart is a label or a cell, and belongs to no word.
            is_script = (
                shift is not Shift.NONE
                and gap < 0.5
                and not (
                    (following and _is_fraction(printed, following))
                    or (pieces and _is_fraction(pieces[-1][1], printed))
                )
            )
            if is_script:
                before = "".join(text for text, _ in pieces[-2:])
                follows_word = pieces and not pieces[-1][1].font.math
                if shift is Shift.RAISED and follows_word and is_note_mark(text, before):
                    continue
                after = following.text if following and not following.spaced else ""
                text = shifted(text, shift, before, after)
            if not pieces or (is_script and gap <= _SPACE):
                pieces.append((text, printed))
            elif _is_fraction(pieces[-1][1], printed):
                pieces.append(("/" + text, printed))
            elif gap > _CELLS_APART and printed.font.fixed and pieces[-1][1].font.fixed:
                pieces.append((" " * min(round(gap / 0.55), 80) + text, printed))
            elif (
                gap > _SPACE
                or (printed.spaced and gap > -1)
                or self._is_under(printed, pieces[-1][1])
            ):
                pieces.append((" " + text, printed))
            else:
                pieces.append((text, printed))
        return pieces

    @cached_property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @cached_property
    def starts_with_mark(self) -> bool:
        first = self.printed_texts[0]
        marked = len(self.printed_texts) > 1 and _NOTE_MARK.fullmatch(first.text)
        return (
            bool(marked)
            and self._shift(first) is Shift.RAISED
            and not self.printed_texts[1].font.math
        )

    @cached_property
    def code_share(self) -> float:
        code = sum(len(printed.text) for printed in self.printed_texts if printed.font.fixed)
        return code and code / sum(len(printed.text) for printed in self.printed_texts)

    @cached_property
    def bold(self) -> bool:
        fonts = [
            printed.font
            for printed in self.printed_texts
            if not (printed.font.math or printed.font.fixed)
        ]
        return bool(fonts) and all(font.bold for font in fonts)

    @cached_property
    def tabular(self) -> bool:
        """It has cells, and not only a gap after a number or label."""
        gaps = [(b.left - a.right) / self.size for a, b in pairwise(self.printed_texts)]
        return any(gap > _CELLS_APART * (1 if at else 2) for at, gap in enumerate(gaps))

    @property
    def indent(self) -> float:
        """In ems."""
        return (self.left - self.margin) / self.size

    def _with_whole_scripts(self, printed_texts: list[PrintedText]) -> list[PrintedText]:
        """An exponent such as n−1 is printed in several fonts."""
        joined = printed_texts[:1]
        for printed in printed_texts[1:]:
            last, shift = joined[-1], self._shift(printed)
            touches = -0.2 < (printed.left - last.right) / self.size < 0.3
            if shift is not Shift.NONE and touches and shift is self._shift(last):
                joined[-1] = replace(last, text=last.text + printed.text, right=printed.right)
            else:
                joined.append(printed)
        return joined

    def _shift(self, printed: PrintedText) -> Shift:
        if printed.size >= 0.87 * self.size:
            return Shift.NONE
        drop = (printed.y - self.y) / self.size
        if -0.75 < drop < -0.2:
            return Shift.RAISED
        return Shift.LOWERED if 0.08 < drop < 0.45 else Shift.NONE

    def _is_under(self, printed: PrintedText, above: PrintedText) -> bool:
        return (
            printed.y > above.y + 0.4 * self.size and printed.left < above.right - 0.2 * self.size
        )


def _is_fraction(above: PrintedText, below: PrintedText) -> bool:
    centred = abs(above.left + above.right - below.left - below.right) < 0.2 * below.size
    short = len(above.text) < 6 and len(below.text) < 6
    return short and centred and 0.75 < (below.y - above.y) / below.size < 1.5


def line_parts(printed_texts: Iterable[PrintedText], page: int) -> list[Line]:
    """Lines in the file's order, cut wherever the gap could be one between columns."""
    lines: list[Line] = []
    weight = 0.0
    for printed in printed_texts:
        line = lines[-1] if lines else None
        if line and _is_drop_capital(line, printed):
            line.printed_texts[0].y, line.printed_texts[0].size, line.printed_texts[0].right = (
                printed.y,
                printed.size,
                printed.left,
            )
            line.y, line.size, printed.spaced = printed.y, printed.size, False
        if line and _extends(line, printed):
            line.printed_texts.append(printed)
            line.right = max(line.right, printed.right)
        else:
            lines.append(
                line := Line([printed], page, printed.left, printed.right, printed.y, printed.size)
            )
            weight = 0
        # The line takes its baseline and size from its chief text, not from an index or a sign.
        if (
            own := printed.size**3 * min(len(printed.text), 8) / (20 if printed.font.math else 1)
        ) > weight:
            line.y, line.size, weight = printed.y, printed.size, own
    return lines


def _extends(line: Line, printed: PrintedText) -> bool:
    if (
        len(line.printed_texts) == 1
        and printed.y - line.y < 1.05 * printed.size
        and _is_fraction(line.printed_texts[0], printed)
    ):
        return True
    em = max(line.size, printed.size)
    apart = _APART if printed.size > 0.9 * line.size else _APART / 2
    reach = 1.0 if printed.font.math or line.printed_texts[-1].font.math else 0.72
    return (
        abs(printed.y - line.y) < reach * em
        and line.left - 0.5 * em < printed.left
        and -4 * em < printed.left - line.right < apart * em
    )


def _is_drop_capital(line: Line, printed: PrintedText) -> bool:
    return (
        line.size > 1.8 * printed.size
        and len(line.printed_texts) == 1
        and line.printed_texts[0].text.lstrip('“‘"').isupper()
        and len(line.printed_texts[0].text) <= 2
        and -printed.size < printed.left - line.right < printed.size
        and 0 <= line.y - printed.y < 1.2 * line.size
    )


def level(a: Line, b: Line) -> bool:
    """Whether the two stand on one row."""
    return abs(a.y - b.y) < 0.5 * min(a.size, b.size)


def merged(row: list[Line]) -> Line:
    """One line from the parts of a row."""
    if len(row) == 1:
        return row[0]
    row = sorted(row, key=lambda line: line.left)
    chief = max(row, key=lambda line: line.right - line.left)
    printed_texts = [printed for line in row for printed in line.printed_texts]
    right = max(line.right for line in row)
    return Line(printed_texts, chief.page, row[0].left, right, chief.y, chief.size, chief.beside)


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """Group neighbours that stand on one row."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and level(groups[-1][0], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups
