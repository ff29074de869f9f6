"""Pictures, tables, lists and a PDF's sheets."""

import io
import json
import random
import re

import docx
import pypdfium2 as pdfium
import pytest
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from PIL import Image

from esbi.books.cache import study_book
from esbi.books.fingerprint import book_digest, inputs_digest, is_current
from esbi.books.pictures import PictureStore
from esbi.books.reading import read_book
from esbi.core.layout import Layout
from esbi.run.messages import Messages
from esbi.run.pages import Pages
from esbi.run.sheets import PrintedSheet
from esbi.workflows.new import new_study
from tests.books.helpers import PROSE, passages, read, write_epub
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
    inside = '<script>go()</script><use href="other.svg#a"/><rect onclick="go()" width="4"/>'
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


def test_a_changed_picture_makes_the_build_stale(tmp_path):
    study = new_study(tmp_path / "study", written(tmp_path, "html"))
    (built := study.build_folder / "terms-1").mkdir(parents=True)
    (study.build_folder / "current").write_text(built.name)
    inputs = inputs_digest(study, book_digest(study))
    (built / "inputs.txt").write_text(inputs)
    assert is_current(study)
    before = study_book(study, book_digest(study)).layout.pictures
    Image.new("RGB", (30, 20), "red").save(next(study.folder.rglob("a.png")))
    assert not is_current(study)
    assert study_book(study, book_digest(study)).layout.pictures != before
    (built / "inputs.txt").write_text(inputs.split()[0])
    assert is_current(study), "as an earlier release built it"


def shown(book, page=0):
    return Pages(book, None, Messages({})).content(page).html


@pytest.mark.parametrize("suffix", ["html", "docx", "tex"])
def test_a_cell_reaches_down_over_those_merged_with_it(tmp_path, suffix):
    path = tmp_path / f"b.{suffix}"
    if suffix == "docx":
        document = docx.Document()
        document.add_paragraph(PROSE)
        table = document.add_table(3, 2)
        table.cell(1, 0).merge(table.cell(2, 0))
        for row, column in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 1)]:
            table.cell(row, column).text = TABLE[row][column]
        document.save(path)
    else:
        source = written(tmp_path, suffix).read_text()
        source = source.replace("<td>Knot", '<td rowspan="3">Knot').replace("<td></td>", "")
        path.write_text(source.replace("Knot &", r"\multirow[t]{2}{*}{Knot} &"))
    rows = '<tr><td rowspan="2">Knot</td><td>12</td></tr><tr><td>7</td></tr>'
    assert rows in shown(read_book(path))


def test_a_tall_cell_comes_again_on_the_next_page(tmp_path):
    rows = (
        '<td>12</td><td rowspan="3">Knot</td><td>a</td>',
        "<td></td>",
        '<td id="Page_2">7</td><td>b</td>',
    )
    book = laid_out(tmp_path, "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>")
    assert "<tr><td>12</td><td>Knot</td><td>a</td></tr></table>" in shown(book)
    assert "<tr><td>7</td><td>Knot</td><td>b</td></tr></table>" in shown(book, 1)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("html", "<p>Take w<sub>b,c</sub> and y<sub>b</sub>z of MAX_SIZE.</p>"),
        (
            "html",
            "Take <math><msub><mi>w</mi><mi>b,c</mi></msub></math> and "
            "<math><msub><mi>y</mi><mi>b</mi></msub><mi>z</mi></math> of MAX_SIZE.",
        ),
        ("md", "Take $w_{b,c}$ and y~b~z of MAX_SIZE."),
        (
            "tex",
            r"\documentclass{book}\begin{document}"
            r"Take $w_{b,c}$\index{$w_b$} and $y_{b}z$ of MAX\_SIZE.\end{document}",
        ),
    ],
)
def test_a_page_lowers_what_the_text_gives_after_a_sign(tmp_path, suffix, source):
    book = read(tmp_path, f"b.{suffix}", source)
    assert book.text == "Take w_(b,c) and y_bz of MAX_SIZE."
    assert [entry.heading for entry in book.index] == ["w_b"] * (suffix == "tex")
    book.layout = Layout.from_stored(json.loads(json.dumps(book.layout.stored())))
    assert "Take w<sub>b,c</sub> and y<sub>b</sub>z of MAX_SIZE." in re.sub(
        "</?span.*?>", "", shown(book)
    )


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_an_index_is_hidden_on_a_turned_or_cropped_sheet(tmp_path, drawn, rotation, cropped):
    def image(with_index):
        sheet = Sheet(tmp_path / "b.pdf")
        sheet.canvas.setPageSize((600, 600))
        sheet.canvas.translate(300, 300)
        sheet.canvas.rotate(drawn)
        sheet.canvas.translate(-300, -300)
        sheet.paragraph()
        if with_index:
            sheet.heading("Index")
            for word in ("eel", "fen", "gull", "heron", "knot", "mud"):
                sheet.line(f"{word}, 1")
        sheet.canvas.save()
        with pdfium.PdfDocument(sheet.path.read_bytes()) as document:
            document[0].set_rotation(rotation)
            document[0].set_cropbox(*((50, 10, 570, 560) if cropped else (0, 0, 600, 600)))
            document.save(sheet.path)
        (own,) = read_book(sheet.path, store=PictureStore(tmp_path)).layout.sheets
        return PrintedSheet(tmp_path, own).image(600).tobytes()

    assert hash(image(with_index=True)) == hash(image(with_index=False))


def test_of_a_book_in_two_formats_the_one_with_an_index_is_read(tmp_path):
    sheet, topics = Sheet(tmp_path / "b.pdf"), random.Random(1)
    lines = [" ".join(topics.sample(PROSE.split(), 12)) for _ in range(30)]
    for line in lines:
        sheet.full(line)
    sheet.turn()
    sheet.heading("Index")
    for word in ("birds", "estuary", "moon", "mud", "sun", "tide"):
        sheet.line(f"{word}, 1")
    sheet.canvas.save()
    (tmp_path / "b.html").write_text(f"<p>{' '.join(lines)}</p>")
    book = read_book(tmp_path)
    assert (len(book.index), book.remarks[-1].endswith("same text: b.html.")) == (6, True)


def test_a_word_file_that_was_not_laid_out_gets_pages_of_its_own(tmp_path):
    first, second = docx.Document(), docx.Document()
    first.add_paragraph(PROSE)._p.add_r().append(OxmlElement("w:lastRenderedPageBreak"))
    mark = OxmlElement("w:fldSimple", {qn("w:instr"): 'XE "mud"'})
    first.add_paragraph("The mud is deep.")._p.append(mark)
    for number in range(80):
        second.add_paragraph(f"{number}. {PROSE}")
    first.save(tmp_path / "1.docx")
    second.save(tmp_path / "2.docx")
    book = read_book(tmp_path)
    assert [page.label for page in book.pages] == [str(number) for number in range(1, 13)]
    assert book.text[book.pages[2].start :].startswith("0. The tide")


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("html", "Let <code>double</code> take <math><mi>a</mi></math> as a value."),
        ("md", "Let `double` take $a$ as a value."),
        (
            "tex",
            r"\documentclass{book}\begin{document}"
            r"Let \texttt{double} take $a$ as a value.\end{document}",
        ),
    ],
)
def test_code_and_variables_stand_out_in_a_line(tmp_path, suffix, source):
    line = (
        'Let <span class="literal">double</span> take <span class="emphasis">a</span> as a value.'
    )
    assert line in shown(read(tmp_path, f"b.{suffix}", source))


def test_a_displayed_array_has_a_line_for_each_row(tmp_path):
    half = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
    rows = f"<mtable><mtr><mtd>{half}<mi>x</mi></mtd></mtr><mtr><mtd>{half}</mtd></mtr></mtable>"
    formulas = (f'<math display="block">{each}</math>' for each in (rows, f"<mo>[</mo>{rows}"))
    assert passages(laid_out(tmp_path, "".join(formulas)))[1:] == ["(1/2)x", "1/2", "[(1/2)x; 1/2"]


def test_words_own_numbers_stand_before_headings_and_captions(tmp_path):
    level = '<w:lvl w:ilvl="{}"><w:start w:val="{}"/><w:numFmt w:val="{}"/>'
    level += '<w:lvlText w:val="{}"/></w:lvl>'
    levels = level.format(0, 7, "decimal", "%1") + level.format(1, 1, "lowerLetter", "Figure %1%2")
    document = docx.Document()
    document.part.numbering_part.element.extend(
        parse_xml(
            f'<w:all {nsdecls("w")}><w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
            '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num></w:all>'
        )
    )
    for depth, style in enumerate(["Heading 1", "Caption"]):
        listed = document.styles[style].element.get_or_add_pPr().get_or_add_numPr()
        listed.get_or_add_numId().val, listed.get_or_add_ilvl().val = 90, depth
    for text in ["Mud", "A knot", "An eel", "Sand", "A gull", ""]:
        document.add_paragraph(text, "Heading 1" if text.isalpha() else "Caption")
    document.add_paragraph(PROSE)
    document.save(tmp_path / "b.docx")
    found = re.findall(">([^<>]*)\u2002", shown(read_book(tmp_path / "b.docx")))
    assert found == ["7", "Figure 7a", "Figure 7b", "8", "Figure 8a"]


@pytest.mark.parametrize(("middle", "is_table"), [("b", True), ("=", False)])
def test_an_array_is_a_table_unless_it_aligns_equations(tmp_path, middle, is_table):
    rows = (["a", middle, "c"], ["", middle, "d"])
    array = "".join(f"<mtr><mtd>{'</mtd><mtd>'.join(row)}</mtd></mtr>" for row in rows)
    book = laid_out(tmp_path, f'<math display="block"><mtable>{array}</mtable></math>')
    cells = [[book.text[c.start : c.end] for c in row] for g in book.layout.grids for row in g.rows]
    assert cells == list(rows) * is_table
    assert is_table or passages(book)[1:] == ["a = c", "= d"]
