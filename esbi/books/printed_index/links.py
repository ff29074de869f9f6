"""The lines of an index, from paragraphs whose links may be its locators."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from esbi.books.paragraphs import CELL_BORDER, Anchor, Fragment, PageMark, Paragraph
from esbi.books.printed_index.lines import SEE, IndexLine
from esbi.books.printed_index.locators import LOCATOR_LEAD, is_locators, link_tag

_Chunk = tuple[str, str]
"""Text, and the anchor that it leads to, if any."""

_DIVISION_NUMBER = re.compile(r"[IVXL]{1,7}\.?")
_WORDS = re.compile(r"\.? +[^\W\d_][\w.]")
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
    for link, group in groupby(_fragments(paragraph), lambda f: "" if f.link in inner else f.link):
        first, *others = "".join(fragment.text for fragment in group).split("\n")
        lines[-1].append((first, link))
        lines += [[(text, link)] for text in others]
    return lines


def _fragments(paragraph: Paragraph) -> Iterator[Fragment]:
    """Where a page turns between a locator and a capital, the line's end has been lost."""
    last, turned = Fragment(""), False
    for piece in paragraph.pieces:
        turned = turned or isinstance(piece, PageMark)
        if isinstance(piece, Fragment):
            if turned and last.link and piece.text.lstrip(" ")[:1].isupper():
                yield Fragment("\n")
                piece = piece._replace(text=piece.text.lstrip(" "))
            yield piece
            if piece.text.strip(" "):
                last, turned = piece, False


def _tagged(chunks: list[_Chunk]) -> str:
    """The line's text, with a tag for each link that is a locator."""
    parts: list[str] = []
    worded = referring = in_divisions = False
    own = ""
    """The tag of a link that the entry's words bear themselves."""
    for (text, link), (after, _) in pairwise([*chunks, ("", "")]):
        before, label = parts[-1].strip() if parts else "", text.strip()
        numbered = bool(link) and is_locators(label)
        if link and worded and _DIVISION_NUMBER.fullmatch(label):
            # "Ch. XX", and the next in "Chs. XX, XXI".
            named = before[-1:] != "-" and LOCATOR_LEAD.search(before[-12:])
            numbered = in_divisions = bool(named or (in_divisions and len(before) < 4))
        if link and before.endswith("(") and len(label) < 5:
            link = ""  # The clause in "73 (5)".
        words_follow = numbered and _words_follow(after)
        runs_in = words_follow and before.endswith(",") and after.rstrip().endswith(",")
        if words_follow and not runs_in and (after[:1] == "," or not after.endswith(", ")):
            link = ""  # A program that linked every number has linked the 50 of "50 ft. span".
        if not link or not label or (referring and not numbered):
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
            number = label.strip("[]")
            is_page = number == label or link.lower().endswith(f"page_{number}")
            shown = number if numbered and is_page else ""
            comma = ", " if own else _comma(parts[-1], shown) if worded else ""
            parts.append(f"{own}{comma}{shown}{link_tag(link)}{';' * runs_in}")
            own = ""
        worded = worded or bool(label)
    return "".join(parts).replace("\x03;.", "\x03;") + ("" if referring else own)


def _words_follow(after: str) -> bool:
    """Whether what follows a number is no part of a locator."""
    rest = re.split("[,;:(]", after[:80], maxsplit=1)[0]
    is_worded = _WORDS.match(rest) and not SEE.search(rest) and not is_locators(f"1{rest}")
    return after.startswith(",000") or bool(is_worded and not LOCATOR_LEAD.search(rest.strip()))


def _comma(before: str, shown: str) -> str:
    """What must part a link from the text before it. A tab says that the printer set no comma."""
    end = before.rstrip()[-12:]
    if not shown:
        return "" if end in ("-", "–") else ", "
    if end[-1:] in ",;:" or LOCATOR_LEAD.search(end) or before[-1:].isalnum():
        return ""
    return "\t"
