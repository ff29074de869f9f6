import pytest

from esbi.coding.files import read_annotations
from esbi.coding.review import correct, draw_sample, read_verdicts, save_corrected, write_sheet
from esbi.coding.scoring import Comparison
from esbi.core.errors import DataError
from esbi.core.tables import read_table

GOLD = {"1": ["A", "A1", "A1.1"], "2": ["P"], "unscored": ["P"]}
RUN = {"1": ["A"], "2": ["P"], "3": ["P", "P1"]}
COMPARISON = Comparison(["1", "2", "3"], GOLD, {"run": RUN}, [])


def corrected(write, rows, vocabulary):
    sheet = write("sheet.csv", f"ID;Code;Applies (yes/no)\n{rows}")
    return correct(GOLD, read_verdicts(sheet, COMPARISON), vocabulary, sheet)


def test_the_sample_is_seeded_balanced_and_mixed():
    ids = [str(number) for number in range(90)]
    gold = {id: ["A", "missed"] for id in ids[:30]}
    run = {id: ["A"] for id in ids[:60]}
    comparison = Comparison(ids, gold, {"run": run}, [])
    sample = draw_sample(comparison, 10, seed=1)
    assert sample == draw_sample(comparison, 10, seed=1) != draw_sample(comparison, 10, seed=2)
    codes = [code for _, code in sample]
    assert sorted(codes) == ["A"] * 10 + ["missed"] * 10
    assert len(set(codes[:10])) == 2
    assert all((code == "A") == (id not in gold) and id in run for id, code in sample)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_the_sheet_shows_label_and_text_and_is_never_overwritten(tmp_path, vocabulary, name):
    sample, path = draw_sample(COMPARISON, 25, 0), tmp_path / name
    write_sheet(path, sample, {"1": "=1+1", "3": "Oaks"}, vocabulary)
    rows = read_table(path, {"id": ()}, ["id"]).rows
    assert {(row["id"], row["label"], row["text"]) for row in rows} == {
        ("1", "Birds", "=1+1"),
        ("1", "Owls", "=1+1"),
        ("3", "Plants", "Oaks"),
        ("3", "Trees", "Oaks"),
    }
    with pytest.raises(DataError, match="No row has a verdict"):
        read_verdicts(path, COMPARISON)
    with pytest.raises(DataError, match="may hold verdicts"):
        write_sheet(path, sample, None, None)


def test_verdicts_follow_the_hierarchy(write, vocabulary):
    result = corrected(write, "1;A1;No\n1;A1.1;\n3;p1; YES\n", vocabulary)
    assert result == ({"1": ["A"], "2": ["P"], "3": ["P1", "P"], "unscored": ["P"]}, 2, 2)


def test_verdicts_that_side_with_the_gold_change_nothing(write, vocabulary):
    assert corrected(write, "1;A1;y\n3;P;n\n", vocabulary) == (GOLD, 0, 0)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("3;P;no\n3;P1;yes\n", "line 3: “P1” applies, yet line 2 denies “P”"),
        ("3;P;no\n3;P;yes\n", "line 2 denies “P”"),
        ("3;P;wrong\n", "line 2: “wrong” is not a verdict"),
        ("9;P;yes\n", "“9” is not among the ids"),
        ("3;A2;yes\n", "Neither the gold file nor a run"),
    ],
)
def test_faulty_verdicts_are_refused(write, vocabulary, rows, message):
    with pytest.raises(DataError, match=message):
        corrected(write, rows, vocabulary)


def test_neither_the_original_nor_an_earlier_correction_is_replaced(write):
    gold = write("gold.txt", "1\tA\n")
    path = save_corrected({"1": ["P"]}, gold)
    assert path == gold.with_name("gold.corrected.txt") == save_corrected({"1": ["P"]}, gold)
    for target in (gold, path):
        with pytest.raises(DataError, match="exists"):
            save_corrected({"1": []}, gold, target)
    assert (read_annotations(gold), read_annotations(path)) == ({"1": ["A"]}, {"1": ["P"]})
