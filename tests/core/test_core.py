import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.builder import BookBuilder
from esbi.core.build import Build
from esbi.core.files import replacing
from esbi.core.listing import pack_rows, unpack_rows
from esbi.core.tables import for_spreadsheet, from_spreadsheet
from tests.tiny import tiny_build


@given(st.sets(st.integers(0, 5000)))
def test_rows_come_back_from_the_log(rows):
    assert unpack_rows(pack_rows(np.array(sorted(rows), int))).tolist() == sorted(rows)


@given(st.text("=+-@'\t a1"))
def test_a_cell_is_never_a_formula_and_comes_back(text):
    assert not for_spreadsheet(text).lstrip().startswith(("=", "+", "-", "@"))
    assert from_spreadsheet(for_spreadsheet(text)) == text


def test_build_comes_back_whole():
    build = tiny_build()
    copy = Build.unpack(build.packed)
    assert (copy.id, copy.terms, copy.book) == (build.id, build.terms, build.book)
    assert copy.sentences.tolist() == build.sentences.tolist()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as aside:
        aside.write_text("ne")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@given(st.lists(st.tuples(st.integers(1, 2000), st.booleans()), min_size=1, max_size=8))
def test_pages_tile_the_text_whether_printed_or_not(passages):
    builder = BookBuilder()
    for number, (words, marked) in enumerate(passages):
        builder.begin()
        if marked:
            builder.page(str(number))
        builder.add("word " * words)
    book = builder.finish()
    spans = [book.page_span(page) for page in range(len(book.pages))]
    assert "".join(book.text[start:end] for start, end in spans) == book.text
    assert all(start < end for start, end in spans)
