"""Text that is in a PDF, and is no part of what its reader sees."""

import pytest

from esbi.books.bounds import Bounds
from esbi.books.reading import read_book
from esbi.core.errors import BookError
from tests.books.helpers import rows


def outside_the_crop_box(sheet):
    sheet.canvas.setCropBox((40, 40, 400, 560))
    sheet.put("SECRET", 405, 92)


def white(sheet):
    sheet.canvas.setFillGray(1)
    sheet.line("SECRET")


def unpainted(sheet):
    text = sheet.canvas.beginText(72, 300)
    text.setTextRenderMode(3)
    text.textOut("SECRET")
    sheet.canvas.drawText(text)


def struck_twice(sheet):
    sheet.put("the fire at home.", sheet.LEFT + 0.4, sheet.y - 12)


def slug(sheet):
    sheet.put("marsh_ch1.indd 3 4/12/09 10:32 AM", y=580, size=7)


def line_numbers(sheet):
    for number in range(3):
        sheet.put(str(number + 1), 55, 80 + 12 * number, size=7)


@pytest.mark.parametrize(
    "add", [outside_the_crop_box, white, unpainted, struck_twice, slug, line_numbers]
)
def test_it_is_left_out(new_sheet, add):
    plain = new_sheet()
    plain.paragraph()
    expected, sheet = plain.read().text, new_sheet()
    sheet.paragraph()
    add(sheet)
    assert sheet.read().text == expected


def test_white_text_on_a_colour_is_read(sheet):
    sheet.paragraph()
    sheet.canvas.rect(60, 400, 300, 100, fill=1)
    white(sheet)
    assert "SECRET" in sheet.read().text


def test_powers_and_indices(sheet):
    end = sheet.put("There are 2")
    end = sheet.put(" ways to add CO", sheet.put("n", end, sheet.y - 4, size=7))
    sheet.put(" to it.", sheet.put("2", end, sheet.y + 2, size=7))
    assert sheet.read().text == "There are 2ⁿ ways to add CO₂ to it."


def test_letters_that_are_not_those_drawn(sheet):
    for _ in range(9):
        sheet.line("WKH FXUOHZ IHHGV RQ WKH PXG ZKHQ WKH WLGH IDOOV")
    with pytest.raises(BookError, match=r"no usable text.*OCR"):
        sheet.read()


@pytest.mark.parametrize(
    "bounds", [{"index_starts": "2"}, {"index_starts": "Finder", "index_ends": "mud"}]
)
def test_an_index_where_the_experimenter_says(sheet, bounds):
    sheet.paragraph()
    sheet.turn()
    sheet.heading("Finder")
    for line in ("eel, 1", "gull, 1", "mud, 1"):
        sheet.line(line)
    sheet.canvas.save()
    book = read_book(sheet.path, bounds=Bounds(**bounds))
    assert rows(book.index) == ["eel||1", "gull||1", "mud||1"]
    assert book.text.endswith("at home.")
