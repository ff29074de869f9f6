"""Tables of contents and lists of figures, which would be a way round the index."""

import re
from itertools import groupby, pairwise

from esbi.books.paragraphs import Fragment, Paragraph
from esbi.books.titles import CONTENTS, INDEX, title_key
from esbi.core.book import Kind

_PAGE_AT_END = re.compile(r"(?m)(?:[ .]{2}|\t)(?:\d{1,4}(?:(?:[-–]|, )\d{1,4})?|[ivxl]{1,7})\.? ?$")
_PAGE_SET_OFF = re.compile(r"(?:\t|\. ?\. ?)\d{1,3}(?:(?:[-–]|, )\d{1,3})?\s*$")
_PAGE_WITHIN = re.compile(r"(?m)(?<=[^\d\s])(?:, \d{1,3}(?:[.;]|$)| \d{1,3}(?:[-–]\d{1,3})? ?$)")
_FIGURE = re.compile(r"(?i:fig(?:ure|\.)|plate|table) [\dIVXL]+\b")
_NUMBER_AT_END = re.compile(r"(?i:(?<!chapter)(?<!part)(?<!book)(?<!section)) \d{1,3}$")
_SENTENCE_END = re.compile(r" [a-z]+ [^.]*[^\W\d][.!?][\"'”’)]?$")
_LONGEST_GAP = 12
_LONGEST_PLAIN_LIST = 60
_LONGEST_SYNOPSIS = 3000


def strip_contents(paragraphs: list[Paragraph]) -> None:
    paragraphs[:] = [part for paragraph in paragraphs for part in paragraph.parted_at(CONTENTS)]
    headings = {title_key(p.line): at for at, p in enumerate(paragraphs) if p.kind is Kind.HEADING}
    at = 0
    while at < len(paragraphs):
        end = _end(paragraphs, at, headings) if _is_title(paragraphs[at]) else at
        paragraphs[at:end] = [paragraph.emptied() for paragraph in paragraphs[at:end]]
        at = max(end, at + 1)
    filled = [at for at, paragraph in enumerate(paragraphs) if paragraph.line]
    for linked, group in groupby(filled, lambda at: _is_link(paragraphs[at])):
        if len(links := list(group)) >= 3 and linked:
            for at in links:
                paragraphs[at] = paragraphs[at].emptied()


def _is_title(paragraph: Paragraph) -> bool:
    return len(paragraph.line) < 80 and CONTENTS.fullmatch(paragraph.line) is not None


def _end(paragraphs: list[Paragraph], title: int, headings: dict[str, int]) -> int:
    """Just past the last paragraph that lists something, before the prose begins."""
    # A section that is merely called "Maps" has to prove itself by page numbers.
    declared = re.search("contents|list of|table of", paragraphs[title].line, re.IGNORECASE)
    end, paged_lines, gap = title, 0, 0
    openings: list[str] = []
    # In a book with no long paragraph, a single sentence is already the text.
    terse = not any(_is_prose(paragraphs[at]) for at in range(title, len(paragraphs)))
    listed: set[str] = set()
    under_listed_heading = recurs = False
    synopses = 0
    for at in range(title + 1, len(paragraphs)):
        paragraph = paragraphs[at]
        if paragraph.ends_file and declared:
            return end if end > title else at if not gap else _end_by_markup(paragraphs, title)
        if not paragraph.line:
            continue
        key = title_key(paragraph.line)
        paged = (
            len(_PAGE_AT_END.findall(paragraph.text))
            or _is_link(paragraph)
            or _ends_in_number(paragraph)
            or bool(declared and (_cites_pages(paragraph) or _FIGURE.match(paragraph.line)))
        )
        # A chapter's synopsis in sentences stands alone between two of the listed headings.
        following = _heading_after(paragraphs, at) if declared and recurs and not terse else 0
        goes_on = following and (
            synopses or headings[title_key(paragraphs[following].line)] > following
        )
        if goes_on and paged_lines < 3 and _is_synopsis(paragraph):
            end, gap, synopses, recurs = at + 1, 0, synopses + 1, False
            continue
        stops = not paged and (_is_prose(paragraph) or key in openings)
        if stops and paged_lines >= 3 and _list_goes_on(paragraphs, at):
            continue
        if stops or (not paged and _is_title(paragraph)):
            break
        if (terse or under_listed_heading) and _is_sentence(paragraph) and not _is_link(paragraph):
            break
        under_listed_heading = key in listed and not paged and headings.get(key) == at
        listed.update(map(title_key, paragraph.text.split("\n")))
        recurs = headings.get(key, 0) > at
        unpaged_entry = recurs or _is_summary(paragraph) or INDEX.fullmatch(paragraph.line[:90])
        if paged or (declared and paged_lines < 3 and unpaged_entry):
            end, paged_lines, gap = at + 1, paged_lines + paged, 0
        elif (gap := gap + 1) > (_LONGEST_GAP if declared else 3):
            break
        if recurs and not paged and len(openings) < 2:
            openings.append(key)
    if declared and end == title:
        return _end_by_markup(paragraphs, title)
    return end if declared or paged_lines >= 3 else title


def _cites_pages(paragraph: Paragraph) -> bool:
    """A chapter's topics, each with its page."""
    pages = [int(re.findall(r"\d+", found)[0]) for found in _PAGE_WITHIN.findall(paragraph.text)]
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.7 * (len(pages) - 1)
    return rising and len(pages) >= max(2, len(paragraph.line) / 300)


def _list_goes_on(paragraphs: list[Paragraph], at: int) -> bool:
    """Whether a line with a page number follows at once, or after a title."""
    following = [p for p in paragraphs[at + 1 : at + _LONGEST_GAP] if p.line][:2]
    return any(len(p.line) < 200 and _PAGE_SET_OFF.search(p.text) for p in following)


def _heading_after(paragraphs: list[Paragraph], at: int) -> int:
    """The position of the next text if that is a heading, else 0."""
    near = range(at + 1, min(at + _LONGEST_GAP, len(paragraphs)))
    following = next((place for place in near if paragraphs[place].line), 0)
    return following if paragraphs[following].kind is Kind.HEADING else 0


def _is_synopsis(paragraph: Paragraph) -> bool:
    return paragraph.kind is not Kind.HEADING and len(paragraph.line) < _LONGEST_SYNOPSIS


def _end_by_markup(paragraphs: list[Paragraph], title: int) -> int:
    """The next heading of the title's rank, if nothing but a list stands before it."""
    for at in range(title + 1, min(title + _LONGEST_PLAIN_LIST, len(paragraphs))):
        paragraph = paragraphs[at]
        if paragraph.is_marked_heading and paragraph.level <= paragraphs[title].level:
            return at
        if len(paragraph.line) > 100 or _is_sentence(paragraph):
            break
    return title


def _is_link(paragraph: Paragraph) -> bool:
    fragments = [piece for piece in paragraph.pieces if isinstance(piece, Fragment)]
    if paragraph.is_marked_heading or not any(fragment.link for fragment in fragments):
        return False
    return sum(len(fragment.text.strip()) for fragment in fragments if not fragment.link) <= min(
        12, len(paragraph.line) / 2
    )


def _ends_in_number(paragraph: Paragraph) -> bool:
    listed = (
        not paragraph.is_marked_heading
        and paragraph.kind is not Kind.CODE
        and len(paragraph.line) < 200
    )
    return listed and _NUMBER_AT_END.search(paragraph.line[-20:]) is not None


def _is_summary(paragraph: Paragraph) -> bool:
    """Topics set off by dashes, or one to a line."""
    initials = [line.lstrip()[:1] for line in paragraph.text.strip().split("\n")]
    begun = sum(initial.isupper() or initial.isdigit() for initial in initials)
    short = len(initials) > 3 or (len(initials) > 1 and len(paragraph.line) < 45 * len(initials))
    dashes = paragraph.line.count("—") + paragraph.line.count("--")
    return (short and begun > 0.6 * len(initials)) or dashes >= max(2, len(paragraph.line) / 130)


def _is_prose(paragraph: Paragraph) -> bool:
    return len(paragraph.line) > 200 and not _is_summary(paragraph)


def _is_sentence(paragraph: Paragraph) -> bool:
    dashes = paragraph.line.count("—") + paragraph.line.count("--")
    return dashes < 3 and _SENTENCE_END.search(paragraph.line[-200:]) is not None
