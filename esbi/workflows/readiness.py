"""What must hold before a subject sits down. Quick, since the window waits for it."""

from esbi.core.errors import StudyError
from esbi.core.protocol import Question
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.workflows.inputs import is_current


def require_current_build(study: Study) -> None:
    load_build(study)
    if not is_current(study):
        study.require_build_inputs()
        problem = "The book, the term settings or the corrections have changed since the build."
        raise StudyError(problem, f'Run `esbi build "{study.folder}"`.', study.folder)


def require_questions(study: Study) -> list[Question]:
    if not (questions := study.questions()):
        raise StudyError("There are no questions.", "Add some.", study.questions_file)
    return questions
