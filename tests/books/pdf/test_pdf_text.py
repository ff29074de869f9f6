import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from esbi.books.formats.pdf.hyphens import Hyphens
from esbi.books.reading import read_book
from esbi.core.book import Kind

OPENING = "A paragraph that begins near the foot of one page does not have to end"
MIDDLE = "there. It runs on for as long as its author likes, and this one speaks of the"


def texts(book, kind):
    return [book.text[p.start : p.end] for p in book.passages if p.kind is kind]


def spans(book, found):
    return [book.text[start:end] for start, end in found]


def label_of(book, text):
    return book.label_at(book.text.index(text))


def test_headings_have_levels_and_a_chapter_number_joins_its_title(sheet):
    sheet.heading("Chapter 1", 18)
    sheet.heading("Water", 22)
    sheet.paragraph()
    sheet.heading("1.1 Lakes", 13)
    sheet.paragraph("lakes")
    sheet.paragraph("ponds")
    book = sheet.read()
    headings = [(book.text[p.start : p.end], p.level) for p in book.passages if p.level]
    assert headings == [("Chapter 1 Water", 1), ("1.1 Lakes", 2)]
    assert len(texts(book, Kind.PROSE)) == 3


def test_emphasis_code_and_formulas(sheet):
    sheet.paragraph()
    x = sheet.put("A ", 87)
    x = sheet.put("mutex", x, font="Times-Italic")
    x = sheet.put(" is taken by calling ", x)
    x = sheet.put("lock_it", x, font="Courier")
    sheet.put(".", x)
    sheet.y += 24
    sheet.line("while busy:", font="Courier")
    sheet.line("wait()", 96, font="Courier")
    sheet.y += 12
    sheet.line("y = 2 + 3", 200)
    sheet.y += 12
    sheet.paragraph()
    book = sheet.read()
    assert "A mutex is taken by calling lock_it." in texts(book, Kind.PROSE)
    assert spans(book, book.emphasis) == ["mutex"]
    assert spans(book, book.literals) == ["lock_it"]
    assert texts(book, Kind.CODE) == ["while busy:\n    wait()"]
    assert texts(book, Kind.FORMULA) == ["y = 2 + 3"]


def test_a_typescript_is_not_code(sheet):
    sheet.line("This whole book was typed on a machine, and so", font="Courier")
    sheet.line("it is prose.", font="Courier")
    assert [passage.kind for passage in sheet.read().passages] == [Kind.PROSE]


def test_a_footnote_and_a_figure_stay_on_their_pages_and_cut_no_sentence(sheet):
    sheet.paragraph()
    sheet.put("1", sheet.put("It is said so.", 87), sheet.y - 4, size=7)
    sheet.y += 12
    sheet.full(OPENING, 87)
    sheet.full(MIDDLE)
    sheet.put("By a boatman.", sheet.put("1", 80, 497, size=6), 500, size=8)
    sheet.turn()
    sheet.put("north", 150, 100)
    sheet.put("Figure 1: A map of the valley.", 140, 125)
    sheet.y = 160
    sheet.line("Thames in flood.")
    sheet.paragraph("bridges")
    book = sheet.read()
    assert f"{OPENING} {MIDDLE} Thames in flood." in texts(book, Kind.PROSE)
    assert "It is said so." in texts(book, Kind.PROSE)
    assert texts(book, Kind.NOTE) == ["By a boatman.", "north", "Figure 1: A map of the valley."]
    assert [label_of(book, text) for text in ("boatman", "Thames", "valley")] == ["1", "2", "2"]


def test_a_paragraph_over_three_pages_makes_room_for_a_footnote_between_sentences(sheet):
    sheet.full(OPENING, 87)
    sheet.turn()
    sheet.full(MIDDLE)
    sheet.put("* By a boatman.", 80, 500, size=8)
    sheet.turn()
    sheet.line("river in flood.")
    sheet.paragraph()
    book = sheet.read()
    assert book.text.split("\n")[:2] == [f"{OPENING} there.", "* By a boatman."]
    assert "speaks of the river in flood." in book.text
    assert label_of(book, "boatman") == "2"


def test_a_full_page_figure_inside_a_paragraph_keeps_its_page(sheet):
    sheet.full(OPENING, 87)
    sheet.full(MIDDLE)
    sheet.turn()
    sheet.put("Figure 1: A map of the valley.", 140, 400)
    sheet.turn()
    sheet.line("river in flood.")
    sheet.paragraph()
    book = sheet.read()
    assert "speaks of the river in flood." in book.text
    assert [label_of(book, text) for text in ("begins", "valley", "flood")] == ["1", "2", "3"]


def test_a_side_note_does_not_enter_the_sentence_beside_it(sheet):
    sheet.full(OPENING, 87)
    sheet.put("Long ones", 380, size=8)
    sheet.full(MIDDLE)
    sheet.line("river.")
    book = sheet.read()
    assert book.text == f"{OPENING} {MIDDLE} river.\nLong ones"
    assert book.passages[1].kind is Kind.NOTE


def test_labels_in_a_placed_drawing_and_a_watermark_are_dropped(sheet):
    sheet.canvas.beginForm("plot")
    sheet.put("axis label", 10, 590)
    sheet.canvas.endForm()
    sheet.paragraph()
    sheet.canvas.translate(100, 200)
    sheet.canvas.doForm("plot")
    sheet.canvas.rotate(45)
    sheet.put("DRAFT", 10, 590, size=40)
    assert sheet.read().text.endswith("the fire at home.")


def test_a_sideways_drawing_keeps_its_caption(sheet):
    sheet.canvas.beginForm("plot")
    for row in range(9):
        sheet.put("one of many labels", 10, 590 - 12 * row)
    sheet.canvas.endForm()
    sheet.put("Figure 1: A wide plot.", 100, 500)
    sheet.canvas.translate(300, 200)
    sheet.canvas.rotate(90)
    sheet.canvas.doForm("plot")
    assert sheet.read().text == "Figure 1: A wide plot."


def test_a_page_set_sideways_is_read(sheet):
    sheet.canvas.translate(550, 0)
    sheet.canvas.rotate(90)
    sheet.paragraph()
    sheet.paragraph("lakes")
    assert len(texts(sheet.read(), Kind.PROSE)) == 2


def test_ligatures_and_loose_accents_are_mended_and_backticks_stay(sheet):
    x = sheet.put("The work of Amp")
    sheet.put("`", x + 0.5)
    x = sheet.put("ere at the ", x)
    sheet.put("´", x + 1.5, sheet.y - 2)
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    sheet.put("scienti\ufb01c", sheet.put("Ecole is `", x), font="Vera")
    assert sheet.read().text.startswith("The work of Ampère at the École is `scientific")


def test_columns_that_the_file_writes_row_by_row(sheet):
    sheet.heading("A title that runs across both of the columns", 14)
    for row in range(8):
        sheet.full(f"left side of the page in row {row} and", 72, 215, advance=False)
        sheet.full(f"right side of the page in row {row} and", 235, 372)
    lines = [
        f"{side} side of the page in row {n} and" for side in ("left", "right") for n in range(8)
    ]
    assert sheet.read().text.split("\n")[1:] == [" ".join(lines)]


def test_a_table_is_read_across(sheet):
    sheet.paragraph()
    for name, length in [("Nile", "long"), ("Cam", "short"), ("Rhine", "middling"), ("Po", "fair")]:
        sheet.put(name, 100)
        sheet.line(length, 250)
    assert "Nile long\nCam short\nRhine middling" in sheet.read().text


@settings(max_examples=12)
@given(
    lengths=st.lists(st.integers(30, 300), min_size=4, max_size=10),
    columns=st.integers(1, 3),
    justified=st.booleans(),
    indented=st.booleans(),
)
def test_typeset_text_comes_back_word_for_word(tmp_path, lengths, columns, justified, indented):
    vocabulary = "the river runs past London and under seven old stone bridges to a sea".split()
    paragraphs = [
        "Now " + " ".join(vocabulary[(n * n + length) % 13] for n in range(length)) + "."
        for length in lengths
    ]
    style = ParagraphStyle(
        "body",
        alignment=4 * justified,
        firstLineIndent=15 * indented,
        spaceAfter=8 * (not indented),
    )
    width = 480 / columns
    frames = [Frame(50 + n * width, 60, width, 200) for n in range(columns)]
    document = BaseDocTemplate(str(tmp_path / "flow.pdf"), pagesize=(580, 320))
    document.addPageTemplates(PageTemplate(frames=frames))
    document.build([Paragraph(text, style) for text in paragraphs])
    found = read_book(tmp_path / "flow.pdf").text.split("\n")
    assert " ".join(found) == " ".join(paragraphs)
    assert all(text.endswith(".") for text in found)
    assert len(found) >= len(paragraphs) - 1


@pytest.mark.parametrize(
    ("line", "following", "elsewhere", "breaks"),
    [
        ("a sched-", "uler runs", "", True),
        ("they under-", "stand it", "", True),
        ("a copy-", "protected disc", "", False),
        ("the data-", "base", "a data-base", False),
        ("a skip-", "list", "a skiplist", True),
        ("an Array-", "Stack", "an ArrayStack", True),
        ("the Anglo-", "Saxon", "", False),
        ("pages 10-", "12", "", False),
        ("a soft\xad", "ware", "", True),
    ],
)
def test_line_end_hyphens(line, following, elsewhere, breaks):
    assert Hyphens([line, following, elsewhere]).breaks_word(line, following) is breaks


def test_a_word_broken_over_a_page_is_whole(sheet):
    sheet.paragraph()
    sheet.full("It is widely held that what drives the flow of a river is simply gravita-", 87)
    sheet.turn()
    sheet.full("tion, and nobody who has watched one would deny it, not even a well-")
    sheet.line("travelled boatman.")
    text = sheet.read().text
    assert "simply gravitation, and" in text
    assert "well-travelled" in text


def test_contents_and_licence_are_left_out_and_references_are_marked(sheet):
    sheet.line("*** START OF THIS PROJECT GUTENBERG EBOOK WATER ***", size=8)
    sheet.turn()
    sheet.heading("Contents")
    for title, page in (("Rivers", "1"), ("Lakes", "9"), ("References", "12")):
        sheet.put(title)
        sheet.line(page, 365)
    sheet.turn()
    sheet.heading("Rivers")
    for text in (
        OPENING,
        MIDDLE,
        "water that has gone under the bridge since the days when he was a",
    ):
        sheet.full(text)
    sheet.line("boy.")
    sheet.heading("References")
    sheet.line("A. N. Author. On Water. 1911.")
    sheet.turn()
    sheet.line("*** END OF THIS PROJECT GUTENBERG EBOOK WATER ***", size=8)
    sheet.paragraph("donations")
    book = sheet.read()
    assert [p.kind for p in book.passages] == ["heading", "prose", "heading", "bibliography"]
    assert book.text.startswith("Rivers\n")
