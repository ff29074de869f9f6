import openpyxl
import pytest

from esbi.analysis.sharing.typed import read_sheet, text_id
from esbi.core.errors import DataError

TEXTS = ["Ann told me", "bees", "wax"]


def workbook(texts):
    book = openpyxl.Workbook()
    for row in [("id", "text"), *zip(map(text_id, TEXTS), texts, strict=True)]:
        book.active.append(row)
    return book


def read(book, folder):
    book.save(folder / "typed.xlsx")
    return list(read_sheet(folder / "typed.xlsx").values())


def test_a_hidden_row_is_not_shared(tmp_path):
    (book := workbook(TEXTS)).active.row_dimensions[2].hidden = True
    assert read(book, tmp_path) == TEXTS[1:]
    book.active.auto_filter.ref = "A1:B4"
    book.active.auto_filter.add_filter_column(1, TEXTS[1:])
    assert read(book, tmp_path) == TEXTS[1:]


def test_an_unedited_copy_is_not_taken_for_the_edited_sheet(tmp_path):
    (book := workbook(TEXTS)).create_sheet("Notes")["A1"] = "Read on Monday"
    assert read(book, tmp_path) == TEXTS
    book.copy_worksheet(book.active)["B2"] = "[name] told me"
    with pytest.raises(DataError, match="second sheet"):
        read(book, tmp_path)


def test_texts_that_were_sorted_without_their_ids_are_refused(tmp_path):
    assert read(workbook(["bees", "bees", "wax"]), tmp_path) == ["bees", "bees", "wax"]
    with pytest.raises(DataError, match="sorting one column"):
        read(workbook(TEXTS[::-1]), tmp_path)
