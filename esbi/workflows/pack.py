"""A copy of a study for another station: all that subjects meet, and nothing else."""

import shutil
from pathlib import Path

from esbi.analysis.plan.frozen import rules_in_force
from esbi.core.files import write_text
from esbi.run.readiness import require_a_soundly_read_book, require_current_build, require_questions
from esbi.run.roster import read_roster
from esbi.study.answer_keys import record_key
from esbi.study.book_settings import BookSettings
from esbi.study.builds import load_build, publish
from esbi.study.folder import Study
from esbi.study.plan_settings import PlanSettings
from esbi.study.questions import write_questions
from esbi.study.settings import QuestionSettings, Settings
from esbi.study.term_settings import TermSettings
from esbi.workflows.new_folder import new_folder

_AT_HOME = "(not in a station's copy)"


def pack_study(study: Study, out: Path) -> Study:
    """`out` is a new or empty folder. It is no study until all is there."""
    require_current_build(study)
    require_a_soundly_read_book(study)
    questions, built = require_questions(study), load_build(study)
    settings = _for_station(study)
    with new_folder(study, out, "An earlier pack may hold logs: import them first.") as aside:
        # Written afresh, since the experimenter's comments may give answers away.
        pack = Study(aside, settings).saved_with(settings)
        write_questions(pack.questions_file, [question.without_key() for question in questions])
        publish(pack, built.build, {}, "")
        for name in built.build.book.layout.files:
            if (study.pictures_folder / name).is_file():
                pack.pictures_folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(study.pictures_folder / name, pack.pictures_folder / name)
        write_text(pack.pack_file, record_key(study, questions))
    return Study(out.resolve(), settings)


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
        # A server refills the places that these free. The rest could tell what is hoped for.
        plan=PlanSettings(exclude=rules_in_force(study, read_roster(study).runs)),
    )
