import io
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from esbi.analysis.dictionary import TABLES
from esbi.analysis.selection import Filters
from esbi.analysis.sharing.masking import Mask
from esbi.core.errors import StudyError
from esbi.core.tables import read_table, write_table
from esbi.run.roster import read_roster
from esbi.workflows.share import share, write_typed
from esbi.workflows.withdraw import withdraw
from tests.analysis.driving import command, report, tables
from tests.publishing.studies import take_part, three_interfaces
from tests.tiny import PAGES

EVERYONE = Filters(include=["excluded", "training"])
SHEET = dict.fromkeys(("id", "text"), ())


def everything_in(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return "\n".join(f"{path.name}\n{path.read_text('utf-8')}" for path in files)


def table(folder, name):
    path = folder / "data" / f"description-{name}_data.csv"
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def secrets_of(study):
    records = [entry.stored.record for entry in read_roster(study).runs]
    sentences = [sentence for page in PAGES for sentence in page.rstrip(".").split(". ")]
    names = ["Zelda", "Quist", "Gradwell", "stationQX", "PROLIFIC", "5550199887", "oxigen"]
    return [*names, *sentences, *(r.id for r in records), records[0].started[:10]]


def test_no_planted_name_id_date_or_sentence_is_shared(finished, tmp_path):
    share(finished, tmp_path / "out", EVERYONE)
    shared = everything_in(tmp_path / "out")
    assert [each for each in secrets_of(finished) if each.lower() in shared.lower()] == []
    assert not re.search(r"\d\d:\d\d|\d{4}-\d\d-\d\d", shared)
    # The search is able to find them: an export has them.
    command("export", finished.folder, "--out", tmp_path / "export", "--include", "excluded")
    exported = everything_in(tmp_path / "export")
    assert all(each in exported for each in ("Zelda", "Gradwell", "oxigen", PAGES[0], "5550199887"))


def test_the_tables_are_whole_and_still_join(finished, tmp_path):
    share(finished, out := tmp_path / "out", EVERYONE)
    exported = tables(finished, include=EVERYONE.include)
    assert {n: len(table(out, n.replace("_", ""))) for n in TABLES} == {
        name: len(rows) for name, rows in exported.items()
    }
    runs, answers = table(out, "runs"), table(out, "answers")
    assert set(answers["run"]) == set(runs["run"]) >= set(table(out, "attempts")["run"])
    assert set(table(out, "ratings")["person"]) == set(runs["person"])
    assert sorted(runs["exclusion"])[-2:] == ["", "By the experimenter."]
    assert list(runs["seconds"].astype(float)) != list(exported["runs"]["seconds"])
    assert {"Index\nSearch", "Yes", "5"} < set(table(out, "questionnaires")["response"])
    assert "nerve cell" in set(table(out, "clicks")["text"])
    share(finished, tmp_path / "again")
    assert set(table(tmp_path / "again", "runs")["run"]).isdisjoint(runs["run"])


def test_it_is_psych_ds(finished, tmp_path):
    command("share", finished.folder, "--out", out := tmp_path / "out")
    description = json.loads((out / "dataset_description.json").read_text("utf-8"))
    assert description["@type"] == "Dataset" and "schema.org" in description["@context"]
    assert description["name"] == "A Tiny Book" and "12 real runs" in description["description"]
    columns = set()
    for path in (out / "data").iterdir():
        assert re.fullmatch(r"[a-z]+-[A-Za-z0-9]+_data\.csv", path.name)
        columns.update(path.read_text("utf-8").partition("\n")[0].split(","))
    assert sorted(each["name"] for each in description["variableMeasured"]) == sorted(columns)
    assert set(pd.read_csv(out / "dictionary.csv")["column"]) == columns
    protocol = json.loads((out / "protocol.json").read_text("utf-8"))
    assert protocol["plan"]["outcome"] == "seconds_to_correct"
    assert protocol["versions"][0]["protocol"]["messages"]["give_up"] == "Give up"


def test_a_new_column_of_text_is_not_shared_until_it_is_named():
    runs = TABLES["runs"]
    added = runs._replace(columns=[*runs.columns, runs.columns[0]._replace(name="address")])
    assert "address" not in Mask([], {}).schema("runs", added).names


def test_dates_and_the_book_only_on_request(finished, tmp_path):
    command("share", finished.folder, "--out", tmp_path / "out", "--include", "Dates, book-text")
    assert "A nerve cell carries signals." in set(table(tmp_path / "out", "contexts")["sentence"])
    assert table(tmp_path / "out", "runs")["started"].str.match(r"\d{4}-").all()
    assert "Zelda" not in everything_in(tmp_path / "out")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_typed_text_is_shared_only_as_the_sheet_has_it(tmp_path, suffix):
    study = three_interfaces(tmp_path / "study")
    take_part(study, 1)
    command("typed", study.folder, "--out", sheet := tmp_path / f"typed.{suffix}")
    rows = {row["text"]: row["id"] for row in read_table(sheet, SHEET, ["id"]).rows}
    assert {"Zelda Quist", "5550199887", "Quist", "nerve", PAGES[0]} <= set(rows)
    assert "Yes" not in rows
    edited = [(rows["nerve"], "nerve"), (rows["Zelda Quist"], "[a name]"), (rows["Quist"], "")]
    write_table(sheet, ["id", "text"], edited)
    said = command("share", study.folder, "--out", out := tmp_path / "out", "--typed", sheet)
    assert set(table(out, "searches")["text"]) == set(table(out, "textsearches")["text"])
    assert set(table(out, "searches")["text"]) == {"", "nerve"}
    assert "[a name]" in set(table(out, "questionnaires")["response"])
    assert not re.search("Zelda|Quist|55501", everything_in(out))
    assert f"{len(rows) - 2} texts that subjects typed, which the sheet lacks" in said
    with pytest.raises(StudyError, match="may hold your edits"):
        write_typed(study, sheet)


def test_a_withdrawal_finds_the_sheet(tmp_path):
    study = three_interfaces(tmp_path)
    run = take_part(study, 1)
    write_typed(study, tmp_path / "typed.csv")
    assert "typed.csv" in " ".join(withdraw(study, [run]))


def test_refusals_leave_nothing_behind(finished, tiny, tmp_path):
    (used := tmp_path / "place" / "used").mkdir(parents=True)
    (used / "mine.txt").write_text("mine")
    for study, out, filters, problem in (
        (finished, used, None, "already something here"),
        (finished, finished.logs_folder / "out", None, "own files"),
        (finished, used.with_name("a"), Filters(include=["typed"]), "after you have read it"),
        (finished, used.with_name("a"), Filters(include=["names"]), "not known"),
        (tiny, used.with_name("a"), None, "no runs"),
    ):
        with pytest.raises(StudyError, match=problem):
            share(study, out, filters)
    assert [path.name for path in used.parent.rglob("*")] == ["used", "mine.txt"]


def refit(study, tmp_path, program, script, **filters):
    share(study, tmp_path / "made", Filters(**filters))
    alone = shutil.move(tmp_path / "made", tmp_path / "on its own")
    printed = subprocess.run([program, alone / script], capture_output=True, encoding="utf-8")
    assert printed.returncode == 0, printed.stderr
    return pd.read_csv(io.StringIO(printed.stdout), keep_default_na=False)


def in_r():
    if not shutil.which("Rscript"):
        pytest.skip("needs R with glmmTMB and lme4")
    return "Rscript", "refit.R"


SCRIPTS = pytest.mark.parametrize(
    "script", [in_r, lambda: (sys.executable, "refit.py")], ids=["R", "Python"]
)


def assert_agreement(found, exact):
    """R's estimates lie within a tenth of the report's margin, and its margins are like it."""
    margin = (found["high"] - found["low"]) / 2
    assert (abs(found["refit"] - found["estimate"]) < margin * (0.005 if exact else 0.1)).all()
    ratio = (found["refit_high"] - found["refit_low"]) / 2 / margin
    assert ratio.between(*((0.995, 1.005) if exact else (0.75, 1.02))).all()


@SCRIPTS
def test_the_scripts_refit_the_comparisons(finished, tmp_path, script):
    found = refit(finished, tmp_path, *script())
    assert {"correct", "seconds_to_correct", "gave_up", "after_block.ease"} < set(found["outcome"])
    assert_agreement(found, script is not in_r)
    (test,) = report(finished)[0]["primary"]["tests"]
    results = pd.read_csv(tmp_path / "on its own" / "results.csv", keep_default_na=False)
    assert list(results[results["primary"]]["estimate"].abs()) == [approx(abs(test["estimate"]))]


@SCRIPTS
def test_the_scripts_refit_the_preference(preferring, tmp_path, script):
    found = refit(preferring, tmp_path, *script(), include=["simulated"])
    odds = report(preferring, include=["simulated"])[0]["preference"]
    pairs = found["first"] + ":" + found["second"]
    assert list(found["estimate"]) == approx([odds[pair]["odds"] for pair in pairs], 1e-3)
    assert "HUM:HS" in set(pairs)
    assert_agreement(np.log(found.iloc[:, 3:]), script is not in_r)
