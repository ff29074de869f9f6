"""Where the experimenter says that the body and the index begin and end."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from esbi.books.paragraphs import PageMark, Paragraph
from esbi.core.book import Kind
from esbi.core.errors import BookError
from esbi.core.words import words


class Bounds(NamedTuple):
    """Each is a page's label or words of the book. An empty one is left to ESBI."""

    body_starts: str = ""
    body_ends: str = ""
    index_starts: str = ""
    index_ends: str = ""


UNBOUNDED = Bounds()


class SettingError(BookError):
    """A book setting names something that the book lacks."""

    def __init__(self, setting: str, problem: str, remedy: str) -> None:
        super().__init__(f"“book.{setting}” {problem}", remedy)
        self.setting, self.rest, self.args = setting, problem, (setting, problem, remedy)


class BookLine(NamedTuple):
    page: str
    text: str
    is_heading: bool


def find_line(
    lines: Sequence[BookLine], bounds: Bounds, setting: str, after: int = 0
) -> int | None:
    """The position of the first line that a start names, or just past the last that an end names.

    Of words that occur more than once, a heading counts before a line, and that before part of one.
    """
    place, is_end = getattr(bounds, setting).strip(), setting.endswith("ends")
    label = place.casefold().removeprefix("page ").removeprefix("p.").strip()
    found = [(0, at) for at in range(after, len(lines)) if lines[at].page.casefold() == label]
    if found:
        # Where two pages have the label, the later is nearer the index.
        numbers = {at for _, at in found}
        found = [(0, at) for at in sorted(numbers) if at + (1 if is_end else -1) not in numbers]
    elif any(map(str.isalpha, label)):
        found = _occurrences(lines, place, is_end, after)
    if not found:
        return None
    best = [at for rank, at in found if rank == max(found)[0]]
    return best[-1 if setting in ("index_starts", "body_ends") else 0] + is_end


def _occurrences(
    lines: Sequence[BookLine], place: str, is_end: bool, after: int
) -> list[tuple[int, int]]:
    """How well each stands out, and the line that it begins or ends on."""
    texts = ["".join(f" {word}" for word in words(line.text)) for line in lines]
    starts = [0, *accumulate(map(len, texts))]
    text, wanted = "".join(texts) + " ", " " + " ".join(words(place))
    found = []
    at = starts[after] - 1
    while (at := text.find(wanted + " ", at + 1)) >= 0:
        first, last = (bisect_right(starts, edge) - 1 for edge in (at, at + len(wanted) - 1))
        opens, closes = starts[first] == at, starts[last + 1] == at + len(wanted)
        rank = opens + (opens and closes) + 2 * (opens and lines[first].is_heading)
        found.append((rank, last if is_end else first))
    return found


def cut_at(paragraphs: list[Paragraph], bounds: Bounds, setting: str, after: int = 0) -> int:
    """The position in `paragraphs` that the setting names; one is split in two if need be."""
    lines: list[BookLine] = []
    places: list[tuple[int, int]] = []
    page = ""
    for at, paragraph in enumerate(paragraphs):
        for number, part in enumerate(paragraph.parts(at_pages=True)):
            page = next((p.label for p in part.pieces[::-1] if isinstance(p, PageMark)), page)
            if at >= after and part.line:
                lines.append(BookLine(page, part.text, paragraph.kind is Kind.HEADING))
                places.append((at, number))
    if (found := find_line(lines, bounds, setting)) is None:
        raise not_found(bounds, setting, has_pages=bool(page))
    if found == len(lines):
        return len(paragraphs)
    at, number = places[found]
    if not found or places[found - 1][0] < at:
        return at
    paragraphs[at : at + 1] = paragraphs[at].split(number, at_pages=True)
    return at + 1


def not_found(bounds: Bounds, setting: str, has_pages: bool) -> SettingError:
    where = " after the start" if setting.endswith("ends") else ""
    problem = f"is “{getattr(bounds, setting)}”, which the book does not have{where}."
    page = "a printed page's number, or " if has_pages else ""
    return SettingError(setting, problem, f"Give {page}a few words as the book has them.")


def keep_body(paragraphs: list[Paragraph], bounds: Bounds) -> None:
    start = cut_at(paragraphs, bounds, "body_starts") if bounds.body_starts else 0
    end = cut_at(paragraphs, bounds, "body_ends", start) if bounds.body_ends else len(paragraphs)
    paragraphs[:] = [
        *(paragraph.emptied() for paragraph in paragraphs[:start]),
        *paragraphs[start:end],
    ]
