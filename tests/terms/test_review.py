import json

import openpyxl
import pytest
from typer.testing import CliRunner

from esbi.cli.main import app
from esbi.core.errors import DataError
from esbi.core.tables import read_table
from esbi.core.words import words
from esbi.study.builds import load_build
from esbi.study.corrections import Correction, read_corrections
from esbi.workflows.build import build_study
from esbi.workflows.review import export_review, import_review, waiting_entries
from tests.doubtful import doubtful_study


@pytest.fixture
def study(tmp_path):
    return doubtful_study(tmp_path / "study")


def listed(study):
    printed = CliRunner().invoke(app, ["terms", str(study.folder), "--json"]).stdout
    return {row["term"]: row for row in json.loads(printed)}


def test_the_queue_has_the_least_sure_first_each_with_its_sentence_and_wordings(study):
    queue, terms = waiting_entries(study), listed(study)
    assert len(queue) >= 3
    assert [doubt.confidence for doubt in queue] == sorted(doubt.confidence for doubt in queue)
    for doubt in queue:
        assert 1 < len(set(doubt.wordings)) == len(doubt.wordings) <= 5
        assert set(words(doubt.entry)) & set(words(doubt.sentence))
        assert terms[doubt.wordings[0]]["entries"] == [doubt.entry]
    assert {text for text, row in terms.items() if row["review"]} == {d.wordings[0] for d in queue}
    assert terms["law of advantage"]["entries"] == ["Advantage, law of"]
    build = load_build(study).build
    assert {build.terms[n].text for n in build.unreviewed} == {d.wordings[0] for d in queue}


def test_a_sheet_goes_out_and_its_choices_come_back(study, tmp_path):
    first, second, third, *rest = waiting_entries(study)
    sheet, own = tmp_path / "review.xlsx", f"more about {third.entry.split(':')[0].lower()}"
    assert export_review(study, sheet) == 3 + len(rest)
    workbook = openpyxl.load_workbook(sheet)
    for line, choice in enumerate([2, "OK", own], 2):
        workbook.active.cell(line, 2, choice)
    workbook.save(sheet)
    with pytest.raises(DataError, match="choices that the study lacks"):
        export_review(study, sheet)
    assert import_review(study, sheet)[:2] == (3, len(rest))
    build_study(study)
    terms = {text.lower(): row for text, row in listed(study).items()}
    for doubt, wording in ((first, first.wordings[1]), (second, second.wordings[0]), (third, own)):
        row = terms[wording.lower()]
        assert (row["entries"], row["review"]) == ([doubt.entry], False)
    assert waiting_entries(study) == rest
    assert import_review(study, sheet).wordings == len(read_corrections(study.records_folder)) == 3


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{entry};7", "no wording"),
        ("{entry};unsure", "no wording"),
        ("{entry};" + "{entry} " * 40, "200 characters"),
        ("Zebra: stripes;1", "no entry"),
    ],
)
def test_one_faulty_choice_stops_the_whole_sheet(study, tmp_path, row, message):
    first, second, *_ = waiting_entries(study)
    rows = f"Entry;Choice;Wording 1\n{first.entry};1;{first.wordings[0]}\n{row};\n"
    (tmp_path / "sheet.csv").write_text(rows.format(entry=second.entry))
    with pytest.raises(DataError, match=message) as error:
        import_review(study, tmp_path / "sheet.csv")
    assert error.value.line == 3 and not read_corrections(study.records_folder)


def test_the_command_lists_writes_and_reads(study, tmp_path):
    def esbi(*arguments):
        return CliRunner().invoke(app, ["review", str(study.folder), *map(str, arguments)]).stdout

    first, sheet = waiting_entries(study)[0], tmp_path / "review.csv"
    assert esbi().startswith(f"{first.entry}\t{first.wordings[0]}\n")
    esbi("--out", sheet)
    assert read_table(sheet, {"sentence": []}, ["sentence"]).rows[0]["sentence"] == first.sentence
    sheet.write_text(sheet.read_text("utf-8").replace(",,", ",1,", 1), "utf-8")
    esbi("--import", sheet)
    assert read_corrections(study.records_folder) == [
        Correction("reword", first.entry, first.wordings[0])
    ]


def test_a_build_from_before_the_model_has_a_queue_too(study):
    file = load_build(study).folder / "account.json"
    account = json.loads(file.read_bytes())
    for finding in account["findings"]:
        del finding["confidence"], finding["others"], finding["place"]
    file.write_text(json.dumps(account))
    queue = waiting_entries(study)
    assert queue and all(len(d.wordings) == 1 and d.confidence is None for d in queue)
    assert listed(study)[queue[0].wordings[0]]["review"]
