import zipfile

import pytest

from esbi.books.formats import archives as sources
from esbi.books.reading import read_book
from esbi.core.errors import BookError
from tests.books.helpers import pages, passages, rows, targets, write_epub, write_zip

CHAPTERS = {
    "z one.xhtml": '<h1>Mud</h1><p><a id="s"/>Mud is soft.</p>',
    "two.xhtml": '<p id="s">Sand is <a id="t"/>firm.</p>',
}


def test_spine_order_page_breaks_and_a_linked_index(tmp_path):
    chapters = {
        "toc.xhtml": '<nav epub:type="toc"><h1>Contents</h1><ol><li>Mud</li></ol></nav>',
        "z one.xhtml": '<span epub:type="pagebreak" title="vii"/><p id="a">Mud is soft.'
        '<a epub:type="noteref" href="#n">*</a></p><aside epub:type="footnote">When wet.</aside>',
        "two.xhtml": '<p id="a"><span epub:type="pagebreak" id="page_1"/>Sand is firm.</p>',
        "ix.xhtml": '<section epub:type="index"><p class="m">mud, <a href="z%20one.xhtml#a">vii</a>'
        '</p><p class="m">sand</p><p class="s">firm, <a href="../text/two.xhtml#a">1</a></p>'
        "</section>",
    }
    css = {"OPS/book.css": "/* .m {margin-left: 9em} */ .s {padding-left: 20px}"}
    book = read_book(write_epub(tmp_path / "b.epub", chapters, extra=css))
    assert (book.title, passages(book)) == (
        "Estuaries",
        ["Mud is soft.", "When wet.", "Sand is firm."],
    )
    assert pages(book) == {"vii": "Mud", "1": "Sand"}
    assert rows(book.index) == ["mud||vii", "sand|firm|1"]
    assert (targets(book, "mud"), targets(book, "sand")) == (["Mud is soft."], ["Sand is firm."])


@pytest.mark.parametrize(
    ("item", "listing"),
    [
        (
            'properties="nav" media-type="application/xhtml+xml"',
            '<html><body><nav epub:type="page-list"><ol><li><a href="text/z%20one.xhtml">4</a></li>'
            '<li><a href="text/two.xhtml#t">5</a></li></ol></nav></body></html>',
        ),
        (
            'media-type="application/x-dtbncx+xml"',
            '<ncx><pageList><pageTarget value="4"><navLabel><text>4</text></navLabel><content '
            'src="text/z%20one.xhtml"/></pageTarget><pageTarget><navLabel><text>[Pg 5]</text>'
            '</navLabel><content src="text/two.xhtml#t"/></pageTarget></pageList></ncx>',
        ),
        (
            'media-type="application/oebps-page-map+xml"',
            '<page-map><page name="4" href="text/z%20one.xhtml"/>'
            '<page name="5" href="text/two.xhtml#t"/></page-map>',
        ),
    ],
)
def test_page_lists(tmp_path, item, listing):
    manifest = f'<item id="n" href="pages" {item}/>'
    book = read_book(write_epub(tmp_path / "b.epub", CHAPTERS, manifest, {"OPS/pages": listing}))
    assert pages(book) == {"4": "Mud", "5": "firm."}


def test_links_that_are_only_counted_name_no_page(tmp_path):
    body = "".join(f'<p id="p{n}"><a id="page{n}"/>Text {n}.</p>' for n in range(1, 10))
    index = '<h1>Index</h1><p>mud, <a href="a.xhtml#p7">1</a>, <a href="a.xhtml#p9">2</a></p>'
    book = read_book(write_epub(tmp_path / "b.epub", {"a.xhtml": body, "ix.xhtml": index}))
    assert [locator.first for locator in book.index[0].locators] == ["", ""]
    assert targets(book, "mud") == ["Text 7.", "Text 9."]


def test_scrambled_fonts_are_read_and_scrambled_text_is_refused(tmp_path):
    def encrypted(name):
        listing = f'<encryption><CipherReference URI="{name}"/></encryption>'
        return write_epub(tmp_path / "b.epub", CHAPTERS, extra={"META-INF/encryption.xml": listing})

    assert "Sand" in read_book(encrypted("OPS/font.otf")).text
    with pytest.raises(BookError, match="DRM"):
        read_book(encrypted("OPS/text/two.xhtml"))


def test_damaged_files(tmp_path):
    path = write_epub(tmp_path / "b.epub", CHAPTERS)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(BookError, match="damaged or cut off"):
        read_book(path)
    with pytest.raises(BookError, match=r"container\.xml is missing"):
        read_book(write_zip(path, {"mimetype": ""}))
    with pytest.raises(BookError, match="not well-formed"):
        read_book(write_zip(path, {"META-INF/container.xml": "<container"}))


def test_the_limit_is_on_all_the_text_and_not_on_pictures(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_TEXT_BYTES", 10_000)
    assert read_book(write_epub(tmp_path / "b.epub", CHAPTERS, extra={"a.png": "0" * 99_000})).text
    with pytest.raises(BookError, match="unpacks to over the limit"):
        read_book(write_epub(tmp_path / "b.epub", {f"{n}.xhtml": "mud " * 1000 for n in range(3)}))


def test_cdata_and_a_name_that_is_spelled_in_another_way(tmp_path):
    path = write_epub(
        tmp_path / "b.epub", {"cafe\u0301.xhtml": "<pre><![CDATA[if a > b: x]]></pre>"}
    )
    with zipfile.ZipFile(path) as archive:
        members = {name.replace("e\u0301", "é"): archive.read(name) for name in archive.namelist()}
    assert read_book(write_zip(path, members)).text == "if a > b: x"
