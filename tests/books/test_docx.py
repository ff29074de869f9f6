import docx
import pytest

from esbi.books.reading import read_book, read_index
from esbi.core.book import Kind
from esbi.core.errors import BookError
from tests.books.helpers import PROSE, pages, passages, rows, spans, targets, write_zip

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def write(folder, body, **parts):
    members = {"document": f"<w:body>{body}</w:body>", **parts}
    return write_zip(
        folder / "b.docx",
        {"_rels/.rels": "<Relationships/>"}
        | {
            f"word/{name}.xml": f"<w:{name} {NAMESPACE}>{xml}</w:{name}>"
            for name, xml in members.items()
        },
    )


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def field(*parts):
    code = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in parts)
    edge = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    return edge("begin") + code + edge("end")


def test_a_document_with_words_own_styles(tmp_path):
    document = docx.Document()
    document.core_properties.title = "Estuaries"
    for name in ("toc 1", "index 1", "index 2"):
        document.styles.add_style(name, 1)
    document.add_paragraph("Tides\t1", "toc 1")
    document.add_heading("Tides", 2)
    paragraph = document.add_paragraph("The ")
    paragraph.add_run("neap").italic = True
    paragraph.add_run(" tide is low.").italic = False
    document.add_page_break()
    document.add_paragraph("A tide.", "Caption")
    document.add_paragraph().add_run("x = 1").font.name = "Courier New"
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "high", "low"
    for text, style in [("mud, 2", "index 1"), ("tide", "index 1"), ("neap, 1", "index 2")]:
        document.add_paragraph(text, style)
    document.save(tmp_path / "b.docx")
    book = read_book(tmp_path / "b.docx")
    assert [(p.kind, p.level, book.text[p.start : p.end]) for p in book.passages] == [
        (Kind.HEADING, 2, "Tides"),
        (Kind.PROSE, 0, "The neap tide is low."),
        (Kind.NOTE, 0, "A tide."),
        (Kind.CODE, 0, "x = 1"),
        (Kind.PROSE, 0, "high · low"),
    ]
    assert (book.title, spans(book, book.emphasis)) == ("Estuaries", ["neap"])
    assert pages(book) == {"1": "Tides", "2": "A"}
    assert rows(book.index) == ["mud||2", "tide|neap|1"]


def test_an_index_file_with_indents_and_tabs(tmp_path):
    document = docx.Document()
    document.add_paragraph("mud, 2")
    document.add_paragraph("soft, 3").paragraph_format.left_indent = docx.shared.Pt(18)
    document.add_paragraph("tide\t4")
    document.add_paragraph("\tneap, 5")
    document.save(tmp_path / "i.docx")
    assert rows(read_index(tmp_path / "i.docx")) == [
        "mud||2",
        "mud|soft|3",
        "tide||4",
        "tide|neap|5",
    ]


def test_index_marks(tmp_path):
    marks = [
        field(' XE "mu', 'd:soft;zz" \\b '),
        "<w:fldSimple w:instr='XE \"ratio 1\\:2\"'/>",
        field('XE "silt" \\t "See mud; sand"'),
        field('XE "ooze" \\t "See also mud"'),
        field('XE "sand" \\r "beach"'),
        field("PAGE"),
    ]
    body = (
        f"<w:p>{run('Mud')}{''.join(marks)}{run(' is soft.')}</w:p>"
        f'<w:p><w:bookmarkStart w:id="1" w:name="beach"/>{run("Sand is firm.")}</w:p>'
        f'<w:p>{run("It is dry.")}<w:bookmarkEnd w:id="1"/></w:p>'
    )
    book = read_book(write(tmp_path, body))
    assert rows(book.index) == [
        "mud|soft",
        "ratio 1:2",
        "silt|||mud, sand",
        "ooze|||also mud",
        "sand",
    ]
    assert (targets(book, "mud"), targets(book, "sand")) == (["Mud is soft."], ["Sand is firm."])
    assert book.anchors[book.index[-1].locators[0].end_anchor] == len(book.text) - 1


def test_an_index_that_was_printed_from_the_marks_is_not_counted_twice(tmp_path):
    printed = "".join(f"<w:p>{run(line)}</w:p>" for line in ("Index", "mud, 1", "sand, 1"))
    path = write(tmp_path, f"<w:p>{run('Mud is soft.')}{field('XE mud')}</w:p>{printed}")
    assert [len(entry.locators) for entry in read_book(path).index] == [1, 1]
    assert rows(read_index(path)) == ["mud", "sand||1"]


def test_tracked_changes_and_footnotes(tmp_path):
    body = (
        f"<w:p>{run('Mud is ')}<w:del><w:r><w:delText>hard</w:delText></w:r></w:del>"
        f'<w:ins>{run("soft.")}</w:ins><w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    )
    note = f'<w:footnote w:id="2"><w:p>{run("When wet.")}</w:p></w:footnote>'
    book = read_book(write(tmp_path, body, footnotes=note))
    assert (passages(book, Kind.PROSE), passages(book, Kind.NOTE)) == (
        ["Mud is soft."],
        ["When wet."],
    )


def test_pages_as_word_laid_them_out(tmp_path):
    turn, typed = "<w:r><w:lastRenderedPageBreak/></w:r>", '<w:r><w:br w:type="page"/></w:r>'
    body = (
        '<w:p><w:pPr><w:sectPr><w:pgNumType w:fmt="lowerRoman"/></w:sectPr>'
        f"</w:pPr>{run('Preface.')}</w:p>"
        f"<w:p>{turn}{run('Mud is ')}{turn}{run('soft.')}{typed}</w:p>"
        f"<w:p>{turn}{run('Sand.')}</w:p>"
        '<w:sectPr><w:pgNumType w:start="1"/></w:sectPr>'
    )
    assert pages(read_book(write(tmp_path, body))) == {
        "i": "Preface.",
        "1": "Mud",
        "2": "soft.",
        "3": "Sand.",
    }


def test_breaks_between_chapters_are_not_pages(tmp_path):
    chapter = f'<w:p>{run(PROSE * 50)}<w:r><w:br w:type="page"/></w:r></w:p>'
    assert read_book(write(tmp_path, chapter * 2)).printed_pages == []


def test_a_password_and_deep_nesting_are_refused(tmp_path):
    with pytest.raises(BookError, match="nests over 256 deep"):
        read_book(write(tmp_path, "<w:sdt>" * 300 + "</w:sdt>" * 300))
    (tmp_path / "b.docx").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500))
    with pytest.raises(BookError, match="password"):
        read_book(tmp_path / "b.docx")


def section(kind=""):
    return f'<w:sectPr><w:type w:val="{kind}"/></w:sectPr>'


@pytest.mark.parametrize(
    ("kind", "labels"), [("continuous", "112"), ("oddPage", "134"), ("", "123")]
)
def test_a_sections_type_is_the_break_before_it(tmp_path, kind, labels):
    body = (
        f"<w:p><w:pPr>{section()}</w:pPr>{run('One.')}</w:p><w:p>{run('Two.')}</w:p>"
        f"<w:p><w:r><w:lastRenderedPageBreak/></w:r>{run('Three.')}</w:p>{section(kind)}"
    )
    book = read_book(write(tmp_path, body))
    assert "".join(book.label_at(passage.start) for passage in book.passages) == labels


def test_symbols_powers_and_content_controls(tmp_path):
    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    square = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>'
    cell = f"<w:tc><w:p>{micro}{run('m')}{square}</w:p></w:tc>"
    body = f"<w:tbl><w:tr>{cell}<w:sdt><w:sdtContent>{cell}</w:sdtContent></w:sdt></w:tr></w:tbl>"
    assert read_book(write(tmp_path, body)).text == "μm² · μm²"


def test_an_indent_with_a_unit(tmp_path):
    under = f'<w:p><w:pPr><w:ind w:start="36pt"/></w:pPr>{run("Soft, 2")}</w:p>'
    body = "".join(f"<w:p>{run(line)}</w:p>" for line in ("Index", "Eel, 1", "Mud, 1")) + under
    assert rows(read_index(write(tmp_path, body)))[-1] == "Mud|Soft|2"


def test_a_stale_printed_index_yields_to_the_marks(tmp_path):
    printed = "".join(f"<w:p>{run(line)}</w:p>" for line in ("Index", "mud, 1", "sand, 1"))
    marks = field("XE mud") + field("XE silt")
    book = read_book(write(tmp_path, f"<w:p>{run('Mud is soft.')}{marks}</w:p>{printed}"))
    assert (rows(book.index), book.text) == (["mud", "silt"], "Mud is soft.")
