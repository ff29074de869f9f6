"""The characters that Word stores as codes of the Symbol and Wingdings fonts."""

_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA1, 0xF0), *range(0xF1, 0xFF)],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
        "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        strict=True,
    )
)
_WINGDINGS = dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xfb\xfc\xfd\xfe\xa8", "←→↑↓←→✗✓☒☑☐", strict=True))
_PRIVATE_USE = 0xF000


def from_symbol_font(text: str, font: str) -> str:
    """The text as it looks in that font. Most of a picture font's signs are only bullets."""
    font = font.lower()
    if font != "symbol" and "dings" not in font:
        return text
    table = _SYMBOL if font == "symbol" else _WINGDINGS if font == "wingdings" else {}
    codes = (ord(c) - _PRIVATE_USE if ord(c) >> 8 == 0xF0 else ord(c) for c in text)
    return "".join(table.get(code, "•" if 0x20 < code < 0x100 else chr(code)) for code in codes)
