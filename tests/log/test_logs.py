import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from esbi.core.errors import LogError
from esbi.core.events import Mode, Stage
from esbi.log import database, reader
from esbi.log.writer import LogWriter
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.roster import read_roster
from esbi.search.query import Query
from esbi.study.answer_keys import with_key
from esbi.study.decisions import Verdict, decide
from esbi.study.questions import write_questions
from tests.tiny import QUESTIONS, TERMS, publish, tiny_build


@pytest.fixture
def admission(tiny):
    with closing(Admission(tiny, Mode.REAL)) as admission:
        yield admission


def begin(admission, subject="S1"):
    run = admission.start(subject, ManualClock())
    run.proceed()
    return run


def log_of(study):
    (path,) = study.logs_folder.glob("station-*")
    return path


def test_nothing_is_stored_before_consent(admission):
    assert admission.earlier_run("S1") is None
    assert not admission.study.logs_folder.exists()
    assert not admission.study.records_folder.exists()


def test_a_run_resumes_with_the_terms_it_began_with_after_a_rebuild(admission, tiny):
    begin(admission).write("draft")
    publish(tiny, tiny_build(TERMS[3:]))
    with closing(Admission(tiny, Mode.REAL)) as later:
        run = later.resume(later.earlier_run(" s01"), ManualClock())
        run.search(Query("nerve"))
    assert (run.state.stage, run.state.draft) == (Stage.TRAINING, "draft")
    assert len(run.state.results.rows) == 2


def test_an_edited_answer_changes_no_earlier_key_but_a_blank_is_filled(admission, tiny):
    record = begin(admission).state.record
    edit = {"answer": "Other", "difficulty": 2.0}
    write_questions(tiny.questions_file, [QUESTIONS[0].model_copy(update=edit)])
    first, second, _ = with_key(tiny, record.answer_key, admission.version.questions)
    assert (first.answer, first.difficulty, second.pages) == ("Signals", 2, "3")
    assert b"Signals" not in log_of(tiny).read_bytes()


def test_the_longer_copy_counts_and_diverging_copies_are_flagged(admission, tiny, monkeypatch):
    run = begin(admission)
    older = admission.earlier_run("S1")
    copy = shutil.copy(log_of(tiny), tiny.logs_folder / "a copy.sqlite")
    run.write("here")
    (entry,) = read_roster(tiny).runs
    assert (entry.stored.length, entry.stored.diverges) == (older.length + 1, False)

    monkeypatch.setenv("ESBI_DATA_DIR", str(tiny.folder / "another machine"))
    with closing(Admission(tiny, Mode.REAL)) as other:
        other.resume(type(older)(**vars(older) | {"file": copy}), ManualClock()).write("there")
    (entry,) = read_roster(tiny).runs
    assert entry.stored.diverges
    assert entry.stored.events()[-1].data == {"text": "there"}


def test_a_second_window_on_the_same_run_halts_the_first(admission, tiny):
    first = begin(admission)
    with closing(Admission(tiny, Mode.REAL)) as other:
        other.resume(other.earlier_run("S1"), ManualClock())
    first.write("lost?")
    assert "Another window" in str(first.halt)


def test_two_people_with_one_id_are_flagged_until_linked(admission, tiny):
    first, second = begin(admission).state.record, begin(admission, "s1").state.record
    assert [entry.shares_id for entry in read_roster(tiny).runs] == [True, True]
    decide(tiny, second.id, Verdict.LINK, "Came back after lunch", first.id)
    runs = read_roster(tiny).runs
    assert len({entry.person for entry in runs}) == 1
    assert not any(entry.shares_id for entry in runs)


def test_a_damaged_log_is_named_and_the_rest_are_read(admission, tiny):
    begin(admission)
    (tiny.logs_folder / "cut.sqlite").write_bytes(log_of(tiny).read_bytes()[:9000])
    (tiny.logs_folder / "text.sqlite").write_text("not a database, but long enough to look")
    roster = read_roster(tiny)
    assert len(roster.runs) == 1
    assert [failure.file.name for failure in roster.failures] == ["cut.sqlite", "text.sqlite"]


def test_a_newer_log_is_refused_untouched(admission, tiny):
    begin(admission)
    with closing(sqlite3.connect(log_of(tiny))) as log, log:
        log.execute("INSERT INTO _sqlite_migrations VALUES (9, 'esbi-log', 'm999', '')")
    before = log_of(tiny).read_bytes()
    with pytest.raises(LogError, match="newer ESBI"):
        LogWriter(log_of(tiny))
    assert log_of(tiny).read_bytes() == before


@pytest.mark.parametrize("lock", ["BEGIN EXCLUSIVE", "BEGIN; SELECT * FROM events"])
def test_a_locked_log_halts_the_run_until_it_is_free(admission, tiny, monkeypatch, lock):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)
    run = begin(admission)
    with closing(sqlite3.connect(log_of(tiny), isolation_level=None)) as other:
        for statement in lock.split(";"):
            other.execute(statement).fetchall()
        run.write("kept")
        assert "locked by another program" in str(run.halt)
    run.resume()
    assert admission.earlier_run("S1").events()[-2].data == {"text": "kept"}


def test_a_full_disk_halts_the_run_until_there_is_room(admission):
    run = begin(admission)
    admission._log._db.execute("PRAGMA max_page_count = 1")
    run.write("long " * 1000)
    assert "disk is full" in str(run.halt)
    run.resume()
    assert admission.earlier_run("S1").events()[-2].data == {"text": "long " * 1000}


@pytest.mark.skipif(sys.platform == "win32", reason="an open log cannot be replaced there")
def test_a_run_goes_on_after_its_log_is_replaced_by_a_copy(admission, tiny):
    run = begin(admission)
    shutil.copy(log_of(tiny), tiny.folder / "copy").replace(log_of(tiny))
    run.write("kept")
    run.resume()
    assert run.halt is None
    assert {"text": "kept"} in [event.data for event in admission.earlier_run("S1").events()]


@pytest.mark.skipif(sys.platform == "win32", reason="an open log cannot be replaced there")
def test_a_run_is_not_continued_in_an_older_copy_of_its_log(admission, tiny):
    run = begin(admission)
    older = shutil.copy(log_of(tiny), tiny.folder / "copy")
    run.write("one")
    older.replace(log_of(tiny))
    run.write("two")
    run.resume()
    assert "no longer holds the earlier part" in str(run.halt)


def test_a_log_takes_a_migration_and_still_opens(admission, tiny, monkeypatch):
    begin(admission)
    monkeypatch.setitem(database.MIGRATIONS, "m999_notes", ["ALTER TABLE events ADD note TEXT"])
    with closing(Admission(tiny, Mode.REAL)) as later:
        later.resume(later.earlier_run("S1"), ManualClock()).write("after")
        assert later.earlier_run("S1").events()[-1].data == {"text": "after"}


def test_a_bug_in_reading_is_not_called_a_damaged_log(admission, monkeypatch):
    begin(admission)
    monkeypatch.setattr(reader, "Event", None)
    with pytest.raises(TypeError):
        admission.earlier_run("S1").events()


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM events",
        "DELETE FROM versions",
        "UPDATE builds SET material = 'text'",
        "UPDATE events SET kind = 'odd' WHERE seq = 0",
        "UPDATE events SET data = '{' WHERE seq = 0",
        "UPDATE runs SET blocks = 3",
    ],
)
def test_rows_that_make_no_sense_are_a_damaged_log(admission, tiny, harm):
    begin(admission)
    with closing(sqlite3.connect(log_of(tiny))) as log, log:
        log.execute(harm)
    with pytest.raises(LogError, match="damaged"):
        (stored,) = reader.read_log(log_of(tiny))
        stored.events(), stored.version(), stored.build()


def test_a_commit_is_made_to_survive_a_power_cut(tmp_path):
    with LogWriter(tmp_path / "log.sqlite") as writer, writer.transaction() as log:
        pragmas = ("synchronous", "fullfsync", "journal_mode")
        found = [log.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas]
    assert found == [3, 1, "delete"]
