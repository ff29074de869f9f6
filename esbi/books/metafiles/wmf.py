"""The records of a WMF file, by their numbers in Microsoft's specification [MS-WMF]."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import accumulate, pairwise
from struct import unpack_from

from esbi.books.metafiles.canvas import MAX_RECORDS, Canvas, corners, points
from esbi.books.metafiles.tools import Brush, Font, Pen, UndrawableError, bitmap, colour

_PLACEABLE = b"\xd7\xcd\xc6\x9a"
WMF_STARTS = (_PLACEABLE, b"\1\0\x09\0", b"\2\0\x09\0")

_USUAL_WIDTH = 600
_MODES = {0x102: "paper_mode", 0x104: "mix", 0x106: "fill_rule", 0x12E: "alignment"}
_COLOURS = {0x201: "paper", 0x209: "ink"}
_ARCS = {0x817: "arc", 0x81A: "pie", 0x830: "chord"}
# The window always fills the picture, so the map mode and the viewport count for nothing. The
# others concern palettes, printers, the spacing of letters and the quality of stretching.
_WITHOUT_EFFECT = frozenset(
    {0x103, 0x20D, 0x20E, 0x35, 0x37, 0x139, 0x234, 0x436, 0x626, 0x105, 0x107, 0x108, 0x20A, 0x231}
)


def play_wmf(data: bytes) -> Canvas:
    placeable = data.startswith(_PLACEABLE)
    records = list(_records(data, 40 if placeable else 18))
    if placeable:
        *box, per_inch = unpack_from("<4hH", data, 6)
        origin, end = points(box)
        extent, scale = end - origin, 96 / per_inch
    else:
        sizes = [complex(*_backwards(body, 2)) for kind, body in records if kind == 0x20C]
        origin, extent, scale = 0, sizes[0], _USUAL_WIDTH / abs(sizes[0].real)
    canvas = Canvas(complex(abs(extent.real), abs(extent.imag)) * scale)
    state = canvas.state
    state.map_mode, state.viewport_size = 8, canvas.size
    state.window, state.window_size = origin, extent
    tools: dict[int, object] = {}
    free: list[int] = []
    for kind, body in records:
        if kind == 0x12D:
            canvas.select(tools.get(*unpack_from("<H", body)))
        elif kind == 0x1F0:
            if tools.pop(number := unpack_from("<H", body)[0], None) is not None:
                heappush(free, number)
        elif kind == 0x12C:
            canvas.state.clips = ()
            if isinstance(region := tools.get(*unpack_from("<H", body)), list):
                canvas.clip(canvas.outline(region))
        elif (tool := _tool(kind, body)) is not None:
            tools[heappop(free) if free else len(tools)] = tool
        elif kind not in _WITHOUT_EFFECT:
            _play(canvas, kind, body)
    return canvas


def _records(data: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    for _ in range(MAX_RECORDS):
        words, kind = unpack_from("<IH", data, at)
        if kind == 0:
            return
        if words < 3:
            break
        yield kind, data[at + 6 : at + 2 * words]
        at += 2 * words
    raise UndrawableError("no end")


def _backwards(body: bytes, count: int, at: int = 0) -> tuple[int, ...]:
    """Most records hold their arguments last first."""
    return unpack_from(f"<{count}h", body, at)[::-1]


def _tool(kind: int, body: bytes) -> object:
    match kind:
        case 0x2FA:
            return Pen(*unpack_from("<Hh2xI", body))
        case 0x2FB:
            return Font.read(body, wide=False)
        case 0x2FC:
            return Brush.styled(*unpack_from("<HIH", body))
        case 0x142:
            return Brush.patterned(bitmap(body[4:]))
        case 0x6FF if unpack_from("<h", body, 10)[0] <= 1:
            return corners(unpack_from("<4h", body, 14))
        case 0xF7:
            return "a palette"
    return None


def _play(canvas: Canvas, kind: int, body: bytes) -> None:
    state = canvas.state
    match kind:
        case _ if kind in _MODES:
            setattr(state, _MODES[kind], *unpack_from("<H", body))
        case _ if kind in _COLOURS:
            setattr(state, _COLOURS[kind], *unpack_from("<I", body))
        case 0x1E:
            canvas.save()
        case 0x127:
            canvas.restore(*_backwards(body, 1))
        case 0x20B:
            state.window = complex(*_backwards(body, 2))
        case 0x20C:
            state.window_size = complex(*_backwards(body, 2))
        case 0x20F:
            state.window += complex(*_backwards(body, 2))
        case 0x415 | 0x416:
            canvas.clip_box(_backwards(body, 4), outside=kind == 0x415)
        case 0x214:
            canvas.move(complex(*_backwards(body, 2)))
        case 0x213:
            canvas.go_on(points(_backwards(body, 2)))
        case 0x324 | 0x325:
            (count,) = unpack_from("<H", body)
            canvas.shapes([points(unpack_from(f"<{2 * count}h", body, 2))], kind == 0x324)
        case 0x538:
            counts = unpack_from(f"<{unpack_from('<H', body)[0]}H", body, 2)
            every = points(unpack_from(f"<{2 * sum(counts)}h", body, 2 + 2 * len(counts)))
            canvas.shapes((every[a:b] for a, b in pairwise(accumulate(counts, initial=0))), True)
        case 0x41B:
            canvas.shapes([corners(_backwards(body, 4))], True)
        case 0x418:
            canvas.rounded(_backwards(body, 4))
        case 0x61C:
            canvas.rounded(_backwards(body, 4, 4), complex(*_backwards(body, 2)))
        case _ if kind in _ARCS:
            canvas.arc(_ARCS[kind], _backwards(body, 8))
        case 0x41F:
            x, y = _backwards(body, 2, 4)
            canvas.fill((x, y, x + 1, y + 1), brush=Brush(colour(*unpack_from("<I", body))))
        case 0x521:
            (count,) = unpack_from("<H", body)
            at = complex(*_backwards(body, 2, 2 + count + count % 2))
            canvas.text(at, body[2 : 2 + count].decode(state.font.encoding, "replace"))
        case 0xA32:
            _spaced_text(canvas, body)
        case 0x61D | 0x922 | 0x940 | 0xB23 | 0xB41 | 0xF43:
            _transfer(canvas, kind, body)
        case _:
            raise UndrawableError(f"record {kind:#x}")


def _spaced_text(canvas: Canvas, body: bytes) -> None:
    y, x, count, options = unpack_from("<2h2H", body)
    box = unpack_from("<4h", body, 8) if options & 6 else ()
    start = 8 + 2 * len(box)
    text = body[start : start + count].decode(canvas.state.font.encoding, "replace")
    rest = body[start + count + count % 2 :]
    # There is a step for each byte, which is of no use if a character takes two.
    steps = unpack_from(f"<{min(len(rest) // 2, count)}h", rest) if len(text) == count else ()
    canvas.text(complex(x, y), text, steps, options, box)


def _transfer(canvas: Canvas, kind: int, body: bytes) -> None:
    operation = body[2]
    # A record's high byte counts its words without a bitmap.
    if len(body) == 2 * (kind >> 8):
        x, y, width, height = _backwards(body, 4, len(body) - 8)
        canvas.fill((x, y, x + width, y + height), operation)
        return
    start, count = {0x940: (4, 6), 0xB41: (4, 8), 0xF43: (6, 8)}[kind]
    numbers, image = _backwards(body, count, start), bitmap(body[start + 2 * count :])
    x, y = numbers[4:6]
    width, height = numbers[2:4] if kind == 0x940 else numbers[6:]
    y = image.height - y - height if kind == 0xF43 else y
    canvas.picture(image, (x, y, width, height), numbers[:4], operation)
