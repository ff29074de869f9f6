"""MathML, written on one line."""

from lxml.etree import _Element

from esbi.core.shifts import Shift, marked_shift

_DEEPEST = 100
_UNSEEN_OPERATORS = str.maketrans("\u2061\u2063", "  ", "\u2062\u2064")
_SHIFTS = {
    "msup": (Shift.RAISED,),
    "msub": (Shift.LOWERED,),
    "munder": (Shift.LOWERED,),
    "msubsup": (Shift.LOWERED, Shift.RAISED),
    "munderover": (Shift.LOWERED, Shift.RAISED),
}


def formula_text(math: _Element) -> str:
    return " ".join(_text(math, 0).translate(_UNSEEN_OPERATORS).split()) or math.get("alttext", "")


def _text(element: _Element, depth: int) -> str:
    tag = str(element.tag).rpartition(":")[2]
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if not len(element) or depth > _DEEPEST:
        text = "".join(element.itertext())
        return " " if tag == "mspace" else text if tag == "mtext" else text.strip()
    parts = [_text(child, depth + 1) for child in element]
    if tag in _SHIFTS:
        return parts[0] + "".join(map(marked_shift, parts[1:], _SHIFTS[tag]))
    if tag == "mfrac":
        return f" {'/'.join(map(_bracketed, parts))} "
    if tag == "msqrt":
        return "√" + _bracketed("".join(parts))
    if tag == "mroot":
        return f"{marked_shift(parts[-1], Shift.RAISED)}√{_bracketed(parts[0])}"
    if tag == "mfenced":
        return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    return {"mtable": "; ", "mtr": " "}.get(tag, "").join(parts)


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if text.replace(".", "").isalnum() else f"({text})"
