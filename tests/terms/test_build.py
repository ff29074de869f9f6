import json
import shutil
import subprocess
import sys

import pytest

from esbi.books.cache import cached_book
from esbi.books.fingerprint import is_current
from esbi.books.reading import read_book
from esbi.core.errors import Cancelled, StudyError
from esbi.nlp import tagging
from esbi.study.builds import load_build
from esbi.study.corrections import (
    Correction,
    add_corrections,
    corrections_file,
    read_corrections,
    remove_correction,
)
from esbi.study.folder import Study
from esbi.terms.account import Account, Finding
from esbi.workflows.build import build_study
from esbi.workflows.new import new_study

BOOK = """{1}

A nerve cell is _small_, and the nerve cell has a long fiber that reaches the muscle.

{2}

The eye shows negative adaptation in the dark, and a tired muscle shows it too.

{3}

That is all that there is to say about the nerve cell.
"""
INDEX = "Adaptation, negative, 2\nNerve, cell, 1, 3\nZebra, 90\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "book.txt").write_text(BOOK)
    (folder / "index.txt").write_text(INDEX)
    build_study(new_study(folder, folder / "book.txt", folder / "index.txt"))
    return folder


@pytest.fixture
def study(original, tmp_path):
    return Study.open(shutil.copytree(original, tmp_path / "étude 1"))


def changed(study, section, **values):
    new = getattr(study.settings, section).model_copy(update=values)
    return study.saved_with(study.settings.model_copy(update={section: new}))


def test_the_commands(esbi, study):
    account = esbi("build", study.folder).stdout
    assert "3 pages" in account and "3 index entries" in account and "HUM: Zebra" in account
    listed = json.loads(esbi("terms", study.folder, "--json").stdout)
    assert listed[0] == {
        "term": "nerve cell",
        "head": "cell",
        "sources": ["HUM", "HS", "TT"],
        "contexts": 2,
        "pages": ["1", "3"],
        "entries": ["Nerve, cell"],
        "review": False,
    }
    human = esbi("terms", study.folder, "--source", "hum").stdout
    assert human == "nerve cell\nnegative adaptation\n"
    assert "HUM, HS, TT" in esbi("terms", study.folder, "--source", "X", fails=True).stderr


def test_a_rebuild_neither_reads_nor_tags_and_gives_the_same(study, monkeypatch):
    before = load_build(study).build.id
    monkeypatch.delattr("esbi.books.cache.read_book")
    monkeypatch.delattr(tagging, "run_pipeline")
    monkeypatch.delattr("esbi.terms.sources.human.worded.Rewriter")
    assert build_study(study).build.id == before


def test_the_cached_book_is_the_book(study, tmp_path):
    book = read_book(study.path("book.txt"), study.path("index.txt"))
    cached_book(tmp_path, "digest", lambda: book)
    assert book.emphasis and cached_book(tmp_path, "digest", pytest.fail) == book


@pytest.mark.parametrize(
    "change",
    [
        lambda study: study.path("book.txt").write_text(BOOK + "More."),
        lambda study: study.path("index.txt").write_text(INDEX + "Eye, 2"),
        lambda study: changed(study, "terms", contexts="uniform"),
        lambda study: add_corrections(study.records_folder, [Correction("exclude", "muscle")]),
    ],
)
def test_a_changed_input_calls_for_a_build(study, change):
    assert is_current(changed(study, "protocol", minutes=5))
    before = load_build(study).build.id
    change(study)
    study = Study.open(study.folder)
    assert not is_current(study)
    assert build_study(study).build.id != before and is_current(study)
    assert len(list(study.cache_folder.iterdir())) == 3


def test_checking_a_study_does_not_load_spacy():
    code = "import sys, esbi.books.fingerprint; sys.exit('spacy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_cancelled_or_refused_build_leaves_the_last_one(study):
    def cancel(stage, done):
        if stage == "Indexing the terms" and done:
            raise Cancelled

    before = load_build(study).folder
    with pytest.raises(Cancelled):
        build_study(study, cancel)
    with pytest.raises(StudyError, match=r"study\.toml, line.*HUM, but no index"):
        build_study(changed(study, "book", index=""))
    assert load_build(study).folder == before and load_build(study).build.terms


def test_corrections_are_stored_replaced_and_removed(tmp_path):
    other = Correction("place", "=sum, of “parts”", "72-74, 80")
    for correction in (Correction("head", "a b", "a"), other, Correction("head", "a b", "b")):
        add_corrections(tmp_path, [correction])
    assert read_corrections(tmp_path) == [other, Correction("head", "a b", "b")]
    remove_correction(tmp_path, Correction("head", "a b"))
    assert read_corrections(tmp_path) == [other]
    corrections_file(tmp_path).write_text("Action;Term;Value\nExclude;cell;\nrename;a;b\n")
    with pytest.raises(StudyError, match="line 3: “rename” is not a correction"):
        read_corrections(tmp_path)


def test_the_account_is_short_unless_asked_for_in_full():
    findings = [Finding("unplaced", "HUM", f"Entry {n}", f"entry {n}") for n in range(100)]
    account = Account("Title", 1, True, 10, 100, findings=findings)
    assert Account.from_dict(json.loads(json.dumps(account.to_dict()))) == account
    assert len(account.summary().splitlines()) < 40 and "(100)" in account.summary()
    assert all(str(finding) in account.summary(full=True) for finding in findings)
