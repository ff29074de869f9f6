"""A copy of a study for another station: all that subjects meet, and nothing else."""

import secrets
import shutil
from pathlib import Path

from esbi.core.errors import StudyError
from esbi.core.files import write_text
from esbi.run.readiness import require_a_soundly_read_book, require_current_build, require_questions
from esbi.study.answer_keys import record_key
from esbi.study.book_settings import BookSettings
from esbi.study.builds import load_build, publish
from esbi.study.folder import Study
from esbi.study.questions import write_questions
from esbi.study.settings import QuestionSettings, Settings
from esbi.study.term_settings import TermSettings

_AT_HOME = "(not in a station's copy)"


def pack_study(study: Study, out: Path) -> Study:
    """`out` is a new or empty folder. It appears whole or not at all."""
    require_current_build(study)
    require_a_soundly_read_book(study)
    questions, built = require_questions(study), load_build(study)
    out = out.resolve()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        remedy = "Choose a new folder. An earlier pack may hold logs: import them first."
        raise StudyError("There is already something here.", remedy, out)
    # A station's logs in build/ would be deleted with it, and in logs/ count without an import.
    if any(out.is_relative_to(own.resolve()) for own in (study.build_folder, study.logs_folder)):
        raise StudyError("This is among the study's own files.", "Choose another folder.", out)
    aside = out.with_name(f".{secrets.token_hex(4)}.partial")
    settings = _for_station(study)
    try:
        # Written afresh, since the experimenter's comments may give answers away.
        pack = Study(aside, settings).saved_with(settings)
        write_questions(pack.questions_file, [question.without_key() for question in questions])
        publish(pack, built.build, {}, "")
        for name in built.build.book.layout.files:
            if (study.pictures_folder / name).is_file():
                pack.pictures_folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(study.pictures_folder / name, pack.pictures_folder / name)
        write_text(pack.pack_file, record_key(study, questions))
        if out.exists():
            out.rmdir()
        aside.rename(out)
    finally:
        shutil.rmtree(aside, ignore_errors=True)
    return Study(out, settings)


def _for_station(study: Study) -> Settings:
    """Without paths, which may hold a user's name."""
    terms = study.settings.terms
    return Settings(
        title=study.title,
        book=BookSettings(file=_AT_HOME),
        terms=TermSettings(
            sources=terms.sources,
            contexts=terms.contexts,
            lists=dict.fromkeys(terms.lists, _AT_HOME),
        ),
        questions=QuestionSettings(order_key=study.settings.questions.order_key),
        protocol=study.settings.protocol,
        web=study.settings.web,
        analysis=study.settings.analysis,
    )
