"""Erasing a subject, so that their text is in none of the study's files."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from esbi.core.errors import EsbiError, LogError, StudyError, explain
from esbi.log.database import connect, explaining
from esbi.log.reader import LOG_SUFFIX
from esbi.run.roster import read_roster
from esbi.study.answer_keys import recorded_question_ids
from esbi.study.decisions import Verdict, decide, decision_files, erase_decisions, read_decisions
from esbi.study.folder import Study
from esbi.study.grades import AnswerKey, forget_run
from esbi.workflows.file_search import ids_in

STAGING_FOLDER = ".importing"
ELSEWHERE = "Stations, backups, and sheets and exports elsewhere keep their copies: erase those."

_SQLITE_HEADER = b"SQLite format 3\0"
_JOURNALS = ("-journal", "-wal")


def withdrawn_runs(study: Study) -> set[str]:
    return {run_id for ids in read_roster(study).withdrawn.values() for run_id in ids}


def withdraw(study: Study, run_ids: Collection[str]) -> list[str]:
    """Erase the runs. Returns a message for each file that still holds something of them."""
    # Recorded first: from here on the runs are out of every list, and a kill is made good later.
    for run_id in run_ids:
        record_withdrawal(study, run_id)
    return erase_withdrawn(study)


def record_withdrawal(study: Study, run_id: str) -> None:
    decide(study, run_id, Verdict.WITHDRAW, "The subject withdrew.")
    # The studio's own report may quote the subject, and takes one click to make again.
    (study.folder / "report.html").unlink(missing_ok=True)


def erase_withdrawn(study: Study) -> list[str]:
    """Erase what is left of withdrawn runs, as in an old log that was copied in by hand."""
    if not any(decision.verdict is Verdict.WITHDRAW for decision in read_decisions(study)):
        return []
    withdrawn = read_roster(study).withdrawn
    run_ids = {run_id for ids in withdrawn.values() for run_id in ids}
    # Before the logs, without which nothing says which run a subject's id stood for.
    erase_decisions(study, withdrawn)
    decisions = decision_files(study)
    problems = []
    try:
        asked = recorded_question_ids(study)
    except (EsbiError, OSError) as error:
        asked, problems = set(), [f"Grading sheets were not checked. {explain(error)}"]
    answer_ids = [AnswerKey(run, question).blind_id for run in run_ids for question in asked]
    # Named apart, as either may be a link to a share, which a walk of the study would not follow.
    folders = study.folder, study.logs_folder, study.records_folder
    visitors = study.records_folder / "visitors"
    with rearranging_logs(study):
        # A log sorts before its journal, which opening the log plays back and removes.
        for path in sorted({path for folder in folders for path in folder.rglob("*")}):
            if path.is_relative_to(study.build_folder) or path in decisions:
                continue
            try:
                if path.parent == visitors and path.name.startswith(tuple(run_ids)):
                    path.unlink()
                elif not path.is_file():
                    continue
                elif held := ids_in(path, run_ids):
                    _erase(study, path, sorted(held))
                elif not _is_database(path) and ids_in(path, answer_ids):
                    problem = "This grading sheet has a withdrawn subject's answers."
                    raise StudyError(problem, "Import its grades, then delete it.", path)
            except (EsbiError, OSError) as error:
                problems.append(f"Not erased from {explain(error)}")
    return problems


@contextmanager
def rearranging_logs(study: Study) -> Iterator[None]:
    """One import or withdrawal at a time. Clears away what a killed import left."""
    study.logs_folder.mkdir(exist_ok=True)
    with FileLock(study.logs_folder / ".lock"):
        shutil.rmtree(study.folder / STAGING_FOLDER, ignore_errors=True)
        yield


def _erase(study: Study, path: Path, run_ids: list[str]) -> None:
    log = path.with_name(path.name.rpartition("-")[0]) if path.name.endswith(_JOURNALS) else path
    half_written = path.name.startswith(".") and ".partial" in path.name
    if half_written or not log.exists():
        path.unlink()
    elif _is_database(log):
        _erase_from_log(log, run_ids)
    elif path.is_relative_to(study.records_folder):
        for run_id in run_ids:
            forget_run(study, run_id)
    if ids_in(path, run_ids):
        raise StudyError("ESBI does not edit this file.", "Delete it, or make it again.", path)


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER or path.suffix == LOG_SUFFIX


def _erase_from_log(path: Path, run_ids: list[str]) -> None:
    """In place, since a subject's window may have the file open."""
    rows = [(run_id,) for run_id in run_ids]
    try:
        with explaining(path), closing(connect(path, writing=True)) as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA temp_store = MEMORY")
            with db:
                db.executemany("DELETE FROM events WHERE run = ?", rows)
                db.executemany("DELETE FROM runs WHERE id = ?", rows)
            # Rows that moved while secure_delete was off have left copies in unused space.
            db.execute("VACUUM")
    except LogError as error:
        remedy = "Mend that and withdraw again, or delete the file if it is only a copy."
        raise LogError(error.problem, remedy, path) from error
