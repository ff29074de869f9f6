import json

DOCUMENTS = """id,title,body,codes
1,Sparrows nest,Oaks grow tall,A1
2,Oaks grow tall,Sparrows nest,P1
"""


def test_from_training_to_a_corrected_gold_file(esbi, write, tmp_path):
    documents, model, run = write("documents.csv", DOCUMENTS), tmp_path / "m", tmp_path / "run"
    hierarchy = ["--vocabulary", write("paths.txt", "A1;A\nP1;P\n")]
    esbi("coding", "train", documents, *hierarchy, "--section", "title", "--out", model)
    esbi("coding", "predict", model, documents, "--out", run)
    assert run.read_text() == "1\tA|A1\n2\tP|P1\n"

    files = [write("gold.txt", "1\tA|A1\n2\tA\n"), run, "--ids", write("ids", "1\n2\n")]
    figures = json.loads(esbi("coding", "score", *files, "--json").stdout)
    assert figures == {"tp": 2, "fp": 2, "fn": 1, "precision": 0.5, "recall": 2 / 3, "f": 4 / 7}
    table = esbi("coding", "score", *files, write("empty", ""), *hierarchy).stdout.splitlines()
    assert table[3].split() == ["run", "2", "1", "1", "0", "0.500", "1.000", "0.667"]
    assert table[4].split() == ["empty", "all", "0", "0", "3", "0.000", "0.000", "0.000"]

    sheet = tmp_path / "sheet.csv"
    esbi("coding", "review", *files, "--documents", documents, "--out", sheet)
    drawn = sheet.read_text("utf-8")
    write(sheet.name, drawn.replace("2,P1,,", "2,P1,,yes").replace("2,A,,", "2,A,,no"))
    result = esbi("coding", "correct", *files, *hierarchy, "--verdicts", sheet, "--json")
    (report,) = json.loads(result.stdout)
    assert (report["before"], report["after"]["f"]) == (figures, 1)
    assert (tmp_path / "gold.corrected.txt").read_text() == "1\tA|A1\n2\tP1|P\n"


def test_an_input_is_not_overwritten(esbi, write):
    documents = write("documents.csv", DOCUMENTS)
    result = esbi("coding", "train", documents, "--out", documents, fails=True)
    assert "would be overwritten" in result.stderr
    assert documents.read_text() == DOCUMENTS
