"""A page of the book as HTML, in the little of it that both Qt and browsers draw."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from operator import attrgetter
from typing import TypeVar

from esbi.core.book import Book, Kind, Passage, Span
from esbi.core.layout import Cell, Grid, Picture, some_rows
from esbi.run.passages import highlights, marked_html

_ROWS_BETWEEN_HEADERS = 12
_DEEPEST_LIST = 4
_VARIABLES = re.compile(r"(?<![A-Za-z])[A-Za-z]{1,2}(?![A-Za-z])")

_Spanning = TypeVar("_Spanning", Span, Passage, Grid)


def overlapping(spans: Sequence[_Spanning], start: int, end: int) -> Sequence[_Spanning]:
    first = bisect_left(spans, start + 1, key=attrgetter("end"))
    return spans[first : bisect_left(spans, end, key=attrgetter("start"))]


def shown_span(book: Book, page: int) -> Span:
    """A word that was broken over two pages is shown whole, on the second."""

    def word_start(at: int) -> int:
        while 0 < at < len(book.text) and book.text[at - 1 : at + 1].isalpha():
            at -= 1
        return at

    return Span(*map(word_start, book.page_span(page)))


class PageHtml:
    def __init__(
        self,
        book: Book,
        page: int,
        sentence: Span,
        stems: frozenset[str],
        is_there: Callable[[str], bool],
        gap: Callable[[str], str],
    ) -> None:
        """`gap` words the label of a picture that is not there, from its alternative text."""
        self._book, self._is_there, self._gap = book, is_there, gap
        self._start, self._end = start, end = shown_span(book, page)
        formulas: list[Span | Passage] = [
            *overlapping(book.layout.formulas, start, end),
            *(p for p in overlapping(book.passages, start, end) if p.kind is Kind.FORMULA),
        ]
        letters = (
            _VARIABLES.finditer(book.text, max(f.start, start), min(f.end, end)) for f in formulas
        )
        variables = [Span(*found.span()) for each in letters for found in each]
        self._marks: Mapping[str, Sequence[Span]] = {
            "emphasis": [*overlapping(book.emphasis, start, end), *variables],
            "literal": overlapping(book.layout.code, start, end),
            "context": [sentence],
            "term": highlights(book.text, sentence, stems),
        }
        pictures, last = book.layout.pictures, end == len(book.text)
        first, beyond = (bisect_left(pictures, at, key=attrgetter("at")) for at in (start, end))
        self._waiting = [
            p for p in pictures[first : None if last else beyond] if p.stands != "in_cell"
        ]
        self.files: set[str] = set()
        """The pictures that it shows."""
        context = '<span class="context">'
        self.html = "".join(self._blocks()).replace(context, f'<a name="context"></a>{context}', 1)
        """The anchor "context" stands at the sentence."""

    def _blocks(self) -> Iterator[str]:
        book, layout = self._book, self._book.layout
        grids = list(overlapping(layout.grids, self._start, self._end))
        first, end = (
            bisect_left(layout.bullets, at, key=attrgetter("start"))
            for at in (self._start, self._end)
        )
        bullets = {bullet.start: bullet for bullet in layout.bullets[first:end]}
        done = self._start
        passages = overlapping(book.passages, self._start, self._end)
        for passage, following in zip(passages, [*passages[1:], None], strict=False):
            if passage.end <= done:
                continue
            shown = Span(max(passage.start, done), min(passage.end, self._end))
            yield from self._pictures_before(shown.start, and_at=True)
            if grids and grids[0].start < passage.end:
                done = grids[0].end
                yield self._table(grids.pop(0))
                continue
            heading = "h2" if passage.level <= 1 else "h3"
            tag = {Kind.HEADING: heading, Kind.CODE: "pre"}.get(passage.kind, "p")
            kind, marker = str(passage.kind), ""
            if following and following.kind is passage.kind is Kind.CODE:
                # Word has a paragraph for each line of a listing.
                kind += " goes-on" * ("\n" not in book.text[passage.start : passage.end])
            bullet = bullets.get(passage.start)
            if bullet and tag != heading:
                kind += f" depth{min(bullet.depth, _DEEPEST_LIST)}" + " item" * bool(bullet.marker)
            if bullet and bullet.marker and (tag != heading or bullet.marker != "•"):
                marker = f"{escape(bullet.marker)}\u2002"
            yield f'<{tag} class="{kind}">{marker}{self._text(shown)}</{tag}>'
        yield from self._pictures_before(len(book.text) + 1)

    def _pictures_before(self, at: int, and_at: bool = False) -> Iterator[str]:
        while self._waiting and (next := self._waiting[0]).at <= at:
            if next.at == at and and_at and next.stands == "in_line":
                return
            yield f'<p class="picture">{self._picture(self._waiting.pop(0))}</p>'

    def _text(self, span: Span) -> str:
        """With the pictures that stand in its lines. Any other waits for the passage's end."""
        parts: list[str] = []
        start = span.start
        for picture in [
            p for p in self._waiting if p.stands == "in_line" and span.start <= p.at <= span.end
        ]:
            self._waiting.remove(picture)
            parts += self._marked(start, picture.at), f" {self._picture(picture)} "
            start = picture.at
        return "".join([*parts, self._marked(start, span.end)])

    def _marked(self, start: int, end: int) -> str:
        """With what the text gives after "^" or "_" really raised or lowered."""
        text, parts = self._book.text, []
        marks = {
            name: [span for span in spans if span.start < end and span.end > start]
            for name, spans in self._marks.items()
        }
        for first, last in overlapping(self._book.layout.shifts, start, end):
            if start <= first and last <= end:
                tag, bracketed = "sup" if text[first] == "^" else "sub", text[first + 1] == "("
                inside = Span(first + 1 + bracketed, last - bracketed)
                parts.append(marked_html(text, Span(start, first), marks))
                parts.append(f"<{tag}>{marked_html(text, inside, marks)}</{tag}>")
                start = last
        return "".join(parts) + marked_html(text, Span(start, end), marks)

    def _picture(self, picture: Picture) -> str:
        if not self._is_there(picture.file):
            return f'<span class="gap">{escape(self._gap(picture.alternative))}</span>'
        self.files.add(picture.file)
        size = f' width="{picture.width:d}" height="{picture.height:d}"' if picture.width else ""
        return f'<img src="{picture.file}"{size} alt="{escape(picture.alternative)}">'

    def _table(self, grid: Grid) -> str:
        """Its header comes again on a later page and every few rows, so that one is always near."""
        top = some_rows(grid.rows, range(grid.header_rows))
        header = "".join(self._row(row, "th") for row in top)
        here = [
            number
            for number, row in enumerate(grid.rows)
            if row and self._start <= min(row[0].start, grid.end - 1) < self._end
        ]
        body = some_rows(grid.rows, [number for number in here if number >= grid.header_rows])
        rows, since_header, spanned = [header], 0, 0
        for number, row in enumerate(body):
            if since_header >= _ROWS_BETWEEN_HEADERS and not spanned and number + 2 < len(body):
                rows.append(header)
                since_header = 0
            rows.append(self._row(row, "td"))
            since_header, spanned = since_header + 1, max(spanned, *(cell.rows for cell in row)) - 1
        table = '<table border="1" cellspacing="0" cellpadding="5">'
        return f'<div class="grid">{table}{"".join(rows)}</table></div>'

    def _row(self, cells: Sequence[Cell], tag: str) -> str:
        parts = []
        for cell in cells:
            spans = f' colspan="{cell.columns:d}"' * (
                cell.columns > 1
            ) + f' rowspan="{cell.rows:d}"' * (cell.rows > 1)
            pictures = "".join(
                self._picture(self._book.layout.pictures[at]) for at in cell.pictures
            )
            text = self._text(Span(cell.start, cell.end)).replace("\n", "<br>")
            parts.append(f"<{tag}{spans}>{pictures}{text}</{tag}>")
        return f"<tr>{''.join(parts)}</tr>"
