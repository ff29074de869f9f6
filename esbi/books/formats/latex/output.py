"""The passages that the source has yielded so far."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from esbi.books.layout_marks import LayoutMark
from esbi.books.paragraphs import Anchor, Fragment, Paragraph, Piece
from esbi.core.book import Kind

_LONGEST_FRAGMENT = 2000
_FIRST_WORD = re.compile(r"\S*")


class Style(NamedTuple):
    kind: Kind = Kind.PROSE
    level: int = 0
    emphasis: bool = False
    literal: bool = False
    math: bool = False
    case: str = ""
    """Empty, "upper" or "lower"."""


class Reference(NamedTuple):
    """Stands for the number of a label, which may be set further on."""

    label: str


@dataclass
class OpenParagraph:
    kind: Kind
    level: int
    items: list[Fragment | Anchor | Reference] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(item.text for item in self.items if isinstance(item, Fragment))

    def resolved(self, labels: dict[str, str]) -> Paragraph:
        pieces: list[Piece] = []
        for item in self.items:
            piece = Fragment(labels.get(item.label) or "?") if isinstance(item, Reference) else item
            last = pieces[-1] if pieces else None
            if (
                isinstance(piece, Fragment)
                and isinstance(last, Fragment)
                and piece[1:] == last[1:]
                and len(last.text) < _LONGEST_FRAGMENT
            ):
                pieces[-1] = last._replace(text=last.text + piece.text)
            else:
                pieces.append(piece)
        return Paragraph(pieces, self.kind, self.level)


class Output:
    def __init__(self) -> None:
        self.passages: list[OpenParagraph] = []
        self._open: OpenParagraph | None = None
        self._notes: list[OpenParagraph] = []
        self._anchors: list[Anchor] = []
        self._lead: list[Fragment] = []

    def write(self, text: str, style: Style) -> None:
        if text[:1].isspace():
            self.settle_anchors()
        if not text or (self._open is None and text.isspace()):
            return
        if style.kind is not Kind.CODE:
            text = text.replace("\n", " ")
        items = self._open_paragraph(style).items
        if self._anchors and (word := _FIRST_WORD.match(text)):
            # A mark that touches the next word belongs with it, not with the sentence before.
            items += [
                Fragment(word[0], style.emphasis, style.literal, math=style.math),
                *self._anchors,
            ]
            text, self._anchors = text[word.end() :], []
        items.append(Fragment(text, style.emphasis, style.literal, math=style.math))

    @property
    def last_character(self) -> str:
        last = self._open.items[-1] if self._open and self._open.items else None
        return last.text[-1:] if isinstance(last, Fragment) else ""

    def refer(self, label: str, style: Style) -> None:
        self._open_paragraph(style).items.append(Reference(label))

    def lead(self, text: str, emphasis: bool = False) -> None:
        """Put a bullet or label before the next text, in whichever paragraph that comes."""
        self._lead.append(Fragment(f"{text} ", emphasis))

    def anchor(self, name: str) -> None:
        self._anchors.append(Anchor(name))

    def mark(self, mark: LayoutMark) -> None:
        if self._open:
            self._open.items.append(Anchor("", mark))
        else:
            self.passages.append(OpenParagraph(Kind.PROSE, 0, [Anchor("", mark)]))

    def settle_anchors(self) -> None:
        if self._open and self._anchors:
            self._open.items += self._anchors
            self._anchors = []

    def end_paragraph(self) -> None:
        self.settle_anchors()
        self.passages += self._notes
        self._open, self._notes = None, []

    def add_notes(self, notes: "Output") -> None:
        """Footnotes and floats wait for the end of the paragraph that holds them."""
        (self._notes if self._open else self.passages).extend(notes.finish())
        self._anchors += notes._anchors

    def end_section(self) -> None:
        """Marks with no text after them belong to the section that they close."""
        self.end_paragraph()
        if self.passages:
            self.passages[-1].items += self._anchors
            self._anchors = []

    def finish(self) -> list[OpenParagraph]:
        self.end_section()
        return self.passages

    def _open_paragraph(self, style: Style) -> OpenParagraph:
        if self._open is None or self._open.kind is not style.kind:
            self.end_paragraph()
            self._open = OpenParagraph(style.kind, style.level, list(self._lead))
            self.passages.append(self._open)
            self._lead.clear()
        return self._open
