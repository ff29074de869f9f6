"""Tables for LaTeX. They need the packages in PREAMBLE, and compile with any engine."""

import re
import unicodedata
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

from esbi.analysis.report.exhibits import TableExhibit

PREAMBLE = r"""\usepackage[T1]{fontenc}
\usepackage{amssymb,array,booktabs,longtable}"""

_PLAIN_LATEX = re.compile("[ -\u0148\u014a-\u017f\u0391-\u03c9\u2013-\u2026−≤≥≈≠∞←→€]")
"""What pylatexenc spells with commands that need no further package."""
_OWN_SPELLINGS = {'"': r"\textquotedbl{}", "`": r"\textasciigrave{}", "|": r"\textbar{}"}
_LINE_CHARACTERS = 78
"""About what a line of a one-column page holds, in small type."""
_BETWEEN_COLUMNS = 2
_SHORTEST_WRAPPED = 8
_UNBROKEN_ROWS = 15


def _character(character: str) -> str:
    if character in _OWN_SPELLINGS:
        return _OWN_SPELLINGS[character]
    if _PLAIN_LATEX.match(character):
        spelled = unicode_to_latex(character, unknown_char_warning=False)
        if spelled.isascii():
            return spelled
    # Only XeTeX and LuaTeX have \Umathcode, and pdfTeX would stop at this character.
    return rf"\ifdefined\Umathcode {character}\else{{[U+{ord(character):04X}]}}\fi{{}}"


def escaped(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    spelled = "".join(_character(c) for c in text if unicodedata.category(c) != "Cc")
    # Two hyphens would join into a dash, and a row's opening bracket or star would be an argument.
    return re.sub(r"(?<=-)(?=-)|^(?=[\[*])", "{}", spelled)


def _column_types(table: TableExhibit) -> str:
    """Each column gets what its figures need, and those of words share what is left."""
    columns = list(zip(table.header, *table.rows, strict=True))
    words = table.text_columns
    least = [
        max(_SHORTEST_WRAPPED, *(len(word) for cell in column for word in cell.split() or [""]))
        for column in columns
    ]
    wanted = [max(least[at], *map(len, column[at >= words :])) for at, column in enumerate(columns)]
    room = _LINE_CHARACTERS - _BETWEEN_COLUMNS * len(columns)
    while sum(wanted) > room and wanted != least:
        spare = [
            (w - n) * (2 if at < words else 1)
            for at, (w, n) in enumerate(zip(wanted, least, strict=True))
        ]
        wanted[spare.index(max(spare))] -= 1
    whole = max(room, sum(wanted))
    line = rf"\dimexpr\linewidth-{2 * len(columns) - 2}\tabcolsep\relax"
    return "\n".join(
        rf"  >{{\{'raggedright' if at < words else 'raggedleft'}\arraybackslash\hspace{{0pt}}}}"
        rf"p{{{width / whole - 0.0005:.3f}{line}}}"
        for at, width in enumerate(wanted)
    )


def _row(cells: Sequence[str], breakable: bool = True) -> str:
    return " & ".join(map(escaped, cells)) + (r" \\" if breakable else r" \\*")


def table_tex(table: TableExhibit, label: str, title: str, note: str) -> str:
    header = [r"\toprule", _row(table.header), r"\midrule"]
    lines = [
        r"\begingroup\small\setlength{\tabcolsep}{4pt}",
        rf"\begin{{longtable}}{{@{{}}{_column_types(table)}@{{}}}}",
        rf"\caption{{{escaped(title)}}}\label{{{label}}} \\",
        *header,
        r"\endfirsthead",
        *header,
        r"\endhead",
        *(_row(cells, len(table.rows) > _UNBROKEN_ROWS) for cells in table.rows),
        r"\bottomrule",
        r"\end{longtable}",
        *[rf"\nopagebreak\noindent\footnotesize {escaped(note)}\par"] * bool(note),
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def figure_tex(name: str, title: str, note: str) -> str:
    lines = [
        r"\begin{figure}[htbp]\centering",
        rf"\includegraphics[width=\linewidth,height=0.7\textheight,keepaspectratio]{{{name}.pdf}}",
        rf"\caption{{{escaped(f'{title}. {note}'.replace('?.', '?'))}}}\label{{{name}}}",
        r"\end{figure}",
    ]
    return "\n".join(lines) + "\n"


def document(title: str, names: Sequence[str]) -> str:
    """One that inputs each named file."""
    lines = [
        r"\documentclass{article}",
        PREAMBLE,
        r"\usepackage{graphicx}",
        r"\usepackage[margin=25mm]{geometry}",
        r"\begin{document}",
        rf"\section*{{{escaped(title)}}}",
        *(rf"\input{{{name}}}\bigskip" for name in names),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
