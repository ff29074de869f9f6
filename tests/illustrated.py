"""Tiny built studies with more than text: a picture, a table, a printed index, a PDF."""

from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from esbi.core.layout import Cell, Grid, Layout, Picture, Sheet
from esbi.core.printed import PrintedEntry, PrintedLocator, PrintedReference
from esbi.core.protocol import Condition
from tests.tiny import PAGES, publish, tiny_build, tiny_study

THREE_INTERFACES = [
    Condition(name="Merged", sources=["HUM", "HS"]),
    Condition(name="Printed", sources=["HUM"], interface="printed"),
    Condition(name="Search", interface="fulltext"),
]
PRINTED, FULLTEXT = THREE_INTERFACES[1:2], THREE_INTERFACES[2:]


def _published(study, build):
    publish(study, build)
    # As a station's copy, which is never out of date.
    study.pack_file.write_text("key")
    return study


def with_printed_index(folder, **protocol):
    study, build = tiny_study(folder, **protocol), tiny_build()
    at = build.book.text.index
    cells = [
        PrintedLocator("1", [at("long axon")]),
        PrintedLocator("2-3", [at("Red"), at("A law")]),
    ]
    build.printed["HUM"] = [
        PrintedEntry("Axon", "", [], [PrintedReference("Cell", False, 1)]),
        PrintedEntry("Cell", "parts of", cells, []),
        PrintedEntry("Vitamins", "", [PrintedLocator("5", [at("Vitamin")])], []),
    ]
    return _published(study, build)


def with_pictures(folder, **protocol):
    """Page 1 has a picture and one that is lost, page 2 is a table, and page 5 has a picture."""
    study, build = tiny_study(folder, **protocol), tiny_build()
    study.pictures_folder.mkdir()
    for name, colour in (("a1.png", "red"), ("b2.png", "blue")):
        Image.new("RGB", (300, 100), colour).save(study.pictures_folder / name)
    at, (start, end) = build.book.text.index, build.book.passages[1][:2]
    rows = [
        [Cell(start, at(" carry oxygen")), Cell(at("carry oxygen"), at(" Ampère"))],
        [Cell(at("Ampère"), at(" measured")), Cell(at("measured"), end)],
    ]
    build.book.layout = Layout(
        [
            Picture(0, "a1.png", "A <nerve> cell", 300, 100),
            Picture(0, "", "An axon"),
            Picture(at("Vitamin"), "b2.png", "An eye", 300, 100),
        ],
        [Grid(start, end, rows, header_rows=1)],
    )
    return _published(study, build)


def with_sheets(folder, **protocol):
    """Each sheet is 400 by 600 points, with its text at the top and an index line at the foot."""
    study, build = tiny_study(folder, **protocol), tiny_build()
    study.pictures_folder.mkdir()
    canvas = Canvas(str(study.pictures_folder / "c3.pdf"), (400, 600))
    for text in PAGES:
        for number, sentence in enumerate(text.split(". ")):
            canvas.drawString(40, 540 - 60 * number, sentence)
        canvas.drawString(40, 60, "Axon, 1")
        canvas.showPage()
    canvas.save()
    build.book.layout.sheets = [
        Sheet(page.start, "c3.pdf", number, 400, 600, ((0, 0.8, 1, 1),))
        for number, page in enumerate(build.book.pages)
    ]
    return _published(study, build)
