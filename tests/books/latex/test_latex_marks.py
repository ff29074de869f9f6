import csv
import re

import pytest

from esbi.books.reading import read_book
from esbi.core.words import words


def word_at(book, anchor):
    at = book.anchors[anchor]
    return next(word[0] for word in re.finditer(r"\S+", book.text) if word.end() > at)


@pytest.mark.parametrize(
    ("mark", "heading", "subheading"),
    [
        ("tree!binary!full", "tree", "binary, full"),
        (r"B-tree@$B$-tree!root@\emph{root}|textbf", "B-tree", "root"),
        (r'wait@\verb"|wait"| method', "wait method", ""),
        (r"G\"untsch, F.~R.", "Güntsch, F. R.", ""),
        ('Yahoo"!', "Yahoo!", ""),
        ("operator%", "operator%", ""),
        ("two\n  lines", "two lines", ""),
        (r"logo@\unknown", "logo", ""),
    ],
)
def test_the_wording_of_a_mark(latex, mark, heading, subheading):
    book = latex(f"Some text\\index{{{mark}}} here.")
    (entry,) = book.index
    assert (entry.heading, entry.subheading, book.text) == (heading, subheading, "Some text here.")
    assert word_at(book, entry.locators[0].anchor) == "text"


def test_entries_are_merged_and_sorted_by_their_keys(latex):
    book = latex(r"One\index{pi@$\pi$} two\index{Rho} three\index[names]{Abel} four\index{Rho}")
    found = [(entry.heading, len(entry.locators)) for entry in book.index]
    assert found == [("Abel", 1), ("π", 1), ("Rho", 2)]


def test_a_range_has_both_ends(latex):
    book = latex(r"First\index{lock|(textbf} middle last\index{lock|)} later\index{lock}")
    spanned, single = book.index[0].locators
    assert [word_at(book, spanned.anchor), word_at(book, spanned.end_anchor)] == ["First", "last"]
    assert (word_at(book, single.anchor), single.end_anchor) == ("later", "")


def test_cross_references(latex):
    book = latex(r"A\index{a|see {tree!binary}}\index{b|seealso{x; y}}\index{c!\emph{see} z}")
    assert [(entry.see, entry.see_also, entry.locators) for entry in book.index] == [
        (("tree, binary",), (), ()),
        ((), ("x", "y"), ()),
        (("z",), (), ()),
    ]


def test_a_wrapper_macro_marks_the_word_that_it_prints(latex):
    wrapper = r"\newcommand{\both}[2]{\index{#1 #2}\index{#2, #1}\emph{#1 #2}}"
    book = latex(r"It ends. \both{Context}{switching} is slow.", wrapper)
    assert [entry.heading for entry in book.index] == ["Context switching", "switching, Context"]
    assert {word_at(book, entry.locators[0].anchor) for entry in book.index} == {"Context"}


def test_marks_between_passages_stay_in_their_section(latex):
    book = latex("\\section*{A}\\index{a}\nFirst text.\n\n\\index{z}\n\\section*{B}Other.")
    assert [word_at(book, entry.locators[0].anchor) for entry in book.index] == ["First", "text."]


def test_a_mark_with_no_words_is_reported(latex):
    book = latex(r"Text\index{}")
    assert not book.index
    assert "line 4" in book.remarks[0]


def test_an_index_typed_into_the_source(latex):
    book = latex(
        r"Text.\begin{theindex}\item acid, 3 \subitem weak, 4--6 \indexspace\end{theindex}"
    )
    assert [(e.heading, e.subheading) for e in book.index] == [("acid", ""), ("acid", "weak")]
    assert book.text == "Text."


def test_a_real_book(shared):
    folder = shared / "books/hailperin-os"
    book = read_book(folder / "os-book.tex")
    with (folder / "index.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        true = {tuple(words(row["heading"])) for row in rows}
    assert {tuple(words(entry.heading)) for entry in book.index} == true
    assert all(found.anchor in book.anchors for entry in book.index for found in entry.locators)
