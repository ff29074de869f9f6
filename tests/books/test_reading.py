import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.printed_index.locators import parse_locators
from esbi.books.printed_index.table import index_as_tsv
from esbi.books.reading import book_files, read_book, read_index
from esbi.core.book import IndexEntry
from esbi.core.errors import BookError, EsbiError
from tests.books.helpers import PROSE, pages, passages, read, rows, targets, write_epub

EXPECTED = ["mud||1, 4-6", "mud|soft|2", "silt|||mud", "tide||3|also mud"]
TSV = "heading|subheading|locators|see\nmud||1, 4-6|\nmud|soft|2|\nsilt|||mud\ntide||3|also mud"
TSV = TSV.replace("|", "\t")
TITLED = "My index\n\nTerm,Sub-entry,Pages,See,See also\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("i.txt", "mud, 1, 4-6\n\tsoft, 2\nsilt, see mud\ntide, 3. See also mud"),
        ("i.txt", "Index to Estuaries\n\nmud, 1, 4–6; soft, 2\nsilt, see mud\ntide, 3; cf. mud"),
        ("i.txt", TSV),
        ("i.tsv", TSV),
        ("i.tsv", TSV.replace("1, 4-6", '"1, 4-6"')),
        ("i.CSV", TITLED + 'mud,,"1, 4-6"\n,soft,2\nsilt,,,mud\ntide,,3,,mud'),
        ("i.csv", "entry;subentry;page\nmud;;1\n;;4-6\n;soft;2\nsilt;;see mud\ntide;;3, cf. mud"),
        ("i.csv", 'Entry\n"mud, 1, 4-6; soft, 2"\n"silt, see mud"\n"tide, 3. See also mud"'),
    ],
)
def test_an_index_in_a_file_of_its_own(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "b.txt").write_text(f"{PROSE}\n\nINDEX\n\nbirds, 1\nmoon, 2")
    book = read_book(tmp_path / "b.txt", tmp_path / name)
    assert (rows(book.index), book.text) == (EXPECTED, PROSE)


def test_a_workbook_and_a_range_that_became_a_date(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Heading", "Pages"])
    workbook.active.append(["mud", 12])
    workbook.save(tmp_path / "i.xlsx")
    assert rows(read_index(tmp_path / "i.xlsx")) == ["mud||12"]
    workbook.active.append(["tide", datetime.datetime(2020, 4, 6)])
    workbook.save(tmp_path / "i.xlsx")
    with pytest.raises(BookError, match=r"line 3: .* date"):
        read_index(tmp_path / "i.xlsx")


def test_a_bare_list_of_headings(tmp_path):
    (tmp_path / "i.txt").write_text("tide\nsoft mud\nbirds\n")
    assert rows(read_index(tmp_path / "i.txt")) == ["tide", "soft mud", "birds"]


NAMES = st.from_regex(r'[=+"]?[abé]{1,3}(, "?[ab]"?)?: x', fullmatch=True)


@given(st.lists(NAMES, min_size=1, unique=True), NAMES)
def test_what_is_printed_can_be_read_again(tmp_path, headings, subheading):
    locators = parse_locators("v, 42-4, 179ff.")
    entries = [
        IndexEntry(name, subheading, locators, ("Adams, John", "X"), ("Y",)) for name in headings
    ]
    (tmp_path / "i.tsv").write_text(index_as_tsv(entries), encoding="utf-8")
    assert read_index(tmp_path / "i.tsv") == entries


def test_a_folder_in_natural_order(tmp_path):
    files = {
        "ch10.md": "{3}\n\nTen comes last.",
        "ch2.html": '<p id="a">Two links.</p>',
        "ch1.txt": "{1} One comes {2} first.",
        "index.html": '<ul><li><a href="ch2.html#a">links</a><li>one, 1<li>ten, 3</ul>',
        "README.md": "About the folder.",
        ".draft.txt": "Hidden.",
        "_sources/ch1.txt": "A copy.",
    }
    (tmp_path / "_sources").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    write_epub(tmp_path / "ch3.epub", {"a.xhtml": "<p>Three is packed.</p>"})
    book = read_book(tmp_path)
    assert passages(book) == [
        "One comes first.",
        "Two links.",
        "Three is packed.",
        "Ten comes last.",
    ]
    assert pages(book) == {"1": "One", "2": "first.", "3": "Ten"}
    assert (rows(book.index), targets(book, "links")) == (
        ["links", "one||1", "ten||3"],
        ["Two links."],
    )
    assert {"ch1.txt", "ch3.epub", "index.html"} <= {file.name for file in book_files(tmp_path)}


def test_a_folder_with_one_text_twice_and_an_index_table(tmp_path):
    text = " ".join(f"Wave number {number} broke." for number in range(200))
    (tmp_path / "b.html").write_text(f"<p>{text}")
    (tmp_path / "b.txt").write_text(text)
    (tmp_path / "index.csv").write_text("heading,pages\nwave,1")
    book = read_book(tmp_path)
    assert (book.text, rows(book.index)) == (text, ["wave||1"])
    assert "the same text: b.txt" in book.remarks[0]


def test_a_folder_of_latex_is_read_from_its_main_file(tmp_path):
    (tmp_path / "a.tex").write_text(r"Mud\index{mud} is \emph{soft}.")
    (tmp_path / "main.tex").write_text(
        "\\documentclass{book}\\begin{document}\\input{a}\\end{document}"
    )
    book = read_book(tmp_path)
    assert (book.text, book.emphasis, targets(book, "mud")) == (
        "Mud is soft.",
        [(7, 11)],
        ["Mud is soft."],
    )
    assert set(book_files(tmp_path / "main.tex")) == {tmp_path / "a.tex", tmp_path / "main.tex"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.txt", b"", "no text"),
        ("b.txt", b" \n* * *\n", "no text"),
        ("b.txt", b"INDEX\n\nmud, 1\nsand, 2", "an index with no text"),
        ("b.txt", b"%PDF-1.4\n1 0 obj", "PDF"),
        ("b.txt", bytes(range(256)) * 9, "not a text file"),
        ("b.html", b"", "no text"),
        pytest.param("b.html", b"<p>" * 2_000_001, "lines and tags", id="too many tags"),
        ("b.html", b"<img src=scan.png>", "no text"),
        ("b.md", b"\n", "no text"),
        ("b.epub", b"", "damaged or cut off"),
        ("b.docx", b"Mud.", "damaged or cut off"),
        ("b.rtf", b"Mud.", "Save it as PDF, EPUB"),
        ("b.txt", None, "no such file"),
        ("b", None, "no such file"),
    ],
)
def test_bad_books(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(EsbiError, match=message) as refusal:
        read_book(tmp_path / name)
    assert refusal.value.file == tmp_path / name and refusal.value.remedy


def test_a_gutenberg_book_with_no_end_is_remarked_on(tmp_path):
    book = read(tmp_path, "b.txt", f"*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n{PROSE}")
    assert "cut off" in book.remarks[0]


def test_an_empty_folder(tmp_path):
    with pytest.raises(BookError, match="holds no book"):
        read_book(tmp_path)


def test_the_command(tmp_path, esbi):
    assert read(tmp_path, "b.txt", PROSE).index == []
    assert "No index was found" in esbi("read-index", tmp_path / "b.txt", fails=True).stderr
    read(
        tmp_path,
        "b.txt",
        f"{PROSE}\n\nINDEX\n\nFigures in bold refer to the maps.\n\nAmpère, 42-4\nSilt, see Mud",
    )
    result = esbi("read-index", tmp_path / "b.txt")
    assert result.stdout == "heading\tsubheading\tlocators\tsee\nAmpère\t\t42-4\t\nSilt\t\t\tMud\n"
    assert "Figures in bold" in result.stderr


def test_woodworth(shared):
    folder = shared / "books" / "woodworth-psychology"
    book, truth = read_book(folder / "31382-0.txt"), read_index(folder / "index.tsv")
    assert len(set(book.index) & set(truth)) >= 0.98 * max(len(book.index), len(truth))
    assert [page.label for page in book.printed_pages][:3] == ["1", "2", "3"]
    assert "Gutenberg" not in book.text and "{" not in book.text


def test_two_files_of_a_folder_that_are_only_alike_are_both_read(tmp_path):
    shared = " ".join(f"word{number}" for number in range(300))
    for name in "ab":
        own = " ".join(f"{name}{number}" for number in range(100))
        (tmp_path / f"{name}.txt").write_text(f"{shared} {own}.")
    assert {"a50", "b50"} <= set(read_book(tmp_path).text.split())
