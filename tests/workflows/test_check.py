import pytest

from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.study.questions import write_questions
from esbi.workflows.check import check_study


def edit_first_question(study, **changes):
    first, *rest = study.questions()
    write_questions(study.questions_file, [first.model_copy(update=changes), *rest])
    return first.id


def test_the_sample_has_nothing_to_warn_of(built_sample):
    assert check_study(built_sample) == []


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"answer": "Zebras gallop over savannahs"}, "cover only 0%"),
        ({"pages": "3, 999"}, "no page “999”"),
        ({"answer": ""}, "No reference answer"),
    ],
)
def test_a_doubtful_answer_key_is_a_warning(sample, changes, warning):
    question_id = edit_first_question(sample, **changes)
    (finding,) = check_study(sample)
    assert not finding.blocks
    assert warning in finding.message
    assert question_id in finding.message


def test_no_questions_blocks_a_run(sample):
    write_questions(sample.questions_file, [])
    assert [finding.blocks for finding in check_study(sample)] == [True]


def test_a_change_after_real_runs_is_a_warning_and_this_stations_damaged_log_blocks(sample):
    admission = Admission(sample, Mode.REAL)
    admission.start("S1")
    admission.close()
    edit_first_question(sample, question="Reworded?")
    (finding,) = check_study(sample)
    assert "analysed together with those. s01 was reworded" in finding.message
    next(sample.logs_folder.iterdir()).write_text("damaged " * 100)
    assert [finding.blocks for finding in check_study(sample)] == [True]
