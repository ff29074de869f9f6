"""A run's order of questions, which shared data show, must not give its subject's id away."""

from esbi.core.events import Mode
from esbi.core.files import resource
from esbi.run.admission import Admission
from esbi.run.plan import plan_blocks
from esbi.study.folder import Study
from esbi.workflows.build import build_study
from esbi.workflows.new import new_study
from esbi.workflows.pack import pack_study


def test_only_the_study_and_its_packs_know_a_person_s_order(tmp_path):
    sample = resource("sample")
    new_study(tmp_path / "study", sample / "book.md", questions_file=sample / "questions.csv")
    build_study(study := Study.open(tmp_path / "study"))

    def blocks(study, mode):
        return Admission(study, mode).new_record("S01", "station", "").blocks[0].questions

    ids = [question.id for question in study.questions()]
    guessed = plan_blocks(study.settings.protocol, ids, [], "S01")[0].questions
    assert blocks(study, Mode.REAL) != guessed == blocks(study, Mode.SIMULATED)
    pack_study(study, tmp_path / "pack")
    assert blocks(Study.open(tmp_path / "pack"), Mode.REAL) == blocks(study, Mode.REAL)
