"""Where an index starts and ends, and the shapes of its entries."""

import pytest

from esbi.books.printed_index.entries import IndexLine, parse_index
from esbi.books.reading import read_book, read_index
from tests.books.helpers import PROSE, passages, read, rows, write_epub

WORDS = (
    "Avocet Brine Curlew Dunlin Eel Fen Gull Heron Inlet Knot Lugworm Mud Reed Silt Tide".split()
)
ROWS = [f"{word}||{page}" for page, word in enumerate(WORDS, 1)]
LINES = [f'{word}, <a href="#Page_{page}">{page}</a>' for page, word in enumerate(WORDS, 1)]
LIST = "<ul>" + "".join(f"<li>{line}</li>" for line in LINES) + "</ul>"
BODY = "".join(
    f'<p><a id="Page_{page}"></a>{word}. {PROSE}</p>' for page, word in enumerate(WORDS, 1)
)


def html_rows(folder, index):
    book = read(folder, "b.html", BODY + index)
    assert "Avocet, 1" not in book.text
    return rows(book.index)


@pytest.mark.parametrize(
    "index",
    [
        f'<h3>INDEX.<span><a href="#toc">ToC</a></span></h3>{LIST}',
        f"<h2>INDEX, &amp;c.</h2>{LIST}",
        f"<h2>INDEX (p. 647)</h2>{LIST}",
        f"<h2>Sachregister</h2>{LIST}",
        f"<h2>Appendix D Function and variable index</h2>{LIST}",
        f'<h2><a name="page_16"><span class="page">Page 16</span></a> INDEX</h2>{LIST}',
        f"<p><b>INDEX</b><br><br>{'<br>'.join(LINES)}</p>",
        "".join(f'<p class="letter">{line[0]}</p><p class="index">{line}</p>' for line in LINES),
        "<h2>Index</h2>" + LIST.replace("<li>Heron", "</ul><h2>The second half</h2><ul><li>Heron"),
    ],
)
def test_an_index_is_found_whole(tmp_path, index):
    assert html_rows(tmp_path, index) == ROWS


def test_advertisements_after_an_index_are_no_entries(tmp_path):
    adverts = f"<p>Printed at the Marsh Press</p><h3>Also by us</h3><p>{PROSE}</p>" + "".join(
        f"<p>Shore Life, volume {n}</p><p>By A. Wader, with plates. Cloth, 12mo, $1.{n}0</p>"
        for n in range(9)
    )
    assert html_rows(tmp_path, f"<h2>Index</h2>{LIST}{adverts}") == ROWS


def test_a_sample_index_stays_in_the_text(tmp_path):
    sample = "<h2>Index</h2><p>Ant, 4<br>Bee, 2<br>Wasp, 3</p><h2>Making one</h2>"
    book = read(tmp_path, "b.html", f"{sample}{BODY}<h2>Index</h2>{LIST}")
    assert rows(book.index) == ROWS
    assert "Bee, 2" in book.text


def test_a_table_of_refractive_indexes_is_no_index(tmp_path):
    table = "<h2>Refractive Index</h2><p>Air, 1.00<br>Glass, 1.52<br>Ice, 1.31<br>Water, 1.33</p>"
    assert "Glass, 1.52" in read(tmp_path, "b.html", table + BODY).text


def test_an_index_outlasts_a_transcribers_note_before_it(tmp_path):
    note = "<p>[Transcriber's note: the music is left out.</p>"
    assert html_rows(tmp_path, f"{f'<p>{PROSE}' * 200}{note}<h2>Index</h2>{LIST}") == ROWS


@pytest.mark.parametrize(
    ("entry", "row"),
    [
        ('Weed <a href="#Page_4">4</a>, 6', "Weed||4, 6"),
        ('Weed, *<a href="#Page_4">4</a>', "Weed||*4"),
        ('Weed, <a href="#Footnote_2">4, n.</a>', "Weed||4 n."),
        ('Weed, 3, Chs. <a href="#c">XVI</a>, <a href="#d">XVII</a>', "Weed||3, Chs. XVI, XVII"),
        ('Weed, <a href="#Page_4">4</a> No. <a href="#f">12</a>, 7', "Weed||4 No. 12, 7"),
        ('Weed, <a href="#Page_5">5</a> ft. long <a href="#Page_9">9</a>', "Weed, 5 ft. long||9"),
        ('Weed, <a href="" data-knowl="k/p-1.html">Paragraph</a>', "Weed"),
        ("Weed, 12p., 14", "Weed||12p., 14"),
        ("Weed · · · · 12", "Weed||12"),
        ("Weed, 2<br>― of creeks, 3", "Weed|of creeks|3"),
        ("Weed, 2<br>Weed (continued): dry, 3", "Weed|dry|3"),
        ("Weed, 2<br>Weed, continued<br>&nbsp; dry, 3", "Weed|dry|3"),
        ('Weed</p><p class="subindexitem">dry, 3', "Weed|dry|3"),
        ('</p><div class="lines">Weed<div class="inner lines">Dry, 3</div></div><p>', "Weed|Dry|3"),
    ],
)
def test_entries(tmp_path, entry, row):
    lines = "".join(f"<p>{line}</p>" for line in [*LINES, entry])
    assert html_rows(tmp_path, f"<h2>Index</h2>{lines}")[-1] == row


def test_a_first_sub_entry_that_is_not_set_in():
    text = "Fen,\ndrained, 3;\n  flooded in the winter of the great storm, 4.\n"
    text += "Mud,\ndry, 5;\n  wet, 6."
    lines = [IndexLine(line.strip(), line.count("  ") * 2) for line in text.split("\n")]
    found = [row.split("|")[:2] for row in rows(parse_index(lines)[0])]
    assert [(heading, sub[:3]) for heading, sub in found] == [
        ("Fen", "dra"),
        ("Fen", "flo"),
        ("Mud", "dry"),
        ("Mud", "wet"),
    ]


def test_epubs_index_vocabulary(tmp_path):
    def locator(page):
        return f'<li><a epub:type="index-locator" href="a.xhtml#Page_{page}">{page}</a></li>'

    index = "".join(
        f'<li><span epub:type="index-term">{word}</span>'
        f'<ul epub:type="index-locator-list">{locator(1)}{locator(2)}</ul></li>'
        for word in WORDS[:3]
    )
    index = f'<section epub:type="index"><h1>Index</h1><ul>{index}</ul></section>'
    path = write_epub(tmp_path / "b.epub", {"a.xhtml": BODY, "i.xhtml": index})
    assert rows(read_index(path)) == [f"{word}||1, 2" for word in WORDS[:3]]


def test_contents_that_give_each_topic_its_page(tmp_path):
    topics = " ".join(
        f"The {word.lower()} and its many ways, {n}." for n, word in enumerate(WORDS, 1)
    )
    contents = f"<h2>Contents</h2><p>The Marsh  1</p><p>{topics}</p><h2>The Marsh</h2>"
    (tmp_path / "b.html").write_text(contents + BODY)
    assert passages(read_book(tmp_path / "b.html"))[:2] == ["The Marsh", f"Avocet. {PROSE}"]
