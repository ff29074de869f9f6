"""The lines of an index, from paragraphs whose links may be its locators."""

import re
from collections.abc import Iterator
from itertools import groupby

from esbi.books.paragraphs import CELL_BORDER, Anchor, Fragment, Paragraph
from esbi.books.printed_index.lines import SEE, IndexLine
from esbi.books.printed_index.locators import is_locators, link_tag

_Chunk = tuple[str, str]
"""Text, and the anchor that it leads to, if any."""

_LONE_CAPITAL = re.compile(r"(?<![\w.])[A-Z](?![\w.])")
_OTHER_JUMPS = re.compile(r"Jump to|Symbols?|Numbers|0-9|_|(?<!, )\b\d\b")


def index_lines(paragraphs: list[Paragraph]) -> Iterator[IndexLine]:
    # Links that stay within the index are cross-references and jumps to letters.
    inner = {
        piece.name
        for paragraph in paragraphs
        for piece in paragraph.pieces
        if isinstance(piece, Anchor)
    }
    for paragraph in paragraphs:
        if paragraph.line and not paragraph.tight:
            yield IndexLine("")
        if not paragraph.line or paragraph.is_marked_heading or _is_guide(paragraph):
            continue
        for chunks in _split_lines(paragraph, inner):
            line = _tagged(chunks)
            margin = line[: len(line) - len(line.lstrip())].expandtabs(4)
            yield IndexLine(line, paragraph.indent + len(margin))


def _is_guide(paragraph: Paragraph) -> bool:
    """A row of letters to jump to, or a table's row with one such letter or symbol."""
    if paragraph.line == "Jump to:" or (
        len(paragraph.line) == 1 and CELL_BORDER in paragraph.pieces
    ):
        return True
    rest, letters = _LONE_CAPITAL.subn("", paragraph.line[:300])
    return letters >= 3 and not re.search(r"\w", _OTHER_JUMPS.sub("", rest))


def _split_lines(paragraph: Paragraph, inner: set[str]) -> list[list[_Chunk]]:
    lines: list[list[_Chunk]] = [[]]
    fragments = (piece for piece in paragraph.pieces if isinstance(piece, Fragment))
    for link, group in groupby(
        fragments, lambda fragment: "" if fragment.link in inner else fragment.link
    ):
        first, *others = "".join(fragment.text for fragment in group).split("\n")
        lines[-1].append((first, link))
        lines += [[(text, link)] for text in others]
    return lines


def _tagged(chunks: list[_Chunk]) -> str:
    """The line's text, with a tag for each link that is a locator."""
    parts: list[str] = []
    worded = referring = False
    own = ""
    """The tag of a link that the entry's words bear themselves."""
    for text, link in chunks:
        before = parts[-1].strip() if parts else ""
        numbered = bool(link) and is_locators(text.strip())
        if not link or not text.strip() or (referring and not numbered):
            parts.append(text)
            referring = referring or bool(SEE.search(text))
        elif not worded and not numbered:
            parts.append(text)
            own = f", {link_tag(link)}"
        elif own and before.startswith(":"):
            # As Texinfo has it: the section that holds the place that the words lead to.
            parts[-1] = ""
        else:
            # A section's title or a "[2]" says nothing that the link does not.
            label = text.strip().strip("[]")
            is_page = label == text.strip() or link.lower().endswith(f"page_{label}")
            shown = label if numbered and is_page else ""
            parted = own or (worded and not shown and before not in ("-", "–"))
            parts.append(f"{own}{', ' if parted else ''}{shown}{link_tag(link)}")
            own = ""
        worded = worded or bool(text.strip())
    return "".join(parts) + ("" if referring else own)
