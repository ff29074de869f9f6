import json
import re

import pytest
from typer.testing import CliRunner

from esbi.books.reading import read_index
from esbi.cli.main import app
from esbi.core.errors import EsbiError
from esbi.workflows.make_index import make_index


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def book(sea_text, tmp_path):
    path = tmp_path / "sea.txt"
    path.write_text(re.sub("# |`", "", sea_text).replace("\n", "\n\n"), encoding="utf-8")
    return path


def test_ranked_lists_one_heading_a_line(book, esbi):
    lines = esbi("make-index", book, "--ranked").stdout.splitlines()
    assert "neap tide" in lines[:10]
    assert len(lines) > 40


@pytest.mark.parametrize("name", ["index.txt", "index.tsv"])
def test_a_written_index_can_be_read_back(book, tmp_path, name):
    run("make-index", book, "--out", tmp_path / name)
    entries = {entry.heading: entry for entry in read_index(tmp_path / name)}
    assert [locator.text for locator in entries["neap tide"].locators] == ["2-3"]
    assert entries["MSL"].see == ("mean sea level",)


def test_format_and_length(book):
    assert run("make-index", book, "--format", "HTML", "--headings", 3).count('<li id="') == 3


def test_the_book_is_not_overwritten(book):
    before = book.read_bytes()
    with pytest.raises(EsbiError, match="overwrite the book"):
        run("make-index", book, "--out", book)
    assert book.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Der Hund läuft über die Straße und bellt laut. " * 20, "English"),
        ("It is so, and it was.", "no words"),
    ],
)
def test_a_book_that_cannot_be_indexed_is_named(tmp_path, text, message):
    (tmp_path / "book.txt").write_text(text, encoding="utf-8")
    with pytest.raises(EsbiError, match=f"book.txt.*{message}"):
        make_index(tmp_path / "book.txt")


def test_evaluate_scores_each_source(book, tmp_path):
    (tmp_path / "index.tsv").write_text("heading\tlocators\nTide, neap\t2-3\nKraken\t4\n")
    settings = '[book]\nfile = "sea.txt"\n{}[terms]\nsources = ["TT", "AUTO"]\n'
    (tmp_path / "study.toml").write_text(settings.format(""))
    run("build", tmp_path)
    with pytest.raises(EsbiError, match="no index"):
        run("evaluate", tmp_path)

    (tmp_path / "study.toml").write_text(settings.format('index = "index.tsv"\n'))
    scores = json.loads(run("evaluate", tmp_path, "--json"))
    assert scores["index"] == {"headings": 2, "entries": 2, "topics": 2}
    assert list(scores["sources"]) == ["TT", "AUTO"]
    assert scores["sources"]["AUTO"]["headings"]["recall"] == 0.5
    assert scores["sources"]["AUTO"]["locators"]["f1"] == 1
    assert scores["sources"]["AUTO"]["topics_f1"] == 0.5
    assert scores["sources"]["AUTO"]["entries_with_pages"]["recall"] == 0.5
    assert "AUTO missed 1 of the headings:\n  Kraken" in run("evaluate", tmp_path)

    book.write_text("Another book altogether.")
    with pytest.raises(EsbiError, match="has changed"):
        run("evaluate", tmp_path)
