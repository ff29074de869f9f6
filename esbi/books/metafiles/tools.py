"""The pens, brushes, fonts and bitmaps that a metafile draws with."""

import io
import re
import struct
from base64 import b64encode
from typing import NamedTuple

from PIL import Image

from esbi.books.symbol_fonts import from_symbol_font

MAX_BITMAP_PIXELS = 40_000_000

_DASHES = {1: (6, 2), 2: (1, 2), 3: (6, 2, 1, 2), 4: (6, 2, 1, 2, 1, 2), 7: (4, 2), 8: (1, 1)}
_HATCHES = "M0 4H8|M4 0V8|M0 0L8 8|M0 8L8 0|M0 4H8M4 0V8|M0 0L8 8M0 8L8 0".split("|")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 255: 437}
_SYMBOLS = 2
_LARGEST_TILE = 64
# Liberation's letters are as wide as those of Windows' own fonts.
_SERIF, _SANS = "'Liberation Serif',serif", "'Liberation Sans',sans-serif"
_MONO = "'Liberation Mono',monospace"


class UndrawableError(ValueError):
    """Better a gap than a picture that lacks something."""


def colour(value: int) -> str:
    if value >> 24 == 1:
        raise UndrawableError("a colour from a palette")
    return "#" + value.to_bytes(4, "little")[:3].hex()


class Pen(NamedTuple):
    style: int = 0
    width: float = 0
    colour: int = 0

    def stroke(self, scale: float) -> str:
        if self.style & 15 == 5:
            return ""
        width = max(abs(self.width) * scale, 0.75)
        dashes = " ".join(f"{length * width:.2f}" for length in _DASHES.get(self.style & 15, ()))
        return (
            f' stroke="{colour(self.colour)}" stroke-width="{width:.2f}"'
            + f' stroke-dasharray="{dashes}"' * bool(dashes)
            + ' stroke-linecap="butt"' * bool(dashes or self.style & 0x200)
            + ' stroke-linejoin="miter"' * bool(self.style & 0x2000)
        )


class Brush(NamedTuple):
    colour: str = "none"
    tile: str = ""
    """What it repeats, in a square of side 8."""

    @classmethod
    def styled(cls, style: int, ink: int, hatch: int) -> "Brush":
        if style == 2:
            return cls(tile=f'<path d="{_HATCHES[hatch]}" stroke="{colour(ink)}"/>')
        return cls(colour(ink)) if style == 0 else cls()

    @classmethod
    def patterned(cls, image: Image.Image) -> "Brush":
        """An even pattern is a printer's way to make a tint."""
        if max(image.size) > _LARGEST_TILE:
            raise UndrawableError("a texture")
        quarters = image.convert("RGB").resize((2, 2), Image.Resampling.BOX).tobytes()
        if quarters == quarters[:3] * 4:
            return cls(f"#{quarters[:3].hex()}")
        return cls(tile=f"<image {embedded(image, 8)}/>")


class Font(NamedTuple):
    height: float = -12
    """Of its letters if negative, else of its line."""
    turn: int = 0
    """Anticlockwise, in tenths of a degree."""
    weight: int = 400
    italic: int = 0
    underlined: int = 0
    struck: int = 0
    charset: int = 0
    family: int = 0
    name: str = "Arial"

    @classmethod
    def read(cls, data: bytes, wide: bool) -> "Font":
        fields = struct.Struct("<i4xi4xi4B3xB" if wide else "<h2xh2xh4B3xB")
        name = data[fields.size :][:64].decode("utf-16-le" if wide else "latin-1", "ignore")
        return cls._make((*fields.unpack_from(data), name.partition("\0")[0]))

    @property
    def size(self) -> float:
        return -self.height if self.height < 0 else self.height * 0.88 or 12

    @property
    def encoding(self) -> str:
        symbols = self.charset == _SYMBOLS or self.name.lower() == "symbol"
        return "latin-1" if symbols else f"cp{_CODE_PAGES.get(self.charset, 1252)}"

    def reads(self, text: str) -> str:
        read = from_symbol_font(text, self.name)
        has_own_signs = self.charset == _SYMBOLS or self.name.lower() == "mt extra"
        if has_own_signs and text.strip() and not re.search("(?i)^symbol$|dings", self.name):
            raise UndrawableError(f"the signs of the font {self.name}")
        return read

    @property
    def style(self) -> str:
        name = re.sub(r"[^\w -]|^Symbol$|.*dings.*", "", self.name)
        if self.family & 3 == 1 or re.search("(?i)courier|mono|consol", name):
            like = _MONO
        else:
            like = _SERIF if self.family >> 4 == 1 or re.search("(?i)times|roman", name) else _SANS
        lines = ("underline " * bool(self.underlined) + "line-through" * bool(self.struck)).strip()
        families = f"'{name}',{like}" if name else like
        return (
            f' font-family="{families}"'
            + ' font-weight="bold"' * (self.weight > 550)
            + ' font-style="italic"' * bool(self.italic)
            + f' text-decoration="{lines}"' * bool(lines)
        )


def bitmap(data: bytes) -> Image.Image:
    """A device-independent one: its header, its colours and its pixels."""
    image = Image.open(io.BytesIO(data), formats=["DIB"])
    if image.width * image.height > MAX_BITMAP_PIXELS:
        raise UndrawableError("too large a bitmap")
    return image


def embedded(image: Image.Image, side: int) -> str:
    """The attributes of an SVG image that fills a square."""
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    address = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    return f'width="{side}" height="{side}" preserveAspectRatio="none" href="{address}"'
