import pytest

from esbi.books.reading import read_book
from esbi.core.book import Kind
from tests.books.helpers import PROSE, passages

CHAPTERS = ["Tides", "Birds", "Mud", "Eels"]


def headings(folder, files, **options):
    for name, text in files.items():
        (folder / name).write_text(text)
    book = read_book(folder, **options)
    return [heading for heading in passages(book, Kind.HEADING) if heading in CHAPTERS], book.title


@pytest.mark.parametrize(
    "link", ['<link rel="next" href="{}.html">', '<nav><a href="{}.html">Next »</a></nav>']
)
def test_by_links_to_the_next_file(tmp_path, link):
    files = {
        f"{name}.html": f"<title>{name} — The Marsh</title>{link.format(after)}"
        f"<h1>{name}</h1><p>{PROSE}"
        for name, after in zip(CHAPTERS, [*CHAPTERS[1:], "none"], strict=True)
    }
    assert headings(tmp_path, files) == (CHAPTERS, "The Marsh")


@pytest.mark.parametrize(
    ("name", "line"), [("SUMMARY.md", "- [Read on]({0}.md)"), ("toc.txt", "Chapter 1. {0}  4")]
)
def test_by_the_contents(tmp_path, name, line):
    files = {f"{name}.md": f"# {name}\n\n{PROSE}" for name in CHAPTERS}
    files[name] = "CONTENTS\n\n" + "\n".join(map(line.format, CHAPTERS))
    assert headings(tmp_path, files)[0] == CHAPTERS


def test_as_the_experimenter_says_and_named_for_the_folder(tmp_path):
    (folder := tmp_path / "The Marsh" / "html").mkdir(parents=True)
    files = {f"{name}.md": f"# {name}\n\n{name * 900}" for name in CHAPTERS}
    found = headings(folder, files, order=["tides.md", "[BM]*.md"])
    assert found == (CHAPTERS[:3], "The Marsh")
