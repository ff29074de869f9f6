"""What a font says about its text: emphasis, code or mathematics."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|-bd|^(cm|ec|sf)(ss)?bx|^cmb\d", re.I)
_ITALIC = re.compile(r"ital|obli|slant|-\w*It$|^(cm|ec|sf)(bx)?(ti|sl)", re.I)
_FIXED = re.compile(r"courier|mono(?!type)|consol|menlo|typewriter|^(cm|ec|sf)\w*tt\d", re.I)
_MATH = re.compile(r"math|symbol|--M-|^(cm(mi|b?sy|ex)|ms[ab]m|eu[fs]m|mt(mi|sy|ex))", re.I)
_NARROW = frozenset("fijlrt.,")
_LETTERS_TO_JUDGE = 4
# TeX's symbol fonts often report a sign as the letter that has its code.
_TEX_SIGNS: dict[re.Pattern[str], Mapping[int, int | None]] = {
    re.compile(r"^cmb?sy|-sy\b|MathSymbols", re.I): str.maketrans("0126bcdehijk", "′∞∈¬⌊⌋⌈⌉⟨⟩|‖"),
    re.compile(r"^cmex|-ex\b|MathExtension", re.I): str.maketrans(
        "PXQYRZpqrsh i!", "∑∑∏∏∫∫√√√√[ ])", "\"#$%&'()*+-./0123456789:;<=>?@ABCDEjklmnotuvwxyz{|}"
    ),
}


@dataclass(eq=False)
class Font:
    name: str
    bold: bool
    italic: bool
    math: bool
    fixed: bool
    """Of fixed pitch, as code is."""
    pitch_known: bool
    signs: Mapping[int, int | None] | None
    """For `str.translate`."""
    _advances: dict[str, float] = field(default_factory=dict)

    @classmethod
    def named(cls, name: str, flags: int) -> "Font":
        name = name.rpartition("+")[2]
        math, fixed = bool(_MATH.search(name)), bool(_FIXED.search(name))
        bold = bool(_BOLD.search(name) or (flags & _BOLD_FLAG and not name))
        italic = bool(_ITALIC.search(name) or flags & _ITALIC_FLAG) and not math
        signs = next((table for names, table in _TEX_SIGNS.items() if names.search(name)), None)
        return cls(name, bold, italic, math, fixed, math or fixed, signs)

    def measure(self, letter: str, advance: float) -> None:
        """Learn the pitch from a letter's width in ems, for many fonts have no telling name."""
        self._advances[letter] = advance
        if max(self._advances.values()) > 1.012 * min(self._advances.values()):
            self.pitch_known = True
        elif len(self._advances) >= _LETTERS_TO_JUDGE and _NARROW & self._advances.keys():
            self.fixed, self.pitch_known = advance > 0.45, True
