import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.assembly import assemble
from esbi.books.formats.plain_text import text_paragraphs
from esbi.books.paragraphs import Document
from esbi.books.reading import read_book
from esbi.core.book import Kind
from tests.books.helpers import PROSE, pages, passages, rows, spans

WRAPPED = textwrap.fill(PROSE, 70)


def read(text):
    return assemble(Document(text_paragraphs(text)))


GUTENBERG = f"""The Project Gutenberg EBook of Estuaries

Title: Estuaries

*** START OF THIS PROJECT GUTENBERG EBOOK ESTUARIES ***

Produced by volunteers

[Transcriber's note: Pages are shown as {{99}}.

Spelling is as printed.]

CONTENTS

CHAPTER I

THE TIDE            1

Birds               2

INDEX               3

{{1}}

CHAPTER I

THE TIDE

{WRAPPED}

Birds of the Shore

The _curlew_ probes [Footnote: With a bent bill.] the mud--all {{2}} day
long--for _lug
worms_, as its _con_stant habit is.

[Illustration: A curlew [left].

From a sketch.]

REFERENCES

Adams, J., _Shore Birds_, 1901.

{{3}}

INDEX

Curlew, 2

Tide, 1

THE END

End of the Project Gutenberg EBook of Estuaries

*** END OF THIS PROJECT GUTENBERG EBOOK ESTUARIES ***

Licence text.
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_a_gutenberg_book(tmp_path, encoding, newline):
    (tmp_path / "BOOK.TXT").write_text(GUTENBERG, encoding=encoding, newline=newline)
    book = read_book(tmp_path / "BOOK.TXT")
    assert book.title == "Estuaries"
    assert [(p.kind, book.text[p.start : p.end]) for p in book.passages] == [
        (Kind.HEADING, "CHAPTER I"),
        (Kind.HEADING, "THE TIDE"),
        (Kind.PROSE, PROSE),
        (Kind.HEADING, "Birds of the Shore"),
        (
            Kind.PROSE,
            "The curlew probes the mud—all day long—for lug worms, as its constant habit is.",
        ),
        (Kind.NOTE, "With a bent bill."),
        (Kind.NOTE, "A curlew [left]."),
        (Kind.NOTE, "From a sketch."),
        (Kind.HEADING, "REFERENCES"),
        (Kind.BIBLIOGRAPHY, "Adams, J., Shore Birds, 1901."),
    ]
    assert spans(book, book.emphasis) == ["curlew", "lug worms", "con", "Shore Birds"]
    assert pages(book) == {"1": "CHAPTER", "2": "day"}
    assert (rows(book.index), book.remarks) == (["Curlew||2", "Tide||1"], [])


@pytest.mark.parametrize("mark", ["{%d}", "[Pg %d]", "[Page %d]", "[p. %d]", "\n--- Page %d ---\n"])
def test_page_marks(mark):
    book = read(f"{mark % 7} Mud is soft {mark % 8} and sand\n\n{mark % 9}\n\nis firm.")
    assert book.text == "Mud is soft and sand is firm."
    assert pages(book) == {"7": "Mud", "8": "and", "9": "is"}


@pytest.mark.parametrize(
    "text",
    [
        "The set {1} lies in it.",
        "As shown [1], and again [2], it is [3] so.",
        "Take {9}, {2} or {5}.",
    ],
)
def test_other_numbers_are_not_pages(text):
    book = read(text)
    assert (book.text, book.printed_pages) == (text, [])


def test_form_feeds_take_the_printed_numbers_and_lose_the_running_heads():
    bodies = [
        "A preface.",
        "Mud is soft and the sand-",
        "piper likes it.",
        "A sandpiper flies.",
        "Fin.",
    ]
    folios = ["v", 1, 2, 3, 4]
    book = read(
        "\f".join(f"ESTUARIES\n\n{b}\n\n{n}\n" for b, n in zip(bodies, folios, strict=True))
    )
    assert passages(book)[:2] == ["A preface.", "Mud is soft and the sandpiper likes it."]
    assert pages(book) == {"v": "A", "1": "Mud", "2": "likes", "3": "A", "4": "Fin."}


def test_bare_form_feeds_count_from_one():
    assert pages(read("Mud is soft.\fSand is firm.\f")) == {"1": "Mud", "2": "Sand"}


@pytest.mark.parametrize(
    "layout",
    [
        "\n".join([PROSE] * 9),
        "\n\n".join([PROSE] * 9),
        "\n\n".join([WRAPPED] * 9),
        "\n".join([textwrap.fill(PROSE, 70, initial_indent="   ")] * 9),
        "\n".join([textwrap.fill(PROSE, 75)] * 9),
    ],
)
def test_paragraphs_however_they_are_parted(layout):
    book = read(f"{layout}\nIndex\nbirds, 1\n  wading, 2\ntide, 1, 3\n")
    assert passages(book) == [PROSE] * 9
    assert rows(book.index) == ["birds||1", "birds|wading|2", "tide||1, 3"]


def test_a_hyphen_at_a_lines_end():
    book = read(
        "The sea and the wall.\n\nA sea-\nwall is for the estu-\nary, said the Anglo-\nSaxon."
    )
    assert passages(book)[1] == "A sea-wall is for the estuary, said the Anglo-Saxon."


def test_code_formulas_and_names_with_underscores():
    book = read(
        "Call `mean` on snake_case_name or __init__ for $x_1 + y$, at $5 or $6.\n\n"
        "    x = f(1)\n    return x"
    )
    assert spans(book, book.literals) == ["mean", "$x_1 + y$"]
    assert "snake_case_name or __init__" in book.text
    assert passages(book, Kind.CODE) == ["x = f(1)\n    return x"]


def test_numbered_notes():
    book = read("Mud is soft.[1] So is =clay=.\n\n[1] When wet.")
    assert passages(book, Kind.PROSE) == ["Mud is soft. So is clay."]
    assert passages(book, Kind.NOTE) == ["When wet."]


@pytest.mark.parametrize(
    "title", ["Index", "Index of Refraction", "Maps", "References", "Contents"]
)
def test_a_section_that_only_has_such_a_name_stays(title):
    book = read(
        f"{WRAPPED}\n\n{title}\n\nThe first is short.\n\n{WRAPPED}\n\nSo is the last, at 12."
    )
    assert passages(book, Kind.PROSE) == [
        PROSE,
        "The first is short.",
        PROSE,
        "So is the last, at 12.",
    ]
    assert book.index == []


def test_contents_with_no_page_numbers():
    contents = (
        "CONTENTS.\n\nCHAPTER I. MUD.\n\nSoft mud--Hard mud--Worms.\n\nCHAPTER II. SAND.\n\nINDEX."
    )
    book = read(f"{contents}\n\n1. MUD.\n\n{WRAPPED}\n\n2. SAND.\n\n{WRAPPED}")
    assert passages(book) == ["1. MUD.", PROSE, "2. SAND.", PROSE]


def test_two_indexes_and_what_follows_them():
    indexes = (
        "INDEX OF NAMES\n\nAdams, 1\nBaird, 2\n\nINDEX OF SUBJECTS\n\nmud, 3\nsand, 4\ntide, 5"
    )
    book = read(f"{WRAPPED}\n\n{indexes}\n\nAPPENDIX\n\n{WRAPPED}")
    assert [entry.heading for entry in book.index] == ["Adams", "Baird", "mud", "sand", "tide"]
    assert passages(book) == [PROSE, "APPENDIX", PROSE]


TOKENS = [
    *"_ = * ` $ [ ] [Footnote: [Illustration] {1} {2} INDEX CONTENTS Mud, 12 - -- [1]".split(),
    " ",
    "\n",
    "\n\n",
    "\f",
]


@given(st.lists(st.sampled_from(TOKENS) | st.characters(), max_size=60))
def test_any_text_gives_a_well_formed_book(tokens):
    book = read("".join(tokens))
    assert "\n".join(passages(book)) == book.text
    assert all(text and text == text.strip() for text in passages(book))
    starts = [page.start for page in book.printed_pages]
    assert starts == sorted(starts)


def test_contents_with_a_synopsis_in_sentences():
    synopsis = "How it is laid down. What lives in it, and what feeds on that.\n" * 4
    contents = f"SYNOPSIS OF CONTENTS\n\nI. MUD\n\n{synopsis}\nII. SAND\n\nWhy it is dry."
    book = read(f"{contents}\n\nI. MUD\n\n{WRAPPED}\n\nII. SAND\n\n{WRAPPED}")
    assert passages(book) == ["I. MUD", PROSE, "II. SAND", PROSE]
