"""What must hold before a subject sits down. Quick, since the window waits for it."""

import tempfile

from esbi.books.audit.signs import relevant
from esbi.books.fingerprint import is_current
from esbi.core.book import AuditFinding
from esbi.core.build import Build
from esbi.core.errors import StudyError
from esbi.core.protocol import Question
from esbi.run.messages import require_known_messages
from esbi.study.builds import load_build
from esbi.study.folder import Study


def require_current_build(study: Study) -> None:
    load_build(study)
    if not is_current(study):
        study.require_build_inputs()
        problem = "The book, the term settings or the corrections have changed since the build."
        raise StudyError(problem, f'Run `esbi build "{study.folder}"`.', study.folder)


def unaccepted_findings(study: Study) -> list[AuditFinding]:
    """None for a build from before the audit, since subjects may have met it."""
    stored = map(AuditFinding._make, load_build(study).account.get("audit", []))
    found = relevant(stored, study.settings.terms.sources)
    return [each for each in found if each.sign not in study.settings.book.accept]


def require_a_soundly_read_book(study: Study) -> None:
    """For real subjects; a pilot may look at what is wrong. A pack was checked when it was made."""
    for found in [] if study.pack_file.exists() else unaccepted_findings(study):
        if found.spoils:
            raise StudyError(str(found), "`esbi check` lists all that is in the way.")


def require_pictures(study: Study, build: Build) -> None:
    if not study.has_pictures(build.book):
        problem = "Some of the book's pictures are missing."
        raise StudyError(problem, "Build or pack the study again.", study.pictures_folder)


def require_printed_indexes(study: Study, build: Build) -> None:
    """An older build lacks them, and would show its terms in another arrangement."""
    for condition in study.settings.protocol.conditions:
        lacking = {"HUM", "AUTO"} & set(condition.sources) - set(build.printed)
        if condition.interface == "printed" and lacking:
            problem = f"The condition “{condition.name}” needs a newer build."
            raise StudyError(problem, f'Run `esbi build "{study.folder}"`.', study.folder)


def require_questions(study: Study) -> list[Question]:
    if not (questions := study.questions()):
        raise StudyError("There are no questions.", "Add some.", study.questions_file)
    return questions


def _require_writable_logs(study: Study) -> None:
    folder = study.logs_folder if study.logs_folder.exists() else study.folder
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        remedy = "Copy the study to a folder that you may write to."
        raise StudyError("Logs cannot be written here.", remedy, folder) from error


REQUIREMENTS = (
    require_current_build,
    require_questions,
    require_known_messages,
    _require_writable_logs,
)
