import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from esbi.analysis.report import write_report
from esbi.core.errors import Cancelled, StudyError
from esbi.core.events import Mode
from esbi.core.protocol import Question
from esbi.core.tables import write_table
from esbi.log.reader import log_files
from esbi.run.admission import Admission
from esbi.run.roster import read_roster
from esbi.study.answer_keys import with_key
from esbi.study.decisions import Decision, Verdict, decide
from esbi.study.folder import Study
from esbi.study.grades import AnswerKey, read_grades, save_marks
from esbi.study.questions import write_questions
from esbi.workflows.check import check_study
from esbi.workflows.grades import Grading
from esbi.workflows.import_runs import import_logs
from esbi.workflows.pack import pack_study
from esbi.workflows.withdraw import erase_withdrawn, withdraw
from tests.analysis.driving import answering
from tests.stations import at_station, contents, holding, subjects, take_part, up_to_date
from tests.tiny import QUESTIONS, TERMS, tiny_study

SECRET = "my-own-private-words"


def copy_of(study, folder):
    return Study.open(shutil.copytree(study.folder, folder))


@pytest.fixture
def station(tiny, tmp_path):
    return pack_study(tiny, tmp_path / "station")


@pytest.fixture
def careless_sqlite(monkeypatch):
    """SQLite as most systems build it: deleted rows stay in the file."""
    connect = sqlite3.connect

    def careless(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", careless)


def test_a_pack_holds_nothing_but_what_subjects_meet(tiny, tmp_path):
    key = {"answer": "KEY-ANSWER", "pages": "KEY-PAGES", "extra": {"KEY-COLUMN": "KEY-CELL"}}
    write_questions(
        tiny.questions_file, [QUESTIONS[0].model_copy(update=key | {"difficulty": 4.0})]
    )
    with tiny.settings_file.open("a", encoding="utf-8") as file:
        file.write("# KEY-COMMENT\n")
    take_part(tiny, "S1", "KEY-DRAFT")
    pack = pack_study(tiny, tmp_path / "out")
    names = {path.name for path in pack.folder.iterdir()}
    assert names == {"study.toml", "questions.csv", "build", "packed.txt"}
    assert holding(pack.folder, "KEY-") == []
    assert Study.open(pack.folder).questions() == [QUESTIONS[0].without_key()]
    assert check_study(pack) == []


def test_a_pack_never_replaces_an_earlier_one(tiny, station):
    take_part(station, "S1")
    with pytest.raises(StudyError, match="already something here"):
        pack_study(tiny, station.folder)
    assert subjects(station) == ["S1"]


def test_a_pack_runs_without_spacy_and_its_runs_find_their_key_at_home(tiny, station):
    script = (
        "import sys; sys.modules.update(spacy=None, thinc=None)\n"
        "from esbi.study.folder import Study\n"
        "from esbi.workflows.check import check_study\n"
        "from tests.stations import take_part\n"
        "study = Study.open(sys.argv[1]); assert not check_study(study); take_part(study, 'S1')"
    )
    subprocess.run([sys.executable, "-c", script, station.folder], check=True)
    take_part(tiny, "S2")
    write_questions(tiny.questions_file, [QUESTIONS[0].model_copy(update={"answer": "Later"})])
    import_logs(tiny, [station.folder])
    away, home = sorted((e.stored for e in read_roster(tiny).runs), key=lambda s: s.record.subject)
    assert away.record.version == home.record.version
    assert with_key(tiny, away.record.answer_key, away.version().questions) == QUESTIONS


def test_importing_twice_changes_nothing(tiny, station):
    decide(station, take_part(station, "S1", "words"), Verdict.NOTE, "A fire drill")
    assert import_logs(tiny, [station.folder]).runs == {"new": 1}
    before = contents(tiny.folder)
    assert import_logs(tiny, [station.folder, tiny.folder]).runs == {"known": 2}
    assert contents(tiny.folder) == before
    assert read_roster(tiny).runs[0].notes == ["A fire drill"]


def test_the_longer_copy_wins_in_either_order(tiny, station, tmp_path):
    take_part(station, "S1", "one")
    early, other = copy_of(station, tmp_path / "early"), copy_of(tiny, tmp_path / "other")
    take_part(station, "S1", "two", resume=True)
    assert import_logs(tiny, [early.folder, station.folder]).runs == {"new": 1, "longer": 1}
    assert import_logs(other, [station.folder, early.folder]).runs == {"new": 1, "known": 1}
    for study in (tiny, other):
        (entry,) = read_roster(study).runs
        assert (entry.stored.events()[-1].data, entry.stored.diverges) == ({"text": "two"}, False)


def test_copies_that_diverge_are_both_kept_and_flagged(tiny, station, tmp_path):
    take_part(station, "S1", "one")
    twin = copy_of(station, tmp_path / "twin")
    take_part(station, "S1", "this-way", resume=True)
    take_part(twin, "S1", "that-way", resume=True)
    assert import_logs(tiny, [station.folder, twin.folder]).runs == {"new": 1, "diverging": 1}
    assert read_roster(tiny).runs[0].stored.diverges
    assert holding(tiny.folder, "this-way") and holding(tiny.folder, "that-way")
    assert import_logs(tiny, [twin.folder, station.folder]).runs == {"known": 2}


def test_two_people_with_one_id_and_one_file_name_stay_two(tiny, station, tmp_path):
    twin = copy_of(station, tmp_path / "twin")
    for study in (tiny, station, twin):
        take_part(study, "S1")
    gathered = import_logs(tiny, [station.folder, twin.folder])
    assert [entry.shares_id for entry in read_roster(tiny).runs] == [True] * 3
    assert "Two people have the id “S1”" in gathered.summary()


def test_a_damaged_or_foreign_log_is_named_and_the_rest_imported(tiny, station, tmp_path):
    take_part(station, "S1")
    (log,) = log_files(station.logs_folder)
    (station.logs_folder / "cut.sqlite").write_bytes(log.read_bytes()[:9000])
    foreign = tiny_study(tmp_path / "foreign", [Question(id="x", question="Why?")], TERMS[:2])
    take_part(foreign, "F1")
    damaged, other = import_logs(tiny, [station.folder, foreign.folder]).failures
    assert "cut.sqlite: The log is damaged" in damaged and "another study's" in other
    assert subjects(tiny) == ["S1"]


def test_a_cancelled_or_killed_import_leaves_the_old_state(tiny, station):
    take_part(station, "S1", SECRET, station="a")
    take_part(station, "S2", SECRET, station="b")

    def cancel(stage, done):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_logs(tiny, [station.folder], cancel)
    assert holding(tiny.folder, SECRET) == []
    script = (
        "import os, sys, pathlib\n"
        "from esbi.study.folder import Study\n"
        "from esbi.workflows.import_runs import import_logs\n"
        "die = lambda stage, done: done and os._exit(9)\n"
        "import_logs(Study.open(sys.argv[1]), [pathlib.Path(sys.argv[2])], die)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, tiny.folder, station.folder]).returncode == 9
    )
    assert subjects(tiny) == []
    assert import_logs(tiny, [station.folder]).runs == {"new": 2}


def test_withdrawal_leaves_no_byte_of_the_subject(tiny, careless_sqlite):
    take_part(tiny, "S1", *(f"kept {n}" for n in range(40)))
    drafts = [f"{SECRET} " * n for n in range(1, 230, 4)]
    gone = take_part(tiny, "Leaver7", *drafts)
    (log,) = log_files(tiny.logs_folder)
    kept = read_roster(tiny).runs
    kept = next(entry.stored for entry in kept if entry.stored.record.id != gone).events()
    for name in (
        "backup.bak",
        ".1234.partial.sqlite",
        "lost.sqlite-journal",
        f"{log.name}-journal",
    ):
        # A journal whose header is blank is one that SQLite has finished with.
        (log.parent / name).write_bytes(bytes(512 * ("journal" in name)) + log.read_bytes())
    decide(tiny, gone, Verdict.NOTE, SECRET)
    save_marks(tiny, "Ann", {AnswerKey(gone, "q1"): 1, AnswerKey("other", "q1"): 2})
    assert withdraw(tiny, [gone]) == []
    assert holding(tiny.folder, SECRET) == holding(tiny.folder, "Leaver7") == []
    assert holding(tiny.folder, gone) == ["runs.csv"]
    assert holding(tiny.folder, "other") != []
    assert read_roster(tiny).runs[0].stored.events() == kept


def test_a_withdrawn_run_does_not_return_with_an_old_log(tiny, station, careless_sqlite):
    gone = take_part(station, "S1", SECRET)
    import_logs(tiny, [station.folder])
    withdraw(tiny, [gone])
    take_part(station, "S2")
    assert import_logs(tiny, [station.folder]).runs == {"withdrawn": 1, "new": 1}
    assert (subjects(tiny), holding(tiny.folder, SECRET)) == (["S2"], [])
    shutil.copy(*log_files(station.logs_folder), tiny.logs_folder)
    assert erase_withdrawn(tiny) == holding(tiny.folder, SECRET) == []


def test_a_withdrawal_at_a_station_reaches_home(tiny, station):
    gone = take_part(station, "S1", SECRET)
    import_logs(tiny, [station.folder])
    withdraw(station, [gone])
    assert "“S1” withdrew at a station" in import_logs(tiny, [station.folder]).summary()
    assert holding(tiny.folder, SECRET) == []


def test_files_that_cannot_be_erased_from_are_named_and_left(tiny):
    gone = take_part(tiny, "S1", SECRET)
    (log,) = log_files(tiny.logs_folder)
    (tiny.logs_folder / "broken.sqlite").write_bytes(b"x" * 200 + log.read_bytes())
    (tiny.folder / "answers.csv").write_text(f"{gone},{SECRET}")
    write_table(tiny.folder / "answers.xlsx", ["run"], [[gone]])
    (tiny.folder / "report.html").write_text(SECRET)
    export, workbook, broken = withdraw(tiny, [gone])
    assert "answers.xlsx" in workbook
    assert "answers.csv" in export and "broken.sqlite" in broken
    assert sorted(holding(tiny.folder, SECRET)) == ["answers.csv", "broken.sqlite"]


def test_reports_and_grading_sheets_that_quote_a_withdrawn_subject_are_named(tiny):
    answering(tiny, "S1", "kept")
    Grading(tiny, "Ann").write_sheet(tiny.folder / "earlier.csv")
    write_report(tiny, tiny.folder / "earlier.html")
    gone = answering(tiny, "S2", SECRET)
    quoting = ["paper.html", "paper.json", "sheet.csv", "sheet.xlsx"]
    for name in quoting[:2]:
        write_report(tiny, tiny.folder / name)
    for name in quoting[2:]:
        Grading(tiny, "Ann").write_sheet(tiny.folder / name)
    problems = withdraw(tiny, [gone])
    assert all(name in problem for name, problem in zip(quoting, problems, strict=True))


def test_a_decision_made_again_at_a_station_reaches_home_once(tiny, station):
    run = take_part(station, "S1")
    steps = enumerate(["exclude", "include", "exclude"])
    rows = [(run, verdict, "", "Noise", f"2020-01-0{day + 1}") for day, verdict in steps]
    write_table(station.records_folder / "runs.csv", Decision._fields, rows)
    for _ in range(2):
        import_logs(tiny, [station.folder])
        (entry,) = read_roster(tiny).runs
        assert (entry.exclusion, len(entry.notes)) == ("Noise", 3)


def test_copies_that_differ_are_not_spliced_by_resuming(tiny, tmp_path):
    take_part(tiny, "S1", "begun")
    away = copy_of(tiny, tmp_path / "away")
    take_part(tiny, "S1", "here", resume=True)
    take_part(away, "S1", "there", "and", "longer", station="there", resume=True)
    import_logs(tiny, [away.folder])
    before = contents(tiny.logs_folder)
    with at_station("here"), closing(Admission(tiny, Mode.REAL)) as admission:
        run = admission.resume(admission.earlier_run("S1"))
    assert "went on differently" in str(run.halt)
    assert contents(tiny.logs_folder) == before


@pytest.mark.parametrize("folder", ["build", "logs"])
def test_a_pack_is_not_put_among_the_studys_own_files(tiny, folder):
    with pytest.raises(StudyError, match="own files"):
        pack_study(tiny, tiny.folder / folder / "lab")


def test_the_withdraw_command_asks_and_tells_people_apart(tiny, esbi):
    first, second = take_part(tiny, "S1"), take_part(tiny, "s 01")
    linked = take_part(tiny, "S9", mode=Mode.PILOT)
    decide(tiny, linked, Verdict.LINK, "Came back", first)
    unclear = esbi("withdraw", tiny.folder, "S1", "--yes", fails=True).stderr
    assert first in unclear and second in unclear
    declined = esbi("withdraw", tiny.folder, first, input="", fails=True).stderr
    assert linked in declined and second not in declined and len(subjects(tiny)) == 3
    esbi("withdraw", tiny.folder, first, input="yes\n")
    assert subjects(tiny) == ["s 01"]


def test_the_commands_pack_import_and_annotate(tiny, tmp_path, esbi):
    esbi("pack", tiny.folder, "--out", tmp_path / "away")
    take_part(Study.open(tmp_path / "away"), "S1", mode=Mode.PILOT)
    assert esbi("import", tiny.folder, tmp_path / "away").stdout == "Runs: 1 new.\n"
    assert "--reason" in esbi("runs", tiny.folder, "S1", "--exclude", fails=True).stderr
    relabel = "--relabel", "real", "--reason", "Wrong button", "--json"
    (run,) = json.loads(esbi("runs", tiny.folder, "S1", *relabel).stdout)
    assert (run["mode"], run["notes"]) == ("real", ["relabel: Wrong button"])


@pytest.fixture
def tiny(tiny):
    return up_to_date(tiny)


def test_a_station_s_grades_come_home_once_and_the_later_mark_counts(tiny, tmp_path):
    one, two = (AnswerKey(run, q) for run in [answering(tiny, "S1", *"xy")] for q in ("q1", "q2"))
    save_marks(tiny, "Ann", {one: 1, two: 1})
    other = copy_of(tiny, tmp_path / "other")
    new, gone = (AnswerKey(answering(other, subject, "x"), "q1") for subject in ("S2", "S3"))
    save_marks(other, "ann", {one: 2, two: 2, gone: 1})
    save_marks(other, "Bo", {new: 3})
    decide(tiny, gone.run, Verdict.WITHDRAW, "Asked to.")
    save_marks(tiny, "Ann", {two: 3})
    assert "Grades: 1 new mark by Bo, from other." in import_logs(tiny, [other.folder]).summary()
    assert read_grades(tiny) == {one: {"Ann": 2}, two: {"Ann": 3}, new: {"Bo": 3}}
    before = contents(tiny.records_folder)
    assert "Grades" not in import_logs(tiny, [other.folder]).summary()
    assert contents(tiny.records_folder) == before
    (other.records_folder / "grades/Cy.csv").write_text(f"run,question,grade\n{new.run},q1,7")
    assert "“7” is not a grade" in import_logs(tiny, [other.folder]).failures[0]
