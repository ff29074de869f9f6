"""Windows metafiles, built here record by record, and looked at as they are drawn."""

import io
import random
from struct import pack

import docx
import pytest
import resvg_py
from lxml import etree
from PIL import Image

from esbi.books.metafiles import canvas
from esbi.books.metafiles.drawing import metafile_drawing
from esbi.books.pictures import PictureStore
from esbi.books.reading import read_book
from tests.books.helpers import PROSE

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def call(kind, *numbers, before=b"", after=b""):
    """A WMF record, which holds its numbers last first."""
    body = before + pack(f"<{len(numbers)}h", *numbers[::-1]) + after
    return pack("<IH", 3 + len(body) // 2, kind) + body


def wmf(*records, placeable=True):
    """100 pixels each way."""
    place = pack("<IH4hH6x", 0x9AC6CDD7, 0, 0, 0, 100, 100, 96) * placeable
    return place + pack("<3H12x", 1, 9, 0x300) + b"".join(records) + call(0)


def brush(colour):
    return call(0x2FC, before=pack("<H3BxH", 0, *colour, 0))


def font(name, charset=0):
    return call(0x2FB, before=pack("<5h3xB4x32s", -20, 0, 0, 0, 400, charset, name))


def text(letters, *steps):
    spacing = pack(f"<{len(steps)}h", *steps)
    start = pack("<4h", 40, 10, len(letters), 0)
    return call(0xA32, before=start + letters + bytes(len(letters) % 2) + spacing)


def record(kind, *numbers, after=b""):
    body = pack(f"<{len(numbers)}i", *numbers) + after
    return pack("<2I", kind, 8 + len(body)) + body


def emf(*records):
    """100 pixels each way, on a screen of 96 to the inch."""
    rest = b" EMF" + bytes(28) + pack("<4i", 960, 960, 254, 254)
    return record(1, 0, 0, 99, 99, 0, 0, 2646, 2646, after=rest) + b"".join(records) + record(14)


def red_over_blue():
    image = Image.new("RGB", (8, 8), BLUE)
    image.paste(RED, (0, 0, 8, 4))
    image.save(data := io.BytesIO(), "DIB")
    return data.getvalue()


def colours(data, *places):
    png = resvg_py.svg_to_bytes(svg_string=metafile_drawing(data)[0].decode(), width=100)
    image = Image.open(io.BytesIO(bytes(png))).convert("RGB")
    return [image.getpixel(place) for place in places]


SELECT = call(0x12D, 0)
IN_RED = brush(RED), SELECT
EMF_IN_RED = record(39, 1, 0, 0xFF, 0), record(37, 1)
SQUARE = 0, 0, 50, 0, 50, 50, 0, 50
TOP_LEFT = {
    "rectangle": wmf(*IN_RED, call(0x41B, 0, 0, 50, 50)),
    "ellipse": wmf(*IN_RED, call(0x418, 0, 0, 50, 50)),
    "rounded": wmf(*IN_RED, call(0x61C, 0, 0, 50, 50, 9, 9)),
    "pie": wmf(*IN_RED, call(0x81A, 0, 0, 100, 100, 50, 0, 0, 50)),
    "polygons": wmf(*IN_RED, call(0x538, before=pack("<10h", 1, 4, *SQUARE))),
    "upwards": wmf(
        call(0x20B, 0, 10), call(0x20C, 10, -10), *IN_RED, call(0x41B, 0, 10, 5, 5), placeable=False
    ),
    "clipped": wmf(
        *IN_RED, call(0x416, 0, 0, 50, 99), call(0x415, 0, 50, 99, 99), call(0x41B, 0, 0, 99, 99)
    ),
    "restored": wmf(
        *IN_RED, call(0x1E), brush(BLUE), call(0x12D, 1), call(0x127, -1), call(0x41B, 0, 0, 50, 50)
    ),
    "a freed number": wmf(
        brush(BLUE), brush(BLUE), call(0x1F0, 0), *IN_RED, call(0x41B, 0, 0, 50, 50)
    ),
    "emf path": emf(
        *EMF_IN_RED,
        record(59),
        record(27, 0, 0),
        record(89, 0, 0, 0, 0, 4, after=pack("<8h", *SQUARE)),
        record(60),
        record(62, 0, 0, 0, 0),
    ),
    "emf transform": emf(
        *EMF_IN_RED,
        record(35, after=pack("<6f", 1, 0, 0, 1, -50, 0)),
        record(36, after=pack("<6fI", 0.5, 0, 0, 0.5, 0, 0, 2)),
        record(43, 100, 0, 200, 100),
    ),
}


@pytest.mark.parametrize("name", TOP_LEFT)
def test_a_shape_is_drawn_in_its_place(name):
    assert colours(TOP_LEFT[name], (30, 30), (70, 30), (30, 70)) == [RED, WHITE, WHITE]


def test_a_bitmap_is_the_right_way_up():
    dib, copy = red_over_blue(), 0xCC0020
    old = call(0xF43, 0, 0, 100, 100, 0, 0, 8, 8, before=pack("<IH", copy, 0), after=dib)
    new = record(81, *[0] * 8, 8, 8, 80, 40, 120, len(dib) - 40, 0, copy, 100, 100, after=dib)
    for data in (wmf(old), emf(new)):
        assert colours(data, (50, 20), (50, 80)) == [RED, BLUE]


@pytest.mark.parametrize(
    ("chosen", "letters", "read"),
    [
        (font(b'"><script>'), b"<a&b>", "<a&b>"),
        (font(b"Symbol", 2), b"a\xa3b", "α≤β"),
        (font(b"Arial", 204), "мир".encode("cp1251"), "мир"),
    ],
)
def test_text_stays_text(chosen, letters, read):
    svg, *_ = metafile_drawing(wmf(chosen, SELECT, text(letters, *[25] * len(letters))))
    (written,) = etree.fromstring(svg).iter("{*}tspan")
    assert (written.text, written.get("x").split()[:3]) == (read, ["0.00", "25.00", "50.00"])


BOX = call(0x41B, 0, 0, 50, 50)
UNDRAWABLE = {
    "a flood fill": wmf(BOX, call(0x419, 0, 0, 5, 5)),
    "an inverting pen": wmf(call(0x104, 7), BOX),
    "unknown signs": wmf(font(b"MT Extra", 2), SELECT, text(b"r")),
    "cut off": wmf(BOX, BOX)[:-9],
    "an endless record": wmf(BOX, pack("<IH", 0, 0x1E)),
    "too many records": wmf(BOX, call(0x1E) * canvas.MAX_RECORDS),
    "nothing": wmf(),
    "a false count": emf(record(3, 0, 0, 0, 0, 2**31 - 1)),
    "EMF+ alone": emf(record(70, 16, after=b"EMF+\x01\x40\0\0"), record(43, 0, 0, 9, 9)),
}


@pytest.mark.parametrize("name", UNDRAWABLE)
def test_what_cannot_be_drawn_whole_is_not_drawn(name):
    assert metafile_drawing(UNDRAWABLE[name]) is None


def test_a_damaged_file_gives_a_sound_drawing_or_none():
    chance, drawn = random.Random(1), 0
    for _ in range(2000):
        data = bytearray(chance.choice([*TOP_LEFT.values(), wmf(font(b"A"), SELECT, text(b"ab"))]))
        data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
        if found := metafile_drawing(bytes(data)):
            drawn += etree.fromstring(found[0]).tag.endswith("svg")
    assert 200 < drawn < 1900


def test_a_word_document_shows_its_metafile(tmp_path):
    document = docx.Document()
    document.add_paragraph(PROSE)
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    document.add_picture(str(tmp_path / "a.png"))
    next(iter(document.part.package.image_parts))._blob = TOP_LEFT["pie"]
    document.save(tmp_path / "b.docx")
    (picture,) = read_book(tmp_path / "b.docx", store=PictureStore(tmp_path)).layout.pictures
    assert picture.file.endswith(".svg")
