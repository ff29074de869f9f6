"""The records of an EMF file, by their numbers in Microsoft's specification [MS-EMF]."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from struct import unpack_from

from PIL import Image

from esbi.books.metafiles.canvas import (
    COPY,
    MAX_RECORDS,
    UNMOVED,
    Axes,
    Canvas,
    chained,
    corners,
    points,
)
from esbi.books.metafiles.tools import Brush, Font, Pen, UndrawableError, bitmap, colour

_PLACES = {9: "window_size", 10: "window", 11: "viewport_size", 12: "viewport"}
_VALUES = {17: "map_mode", 18: "paper_mode", 19: "fill_rule", 20: "mix", 22: "alignment"}
_VALUES |= {24: "ink", 25: "paper", 57: "arc_direction"}
_ARCS = {45: "arc", 46: "chord", 47: "pie"}
_GREYS = ("#ffffff", "#c0c0c0", "#808080", "#404040", "#000000", "none")
_STOCK = (*map(Brush, _GREYS), Pen(colour=0xFFFFFF), Pen(), Pen(5), None, *[Font()] * 5, None)
# They concern palettes, colour profiles, printers, mitres and the quality of stretching.
_WITHOUT_EFFECT = frozenset(
    {1, 13, 16, 21, 23, 28, 40, 48, 49, 50, 51, 52, 58, 65, 98, 99, 100, 101, 106, 109, 115, 120}
)


def is_emf(data: bytes) -> bool:
    return data[:4] == b"\1\0\0\0" and data[40:44] == b" EMF"


def play_emf(data: bytes) -> Canvas:
    origin, end = (corner / 100 * 96 / 25.4 for corner in points(unpack_from("<4i", data, 24)))
    pixels, millimetres = points(unpack_from("<4i", data, 72))
    per_mm = complex(pixels.real / millimetres.real, pixels.imag / millimetres.imag)
    device = 96 / 25.4 / per_mm.real, 96j / 25.4 / per_mm.imag, -origin
    canvas = Canvas(end - origin, device, per_mm)
    tools: dict[int, object] = dict(enumerate(_STOCK, 0x80000000))
    for kind, record in _records(data):
        if kind == 37:
            canvas.select(tools.get(_number(record)))
        elif (tool := _tool(kind, record)) is not None:
            tools[_number(record)] = tool
        elif kind not in _WITHOUT_EFFECT:
            _play(canvas, kind, record)
    return canvas


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    for _ in range(MAX_RECORDS):
        kind, size = unpack_from("<2I", data, at)
        if kind == 14:
            return
        if size < 8:
            break
        yield kind, data[at : at + size]
        at += size
    raise UndrawableError("no end")


def _number(record: bytes, at: int = 8) -> int:
    return int(unpack_from("<I", record, at)[0])


def _signed(record: bytes, count: int, at: int = 8) -> tuple[int, ...]:
    return unpack_from(f"<{count}i", record, at)


def _bitmap(record: bytes, at: int) -> Image.Image:
    header, header_size, bits, size = unpack_from("<4I", record, at)
    return bitmap(record[header : header + header_size] + record[bits : bits + size])


def _tool(kind: int, record: bytes) -> object:
    match kind:
        case 38:
            return Pen(*unpack_from("<Ii4xI", record, 12))
        case 95:
            style, width, brush, ink = unpack_from("<4I", record, 28)
            return Pen(5 if brush == 1 else style, width if style & 0x10000 else 0, ink)
        case 39:
            return Brush.styled(*unpack_from("<3I", record, 12))
        case 94:
            return Brush.patterned(_bitmap(record, 16))
        case 82:
            return Font.read(record[12:], wide=True)
    return None


def _play(canvas: Canvas, kind: int, record: bytes) -> None:
    state = canvas.state
    match kind:
        case _ if kind in _VALUES:
            setattr(state, _VALUES[kind], _number(record))
        case _ if kind in _PLACES:
            setattr(state, _PLACES[kind], complex(*_signed(record, 2)))
        case 33:
            canvas.save()
        case 34:
            canvas.restore(*_signed(record, 1))
        case 35 | 36:
            across, down, origin = points(unpack_from("<6f", record, 8))
            given: Axes = across, down, origin
            ways = UNMOVED, chained(given, state.world), chained(state.world, given), given
            state.world = ways[_number(record, 32) - 1] if kind == 36 else given
        case 27:
            canvas.move(complex(*_signed(record, 2)))
        case 54:
            canvas.go_on(points(_signed(record, 2)))
        case _ if 2 <= kind <= 8:
            _lines(canvas, kind, record, "i")
        case _ if 85 <= kind <= 91:
            _lines(canvas, kind - 83, record, "h")
        case 42:
            canvas.rounded(_signed(record, 4))
        case 43:
            canvas.shapes([corners(_signed(record, 4))], True)
        case 44:
            canvas.rounded(_signed(record, 4), complex(*_signed(record, 2, 24)))
        case _ if kind in _ARCS:
            canvas.arc(_ARCS[kind], _signed(record, 8))
        case 15:
            x, y = _signed(record, 2)
            canvas.fill((x, y, x + 1, y + 1), brush=Brush(colour(_number(record, 16))))
        case 59 | 68:
            canvas.path, canvas.in_path = [], kind == 59
        case 60:
            canvas.in_path = False
        case 61:
            canvas.path.append("Z")
        case 62 | 63 | 64:
            canvas.draw("".join(canvas.path), filled=kind != 64, stroked=kind != 62)
            canvas.path = []
        case 29 | 30:
            canvas.clip_box(_signed(record, 4), outside=kind == 29)
        case 67:
            _clip(canvas, "".join(canvas.path), _number(record))
            canvas.path = []
        case 75:
            count = _number(record, 24) if _number(record) else 0
            boxes = (corners(_signed(record, 4, 48 + 16 * n)) for n in range(count))
            outline = "".join(canvas.outline(box, axes=canvas.device) for box in boxes)
            _clip(canvas, outline, _number(record, 12))
        case 83 | 84:
            _text(canvas, record, wide=kind == 84)
        case 76 | 77 | 81 | 114:
            _transfer(canvas, kind, record)
        case 70:
            # A comment may hold the picture as EMF+, and says whether it is there as EMF too.
            if record[12:18] == b"EMF+\x01\x40" and not record[18] & 1:
                raise UndrawableError("EMF+ alone")
        case _:
            raise UndrawableError(f"record {kind}")


def _lines(canvas: Canvas, kind: int, record: bytes, number: str) -> None:
    several = kind >= 7
    counts = unpack_from(
        f"<{_number(record, 24) if several else 1}I", record, 32 if several else 24
    )
    start = 32 + 4 * len(counts) if several else 28
    every = points(unpack_from(f"<{2 * sum(counts)}{number}", record, start))
    by = "C" if kind in (2, 5) else "L"
    if kind in (5, 6):
        canvas.go_on(every, by)
    else:
        parts = (every[a:b] for a, b in pairwise(accumulate(counts, initial=0)))
        canvas.shapes(parts, kind in (3, 8), by)


def _clip(canvas: Canvas, outline: str, mode: int) -> None:
    """The modes are to intersect (1), to take away (4) and to replace (5)."""
    canvas.state.clips = {1: canvas.state.clips, 4: canvas.state.clips, 5: ()}[mode]
    if outline:
        canvas.clip(outline, outside=mode == 4)


def _text(canvas: Canvas, record: bytes, wide: bool) -> None:
    x, y, count, start, options, *box, spacing = unpack_from("<2i3I4iI", record, 36)
    encoding = "utf-16-le" if wide else canvas.state.font.encoding
    text = record[start : start + count * (1 + wide)].decode(encoding, "replace")
    each = 2 if options & 0x2000 else 1
    steps = _signed(record, count * each, spacing)[::each] if spacing and len(text) == count else ()
    canvas.text(complex(x, y), text, steps, options, box)


def _transfer(canvas: Canvas, kind: int, record: bytes) -> None:
    if kind == 81:
        image, (x, y, width, height) = _bitmap(record, 48), _signed(record, 4, 32)
        place = _signed(record, 2, 24) + _signed(record, 2, 72)
        canvas.picture(image, (x, image.height - y - height, width, height), place, record[70])
        return
    x, y, width, height = place = _signed(record, 4, 24)
    if not _number(record, 88):
        canvas.fill((x, y, x + width, y + height), record[42])
        return
    image = _bitmap(record, 84)
    part = _signed(record, 2, 44) + (place[2:] if kind == 76 else _signed(record, 2, 100))
    if kind == 114:
        if record[43]:
            upwards = _signed(record, 1, _number(record, 84) + 8)[0] > 0
            bits = record[_number(record, 92) :]
            image = Image.frombytes(
                "RGBA", image.size, bits, "raw", "BGRa", 0, -1 if upwards else 1
            )
        image = image.convert("RGBA")
        image.putalpha(image.getchannel("A").point(lambda alpha: alpha * record[42] // 255))
    canvas.picture(image, part, place, COPY if kind == 114 else record[42])
