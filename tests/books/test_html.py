import pytest

from esbi.books.reading import book_files, read_book
from esbi.core.book import Kind
from esbi.core.errors import BookError
from tests.books.helpers import PROSE, pages, passages, read, rows, spans, targets

BODY = '<h1>Shore</h1><p id="a">Mud is soft.</p><p id="b">Sand is firm.</p><p id="c">Eels swim.</p>'


def test_text_kinds_and_what_is_left_out(tmp_path):
    book = read(
        tmp_path,
        "b.htm",
        """<html><head><title>Estuaries</title><style>.it {font-style: italic}
        .off {display: none}</style><script>var x;</script></head><body>
        <nav><a href="#a">Next</a></nav><div class="toc"><p>Tides 1</p></div>
        <h2>Tides<a class="headerlink" href="#t">¶</a></h2>
        <p>The <em>neap</em> &amp; <span class="it">spring</span> tide<sup><a href="#n">1</a></sup>
        is <code>h(t)</code>, or <math><mi>x</mi><annotation>TeX</annotation></math>.
        <span class="off">Hidden.</span><!-- A comment. --> Amp&egrave;re knew.
        <pre><code>def h(t):\n    return 1</code></pre>
        <math display="block"><mi>y</mi></math>
        <table><tr><td></td><td>high<td>low</table>
        <figure><img src="a.png"><figcaption>A tide.</figcaption></figure>
        <div class="footnote" id="n"><span class="label">[1]</span> Twice a day.</div>
        <div class="csl-entry">Adams 1901.</div>""",
    )
    assert book.title == "Estuaries"
    assert [(p.kind, book.text[p.start : p.end]) for p in book.passages] == [
        (Kind.HEADING, "Tides"),
        (Kind.PROSE, "The neap & spring tide is h(t), or x. Ampère knew."),
        (Kind.NOTE, "Twice a day."),
        (Kind.CODE, "def h(t):\n    return 1"),
        (Kind.FORMULA, "y"),
        (Kind.PROSE, "high · low"),
        (Kind.NOTE, "A tide."),
        (Kind.BIBLIOGRAPHY, "Adams 1901."),
    ]
    assert spans(book, book.emphasis) == ["neap", "spring"]
    assert spans(book, book.literals) == ["h(t)", "x", "y"]


@pytest.mark.parametrize(
    "mark",
    [
        '<a name="Page_N" id="Page_N"></a>',
        '<span class="pagenum"><a id="Page_N">[Pg N]</a></span>',
        '<span class="pagenum">N</span>',
        '<span role="doc-pagebreak" aria-label="N"></span>',
        '<a name="N">{N}</a>',
        '<a id="pageN"></a>[Pg N]',
    ],
)
def test_page_marks(tmp_path, mark):
    seven, eight = mark.replace("N", "7"), mark.replace("N", "8")
    book = read(tmp_path, "b.html", f"<p>{seven}Mud is {eight} soft.</p>")
    assert (book.text, pages(book)) == ("Mud is soft.", {"7": "Mud", "8": "soft."})


INDEXES = {
    "line breaks and margins": """<p>eels, 3<br><br>mud, 1;<br>
        <span style="margin-left: 1em;">soft, 2</span><br>silt, <i>see</i> mud</p>""",
    "line breaks and hard spaces": "<p>eels, 3<br>mud, 1<br>&nbsp;&nbsp;soft, 2<br>silt, see mud",
    "nested lists": "<ul><li>eels, 3<li>mud, 1<ul><li>soft, 2</ul><li>silt. See mud</ul>",
    "named classes": """<ul class="index"><li class="ifrst">eels, 3<li class="indx">mud, 1
        <li class="isub1">soft, 2<li class="indx">silt, see mud</ul>""",
    "a style sheet": """<style>p.x {margin: 0 0 0 2em; text-indent: -2em}
        .y {margin-left: 3em; text-indent: -2em}</style><p class="x">eels, 3<h3>M</h3>
        <p class="x">mud, 1<p class="y">soft, 2<p class="x">silt, see mud""",
    "definition lists": """<dl><dt>eels, 3</dt><dt>mud, 1</dt><dd><dl><dt>soft, 2</dt></dl></dd>
        <dt>silt (see mud)</dt></dl>""",
    "a table": """<table><tr><th>Subject<th>Page<tr><td>eels<td>3<tr><td>mud<td>1
        <tr><td>&nbsp; soft<td>2<tr><td>silt<td>see mud</table>""",
    "columns": """<table><tr><td>eels, 3<br>mud, 1<br>&nbsp; soft, 2</td>
        <td>silt, see mud<br></td></tr></table>""",
    "typed": "<pre>eels, 3\nmud, 1\n  soft, 2\nsilt, see mud</pre>",
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_index_layouts(tmp_path, index):
    book = read(tmp_path, "b.html", f"{BODY}<h2>Index</h2>{index}<h3>Footnotes</h3><p>In 1901, 12.")
    assert rows(book.index) == ["eels||3", "mud||1", "mud|soft|2", "silt|||mud"]
    assert passages(book)[3:] == ["Eels swim.", "Footnotes", "In 1901, 12."]


LINKED = {
    "numbers": """<p>eels, <a href="#c">9</a></p><p id="m">mud, <a href="#a">7</a>,
        <a href="b.html#b">8</a>f.</p><p>silt, see <a href="#m">mud</a></p>""",
    "Sphinx": """<div class="genindex-jumpbox"><a href="#E">E</a></div><h2 id="E">E</h2>
        <table class="indextable"><tr><td><ul><li><a href="#c">eels</a></li></ul></td><td><ul>
        <li><a href="#a">mud</a>, <a href="#b">[1]</a></li><li>silt<ul><li>see mud</li></ul></li>
        </ul></td></tr></table>""",
    "DocBook": """<dl><dt>eels, <a href="#c">Fish, and Others</a></dt><dt>mud, <a href="#a">The
        Shore</a>, <a href="#b">Sand</a>-<a href="#c">Fish</a></dt><dt>silt (see mud)</dt></dl>""",
    "Texinfo": """<table><tr><th>Jump to:</th><td><a href="#x">E</a> <a href="#x">M</a>
        <a href="#x">S</a></td></tr><tr><td></td><th>Index Entry</th><th>Section</th></tr>
        <tr><td></td><td><a href="#c">eels</a>:</td><td><a href="#a">1.1</a></td></tr>
        <tr><td></td><td><a href="#a">mud</a>:</td><td><a href="#c">Chapter 1</a></td></tr>
        <tr><td></td><td><a href="#b">mud</a>:</td><td><a href="#c">Shore</a></td></tr>
        <tr><td></td><td>silt, see mud</td></tr></table>""",
}


@pytest.mark.parametrize("index", LINKED.values(), ids=LINKED)
def test_links_are_locators(tmp_path, index):
    book = read(tmp_path, "b.html", f"{BODY}<h1>Index</h1>{index}")
    assert [(e.heading, e.see) for e in book.index] == [
        ("eels", ()),
        ("mud", ()),
        ("silt", ("mud",)),
    ]
    assert targets(book, "eels") == ["Eels swim."]
    assert targets(book, "mud") == ["Mud is soft.", "Sand is firm."]


def test_footnotes_go_back_to_their_pages(tmp_path):
    book = read(
        tmp_path,
        "b.html",
        """<p><a id="Page_1"></a>Mud is soft.<a href="#Footnote_1">[1]</a></p>
        <p><a id="Page_2"></a>Sand [Footnote: If <i>damp</i>.] is firm.</p><h2>FOOTNOTES</h2>
        <div class="footnote"><p><a id="Footnote_1"></a>When wet.</p><p>Or warm.</p></div>""",
    )
    assert [(book.label_at(p.start), book.text[p.start : p.end]) for p in book.passages] == [
        ("1", "Mud is soft."),
        ("1", "When wet."),
        ("1", "Or warm."),
        ("2", "Sand is firm."),
        ("2", "If damp."),
    ]


def test_a_list_of_links_is_contents(tmp_path):
    links = "".join(f'<li><a href="#{name}">About {name}</a>' for name in "abc")
    assert read(tmp_path, "b.html", f"<ul>{links}</ul>{BODY}").text.startswith("Shore\nMud")


def test_a_book_that_is_all_one_pre(tmp_path):
    book = read(tmp_path, "b.html", f"<pre>{PROSE}\n\nINDEX\n\nbirds, 1\ntide, 2</pre>")
    assert (passages(book, Kind.PROSE), rows(book.index)) == ([PROSE], ["birds||1", "tide||2"])


def test_only_style_sheets_in_the_books_folder_are_read(tmp_path):
    (folder := tmp_path / "book").mkdir()
    (folder / "own.css").write_text(".a {font-style: italic}")
    (tmp_path / "other.css").write_text(".b {font-style: italic}")
    links = '<link rel="stylesheet" href="own.css"><link rel="stylesheet" href="../other.css">'
    book = read(folder, "b.html", f'{links}<p><span class="a">Mud</span> is <span class="b">soft')
    assert spans(book, book.emphasis) == ["Mud"]
    assert book_files(folder / "b.html") == [folder / "b.html", folder / "own.css"]


def test_nesting(tmp_path):
    assert read(tmp_path, "b.html", "<div>" * 900 + "Mud is soft.").text == "Mud is soft."
    for depth in (1100, 5000):
        (tmp_path / "b.html").write_text("<p>Sand.</p>" + "<div>" * depth + "Mud is soft.")
        with pytest.raises(BookError, match="nested over 1,000 deep"):
            read_book(tmp_path / "b.html")


def test_markdown(tmp_path):
    book = read(
        tmp_path,
        "b.md",
        "---\ntitle: Estuaries\n---\n# Tides {#tides}\n\n{1} The *neap* tide[^a] is `low`, or\n"
        "$x_1 * y_1 * z$.\n\n$$\nh = 1\n$$\n\n```python\nx = 1\n```\n\n[^a]: Weekly.\n\n"
        "## Soft mud\n\n{2} Eels swim.\n\n# Index\n\neels, [2](#soft-mud)\ntide, 1\n  neap, 1\n"
        "weed, *see* eels\n",
    )
    assert book.title == "Estuaries"
    assert [(p.kind, book.text[p.start : p.end]) for p in book.passages] == [
        (Kind.HEADING, "Tides"),
        (Kind.PROSE, "The neap tide is low, or x₁ * y₁ * z."),
        (Kind.NOTE, "Weekly."),
        (Kind.FORMULA, "h = 1"),
        (Kind.CODE, "x = 1"),
        (Kind.HEADING, "Soft mud"),
        (Kind.PROSE, "Eels swim."),
    ]
    assert spans(book, book.literals)[:2] == ["low", "x₁ * y₁ * z"]
    assert pages(book) == {"1": "The", "2": "Eels"}
    assert rows(book.index) == ["eels||2", "tide||1", "tide|neap|1", "weed|||eels"]
    assert targets(book, "eels") == ["Soft mud"]


def test_a_markdown_index_as_a_list(tmp_path):
    book = read(tmp_path, "b.md", "Mud.\n\n## Index\n\n**E**\n\n- eels, 2\n  - young, 3\n- mud, 1")
    assert rows(book.index) == ["eels||2", "eels|young|3", "mud||1"]


def test_markdown_nested_too_deep(tmp_path):
    with pytest.raises(BookError, match="nested over 40 deep"):
        read(tmp_path, "b.md", "Mud.\n\n" + ">" * 500 + " Sand.")


def test_a_long_link_keeps_its_words(tmp_path):
    words = "the chapter on the birds of the upper shore"
    book = read(tmp_path, "b.html", f'<p>We say more of this in <a href="#b">{words}</a>, below.')
    assert book.text == f"We say more of this in {words}, below."
