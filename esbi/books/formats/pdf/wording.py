"""Groups of lines written out as running text, with the pages marked."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from esbi.books import paragraphs as flowing
from esbi.books.formats.pdf.hyphens import Hyphens
from esbi.books.formats.pdf.line_groups import Body, LineGroup
from esbi.books.formats.pdf.lines import Line
from esbi.books.layout_marks import PrintedFile, PrintMark
from esbi.books.paragraphs import Anchor, Fragment, PageMark
from esbi.core.book import Kind

_SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)]{2}[.?!]) (?=[A-Z“])|(?<=[a-z][.?!][”)]) (?=[A-Z“])")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_PAGE_NUMBER = re.compile(r"(?:(?: ?\.){3,} ?| )(\d{1,4}|[ivxl]{1,7})$")
_ADDRESS = re.compile(r"(?:https?:|www\.)\S*[/._=-]$|https?:$")
_MATHEMATICS = re.compile(r"(?:[\d ()\[\]+=/]|log|ln|exp|sin|cos|tan|min|max|lim|mod)+")
_CODE_LETTER_WIDTH = 0.55

_Part = tuple[int, list[Fragment]]
"""A page, and the text of one paragraph on it."""


class Writer:
    def __init__(
        self, labels: list[str], body: Body, hyphens: Hyphens, file: PrintedFile | None
    ) -> None:
        self._file = file
        self._numbers: dict[LineGroup, int] = {}
        self._labels, self._body, self._hyphens = labels, body, hyphens
        self._page = -1

    def write(self, groups: list[LineGroup]) -> list[flowing.Paragraph]:
        written: list[flowing.Paragraph] = []
        waiting = deque(groups)
        self._numbers = {group: number for number, group in enumerate(groups)}
        while waiting:
            written += self._with_interruptions(waiting.popleft(), waiting)
        return written

    def _with_interruptions(
        self, group: LineGroup, waiting: deque[LineGroup]
    ) -> Iterator[flowing.Paragraph]:
        """The notes and figures that fall within a paragraph go before it, or between two of its
        sentences, so as to stay on their own pages."""
        whole = self._parts(group)
        parts: list[_Part] = []
        for (page, fragments), (next_page, _) in pairwise(whole):
            notes = _before_page(next_page, waiting)
            on_own_pages = any(note.lines[0].page > page for note in notes)
            if notes and (parts or on_own_pages):
                sentences, fragments = _at_last_sentence(fragments)
                if sentences:
                    yield self._paragraph(group, [*parts, (page, sentences)])
                    parts = []
            if notes and not parts:
                for _ in notes:
                    note = waiting.popleft()
                    yield self._paragraph(note, self._parts(note))
                page = next_page if on_own_pages else page
            parts.append((page, fragments))
        yield self._paragraph(group, [*parts, whole[-1]])

    def _paragraph(self, group: LineGroup, parts: list[_Part]) -> flowing.Paragraph:
        pieces: list[flowing.Piece] = []
        for page, fragments in parts:
            pieces += [PageMark(label) for label in self._labels[self._page + 1 : page + 1]]
            pieces += [*self._mark(group, page), *fragments]
            self._page = max(self._page, page)
        pieces += self._mark(group, parts[-1][0], ends=True)
        return flowing.Paragraph(pieces, group.kind, group.level, guessed=True)

    def _mark(self, group: LineGroup, page: int, ends: bool = False) -> list[Anchor]:
        return (
            [Anchor("", PrintMark(self._file, page, self._numbers[group], ends))]
            if self._file
            else []
        )

    def _parts(self, group: LineGroup) -> list[_Part]:
        if group.kind is Kind.CODE:
            return [(group.lines[0].page, [Fragment("\n".join(_listing(group.lines)))])]
        parts: list[_Part] = []
        texts: list[list[str]] = []
        styles: list[tuple[int, bool, bool]] = []
        for line, following in zip(group.lines, [*group.lines[1:], None], strict=True):
            for (text, printed), literal in zip(line.pieces, _literals(line), strict=True):
                font = printed.font
                stressed = (font.italic and not self._body.font.italic) or (
                    font.bold and not self._body.font.bold
                )
                style = line.page, stressed, literal
                if not styles or style != styles[-1]:
                    styles.append(style)
                    texts.append([])
                texts[-1].append(text)
            texts[-1][-1] = self._ending(texts[-1][-1], line, following)
        for (page, stressed, literal), pieces in zip(styles, texts, strict=True):
            if not parts or parts[-1][0] != page:
                parts.append((page, []))
            parts[-1][1].append(Fragment(_PRIVATE_USE.sub("", "".join(pieces)), stressed, literal))
        if group.kind is not Kind.HEADING or _PAGE_NUMBER.search(group.lines[-1].text[-12:]):
            _set_off_page_number(parts[-1][1], group.lines[-1])
        return parts

    def _ending(self, text: str, line: Line, following: Line | None) -> str:
        """A line's last piece of text, as it is joined to the next line."""
        if following is None:
            return text
        if self._hyphens.breaks_word(line.text, following.text):
            return text[:-1]
        if line.text[-1:] in "-–—/" and line.text[-2:-1] != " ":
            suspended = text.endswith("-") and following.text.startswith(("and ", "or "))
            return text + " " * suspended
        in_address = _ADDRESS.search(line.text[-200:]) and not following.text[:1].isupper()
        return text if in_address else text + " "


def _before_page(page: int, groups: Iterable[LineGroup]) -> list[LineGroup]:
    return list(takewhile(lambda group: group.lines[0].page < page, groups))


def _literals(line: Line) -> list[bool]:
    """For each piece, whether it is code or mathematics. A formula sets its digits in text type."""
    own = [
        printed.font.fixed or (printed.font.math and printed.text != "•")
        for _, printed in line.pieces
    ]
    if not any(own):
        return own
    beside = zip([False, *own], own, [*own[1:], False], line.pieces, strict=False)
    return [
        literal
        or ((before or after) and printed.size < 0.85 * line.size)
        or (before and after and bool(_MATHEMATICS.fullmatch(text)))
        for before, literal, after, (text, printed) in beside
    ]


def _set_off_page_number(fragments: list[Fragment], line: Line) -> None:
    """A tab is how the contents of other formats show that a line ends in a page number."""
    if line.limit - line.right < 2 * line.size and not line.text[-12:].isdigit():
        last = fragments[-1].text
        fragments[-1] = fragments[-1]._replace(
            text=last[:-300] + _PAGE_NUMBER.sub(r"\t\1", last[-300:])
        )


def _listing(lines: list[Line]) -> Iterator[str]:
    left, above = min(line.left for line in lines), lines[0].y
    for line in lines:
        if line.y - above > 1.9 * line.size:
            yield ""
        yield " " * min(round((line.left - left) / line.size / _CODE_LETTER_WIDTH), 80) + line.text
        above = line.y


def _at_last_sentence(fragments: list[Fragment]) -> tuple[list[Fragment], list[Fragment]]:
    """The whole sentences, and the one that is left unfinished."""
    for at in range(len(fragments) - 1, -1, -1):
        fragment = fragments[at]
        if ends := [match.start() for match in _SENTENCE_BREAK.finditer(fragment.text)]:
            head, tail = (
                fragment._replace(text=t)
                for t in (fragment.text[: ends[-1]], fragment.text[ends[-1] :])
            )
            return [*fragments[:at], head], [tail, *fragments[at + 1 :]]
    return [], fragments
