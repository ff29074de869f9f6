"""TeX inside HTML and Markdown: formulas, index marks and the odd command."""

import re
from functools import cache
from pathlib import Path

from esbi.books.formats.latex import marks, new_interpreter
from esbi.books.paragraphs import Fragment, Paragraph, Piece
from esbi.core.book import IndexEntry, Kind
from esbi.core.errors import BookError

_LONGEST = 5000
_FORMULA = re.compile(
    rf"(?s)(\\\(.{{1,{_LONGEST}}}?\\\)|\\\[.{{1,{_LONGEST}}}?\\\]"
    rf"|\\begin\{{(?:equation|align|alignat|gather|multline|eqnarray)\*?\}}.{{1,{_LONGEST}}}?"
    r"\\end\{(?:equation|align|alignat|gather|multline|eqnarray)\*?\})"
)


class EmbeddedTeX:
    def __init__(self, path: Path) -> None:
        self._tex = new_interpreter(path, with_files=False)
        self._formula = cache(self.text)

    @property
    def entries(self) -> list[IndexEntry]:
        return marks.entries(self._tex.marks)

    def knows(self, command: str) -> bool:
        return self._tex.knows(command)

    def text(self, source: str) -> str:
        """What the source prints, or the source itself if it cannot be read."""
        try:
            with self._tex.undone_on_error():
                return self._tex.plain(source)
        except BookError:
            return source

    def index_mark(self, source: str) -> str:
        """Note the mark's entry, and return the name of its anchor."""
        self.text(source)
        return marks.anchor_name(len(self._tex.marks))

    def write_formulas(self, paragraph: Paragraph) -> None:
        """Replace the formulas that MathJax would have typeset."""
        if paragraph.kind is Kind.CODE or "\\" not in paragraph.text:
            return
        pieces: list[Piece] = []
        for piece in paragraph.pieces:
            is_code = (
                isinstance(piece, Fragment)
                and piece.literal
                and not _FORMULA.fullmatch(piece.text.strip())
            )
            if is_code or not isinstance(piece, Fragment):
                pieces.append(piece)
                continue
            for at, part in enumerate(_FORMULA.split(piece.text)):
                text = self._formula(part) if at % 2 else part
                math = piece.math or bool(at % 2)
                pieces.append(piece._replace(text=text, literal=piece.literal or math, math=math))
        if _FORMULA.fullmatch(paragraph.line) and paragraph.line[1] != "(":
            paragraph.kind = Kind.FORMULA
        paragraph.set_pieces(pieces)
