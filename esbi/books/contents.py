"""Tables of contents and lists of figures, which would be a way round the index."""

import re
from itertools import groupby

from esbi.books.paragraphs import Block, Run
from esbi.books.titles import CONTENTS, INDEX
from esbi.core.book import Kind
from esbi.core.words import words

_PAGE_AT_END = re.compile(r"(?m)(?:[ .]{2}|\t)(?:\d{1,4}(?:-\d{1,4})?|[ivxl]{1,7})\.? ?$")
_NUMBER_AT_END = re.compile(r"(?i:(?<!chapter)(?<!part)(?<!book)(?<!section)) \d{1,3}$")
_NUMBERING = re.compile(r"chapter|part|section|book|\d+|[ivxl]+")
_SENTENCE_END = re.compile(r" [a-z]+ [^.]*[^\W\d][.!?][\"'”’)]?$")
_LONGEST_GAP = 12
_LONGEST_PLAIN_LIST = 60
_LONGEST_SYNOPSIS = 3000


def strip_contents(blocks: list[Block]) -> None:
    headings = {_key(b.line): at for at, b in enumerate(blocks) if b.kind is Kind.HEADING}
    at = 0
    while at < len(blocks):
        end = _end(blocks, at, headings) if _is_title(blocks[at]) else at
        blocks[at:end] = [block.emptied() for block in blocks[at:end]]
        at = max(end, at + 1)
    filled = [at for at, block in enumerate(blocks) if block.line]
    for linked, group in groupby(filled, lambda at: _is_link(blocks[at])):
        if len(run := list(group)) >= 3 and linked:
            for at in run:
                blocks[at] = blocks[at].emptied()


def _is_title(block: Block) -> bool:
    return len(block.line) < 80 and CONTENTS.fullmatch(block.line) is not None


def _end(blocks: list[Block], title: int, headings: dict[str, int]) -> int:
    """Just past the last block that lists something, before the prose begins."""
    # A section that is merely called "Maps" has to prove itself by page numbers.
    declared = re.search("contents|list of|table of", blocks[title].line, re.IGNORECASE)
    end, paged_lines, gap = title, 0, 0
    openings: list[str] = []
    # In a book with no long paragraph, a single sentence is already the text.
    terse = not any(_is_prose(blocks[at]) for at in range(title, len(blocks)))
    listed: set[str] = set()
    under_listed_heading = recurs = False
    synopses = 0
    for at in range(title + 1, len(blocks)):
        block = blocks[at]
        if not block.line:
            continue
        key = _key(block.line)
        paged = len(_PAGE_AT_END.findall(block.text)) or _is_link(block) or _ends_in_number(block)
        # A chapter's synopsis in sentences stands alone between two of the listed headings.
        following = _heading_after(blocks, at) if declared and recurs and not terse else 0
        goes_on = following and (synopses or headings[_key(blocks[following].line)] > following)
        if goes_on and paged_lines < 3 and _is_synopsis(block):
            end, gap, synopses, recurs = at + 1, 0, synopses + 1, False
            continue
        if not paged and (_is_prose(block) or key in openings or _is_title(block)):
            break
        if (terse or under_listed_heading) and _is_sentence(block) and not _is_link(block):
            break
        under_listed_heading = key in listed and not paged and headings.get(key) == at
        listed.update(map(_key, block.text.split("\n")))
        recurs = headings.get(key, 0) > at
        unpaged_entry = recurs or _is_summary(block) or INDEX.fullmatch(block.line[:90])
        if paged or (declared and paged_lines < 3 and unpaged_entry):
            end, paged_lines, gap = at + 1, paged_lines + paged, 0
        elif (gap := gap + 1) > (_LONGEST_GAP if declared else 3):
            break
        if recurs and not paged and len(openings) < 2:
            openings.append(key)
    if declared and end == title:
        return _end_by_markup(blocks, title)
    return end if declared or paged_lines >= 3 else title


def _heading_after(blocks: list[Block], at: int) -> int:
    """The position of the next text if that is a heading, else 0."""
    near = range(at + 1, min(at + _LONGEST_GAP, len(blocks)))
    following = next((place for place in near if blocks[place].line), 0)
    return following if blocks[following].kind is Kind.HEADING else 0


def _is_synopsis(block: Block) -> bool:
    return block.kind is not Kind.HEADING and len(block.line) < _LONGEST_SYNOPSIS


def _end_by_markup(blocks: list[Block], title: int) -> int:
    """The next heading of the title's rank, if nothing but a list stands before it."""
    for at in range(title + 1, min(title + _LONGEST_PLAIN_LIST, len(blocks))):
        block = blocks[at]
        if block.is_marked_heading and block.level <= blocks[title].level:
            return at
        if len(block.line) > 100 or _is_sentence(block):
            break
    return title


def _key(line: str) -> str:
    """The wording without its numbering, which contents and heading often give differently."""
    found = words(line[:120])
    return " ".join(word for word in found if not _NUMBERING.fullmatch(word)) or " ".join(found)


def _is_link(block: Block) -> bool:
    runs = [piece for piece in block.pieces if isinstance(piece, Run)]
    if block.is_marked_heading or not any(run.link for run in runs):
        return False
    return sum(len(run.text.strip()) for run in runs if not run.link) <= min(
        12, len(block.line) / 2
    )


def _ends_in_number(block: Block) -> bool:
    listed = not block.is_marked_heading and block.kind is not Kind.CODE and len(block.line) < 200
    return listed and _NUMBER_AT_END.search(block.line[-20:]) is not None


def _is_summary(block: Block) -> bool:
    """Topics set off by dashes, or one to a line."""
    initials = [line.lstrip()[:1] for line in block.text.strip().split("\n")]
    begun = sum(initial.isupper() or initial.isdigit() for initial in initials)
    short = len(initials) > 3 or (len(initials) > 1 and len(block.line) < 45 * len(initials))
    dashes = block.line.count("—") + block.line.count("--")
    return (short and begun > 0.6 * len(initials)) or dashes >= max(2, len(block.line) / 130)


def _is_prose(block: Block) -> bool:
    return len(block.line) > 200 and not _is_summary(block)


def _is_sentence(block: Block) -> bool:
    dashes = block.line.count("—") + block.line.count("--")
    return dashes < 3 and _SENTENCE_END.search(block.line[-200:]) is not None
