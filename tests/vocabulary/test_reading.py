import pytest

from esbi.core.errors import DataError
from esbi.core.tables import write_table
from esbi.vocabulary import Concept, read_vocabulary

TREES = [
    Concept("T1", "tree", types=("plant",)),
    Concept("T2", "rowan", ("mountain ash", "quicken"), ("T1",), ("plant",)),
]


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return list(read_vocabulary(tmp_path / name).values())

    return read


def test_obo(read):
    text = """default-namespace: plant
[Term]
id: T1
name: tree ! a comment
is_a: ELSEWHERE:1
[Term]
id: T2
name: rowan

synonym: "mountain\\Wash" EXACT [X:1]
synonym: "quicken" RELATED []
synonym: "wood" BROAD []
is_a: T1 {source="x"} ! tree

[Term]
id: T3
is_obsolete: true

[Typedef]
id: part_of
"""
    assert read("trees.obo", text) == TREES


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.csv",
            "id,label,synonyms,parents,types\nT1,tree,,,plant\n"
            "T2,rowan,mountain ash|quicken,T1,plant",
        ),
        (
            "a.txt",
            "My trees\n\nCode\tName\tSynonym\tBroader\tType\nT1\ttree\t\t\tplant\n"
            "T2\trowan\tmountain ash\tTree\tplant\nT2\t\tquicken\t\t\n",
        ),
    ],
)
def test_tables(read, name, text):
    assert read(name, text) == TREES


def test_workbook(tmp_path):
    rows = [(c.id, c.label, *map("; ".join, c[2:])) for c in TREES]
    write_table(tmp_path / "a.xlsx", Concept._fields, rows)
    assert list(read_vocabulary(tmp_path / "a.xlsx").values()) == TREES


def test_labels_serve_as_ids(read):
    concepts = read("a.csv", 'term,broader\ntree,\nfood,\napple,"tree, food"')
    assert concepts[2] == Concept("apple", "apple", parents=("tree", "food"))


def test_code_paths(read):
    concepts = read("paths.txt", "X1.0;X1;X1;IV\n\nX2;IV\nIV\n")
    parents = {concept.id: concept.parents for concept in concepts}
    assert parents == {"X1.0": ("X1",), "X1": ("IV",), "X2": ("IV",), "IV": ()}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,parent\na,b\nb,a", r"a\.csv: The hierarchy has a cycle"),
        ("a.csv", "id,parent\na,\nb,c", "line 3: The parent “c” is not in"),
        ("a.csv", "id,label,parent\na,x,\nb,x,\nc,y,x", "line 4: The parent “x” names several"),
        ("a.csv", "id,label\na,x\na,y", "line 3: “a” already stands for “x”"),
        ("a.csv", "id,label\n,x", "line 2: The concept has no id"),
        ("a.csv", "T1,tree", "No header row"),
        ("a.csv", "", "No header row names “id”"),
        ("a.obo", "[Term]\nid: a\nrubbish", "line 3: This is not an OBO line"),
        ("a.obo", "[Term]\nname: a", r"Term number 1 \(a\) has no id"),
        ("a.obo", "", "no concepts"),
        ("a.txt", "Some prose here.", "line 1: This is not a path"),
        ("MRSTY.RRF", "", "The folder has no MRCONSO.RRF"),
        ("MRCONSO.RRF", "C1|ENG|", "line 1: The row has under 18 columns"),
    ],
)
def test_refusals(read, name, text, message):
    with pytest.raises(DataError, match=message):
        read(name, text)


def test_umls(tmp_path):
    names = [
        ("T1", "ENG", "P", "tree", "N"),
        ("T2", "ENG", "S", "mountain ash", "N"),
        ("T2", "ENG", "P", "rowan", "N"),
        ("T2", "ENG", "S", "quicken", "N"),
        ("T2", "ENG", "S", "witchen", "O"),
        ("T3", "GER", "P", "Baum", "N"),
    ]
    # The last two would each close a cycle.
    links = ["T2 PAR T1", "T1 CHD T2", "T1 RO T2", "T2 PAR T3", "T1 PAR T2", "T2 PAR T2"]
    files = {
        "MRCONSO": ["{}|{}|{}|L|PF|S|Y|A||||SAB|PT|C|{}|0|{}||".format(*row) for row in names],
        "MRSTY": [f"{id}|T002|A1|plant|AT||" for id in ("T1", "T2")],
        "MRREL": ["{}|A|AUI|{}|{}|A|AUI||R||SAB|SAB|||N||".format(*row.split()) for row in links],
    }
    (tmp_path / "META").mkdir()
    for name, rows in files.items():
        (tmp_path / "META" / f"{name}.RRF").write_text("\n".join(rows))
    assert list(read_vocabulary(tmp_path).values()) == TREES


def test_real_vocabularies(shared):
    diseases = read_vocabulary(shared / "corpora/disease-ontology/doid-2016-03-04.obo")
    assert len(diseases) == 6874
    assert diseases.find("High blood pressure") == [(0, 19, ("DOID:10763",))]
    icd = read_vocabulary(shared / "corpora/clef2019-nts-icd/icd10syst2016_codePaths.txt")
    assert icd.ancestors("C50") == ["C50-C50", "C00-C75", "C00-C97", "II"]
