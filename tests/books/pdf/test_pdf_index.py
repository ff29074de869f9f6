import csv

import pytest

from esbi.books.reading import read_book, read_index
from esbi.core.book import Book
from esbi.core.words import words

LINES = [
    (0, "acid, v, 3"),
    (0, "alkali, 4, 10–"),
    (2, "12, 15"),
    (0, "base, see alkali"),
    (0, "bond"),
    (1, "double, 42–4"),
    (1, "ionic, 8"),
    (1, "metallic, 9"),
    (1, "weak, 11"),
    (0, "carbon, 17"),
    (0, "ester, 20"),
    (0, "ion, 21; see also bond"),
]
ROWS = [
    ("acid", "", ["v", "3"]),
    ("alkali", "", ["4", "10", "15"]),
    ("base", "", []),
    ("bond", "double", ["42"]),
    ("bond", "ionic", ["8"]),
    ("bond", "metallic", ["9"]),
    ("bond", "weak", ["11"]),
    ("carbon", "", ["17"]),
    ("ester", "", ["20"]),
    ("ion", "", ["21"]),
]


def set_index(sheet, columns, row_by_row=False):
    height = len(LINES) // columns
    for at in sorted(range(len(LINES)), key=lambda at: at % height if row_by_row else at):
        indent, text = LINES[at]
        sheet.put(text, 72 + at // height * 110 + indent * 10, sheet.y + at % height * 12)
    sheet.y += height * 12


def rows(book):
    return [(e.heading, e.subheading, [found.first for found in e.locators]) for e in book.index]


@pytest.mark.parametrize("row_by_row", [False, True])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_columns_sub_entries_ranges_and_cross_references(sheet, columns, row_by_row):
    sheet.paragraph()
    sheet.turn()
    sheet.put("INDEX", 200, 60, "Times-Bold", 14)
    sheet.y = 90
    set_index(sheet, columns, row_by_row)
    book = sheet.read()
    assert rows(book) == ROWS
    assert [book.index[1].locators[1].last, book.index[3].locators[0].last] == ["12", "44"]
    assert (book.index[2].see, book.index[-1].see_also) == (("alkali",), ("bond",))
    assert book.text.endswith("at home.")


def test_what_follows_the_index_is_text_again(sheet):
    sheet.paragraph()
    sheet.heading("Subject Index")
    set_index(sheet, 1)
    sheet.heading("About the Author")
    sheet.paragraph("authors")
    book = sheet.read()
    assert rows(book) == ROWS
    assert "about authors" in book.text


def test_a_section_that_is_only_called_index_stays(sheet):
    sheet.heading("Index")
    sheet.paragraph("indexes")
    book = sheet.read()
    assert not book.index
    assert "about indexes" in book.text


def test_a_file_that_holds_only_an_untitled_index(sheet):
    set_index(sheet, 2)
    sheet.canvas.save()
    assert rows(Book("", "", [], index=read_index(sheet.path))) == ROWS


def test_a_real_book(shared):
    folder = shared / "books/whitehead-mathematics"
    book = read_book(folder / "41568-pdf.pdf")
    with (folder / "index.tsv").open(encoding="utf-8") as file:
        true = {tuple(words(row["heading"])) for row in csv.DictReader(file, delimiter="\t")}
    assert {tuple(words(entry.heading)) for entry in book.index} == true
    assert book.label_at(book.text.index("Ampère")) == "22"
    assert "Gutenberg" not in book.text


def test_a_backslash_that_hangs_in_the_margin_makes_no_sub_entries(sheet):
    sheet.paragraph()
    sheet.turn()
    sheet.heading("Index")
    for text in ["accent, 2", "\\and, 3", "array, 4", "\\bar, 5", "bold, 6"]:
        sheet.line(text, 72 if text[0] == "\\" else 77)
    assert [
        entry.heading for entry in sheet.read().index
    ] == "accent \\and array \\bar bold".split()


def test_an_index_that_begins_with_symbols(sheet):
    sheet.paragraph()
    sheet.turn()
    sheet.heading("Index", 18)
    for symbol in "!#%&":
        sheet.heading(symbol, 14)
        sheet.line(f"{symbol}= . . . . . . . . . . 1")
        sheet.line(f"{symbol}{symbol} . . . . . . . . . . 2")
    book = sheet.read()
    assert [entry.heading for entry in book.index] == "!= !! #= ## %= %% &= &&".split()
    assert "Index" not in book.text
