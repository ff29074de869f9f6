"""What Windows would draw for a metafile's records, written down as SVG."""

import cmath
import math
import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate, groupby, pairwise

from PIL import Image

from esbi.books.metafiles.tools import (
    MAX_BITMAP_PIXELS,
    Brush,
    Font,
    Pen,
    UndrawableError,
    colour,
    embedded,
)

MAX_RECORDS = 200_000
MAX_POINTS = 1_000_000
"""Characters count as points too."""
_MOST_CLIPS = 32

Rectangle = Sequence[float]
"""Left, top, right and bottom."""
Axes = tuple[complex, complex, complex]
"""Where the steps (1, 0) and (0, 1) lead, and where the origin lies."""
UNMOVED: Axes = (1, 1j, 0)

COPY = 0xCC
_BITMAP_BLENDS = {COPY: "", 0x88: "multiply", 0xEE: "screen"}
_PEN_BLENDS = {13: "", 9: "multiply", 15: "screen"}
_MILLIMETRES = {2: 0.1, 3: 0.01, 4: 0.254, 5: 0.0254, 6: 25.4 / 1440}
_UNWRITABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_JOINED_LETTERS = re.compile("[\u0300-\u036f\u0590-\u109f]")
_WHITE = Brush("#ffffff")
_ASCENT, _DESCENT = 0.9, 0.22


def points(numbers: Sequence[float]) -> list[complex]:
    return list(map(complex, numbers[::2], numbers[1::2]))


def corners(box: Rectangle) -> list[complex]:
    left, top, right, bottom = box
    return points((left, top, right, top, right, bottom, left, bottom))


def moved(point: complex, axes: Axes) -> complex:
    return point.real * axes[0] + point.imag * axes[1] + axes[2]


def chained(first: Axes, then: Axes) -> Axes:
    return moved(first[0], then) - then[2], moved(first[1], then) - then[2], moved(first[2], then)


def _stretch(of: complex, to: complex) -> Axes:
    return to.real / of.real, to.imag / of.imag * 1j, 0


def _written(*at: complex) -> str:
    return " ".join([f"{point.real:.2f} {point.imag:.2f}" for point in at])


def _set_out(text: str, places: Sequence[float], size: float) -> str:
    """A word is placed as one, which is quicker to draw, unless it leaves room for other signs."""
    spans = []
    for word in re.finditer(r"\S+\s*", text):
        own = places[word.start() : word.start() + len(word[0].rstrip())]
        is_whole = len(own) > 2 and all(0 < b - a < 0.8 * size for a, b in pairwise(own))
        xs = " ".join(f"{place:.2f}" for place in (own[:1] if is_whole else own))
        spans.append(f'<tspan x="{xs}">{escape(word[0])}</tspan>')
    return "".join(spans)


@dataclass
class State:
    """The defaults are Windows'."""

    pen: Pen = field(default_factory=Pen)
    brush: Brush = _WHITE
    font: Font = field(default_factory=Font)
    ink: int = 0
    paper: int = 0xFFFFFF
    paper_mode: int = 2
    alignment: int = 0
    fill_rule: int = 1
    mix: int = 13
    arc_direction: int = 1
    at: complex = 0
    map_mode: int = 1
    window: complex = 0
    window_size: complex = 1 + 1j
    viewport: complex = 0
    viewport_size: complex = 1 + 1j
    world: Axes = UNMOVED
    clips: tuple[str, ...] = ()


class Canvas:
    def __init__(self, size: complex, device: Axes = UNMOVED, per_mm: complex = 1 + 1j) -> None:
        """`size` is in CSS pixels. `device` leads there from the pixels that were drawn on."""
        if not (size.real >= 1 and size.imag >= 1):
            raise UndrawableError("no size")
        self.size, self.device, self._per_mm = size, device, per_mm
        self.state = State()
        self.path: list[str] = []
        self.in_path = False
        self._saved: list[State] = []
        self._definitions: dict[tuple[str, str], str] = {}
        self._drawn: list[tuple[tuple[str, ...], str, str]] = []
        self._points = self._pixels = 0

    def svg(self) -> bytes:
        if not self._drawn:
            raise UndrawableError("nothing drawn")
        width, height = round(self.size.real), round(self.size.imag)
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round"'
            ' xml:space="preserve"><rect width="100%" height="100%" fill="#ffffff"/>',
            *(f'<{tag} id="{id}"{rest}</{tag}>' for (tag, rest), id in self._definitions.items()),
        ]
        for (clips, blend), drawn in groupby(self._drawn, lambda each: each[:2]):
            groups = [f'<g style="mix-blend-mode:{blend}">'] * bool(blend)
            groups += [f'<g clip-path="{clip}">' for clip in clips]
            parts += [*groups, *(each[2] for each in drawn), "</g>" * len(groups)]
        return "".join([*parts, "</svg>"]).encode()

    def save(self) -> None:
        self._saved.append(copy(self.state))

    def restore(self, which: int) -> None:
        if 0 < abs(which) <= len(self._saved):
            which -= which > 0
            self.state = self._saved[which]
            del self._saved[which:]

    def select(self, tool: object) -> None:
        if isinstance(tool, Pen | Brush | Font):
            setattr(self.state, type(tool).__name__.lower(), tool)

    @property
    def axes(self) -> Axes:
        state = self.state
        across, down, _ = UNMOVED
        if unit := _MILLIMETRES.get(state.map_mode):
            across, down = unit * self._per_mm.real, -1j * unit * self._per_mm.imag
        elif state.map_mode != 1:
            across, down, _ = _stretch(state.window_size, state.viewport_size)
        if state.map_mode == 7:
            least = min(abs(across), abs(down))
            across, down = across / abs(across) * least, down / abs(down) * least
        mapping = across, down, state.viewport - moved(state.window, (across, down, 0))
        return chained(chained(state.world, mapping), self.device)

    def outline(self, through: Sequence[complex], by: str = "L", axes: Axes | None = None) -> str:
        """`by` is "L" for lines, and "C" for curves."""
        self._spend(len(through))
        axes = axes or self.axes
        first, *others = (moved(point, axes) for point in through or [0])
        return f"M{_written(first)}{by * bool(others)}{_written(*others)}"

    def move(self, to: complex) -> None:
        self.state.at = to
        self.path += [self.outline([to])] if self.in_path else []

    def go_on(self, through: Sequence[complex], by: str = "L") -> None:
        outline = self.outline([self.state.at, *through], by)
        self.draw(outline[outline.index(by) :] if self.in_path and self.path else outline, False)
        self.state.at = through[-1]

    def shapes(self, parts: Iterable[Sequence[complex]], closed: bool, by: str = "L") -> None:
        self.draw("".join(self.outline(part, by) + "Z" * closed for part in parts), closed)

    def rounded(self, box: Rectangle, corner: complex | None = None) -> None:
        """An ellipse, or a rectangle whose corners are quarters of one of this size."""
        (left, right), (top, bottom) = sorted(box[::2]), sorted(box[1::2])
        corner = complex(right - left, bottom - top) if corner is None else corner
        x, y = min(abs(corner.real), right - left) / 2, min(abs(corner.imag), bottom - top) / 2
        centres = corners((right - x, bottom - y, left + x, top + y))
        turns = ((n, (n + step / 12) * math.pi / 2) for n in range(4) for step in range(13))
        outline = [moved(cmath.rect(1, turn), (x, y * 1j, centres[n])) for n, turn in turns]
        self.shapes([outline], True)

    def arc(self, kind: str, numbers: Sequence[float]) -> None:
        """An "arc", "chord" or "pie" in a box, between the rays through two points."""
        first, second, *ends = points(numbers)
        centre, half = (first + second) / 2, (second - first) / 2
        x, y = abs(half.real), abs(half.imag)
        start, end = (math.atan2((e - centre).imag * x, (e - centre).real * y) for e in ends)
        sign = 1 if self.state.arc_direction == 2 else -1
        sweep = sign * ((sign * (end - start)) % math.tau or math.tau)
        turns = (start + sweep * step / 48 for step in range(49))
        outline = [moved(cmath.rect(1, turn), (x, y * 1j, centre)) for turn in turns]
        self.shapes([outline + [centre] * (kind == "pie")], kind != "arc")

    def draw(self, outline: str, filled: bool, stroked: bool = True) -> None:
        state = self.state
        if self.in_path:
            self.path.append(outline)
        elif state.mix != 11:
            fill = self._paint(state.brush) if filled else "none"
            rule = ' fill-rule="evenodd"' * (filled and state.fill_rule == 1)
            stroke = state.pen.stroke(abs(self.axes[0])) if stroked else ""
            self._add(f'<path d="{outline}" fill="{fill}"{rule}{stroke}/>', _PEN_BLENDS[state.mix])

    def fill(self, box: Rectangle, operation: int = 0xF0, brush: Brush | None = None) -> None:
        """`operation` is the number of a raster operation that needs no bitmap."""
        brushes = {0: Brush("#000000"), 0xFF: _WHITE, 0xF0: brush or self.state.brush}
        if operation != 0xAA:
            paint = self._paint(brushes[operation])
            self._add(f'<path d="{self.outline(corners(box))}" fill="{paint}"/>')

    def clip_box(self, box: Rectangle, outside: bool = False) -> None:
        """Most files clip to their own edges, which would only make them slow to draw."""
        across, down, _ = axes = self.axes
        xs, ys = zip(
            *((p.real, p.imag) for p in (moved(c, axes) for c in corners(box))), strict=True
        )
        width = min(max(xs), self.size.real) - max(min(xs), 0)
        height = min(max(ys), self.size.imag) - max(min(ys), 0)
        lost = (
            min(width, height) if outside else max(self.size.real - width, self.size.imag - height)
        )
        if lost >= 1 or across.imag or down.real:
            self.clip(self.outline(corners(box)), outside)

    def clip(self, outline: str, outside: bool = False) -> None:
        outline += (
            self.outline(corners((0, 0, self.size.real, self.size.imag)), axes=UNMOVED) * outside
        )
        rule = "evenodd" if outside or self.state.fill_rule == 1 else "nonzero"
        clip = self._defined("clipPath", f'><path d="{outline}" clip-rule="{rule}"/>')
        self.state.clips = tuple(dict.fromkeys([*self.state.clips, clip]))
        if len(self.state.clips) > _MOST_CLIPS:
            raise UndrawableError("too many clips")

    def picture(
        self, image: Image.Image, part: Sequence[int], place: Sequence[int], operation: int
    ) -> None:
        """`part` of the image goes to `place`. Each is a corner, a width and a height."""
        self._pixels += image.width * image.height
        x, y, width, height = part
        if self._pixels > MAX_BITMAP_PIXELS or min(width, height) < 1:
            raise UndrawableError("too many pixels, or none")
        image = image.crop(
            (max(x, 0), max(y, 0), min(x + width, image.width), min(y + height, image.height))
        )
        axes = chained((place[2], place[3] * 1j, complex(*place[:2])), self.axes)
        matrix = f'transform="matrix({_written(*axes)})" style="image-rendering:smooth"'
        self._add(f"<image {matrix} {embedded(image, 1)}/>", _BITMAP_BLENDS[operation])

    def text(
        self,
        at: complex,
        text: str,
        steps: Sequence[int] = (),
        options: int = 0,
        box: Rectangle = (),
    ) -> None:
        """`steps` lead from each character to the next. `options` may fill or clip to `box`."""
        state, (across, down, _), clips = self.state, self.axes, self.state.clips
        if options & 2 and box:
            self.fill(box, brush=Brush(colour(state.paper)))
        if not text:
            return
        if self.in_path or options & 0x10:
            raise UndrawableError("letters as outlines, or by their numbers in a font")
        if options & 4 and box:
            self.clip_box(box)
        self._spend(len(text))
        text, size = _UNWRITABLE.sub(" ", state.font.reads(text)), state.font.size * abs(down)
        # Letters stay upright where an axis runs backwards.
        turn = math.degrees(cmath.phase(across * math.copysign(1, across.real or 1)))
        turn = turn if not state.world[0].imag else math.degrees(cmath.phase(across))
        at = moved(state.at if state.alignment & 1 else at, self.axes)
        state.at += sum(steps) if state.alignment & 1 else 0
        share = {2: 1, 6: 0.5}.get(state.alignment & 6, 0)
        baseline = size * {24: 0, 8: -_DESCENT}.get(state.alignment & 24, _ASCENT)
        places = [step * abs(across) for step in accumulate(steps, initial=0)]
        width = places[-1] if steps else size * len(text) / 2
        if len(places) >= len(text) and width and not _JOINED_LETTERS.search(text):
            x, text = "", _set_out(text, [place - width * share for place in places], size)
        else:
            anchor = {1: "end", 0.5: "middle", 0: "start"}[share]
            x, text = f' text-anchor="{anchor}"', escape(text)
        frame = f'transform="translate({_written(at)}) rotate({turn - state.font.turn / 10:.1f})"'
        if state.paper_mode == 2 and steps:
            top = baseline - size * _ASCENT
            behind = corners((-width * share, top, width * (1 - share), baseline + size * _DESCENT))
            self._add(f'<path {frame} d="M{_written(*behind)}" fill="{colour(state.paper)}"/>')
        self._add(
            f'<text {frame}{x} y="{baseline:.2f}" font-size="{size:.2f}"{state.font.style}'
            f' fill="{colour(state.ink)}">{text}</text>'
        )
        state.clips = clips

    def _paint(self, brush: Brush) -> str:
        if not brush.tile:
            return brush.colour
        self._spend(len(brush.tile) // 100)
        paper = f'<path d="M0 0H8V8H0" fill="{colour(self.state.paper)}"/>'
        inside = paper * (self.state.paper_mode == 2) + brush.tile
        return self._defined(
            "pattern", f' width="8" height="8" patternUnits="userSpaceOnUse">{inside}'
        )

    def _defined(self, tag: str, rest: str) -> str:
        return f"url(#{self._definitions.setdefault((tag, rest), f'd{len(self._definitions)}')})"

    def _add(self, element: str, blend: str = "") -> None:
        self._spend(len(self.state.clips))
        self._drawn.append((self.state.clips, blend, element))

    def _spend(self, count: int) -> None:
        self._points += count
        if self._points > MAX_POINTS:
            raise UndrawableError("too many points")
