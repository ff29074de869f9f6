import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from esbi.coding.files import read_annotations, read_ids, write_annotations
from esbi.coding.scoring import Comparison, Score, score, score_by_level
from esbi.core.errors import DataError

CODES = ["A", "A1", "A1.1", "P", "P1", "X9"]
IDS = ["1", "2", "3", "4"]
annotations = st.dictionaries(st.sampled_from(IDS), st.lists(st.sampled_from(CODES), unique=True))


@given(annotations, annotations)
def test_scores_are_scikit_learns_and_the_levels_add_up(vocabulary, gold, run):
    ids = IDS[:3]
    marks = MultiLabelBinarizer(classes=CODES).fit([])
    tables = (marks.transform([coded.get(id, []) for id in ids]) for coded in (gold, run))
    expected = precision_recall_fscore_support(*tables, average="micro", zero_division=0)[:3]
    ours = score(gold, run, ids)
    assert (ours.precision, ours.recall, ours.f) == pytest.approx(expected)
    levels = score_by_level(gold, run, ids, vocabulary).values()
    assert Score(*map(sum, zip(*levels, strict=True))) == ours


def test_levels_count_from_the_top_and_unknown_codes_come_last(vocabulary):
    levels = score_by_level({"1": ["A", "A1"]}, {"1": ["X9", "A", "A1.1"]}, ["1"], vocabulary)
    assert list(levels.items()) == [
        (1, (1, 0, 0)),
        (2, (0, 0, 1)),
        (3, (0, 1, 0)),
        (None, (0, 1, 0)),
    ]


@pytest.mark.parametrize(
    ("run", "counts"), [("baseline-de", (413, 48, 370)), ("ensemble", (641, 220, 142))]
)
def test_the_shared_tasks_runs_score_as_officially(shared, run, counts):
    folder = shared / "corpora" / "clef2019-nts-icd"
    runs = [folder / "predictions" / f"{run}_preds_test.txt"]
    read = Comparison.read(folder / "anns_test.txt", runs, folder / "ids_test.txt", None)
    assert score(read.gold, read.runs[runs[0].name], read.ids) == counts


@pytest.mark.parametrize(
    "text",
    [
        "d1\tA|A1\nd2\t\n",
        "\ufeffd1\tA | A1 |A\r\n\r\nd2",
        "d1 A|A1\nd2\n",
        "d1   A A1\nd2\n",
        "d1,A|A1\n,\nd2,\n",
        "d1;A;A1\nd2;;\n",
        '"d1","A, A1"\n"d2",""\n',
        "My run\n\nID\tCodes\nd1\tA|A1\nd2\n",
        "codes,note,id\nA|A1,sure,d1\n,,d2\n",
        "# run 1\nd1\tA|A1\nd2\n",
        "D1\ta|a1\nD2\n",
    ],
)
def test_a_run_as_people_type_it(write, text):
    run = write("run.txt", text)
    read = Comparison.read(write("gold", "d1\tA|A1\n"), [run], write("ids", "d1\nd2\nd1\n"), None)
    assert read.runs == {"run.txt": {"d1": ["A", "A1"], "d2": []}}
    assert (read.ids, read.remarks) == (["d1", "d2"], [])


@pytest.mark.parametrize("name", ["codes.txt", "codes.csv", "codes.xlsx"])
def test_headings_serve_as_codes(tmp_path, name):
    coded = {"case 1, b": ["Memory, short-term", "HIV AIDS"], "=2": [], "007": ["Diabetes, type 2"]}
    write_annotations(tmp_path / name, coded)
    assert read_annotations(tmp_path / name) == coded
    assert read_ids(tmp_path / name) == list(coded)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d1\tA\n\nd1\tP\n", r"run, line 3: The id “d1” is also on line 1"),
        ("d1\tA\nD1\tP\n", "different letter case"),
        ("\tA\n", "line 1: The codes have no id"),
        ("x\tA\n", "None of the ids"),
        ('{"id": "d1"}\n', "This is JSON"),
    ],
)
def test_a_faulty_run_is_refused(write, text, message):
    with pytest.raises(DataError, match=message):
        Comparison.read(write("gold", "d1\tA\n"), [write("run", text)], write("ids", "d1\n"), None)


def test_what_may_be_a_mistake_is_scored_and_remarked_on(write, vocabulary):
    runs = [write("empty", ""), write("odd", "d1\tA|X9\nd7\tP\n")]
    read = Comparison.read(write("gold", "d1\tA\n"), runs, write("ids", "d1\n"), vocabulary)
    assert [score(read.gold, run, read.ids) for run in read.runs.values()] == [(0, 0, 1), (1, 1, 0)]
    for remark, word in zip(read.remarks, ["is empty", "“d7”", "“X9”"], strict=True):
        assert word in remark
