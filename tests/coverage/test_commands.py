import json

import pytest


@pytest.fixture
def run(esbi, tmp_path):
    files = {
        "reference.txt": "Salt worsens hypertension.",
        "text.txt": "Salt and high blood pressure",
        "empty.txt": "",
        "ills.csv": "id,label,synonyms\n1,hypertension,high blood pressure",
        "cycle.csv": "id,parents\na,b\nb,a",
        "corpus.jsonl": '{"reference": "salt water", "sources": ["Salt water."], "text": "salt"}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda line, **options: esbi("coverage", *line.split(), cwd=tmp_path, **options)


def test_score(run):
    assert run("score reference.txt text.txt").stdout.split()[:2] == ["Terms", "0.333"]
    scores = json.loads(run("score reference.txt text.txt --vocabulary ills.csv --json").stdout)
    assert (scores["term"], scores["term_concept"], scores["concept"]) == (1 / 3, 2 / 3, 1)
    assert json.loads(run("score reference.txt empty.txt --json").stdout)["term"] == 0


def test_table(run):
    kinds = json.loads(run("table corpus.jsonl --json").stdout)["kinds"]
    means = {name: kind["term"]["mean"] for name, kind in kinds.items()}
    assert means == {"full": 1, "text": 0.5, "ideal": 1, "random": 1}


def test_refusals(run):
    assert "empty.txt: The reference is empty" in run("score empty.txt text.txt", fails=True).stderr
    refusal = run("score reference.txt text.txt --vocabulary cycle.csv", fails=True)
    assert "cycle.csv: The hierarchy has a cycle" in refusal.stderr
