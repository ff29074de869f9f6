"""Takes notes' marks out of the text, and puts each note after the paragraph that cites it."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import groupby, pairwise

from esbi.books.paragraphs import Anchor, Fragment, PageMark, Paragraph, Piece, shift_of
from esbi.core.book import Kind
from esbi.core.shifts import Shift

CITES = "cites "
"""Begins the name of an anchor that stands where a note is referred to; the note's follows."""

_LABEL = re.compile(r"[\[(]?(\d{1,4}[a-z]?|[A-Za-z]|[*∗†‡§¶]{1,3})[\])]?\.?")
_RAISED_MARK = re.compile(r"\[?\d{1,3}(?:[,–] ?\d{1,3})*\]?|[*∗†‡§¶]{1,3}")
_MARKED_WORD = re.compile(
    r"(?:[^\W\d_]{3}[a-z]\)?|\b(?:[a-z]{3}|[A-Z]{3,})\)?|\D[.,;:?!”’\"]|\d{4}[.,])$"
)
_TAKES_POWER = re.compile(
    r"(?i)(?:met(?:er|re)|\b(?:inche?|foot|feet|yard|yd|mile|sec|second|min|unit|radius|diameter"
    r"|length|distance|speed|velocity|time|sinh?|cosh?|tanh?|cot|log|exp|chi|[cmkd]m|ft|sq))s?\.?$"
)
_TYPED_MARK = re.compile(r"\[(\d{1,4}|[A-Z*])\]")
_WAY_BACK = re.compile(r"(?i)[\[(](?:back|return)(?: to (?:the )?text)?[)\]]|↩.?")
_NOTE_NAME = re.compile(r"(?i)#.{0,12}(?:note|foot|fn|ftn)|^note ")
_LONGEST_PAGE = 6000
_MOST_PARAGRAPHS_IN_NOTE = 12


def numbered_note(label: str) -> str:
    """The anchor of a note that is known only by its number."""
    return f"note {label}"


def is_note_mark(raised: str, before: str) -> bool:
    """After a word or a stop a raised number is no exponent, unless the word is a measure."""
    if not (_RAISED_MARK.fullmatch(raised) and _MARKED_WORD.search(before[-6:])):
        return False
    return not (raised in "234" and _TAKES_POWER.search(before[-12:]))


def return_notes(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Notes that were gathered at the end of a chapter or file go back to their own pages."""
    openings = {name: p for p in paragraphs for name in _opening_anchors(p)}
    cited: set[Paragraph | None] = set()
    for paragraph in paragraphs:
        cited.update(map(openings.get, _take_marks(paragraph, openings, paragraph in cited)))
    _take_typed_marks(paragraphs)
    homes = _homes(paragraphs)
    groups: list[list[Paragraph]] = [[paragraph] for paragraph in paragraphs]
    for at, home in sorted(homes.items()):
        pieces = paragraphs[at].pieces
        kind = paragraphs[at].kind
        own: list[Piece] = [piece for piece in pieces if not isinstance(piece, PageMark)]
        groups[home].append(Paragraph(own, Kind.NOTE if kind is Kind.PROSE else kind))
        # Only a page that opens just before the note is one of the text's own.
        groups[at][0] = Paragraph([piece for piece in pieces[:1] if isinstance(piece, PageMark)])
    return [paragraph for group in groups for paragraph in group]


def _opening_anchors(paragraph: Paragraph) -> list[str]:
    """Those that stand before its first word."""
    names, length = [], 0
    for piece in paragraph.pieces:
        if isinstance(piece, Anchor):
            names.append(piece.name)
        elif isinstance(piece, Fragment) and (length := length + len(piece.text.strip())) > 6:
            break
    return names


def _mark_key(piece: Piece) -> object:
    return shift_of(piece) is Shift.RAISED or (isinstance(piece, Fragment) and piece.link)


def _take_marks(paragraph: Paragraph, openings: dict[str, Paragraph], is_note: bool) -> list[str]:
    """Replace each linked or raised mark by an anchor, and return the anchors that they cite."""
    if not any(map(_mark_key, paragraph.pieces)):
        return []
    pieces: list[Piece] = []
    links: list[str] = []
    before, bracketed = "", False
    for key, group in groupby(paragraph.pieces, _mark_key):
        own = list(group)
        fragments = [piece for piece in own if isinstance(piece, Fragment)]
        text = "".join(fragment.text for fragment in fragments)
        link = next((fragment.link for fragment in fragments if fragment.link), "")
        if link and (label := _LABEL.fullmatch(text.strip())):
            is_mark = (
                key is True
                or (is_note and not before.strip())
                or _is_linked_mark(label, before, link, openings.get(link))
            )
        elif link and _WAY_BACK.fullmatch(text.strip()):
            is_mark = True
        else:
            is_mark = (
                key is True and not fragments[0].literal and is_note_mark(text.strip(), before)
            )
        if is_mark:
            cited = dict.fromkeys(fragment.link for fragment in fragments if fragment.link)
            if bracketed := before.endswith("["):
                _drop_last_character(pieces)
                before = before[:-1]
            pieces += [Anchor(CITES + name) for name in cited]
            links += cited
            pieces += [Fragment(" ")] * text[-1].isspace()
        else:
            if bracketed and fragments:
                first = fragments[0]
                own[own.index(first)] = first._replace(text=first.text.removeprefix("]"))
                bracketed = False
            pieces += own
            before = (before + text)[-20:]
    paragraph.set_pieces(pieces)
    return links


def _drop_last_character(pieces: list[Piece]) -> None:
    for at in range(len(pieces) - 1, -1, -1):
        if isinstance(piece := pieces[at], Fragment) and piece.text:
            pieces[at] = piece._replace(text=piece.text[:-1])
            return


def _is_linked_mark(label: re.Match[str], before: str, link: str, target: Paragraph | None) -> bool:
    if label[0][0] == "[" and before[-1:] not in (" ", "-", "–"):
        return True
    if not before.strip(" \n["):
        return bool(_NOTE_NAME.search(link))  # The note's own label, which leads back.
    if target is None or target.kind is Kind.HEADING:
        return not label[1].isalnum()
    opening = _LABEL.match(target.line)
    is_note = target.kind is Kind.NOTE or (opening is not None and opening[1] == label[1])
    glued = before[-1].isalnum() or before[-1] in ".,;:?!”’\"')[]—"
    return (is_note and glued) or (bool(_NOTE_NAME.search(link)) and (glued or "[" in label[0]))


def _take_typed_marks(paragraphs: list[Paragraph]) -> None:
    """Marks such as "[12]" with no link, in a text that has their notes or counts them up."""
    marked = [
        p
        for p in paragraphs
        if "[" in p.text and p.kind.yields_terms and _TYPED_MARK.search(p.text)
    ]
    glued = [
        int(number)
        for paragraph in marked
        for number in re.findall(r"(?<=\S)\[(\d{1,4})\]", paragraph.text)
    ]
    counts_up = sum(b == a + 1 for a, b in pairwise(glued)) > max(4, 0.6 * len(glued))
    first_notes = {numbered_note("1"), numbered_note("A")}
    has_notes = any(re.match(r"\[[1A]\] ", p.line) for p in marked) or any(
        p.kind is Kind.NOTE and first_notes.intersection(_opening_anchors(p)) for p in paragraphs
    )
    # Numbers in brackets that stand after a space are citations, and their list a bibliography.
    spaced = sum(len(re.findall(r"\w \[\d{1,4}\]", paragraph.text)) for paragraph in marked)
    if not (counts_up or (has_notes and spaced <= len(glued))):
        return
    for paragraph in marked:
        pieces: list[Piece] = []
        before = ""
        for piece in paragraph.pieces:
            if not isinstance(piece, Fragment):
                pieces.append(piece)
                continue
            start, indent = 0, len(piece.text) - len(piece.text.lstrip())
            for mark in () if piece.literal or piece.link else _TYPED_MARK.finditer(piece.text):
                if mark.start() == indent and not before.strip():
                    paragraph.kind, paragraph.level, cites = Kind.NOTE, 0, ""
                elif (piece.text[mark.start() - 1] if mark.start() else before[-1]).isspace():
                    continue
                else:
                    cites = CITES
                pieces.append(piece._replace(text=piece.text[start : mark.start()]))
                pieces.append(Anchor(cites + numbered_note(mark[1])))
                start = mark.end()
            pieces.append(piece._replace(text=piece.text[start:]) if start else piece)
            before = (before.strip()[:1] + piece.text) or before
        paragraph.set_pieces(pieces)


def _homes(paragraphs: list[Paragraph]) -> dict[int, int]:
    """For each paragraph of a note, the position of the paragraph that cites the note."""
    citing: defaultdict[str, list[int]] = defaultdict(list)
    notes: defaultdict[str, list[int]] = defaultdict(list)
    for at, paragraph in enumerate(paragraphs):
        names = _opening_anchors(paragraph) if paragraph.kind in (Kind.PROSE, Kind.NOTE) else []
        leads_back = any(name.startswith(CITES) for name in names)
        for name in names:
            if name in citing and (
                paragraph.kind is Kind.NOTE or leads_back or _NOTE_NAME.search(name)
            ):
                notes[name].append(at)
        for piece in paragraph.pieces:
            if isinstance(piece, Anchor) and piece.name.startswith(CITES):
                citing[piece.name.removeprefix(CITES)].append(at)
    homes: dict[int, int] = {}
    for name, places in notes.items():
        # Numbers may start again in each chapter, wherever the notes are gathered.
        in_turn = len(places) in (1, len(citing[name]))
        for number, at in enumerate(places):
            home = citing[name][number] if in_turn else _last_before(citing[name], at)
            if home < at:
                homes[at] = homes.get(home, home)
    for at, following in pairwise([*sorted(homes), len(paragraphs)]):
        homes |= dict.fromkeys(_rest_of_note(paragraphs, at, following), homes[at])
    return _without_printed_notes(homes, paragraphs)


def _last_before(places: list[int], at: int) -> int:
    return places[max(bisect_left(places, at) - 1, 0)]


def _rest_of_note(paragraphs: list[Paragraph], start: int, next_note: int) -> range:
    """Its further paragraphs: those marked as notes, or all that stand before the next note."""
    between = paragraphs[start + 1 : min(next_note, start + 2 + _MOST_PARAGRAPHS_IN_NOTE)]
    gathered = next_note < len(paragraphs) and len(between) <= _MOST_PARAGRAPHS_IN_NOTE
    if gathered and all(_is_plain(paragraph) for paragraph in between):
        return range(start + 1, next_note)
    end = start + 1
    while end < next_note and paragraphs[end].kind is Kind.NOTE and _is_plain(paragraphs[end]):
        end += 1
    return range(start + 1, end)


def _is_plain(paragraph: Paragraph) -> bool:
    return paragraph.kind is not Kind.HEADING and all(
        isinstance(piece, Fragment) or piece[0] == "" for piece in paragraph.pieces
    )


def _without_printed_notes(homes: dict[int, int], paragraphs: list[Paragraph]) -> dict[int, int]:
    """Endnotes that have printed pages of their own stay on them, where the index expects them."""
    notes = [paragraphs[at] for at in homes]
    pages = sum(isinstance(piece, PageMark) for note in notes for piece in note.pieces)
    length = sum(len(note.text) for note in notes)
    return {} if pages > 1 and length < pages * _LONGEST_PAGE else homes
