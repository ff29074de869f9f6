"""One index, set in the ways that transcribers and converters have."""

import pytest

from esbi.books.reading import read_index
from tests.books.helpers import PROSE, read, rows

ROWS = ["Eel||3", "Eel|Of rivers|4", "Eel|Young|6", "Gull||8"]
TYPED = "Eel, 3\n  Of rivers, 4\n  Young, 6\nGull, 8"

BOOKS = {
    "title-with-note.txt": f"INDEX[1]\n\n{TYPED}",
    "title-with-key.txt": f"INDEX (Numbers refer to pages)\n\n{TYPED}",
    "title-with-glossary.txt": f"INDEX AND PRONOUNCING VOCABULARY\n\n{TYPED}",
    "leaders.txt": "INDEX\n\nEel . . . . . 3\n  Of rivers . . 4\n  Young . . . 6\nGull . . . . 8",
    "bold.txt": "INDEX\n\n+Eel+, 3\n  Of rivers, 4\n  Young, 6\n~Gull~, 8",
    "dashes.txt": "INDEX\n\nEel, 3\n--Of rivers, 4\n--Young, 6\nGull, 8",
    "spans.htm": "<style>.a {display: block} .b {display: block; margin-left: 2em}</style>"
    "<h2>Index</h2><div><span class=a>Eel, 3</span> <span class=b>Of rivers, 4</span> "
    "<span class=b>Young, 6</span> <span class=a>Gull, 8</span></div>",
    "unclosed.htm": "<h2>Index</h2><dl><dt>Eel, 3<dd>Of rivers, 4<dd>Young, 6<dt>Gull, 8</dl>",
    "brackets.htm": "<h2>Index</h2><p>Eel, <a href=#Page_3>[3]</a><br>&emsp;Of rivers, 4<br>"
    "&emsp;Young, 6<br>Gull, <a href=#Page_8>[8]</a>",
}


@pytest.mark.parametrize("name", BOOKS)
def test_layouts(tmp_path, name):
    book = read(tmp_path, name, f"{PROSE}\n\n{BOOKS[name]}")
    assert (book.text, rows(book.index)) == (PROSE, ROWS)


def test_a_texinfo_index_and_its_navigation(tmp_path):
    link = "<tr><td></td><td><a href=#mud><code>{}</code></a>:<td><a href=#top>Shore</a></tr>"
    groups = "".join(
        f"<tr><th id=at{at}>{name[0].upper()}</th><td></td></tr>{link.format(name)}"
        for at, name in enumerate(["!=", "eel", "gull"])
    )
    text = (
        "<div class=header><p>Next: <a href=#ix rel=next>Index</a></div>"
        f"<p id=top><a id=mud></a>{PROSE}<h2 id=ix>Index</h2><table>{groups}</table>"
    )
    book = read(tmp_path, "b.html", text)
    assert (book.text, rows(book.index)) == (PROSE, ["!=", "eel", "gull"])


def test_options_are_no_sub_entries(tmp_path):
    book = read(tmp_path, "b.txt", f"{PROSE}\n\nINDEX\n\ngull, 3\n--help, 4\nmud, Appendix B")
    assert [(entry.heading, entry.subheading) for entry in book.index] == [
        ("gull", ""),
        ("--help", ""),
        ("mud", ""),
    ]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("```csv\nheading,pages\neel,3\ngull,8\n```", "gull||8"),
        ("heading,pages\neel,3\ngull,8\nTotal,11", "gull||8"),
        ("heading,pages\neel,3\ngull,8\nTotal,5", "Total||5"),
    ],
)
def test_a_fence_or_a_sum_is_no_entry(tmp_path, text, last):
    (tmp_path / "index.csv").write_text(text)
    assert rows(read_index(tmp_path / "index.csv"))[-1] == last
