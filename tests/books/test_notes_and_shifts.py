import pytest

from esbi.core.book import Kind
from tests.books.helpers import PROSE, passages, read, rows

TEX = "\\documentclass{book}\\begin{document}%s\\end{document}"
POWERS = "10⁶ and 10⁻³ of CO₂ in 2ⁿ or x_q by the 19th"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "b.html",
            '10<sup>6</sup> and 10<span style="vertical-align: super">-3</span> of CO<sub>2</sub>'
            " in 2<sup><i>n</i></sup> or <math><msub><mi>x</mi><mi>q</mi></msub></math>"
            " by the 19<sup>th</sup>",
        ),
        ("c.html", r"\(10^6\) and \(10^{-3}\) of CO\(_2\) in \(2^n\) or \(x_q\) by the 19th"),
        ("b.md", "10^6^ and 10<sup>-3</sup> of CO~2~ in $2^n$ or $x_q$ by the 19^th^"),
        ("b.txt", "10^6 and 10^{-3} of CO_{2} in 2^{n} or x_{q} by the 19^{th}"),
        (
            "b.tex",
            TEX % r"$10^6$ and $10^{-3}$ of CO\textsubscript{2} in $2^n$ or $x_q$ by the \nth{19}",
        ),
    ],
)
def test_raised_and_lowered_characters_read_alike_in_every_format(tmp_path, name, text):
    assert read(tmp_path, name, text).text == POWERS


def test_a_raised_number_after_a_word_is_a_note_mark_unless_the_word_is_a_measure(tmp_path):
    book = read(tmp_path, "b.html", "<p>The circulation<sup>2</sup> per metre<sup>2</sup> rose.")
    assert book.text == "The circulation per metre² rose."


@pytest.mark.parametrize(
    ("name", "mark", "note"),
    [
        ("b.html", '<a href="#n{0}" id="r{0}">{0}</a>', '<p><a href="#r{0}" id="n{0}">{0}</a> '),
        ("b.html", '[<a href="#fn{0}">{0}</a>]', '<p class="footnote" id="fn{0}">'),
        ("b.txt", "[{0}]", "[{0}] "),
        ("b.md", "[^{0}]", "[^{0}]: "),
    ],
)
def test_notes_at_the_end_return_to_their_pages(tmp_path, name, mark, note):
    start = "<p>" * name.endswith("html")
    body = [f"{start}[Pg {n}] {PROSE} Its circulation{mark.format(n)} ends." for n in (1, 2, 3)]
    notes = [f"{note.format(n)}Said by number {n}." for n in (1, 2, 3)]
    book = read(tmp_path, name, "\n\n".join(body + notes))
    assert book.text.count("Its circulation ends.") == 3
    assert passages(book, Kind.NOTE) == [f"Said by number {n}." for n in (1, 2, 3)]
    assert [book.label_at(p.start) for p in book.passages if p.kind is Kind.NOTE] == list("123")


def test_latex_in_markdown(tmp_path):
    text = "The marsh\\index{salt marsh} floods\\index{tide!spring}. Type `\\index{x}`."
    text += "\n\n\\printindex\n"
    book = read(tmp_path, "b.md", text)
    assert book.text == "The marsh floods. Type \\index{x}."
    assert rows(book.index) == ["salt marsh", "tide|spring"]
    assert all(entry.locators[0].anchor in book.anchors for entry in book.index)
