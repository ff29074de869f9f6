"""A misread book stops the check until it is mended or accepted."""

import json

import pytest

from esbi.books.fingerprint import book_digest
from esbi.books.reading import read_index
from esbi.core.errors import StudyError
from esbi.core.protocol import Question
from esbi.study.folder import Study
from esbi.study.questions import write_questions
from esbi.workflows.build import build_study
from esbi.workflows.check import check_study
from esbi.workflows.new import new_study
from tests.books.helpers import PROSE
from tests.books.test_index_kinds import WORDS


def misread_study(folder):
    """Its index has a title that ESBI does not know."""
    pages = [f"[Pg {n}] The {word.lower()} is here. {PROSE}" for n, word in enumerate(WORDS, 1)]
    index = "\n".join(f"{word}, {n}" for n, word in enumerate(WORDS, 1))
    (folder / "marsh.txt").write_text("\n\n".join([*pages, "Hakemisto", index]))
    study = new_study(folder / "study", folder / "marsh.txt")
    write_questions(study.questions_file, [Question(id="q", question="Who feeds on the mud?")])
    build_study(study)
    return study


@pytest.fixture
def study(tmp_path):
    return misread_study(tmp_path)


def with_setting(study, line):
    text = study.settings_file.read_text("utf-8")
    study.settings_file.write_text(text.replace("[book]\n", f"[book]\n{line}\n"), "utf-8")
    return Study.open(study.folder)


def problems(study):
    return [finding.message for finding in check_study(study) if finding.blocks]


def test_accepting_needs_no_new_build(study):
    (problem,) = problems(study)
    assert "looks like an index" in problem
    assert '"index-in-text"' in problem
    accepting = with_setting(study, 'accept = ["index-in-text"]')
    assert (problems(accepting), book_digest(accepting)) == ([], book_digest(study))


def test_mending_takes_the_index_out_of_the_text(study, esbi):
    study = with_setting(study, 'index_starts = "Hakemisto"\nbody_starts = 2')
    assert "changed since the build" in problems(study)[0]
    assert build_study(study).account["entries"] == len(WORDS)
    assert problems(study) == []
    pages = json.loads(esbi("text", study.folder, "--json").stdout)
    last = {"page": "15", "text": f"The tide is here. {PROSE}", "figures": 0, "tables": 0}
    assert (pages[0]["page"], pages[-1]) == ("2", last)


def test_a_place_that_the_book_lacks_is_named_by_its_line(study):
    with pytest.raises(StudyError, match=r"study\.toml, line 5: “book\.index_starts” is “Nowhere”"):
        build_study(with_setting(study, 'index_starts = "Nowhere"'))


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "out.xlsx", "out.txt"])
def test_an_index_that_is_written_out_is_read_again(tmp_path, esbi, name):
    source = tmp_path / "index.txt"
    source.write_text('Index\n\nErdős, 4-6\n  "number" of, 7\nMud, see Erdős\n', "utf-8")
    assert esbi("read-index", source, "--out", tmp_path / name).stdout == ""
    assert read_index(tmp_path / name) == read_index(source)


def test_neither_a_real_run_nor_a_pack_gets_past_the_audit(esbi, study, tmp_path):
    (problem,) = problems(study)
    for command in (["run", study.folder], ["pack", study.folder, "--out", tmp_path / "pack"]):
        assert problem[:40] in esbi(*command, fails=True).stderr
    accepting = with_setting(study, 'accept = ["index-in-text"]')
    esbi("pack", accepting.folder, "--out", tmp_path / "pack")
    assert problems(Study.open(tmp_path / "pack")) == []
