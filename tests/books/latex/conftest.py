import pytest

from esbi.books.reading import read_book


@pytest.fixture
def latex(tmp_path):
    """Read a book with this body, and with these other files in its folder."""

    def read(body, preamble="", files=None):
        source = (
            f"\\documentclass{{book}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"
        )
        for name, text in {"book.tex": source, **(files or {})}.items():
            path = tmp_path / "book" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return read_book(tmp_path / "book/book.tex")

    return read
