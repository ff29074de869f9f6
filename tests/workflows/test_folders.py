"""Folders and names as Windows and macOS leave them."""

import os
import shutil
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest

from esbi.books.fingerprint import is_current
from esbi.books.reading import book_files, read_book
from esbi.core.errors import DataError, StudyError
from esbi.core.folders import barred_on_windows, files_under, require_usable_path
from esbi.run.roster import read_roster
from esbi.study.grades import AnswerKey, graders, marks_file, read_marks, save_marks
from esbi.study.term_settings import TermSettings
from esbi.workflows.import_runs import import_logs
from esbi.workflows.new import new_study
from esbi.workflows.new_folder import new_folder
from tests.books.helpers import PROSE, write_epub
from tests.stations import take_part, up_to_date
from tests.tiny import tiny_study

CLUTTER = """.DS_Store ._a.txt ._a.sqlite ._Ann.csv Thumbs.db Desktop.ini ~$a.xlsx ~$Ann.csv
    __MACOSX/a.txt $RECYCLE.BIN/S-1/$I1.sqlite $RECYCLE.BIN/S-1/$R1.txt .Trashes/501/a.sqlite
    lost+found/a.txt""".split()
MARK = {AnswerKey("r1", "q1"): 1}


def cluttered(folder):
    for name in CLUTTER:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"\0\5\26\7" * 50)
    return folder


def test_clutter_is_no_log_record_or_chapter(tiny, tmp_path):
    station = tiny_study(tmp_path / "stick" / "station")
    take_part(station, "S1", station="away")
    for folder in (tmp_path / "stick", tiny.logs_folder, tiny.records_folder / "grades"):
        cluttered(folder)
    imported = import_logs(tiny, [tmp_path / "stick"])
    assert (imported.runs, imported.failures, read_roster(tiny).notices) == ({"new": 1}, [], [])
    assert graders(tiny) == []
    (chapter := cluttered(tmp_path / "book") / "one.txt").write_text(PROSE)
    assert book_files(chapter.parent) == [chapter]


def test_an_epub_that_a_mac_has_compressed_with_its_folder_is_read(tmp_path):
    clean = write_epub(tmp_path / "clean.epub", {"c.xhtml": f"<p>{PROSE}</p>"})
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(tmp_path / "mac.epub", "w") as copy:
        for name in source.namelist():
            copy.writestr(f"My Book/{name}", source.read(name))
            copy.writestr(f"__MACOSX/My Book/._{name}", "notes")
    assert read_book(tmp_path / "mac.epub").text == read_book(clean).text


def test_a_cluttered_working_directory_is_filled_and_stays_itself(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(out := cluttered(tmp_path / "out"))
    (out / ".0123abcd.partial").mkdir()
    with new_folder(tiny, Path()) as aside:
        (aside / "made.txt").write_text("Made")
    assert files_under(Path()) == [Path("made.txt")]
    assert all(map(os.path.exists, CLUTTER)) and not list(out.glob("*.partial"))


def test_a_failed_move_leaves_the_folder_empty(tiny, tmp_path, monkeypatch):
    def rename(path, target):
        if path.name == "study.toml":
            raise PermissionError
        return Path(shutil.move(path, target))

    monkeypatch.setattr(Path, "rename", rename)
    (out := tmp_path / "out").mkdir()
    with pytest.raises(PermissionError), new_folder(tiny, out) as aside:
        (aside / "study.toml").touch()
        (aside / "z.csv").touch()
    assert list(out.iterdir()) == []


@pytest.mark.parametrize("place", [".", "study"])
def test_a_study_in_its_books_folder_adds_no_chapters(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    Path("one.txt").write_text(PROSE)
    study = new_study(Path(place), Path())
    (study.folder / "report.html").write_text("<p>Subjects chose these terms.</p>")
    assert read_book(study.path(study.settings.book.file)).text.split() == PROSE.split()
    assert place == "." or book_files(Path()) == [Path("one.txt")]


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there.")
def test_a_chapter_that_is_a_link_is_copied(tmp_path):
    (tmp_path / "elsewhere").write_text(PROSE)
    (book := tmp_path / "chapters").mkdir()
    (book / "one.txt").symlink_to(tmp_path / "elsewhere")
    study = new_study(tmp_path / "study", book)
    assert study.path("book/chapters/one.txt").read_text() == PROSE


@pytest.mark.parametrize("name", ["CON", "nul", "aux.x", "Com1", "Con."])
def test_a_grader_cannot_have_a_devices_name(tiny, name):
    with pytest.raises(StudyError, match="Add an initial"):
        save_marks(tiny, name, MARK)
    assert save_marks(tiny, "Con B.", MARK) == read_marks(tiny, "con b.") == MARK


def test_a_grader_is_found_however_the_disk_stores_accents(tiny):
    save_marks(tiny, "Zoë", MARK)
    file = marks_file(tiny, "Zoë")
    file.rename(file.with_name(unicodedata.normalize("NFD", file.name)))
    assert (graders(tiny), read_marks(tiny, "ZOË")) == (["Zoë"], MARK)
    more = {AnswerKey("r1", "q2"): 2}
    assert save_marks(tiny, "Zoë", more) == read_marks(tiny, "Zoë") == MARK | more


@pytest.mark.parametrize("name", ["NUL", "aux.csv", "study.", "study ", "why?"])
def test_windows_names_are_refused_there(monkeypatch, name):
    assert not any(map(barred_on_windows, ["Conrad", "CON study", "a.con", "com10"]))
    monkeypatch.setattr(sys, "platform", "win32")
    require_usable_path(Path("..", "results", "report.html"))
    with pytest.raises(DataError, match="does not allow the name"):
        require_usable_path(Path(name, "report.html"))


def test_clutter_in_a_vocabularys_folder_needs_no_new_build(tiny):
    (folder := tiny.path("umls")).mkdir()
    (folder / "MRCONSO.RRF").write_text("C1")
    terms = TermSettings(sources=["VOC"], voc={"vocabulary": "umls"})
    study = up_to_date(tiny.saved_with(tiny.settings.model_copy(update={"terms": terms})))
    cluttered(folder)
    assert is_current(study)
    (folder / "MRSTY.RRF").write_text("C1")
    assert not is_current(study)
