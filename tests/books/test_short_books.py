"""Books of a few sentences, as people write them to try the program."""

import pytest

from esbi.core.book import Kind
from tests.books.helpers import PROSE, passages, read, rows

ONE, TWO = "The mud is soft. Birds feed on it.", "The sand is dry. It fills room 12"
LAST = "The tide is high."
INDEX = "mud, 1\nsand, 2"

BOOKS = {
    "paged.txt": f"Contents\n\nMud 1\nSand 2\n\nMud\n\n{ONE}\n\nSand\n\n{TWO}\n\n{LAST}",
    "leaders.txt": f"CONTENTS\n\nMud .... 1\nIndex .... 3\n\n[Pg 1]\n\n{ONE}\n\n{TWO}\n\n{LAST}",
    "plain.txt": f"CONTENTS\n\nI. MUD\nII. SAND\n\nI. MUD\n\n{ONE}\n\nII. SAND\n\n{TWO}\n\n{LAST}",
    "list.md": f"# Contents\n\n1. Mud\n2. Sand\n\n# Chapter 1\n\n{ONE}\n\n{TWO}\n\n{LAST}",
}


@pytest.mark.parametrize("name", BOOKS)
def test_the_contents_go_and_the_text_stays(tmp_path, name):
    index = "# Index" if name.endswith(".md") else "INDEX"
    book = read(tmp_path, name, f"{BOOKS[name]}\n\n{index}\n\n{INDEX}")
    assert passages(book, Kind.PROSE) == [ONE, TWO, LAST]
    assert "contents" not in book.text.lower()
    assert rows(book.index) == ["mud||1", "sand||2"]


def test_short_opening_paragraphs_in_a_book_with_long_ones(tmp_path):
    text = f"Contents\n\nMud 1\nSand 2\n\nMud\n\n{ONE}\n\n{TWO}\n\n{PROSE}"
    assert passages(read(tmp_path, "b.txt", text)) == ["Mud", ONE, TWO, PROSE]


def test_a_closing_index_needs_neither_pages_nor_order(tmp_path):
    book = read(tmp_path, "b.txt", f"{ONE}\n\nINDEX\n\nsoft mud\nbirds")
    assert (book.text, rows(book.index)) == (ONE, ["soft mud", "birds"])


def test_a_closing_section_of_sentences_is_no_index(tmp_path):
    book = read(tmp_path, "b.md", f"{ONE}\n\n# Index\n\nIt lists rows.\n\nAdd one now.")
    assert not book.index and book.text.endswith("Add one now.")
