import datetime
import os
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.cells import shown, typed_pages
from esbi.core.errors import DataError
from esbi.core.files import decode, decode_markup, write_text
from esbi.core.tables import Limit, read_table, write_table
from tests.books.helpers import write_zip

STRINGS = (
    b'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si>%s</si></sst>'
)
STRINGS_PART = (
    b'<Override PartName="/xl/sharedStrings.xml" ContentType="application/'
    b'vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/>'
)
SURGE = datetime.datetime(1953, 2, 1, 20, 5)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1, "000", "001"),
        (0.075, "0.0%", "7.5%"),
        (1, "0%", "100%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (12, "#,##0\\ [$€-407]", "12 €"),
        (2.675, "0.00", "2.68"),
        (2.5, '0.0" km"', "2.5 km"),
        (2 / 3, "# ?/?", "2/3"),
        (1.75, "# ?/8", "1 6/8"),
        (6.02e23, "0.00E+00", "6.02E+23"),
        (0.1 + 0.2, "General", "0.3"),
        (True, "General", "TRUE"),
        (SURGE, "mmmm yyyy", "February 1953"),
        (SURGE, "[$-409]dddd, d mmm yy;@", "Sunday, 1 Feb 53"),
        (SURGE, "h:mm AM/PM", "8:05 PM"),
        (datetime.datetime(1953, 2, 1), "mm-dd-yy", "1953-02-01"),
        (datetime.time(1, 30), "h:mm", "1:30"),
        (datetime.time(0, 1, 30), "mm:ss", "01:30"),
        (datetime.timedelta(hours=30, minutes=2), "[h]:mm", "30:02"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, number_format, text):
    assert shown(value, number_format) == text


@given(
    st.floats(allow_nan=False, allow_infinity=False) | st.datetimes() | st.times(),
    st.text('0#?.,%/ ;"[]\\_*Ee+-hmsdy$', max_size=12),
)
def test_any_number_format_gives_text(value, number_format):
    assert isinstance(shown(value, number_format), str)


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        *((date, "4-6") for date in ("6-Apr", "04-Jun", "2026-04-06", "4/6/2026", "4-6")),
        ("Mar-45", "3-45"),
        ("21-Mar", None),
        ("12 ff.", "12 ff."),
    ],
)
def test_pages_that_became_a_date_are_got_back(text, pages):
    assert typed_pages(text) == pages


def test_a_workbook_gives_what_its_author_sees(tmp_path):
    book = openpyxl.Workbook()
    draft, final = book.active, book.create_sheet("Final")
    draft.append(["question", "answer"])
    draft.append(["Old?", "yes"])
    draft.sheet_state, book.active = "hidden", final
    for row in (["question"], ["Dropped?"], ["10POWER"]):
        final.append(row)
    final.row_dimensions[2].hidden = True
    book.save(path := tmp_path / "q.xlsx")
    # Excel keeps formatted text among the shared strings, where openpyxl cannot write it.
    power = b'<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r>'
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet, kinds = "xl/worksheets/sheet2.xml", "[Content_Types].xml"
    members[sheet] = members[sheet].replace(b'inlineStr"><is><t>10POWER</t></is>', b's"><v>0</v>')
    members[kinds] = members[kinds].replace(b"</Types>", STRINGS_PART + b"</Types>")
    members["xl/sharedStrings.xml"] = STRINGS % power
    write_zip(path, members)
    columns = {"question": (), "answer": ()}
    table = read_table(path, columns, ["question"], hidden_rows=False)
    assert [row["question"] for row in table.rows] == ["10⁶"]
    assert table.remarks == ["The sheet “Final” was read.", "Left out: 1 hidden row."]
    assert len(read_table(path, columns, ["question"]).rows) == 2


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")))
def test_valid_utf8_is_never_read_as_something_else(text):
    assert decode(text.encode(), None) == text
    page = f'<meta charset="iso-8859-2">{text}'
    assert decode_markup(page.encode(), None) == page


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [("iso-8859-2", "iso-8859-2", "Erdős"), ("iso-8859-1", "cp1252", "è—"), ("", "cp1252", "è—")],
)
def test_markup_may_declare_its_encoding(declared, encoding, text):
    page = f'<meta charset="{declared}"><p>{text}'
    assert decode_markup(page.encode(encoding), None) == page


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder")
def test_a_replaced_file_and_its_new_folders_reach_the_disk(tmp_path, monkeypatch):
    path, synced = tmp_path / "new" / "a", []
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, path.exists()))
    )
    write_text(path, "text")
    inodes = [named.stat().st_ino for named in (path, path.parent, tmp_path)]
    assert synced == list(zip(inodes, [False, True, True], strict=True))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_past_its_limits_is_refused(tmp_path, suffix):
    def read(header, rows, limit):
        write_table(path := tmp_path / f"table.{suffix}", header, rows)
        return read_table(path, {"a": ()}, ["a"], limit=Limit(rows=2000, bytes=limit)).rows

    assert len(read(["a", *[""] * 3000], [["x"]], 10**6)) == 1
    assert len(read(["a"], [["x"]] * 2000, 10**6)) == 2000
    with pytest.raises(DataError, match="2,000 rows"):
        read(["a"], [["x"]] * 2001, 10**6)
    with pytest.raises(DataError, match="2,000 columns"):
        read(["a"], [["x", *[""] * 2000, "stray"]], 10**6)
    with pytest.raises(DataError, match="100,000 cells"):
        read(["a", *[""] * 1000, "far"], [["x"]] * 100, 10**6)
    with pytest.raises(DataError, match="limit of 1 MB"):
        read(["a"], [[f"{row:01000}"] for row in range(1100)], 10**6)
