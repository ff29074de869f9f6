"""Drawings, whose code is kept out of the text."""

import re

from esbi.books.formats.latex.interpreter import Command, Interpreter

DRAWING = re.compile(
    r"(?i)(?!.*(?:paragraph|graphy|epigraph|praxis))"
    r"(?:.*(?:picture|tikz|diagram|graph|plot|chart|axis|circuit).*|asy(?:def)?|forest|xy|mplibcode"
    r"|mpost|feynman|fmffile|dot2tex|quantikz|pgfonlayer|bytefield|psmatrix|texdraw)"
)
"""The names of their environments."""

_STATEMENT = re.compile(r"(?>(?:[^;{}\n]++|\n(?![ \t]*\n))*)")
_COORDINATES = re.compile(r"(?:\*?(?:\([^()\n]{0,200}\)|\[[^\]]{0,500}\]))*")
_BRACKET = re.compile(r"[\[\]]")
_OPTIONS = re.compile(r"(?:[=!+][^\s{}@]{0,20})?(?:\s*@[^\s{}]{0,20}(?:\{[^{}]{0,20}\})?)*")


def _statement(tex: Interpreter, _: str) -> None:
    """TikZ's, which runs to a semicolon outside all braces."""
    while not tex.input.accept(";"):
        passed = tex.input.take(_STATEMENT)
        if tex.input.sees("{"):
            tex.input.argument()
        elif not (passed and passed[0]):
            return


def _tikz(tex: Interpreter, name: str) -> None:
    tex.input.option()
    if tex.input.sees("{"):
        tex.input.argument()
    else:
        _statement(tex, name)


def _stray_statement(tex: Interpreter, name: str) -> None:
    """In a drawing whose environment is defined in a package that the book's folder lacks."""
    if any(map(tex.input.sees, ("(", "[", "at ", "at("))):
        _statement(tex, name)


def _object(tex: Interpreter, _: str) -> None:
    """Its options, coordinates and arguments."""
    tex.input.take(_OPTIONS)
    tex.input.take(_COORDINATES)
    if tex.input.sees("{"):
        tex.input.argument()
        tex.input.take(_COORDINATES)


def _tree(tex: Interpreter, _: str) -> None:
    depth = 0
    while tex.input.sees("[") or depth:
        if not (found := tex.input.until(_BRACKET)) or not (
            depth := depth + (1 if found[1][0] == "[" else -1)
        ):
            return


COMMANDS: dict[str, Command] = {
    "tikz": _tikz,
    "Tree": _tree,
    **{f"xymatrix@{option}": _object for option in ("", *"CRMWHL")},
    **dict.fromkeys(
        "draw node fill filldraw shade clip coordinate addplot".split(), _stray_statement
    ),
    **dict.fromkeys(
        """xymatrix Qcircuit chemfig smartdiagram feynmandiagram put multiput qbezier psline psframe
        pscircle rput uput psset pgfplotsset pgfkeys ytableaushort""".split(),
        _object,
    ),
}
