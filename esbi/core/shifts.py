"""Raised and lowered characters, written by one rule whatever the file's format."""

import re
from enum import Enum

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SHIFT_STARTS, SHIFT_ENDS = "\ufdd0", "\ufdd1"
"""Codes that Unicode keeps for a program's own use. No book's text or index keeps them."""


class Shift(Enum):
    NONE = ""
    RAISED = "^"
    LOWERED = "_"

    @classmethod
    def named(cls, name: str) -> "Shift":
        """As HTML, CSS, Word and Excel call it."""
        return _NAMED.get(name, cls.NONE)


_NAMED = {
    **dict.fromkeys(("sup", "super", "superscript"), Shift.RAISED),
    **dict.fromkeys(("sub", "subscript"), Shift.LOWERED),
}
_FORMS = {
    Shift.RAISED: dict(
        zip(
            "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ∘",
            f"{RAISED_DIGITS}⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ°",
            strict=True,
        )
    ),
    Shift.LOWERED: dict(
        zip(
            "0123456789+-−–=()aehijklmnoprstuvxβγρφχ",
            "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ",
            strict=True,
        )
    ),
}
_HIGH_ALREADY = re.compile(r"[®™©°º′″'’*∗†‡§¶.,]*")
# Ordinals, "Mc" and TeX's logos mean the same on the line, where a search can find them.
_ORNAMENT = re.compile(r"[\dnk]\^(?:st|nd|rd|th)\0.?|M\^c\0[A-Z]|L\^[Aa]\0T|T_[Ee]\0X")
_SPACE_BY_SIGN = re.compile(rf" (?=\W)|(?<=[^\w{SHIFT_ENDS}]) |(?<=\W{SHIFT_ENDS}) ")


def shifted(text: str, shift: Shift, before: str = "", after: str = "") -> str:
    """In Unicode's own characters if it has them all, else after "^" or "_".

    `before` and `after` are the text on either side.
    """
    body = text.strip()
    if shift is Shift.NONE or _HIGH_ALREADY.fullmatch(body):
        return text
    if _ORNAMENT.fullmatch(f"{before[-1:]}{shift.value}{body}\0{after[:1]}"):
        return text
    close, forms = _SPACE_BY_SIGN.sub("", " ".join(body.split())), _FORMS[shift]
    if all(character in forms for character in close):
        written = "".join(map(forms.__getitem__, close))
    elif len(close) == 1 or (close.isalnum() and not after[:1].isalnum()):
        written = shift.value + close
    else:
        written = f"{shift.value}({close})"
    return text.replace(body, written, 1)


def marked_shift(text: str, shift: Shift, before: str = "", after: str = "") -> str:
    """As `shifted`, but what follows a sign is marked off, so that a page can show it shifted."""
    written = shifted(text, shift, before, after)
    if written == text or not (body := written.strip()).startswith(shift.value):
        return written
    return written.replace(body, f"{SHIFT_STARTS}{body}{SHIFT_ENDS}", 1)


def unmarked(text: str) -> str:
    return text.replace(SHIFT_STARTS, "").replace(SHIFT_ENDS, "")
