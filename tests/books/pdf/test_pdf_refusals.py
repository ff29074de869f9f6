import pytest
from PIL import Image

from esbi.books.formats.pdf import extract
from esbi.books.reading import read_book
from esbi.core.errors import BookError


def add_picture_page(sheet):
    sheet.canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, 444, 600)
    sheet.turn()


def test_a_scan_is_refused_even_if_its_cover_has_text(sheet):
    sheet.paragraph()
    sheet.turn()
    add_picture_page(sheet)
    add_picture_page(sheet)
    with pytest.raises(BookError, match=r"book\.pdf: .*scan.*OCR"):
        sheet.read()


def test_a_picture_page_among_text_is_named(sheet):
    sheet.paragraph()
    sheet.turn()
    add_picture_page(sheet)
    assert sheet.read().remarks == ["These pages are pictures with no text: 2."]


def test_blank_pages(sheet):
    sheet.turn()
    with pytest.raises(BookError, match="no text"):
        sheet.read()


def test_a_password(sheet):
    sheet.canvas.setEncrypt("secret")
    sheet.paragraph()
    with pytest.raises(BookError, match=r"encrypted.*password"):
        sheet.read()


@pytest.mark.parametrize(
    ("share", "cause"), [(0, "not a PDF"), (0.5, "cut off"), (0.99, "cut off")]
)
def test_a_cut_off_file(sheet, share, cause):
    sheet.paragraph()
    sheet.read()
    data = sheet.path.read_bytes()
    sheet.path.write_bytes(data[: int(share * len(data))])
    with pytest.raises(BookError, match=cause):
        read_book(sheet.path)


def test_a_damaged_file(sheet):
    sheet.path.write_bytes(b"%PDF-1.4\nnothing of use\n%%EOF\n")
    with pytest.raises(BookError, match="damaged"):
        read_book(sheet.path)


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_PAGE_CHARACTERS"])
def test_limits(sheet, monkeypatch, limit):
    monkeypatch.setattr(extract, limit, 1)
    sheet.paragraph()
    sheet.turn()
    sheet.paragraph()
    with pytest.raises(BookError, match="over"):
        sheet.read()
