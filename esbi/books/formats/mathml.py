"""MathML, written in lines of text."""

from itertools import chain, islice

from lxml.etree import _Element

from esbi.core.shifts import Shift, marked_shift

_DEEPEST = 100
_NEW_ROW, _NEW_CELL = "\x1e", "\x1f"
_RELATIONS = tuple("=<>≤≥≠≈≡←→↦")
_UNSEEN_OPERATORS = str.maketrans("\u2061\u2063", "  ", "\u2062\u2064")
_WRAPPERS = ("math", "mrow", "mstyle", "semantics")
_FACTORS = ("mi", "mn", "msub", "msup", "msubsup", "msqrt")
_SHIFTS = {
    "msup": (Shift.RAISED,),
    "msub": (Shift.LOWERED,),
    "munder": (Shift.LOWERED,),
    "msubsup": (Shift.LOWERED, Shift.RAISED),
    "munderover": (Shift.LOWERED, Shift.RAISED),
}


def formula_rows(math: _Element) -> list[list[str]]:
    """The cells of each row, if it is an array. An equation is one cell, however it is aligned."""
    lines = _text(math, 0).translate(_UNSEEN_OPERATORS).split(_NEW_ROW)
    rows = [line.split(_NEW_CELL) for line in lines]
    if any(cell.strip().startswith(_RELATIONS) for row in rows for cell in row):
        rows = [[" ".join(row)] for row in rows]
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    return list(filter(any, rows)) or [[math.get("alttext", "")]]


def _text(element: _Element, depth: int) -> str:
    tag = _tag(element)
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if not len(element) or depth > _DEEPEST:
        text = "".join(element.itertext())
        return " " if tag == "mspace" else text if tag == "mtext" else text.strip()
    parts = [_text(child, depth + 1) for child in element]
    if tag == "mtable":
        # Rows inside brackets, or beside other signs, stay on their line.
        alone = all(
            _is_only_child(each) for each in (element, *islice(element.iterancestors(), depth - 1))
        )
        return _NEW_ROW.join(parts) if alone else "; ".join(parts).replace(_NEW_CELL, " ")
    if tag in _SHIFTS:
        return parts[0] + "".join(map(marked_shift, parts[1:], _SHIFTS[tag]))
    if tag == "mfrac":
        fraction, whole = "/".join(map(_bracketed, parts)), element
        while _is_only_child(whole) and _tag(whole.getparent()) != "math":
            whole = whole.getparent()
        following = whole.getnext()
        # Else its factor would seem to be under the line.
        is_factor = following is not None and _tag(following) in _FACTORS
        return f"({fraction})" if is_factor else f" {fraction} "
    if tag == "msqrt":
        return "√" + _bracketed("".join(parts))
    if tag == "mroot":
        return f"{marked_shift(parts[-1], Shift.RAISED)}√{_bracketed(parts[0])}"
    if tag == "mfenced":
        return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    return (_NEW_CELL * (tag == "mtr")).join(parts)


def _tag(element: _Element) -> str:
    return str(element.tag).rpartition(":")[2]


def _is_only_child(element: _Element) -> bool:
    others = chain(element.itersiblings(preceding=True), element.itersiblings())
    return _tag(element.getparent()) in _WRAPPERS and all(
        _tag(other).startswith("annotation") for other in others
    )


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if text.replace(".", "").isalnum() else f"({text})"
