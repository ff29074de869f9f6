"""Pictures, tables, lists and a PDF's sheets."""

import io

import docx
import pytest
from PIL import Image

from esbi.books.cache import study_book
from esbi.books.fingerprint import book_digest
from esbi.books.pictures import PictureStore
from esbi.books.reading import read_book
from esbi.workflows.new import new_study
from tests.books.helpers import PROSE, write_epub
from tests.books.pdf.conftest import Sheet

TABLE = [["Bird", "Count"], ["Knot", "12"], ["", "7"]]
HTML = f'<p>{PROSE}</p><img src="a.png" alt="A knot"/><table>%s</table>' % "".join(
    f"<tr><td>{name}</td><td>{count}</td></tr>" for name, count in TABLE
)


def png():
    Image.new("RGB", (30, 20)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def written(folder, suffix):
    path = folder / f"b.{suffix}"
    (folder / "a.png").write_bytes(png())
    if suffix == "epub":
        return write_epub(path, {"c.xhtml": HTML}, extra={"OPS/text/a.png": png()})
    if suffix == "docx":
        document = docx.Document()
        document.add_paragraph(PROSE)
        document.add_picture(str(folder / "a.png"))
        for row, texts in zip(document.add_table(3, 2).rows, TABLE, strict=True):
            row.cells[0].text, row.cells[1].text = texts
        document.save(path)
        return path
    sources = {
        "html": HTML,
        "md": f"{PROSE}\n\n![A knot](a.png)\n\n|Bird|Count|\n|-|-|\n|Knot|12|\n| |7|\n",
        "tex": rf"\documentclass{{book}}\begin{{document}}{PROSE} \par \includegraphics{{a}}"
        r"\begin{tabular}{lr}Bird & Count \\ \hline Knot & 12 \\ & 7 \\"
        r"\end{tabular}\end{document}",
    }
    path.write_text(sources[suffix])
    return path


@pytest.mark.parametrize("suffix", ["html", "md", "epub", "docx", "tex"])
def test_a_study_gets_the_books_picture_and_table(tmp_path, suffix):
    study = new_study(tmp_path / "study", written(tmp_path, suffix))
    book = study_book(study, book_digest(study))
    (picture,), (grid,) = book.layout.pictures, book.layout.grids
    assert (study.pictures_folder / picture.file).read_bytes() == png()
    assert book.text[picture.at :].startswith("Bird")
    assert [[book.text[cell.start : cell.end] for cell in row] for row in grid.rows] == TABLE
    assert grid.header_rows == 1
    (study.pictures_folder / picture.file).unlink()
    assert study_book(study, book_digest(study)).layout == book.layout
    assert (study.pictures_folder / picture.file).exists()


def laid_out(folder, markup):
    (folder / "book").mkdir()
    (folder / "book" / "b.html").write_text(f"<p>{PROSE}</p>{markup}")
    return read_book(folder / "book" / "b.html", store=PictureStore(folder / "kept"))


def test_a_picture_outside_the_books_folder_leaves_a_gap(tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    book = laid_out(tmp_path, '<img src="../a.png" alt="A knot">')
    assert [(each.file, each.alternative) for each in book.layout.pictures] == [("", "A knot")]
    assert "1 picture of 1 cannot be shown" in book.remarks[0]


def test_a_drawing_loses_its_scripts_and_outside_references(tmp_path):
    inside = '<script>go()</script><image href="other.png"/><rect onclick="go()" width="4"/>'
    (picture,) = laid_out(tmp_path, f'<svg viewBox="0 0 90 70">{inside}</svg>').layout.pictures
    kept = (tmp_path / "kept" / picture.file).read_text()
    assert (picture.width, "<rect" in kept, "go()" in kept, "other" in kept) == (
        90,
        True,
        False,
        False,
    )


def test_lists(tmp_path):
    book = laid_out(tmp_path, '<ol start="3"><li>Knot<ul><li>Red</li></ul></li><li>Eel</li></ol>')
    found = [(book.text[at : at + 3], depth, marker) for at, depth, marker in book.layout.bullets]
    assert found == [("Kno", 1, "3."), ("Red", 2, "•"), ("Eel", 1, "4.")]


def test_an_index_is_hidden_on_a_sheet_that_it_shares_and_has_none_of_its_own(tmp_path):
    sheet = Sheet(tmp_path / "b.pdf")
    sheet.paragraph()
    body_ends = sheet.y / 600
    sheet.heading("Index")
    for word in ("eel", "fen", "gull", "heron", "knot", "mud"):
        sheet.line(f"{word}, 1")
        if word == "gull":
            sheet.turn()
    sheet.canvas.save()
    (shown,) = read_book(sheet.path, store=PictureStore(tmp_path / "kept")).layout.sheets
    assert (shown.number, len(shown.hidden)) == (0, 4)
    assert all(body_ends < top + 0.02 < bottom + 0.02 < 0.4 for _, top, _, bottom in shown.hidden)


def test_a_last_row_is_not_joined_to_the_words_on_the_next_page(tmp_path):
    table = "<table><tr><td></td><td>a</td></tr><tr><td>r</td><td>1</td></tr></table>"
    book = laid_out(tmp_path, f'{table}<p><a id="Page_2"></a>a is thus answered.</p>')
    (grid,) = book.layout.grids
    assert book.text[grid.start : grid.end] == "a\nr · 1"
