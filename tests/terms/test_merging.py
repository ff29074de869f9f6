import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import DataError
from esbi.core.progress import silent
from esbi.study.corrections import Correction
from esbi.terms.merging import Pool
from esbi.terms.sources.interface import Phrase

TEXT = """{1}# NERVE CELLS AND VISUAL AIDS
    {1}Nerve cells are small. A nerve cell needs new food, as a nerve cell grows in New York.
    {2}Teachers use aids, and good aids help. Many had AIDS, and AIDS is studied by DNA tests.
    {3}The cell of a nerve is new. The leaves fall, and one leaf stays for the analyses.
    An analysis of salt, pepper and oil follows.""".replace("{1}#", "#")


@pytest.fixture
def listed(make, tmp_path):
    def listed(content, name="list.txt", sources="", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content if type(content) is bytes else content.encode())
        return make(TEXT, sources, folder=tmp_path, lists={"MINE": name}, **options)

    return listed


def test_case_and_the_heads_number_make_one_term_that_remembers_its_sources(listed):
    made = listed("NERVE CELLS", sources="HUM TT", index=["Nerve|cell|3"])
    term = made.terms["nerve cell"]
    assert (term.sources, term.head, term.forms) == (["HUM", "TT", "MINE"], "cell", ["nerve cells"])
    assert made.contexts("nerve cell", "HUM") == ["The cell of a nerve is new."]
    assert made.pages("nerve cell")[-2:] == ["1", "3"]


def test_irregular_plurals_merge_and_acronyms_stay_apart(listed):
    made = listed("leaves\nleaf\nanalyses\nanalysis\nAIDS\naids\ndna")
    assert list(made.terms) == ["AIDS", "aids", "analysis", "DNA", "leaf"]
    assert made.contexts("AIDS") == ["Many had AIDS, and AIDS is studied by DNA tests."]


@pytest.fixture(scope="module")
def tagged(tag):
    return tag(TEXT)


@given(
    st.sampled_from(["nerve cell", "New York", "new food", "DNA tests", "analysis of salt"]),
    st.sampled_from([str.lower, str.upper, str.title, str.capitalize]),
    st.sampled_from(["{}", "The {}", '"{}"', "_{}_", " {},", "\x1b[32m{}\x1b[0m\x00"]),
)
def test_how_a_source_writes_a_term_never_shows(tagged, shown, case, dress):
    pool = Pool(tagged)
    pool.add("ANY", pool.prepared([Phrase(dress.format(case(shown)))], True, tagged.memo))
    [term] = pool.terms(silent)
    assert term.text == shown and term.head in shown.split() and not term.forms


def test_uniform_contexts_are_the_same_for_every_source(listed):
    made = listed("nerve cell", sources="HUM HS", index=["Nerve|cell|3"], contexts="uniform")
    hum, hs, mine = made.terms["nerve cell"].contexts.values()
    assert hum == hs == mine and len(hum) == 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "nerve cell\n\n salt, pepper and oil \r\nleaf\n"),
        ("a.txt", "1. nerve cell\n2. salt, pepper and oil\n3. leaf"),
        ("a.txt", "0.9\tnerve cell\n0.5\tsalt, pepper and oil\n1e-3\tleaf"),
        ("a.txt", "Cell, nerve\nsalt, pepper and oil\nleaf".encode("utf-16")),
        ("a.csv", 'nerve cell,0.9\n"salt, pepper and oil",0.5\nleaf,0.1\n,\n'),
        ("a.txt", "```text\nnerve cell\nsalt, pepper and oil\nleaf\n```"),
        ("a.tsv", "nerve cell\t3\nsalt, pepper and oil\t2\nleaf\t1\nTotal\t6"),
        ("a.csv", "```\nterm;n\nnerve cell;3\nsalt, pepper and oil;2\nleaf;1\nTotal;6\n```"),
        ("a.csv", "Terms\nnerve cell\nsalt, pepper and oil\nleaf"),
        (
            "a.csv",
            "My list;\n;\nScore;KEYWORD\n0,9;nerve cell\n0,5;salt, pepper and oil\n0;leaf\n;",
        ),
        ("a.xlsx", None),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(listed, tmp_path, name, content):
    if content is None:
        workbook = openpyxl.Workbook()
        for row in (["Mine"], [], ["Term"], ["nerve cell"], ["salt, pepper and oil"], ["leaf"]):
            workbook.active.append(row)
        workbook.save(tmp_path / name)
    made = listed(content, name)
    assert made.ranked("MINE") == ["nerve cell", "salt, pepper and oil", "leaf"]
    assert not made.findings("unplaced")


def test_a_listed_term_that_the_book_lacks_is_reported(listed):
    made = listed("leaf\nblue whale\nterm\nsmall nerve")
    assert made.findings("unplaced") == [("blue whale", ""), ("term", "")]
    assert made.contexts("small nerve") == ["Nerve cells are small."]


@pytest.mark.parametrize(("content", "message"), [("\n", "empty"), ("a\n" + "b " * 200, "line 2")])
def test_a_file_that_is_no_list_is_refused(listed, content, message):
    with pytest.raises(DataError, match=message):
        listed(content)


def test_corrections_apply_and_those_that_fit_nothing_are_reported(make):
    corrections = [
        Correction("reword", "nerve, cell", "Cell of a nerve"),
        Correction("head", "new york", "New York"),
        Correction("exclude", "Leaves"),
        Correction("place", "foliage", "3, 40"),
        Correction("exclude", "unicorn"),
        Correction("reword", "Gone", "away"),
    ]
    made = make(TEXT, "HUM", ["Nerve|cell|3", "New York||1", "Leaf||3", "Foliage"], corrections)
    heads = {term.text: term.head for term in made.terms.values()}
    assert heads == {"cell of a nerve": "cell", "New York": "New York", "foliage": "foliage"}
    assert made.pages("foliage") == ["3"] and made.account.excluded == ["leaf"]
    assert sorted(made.findings("correction")) == [
        ("Gone", "reword: the index has no such entry"),
        ("foliage", "place: the book has no page 40"),
        ("unicorn", "exclude: there is no such term"),
    ]
    assert not made.findings("unplaced")


def test_terms_that_differ_in_an_article_are_one(make, tmp_path):
    text = """{1}The circulation of the blood is fast. They lack vitamin A in winter.
        A vitamin deficiency is common, and a vitamin A deficiency is the worst."""
    lines = "Circulation Of The Blood\nvitamin A deficiency\nvitamin deficiency"
    (tmp_path / "list.txt").write_text(lines)
    index = ["Circulation of blood||1"]
    made = make(text, "HUM", index, folder=tmp_path, lists={"MINE": "list.txt"})
    assert {text: term.sources for text, term in made.terms.items()} == {
        "circulation of the blood": ["HUM", "MINE"],
        "vitamin A deficiency": ["MINE"],
        "vitamin deficiency": ["MINE"],
    }


def test_vitamin_a_is_a_term_like_vitamin_c(make):
    text = """Geese need vitamin A in winter, and vitamin A comes from grass. They get vitamin C
        from berries, and vitamin C is soon lost.""".replace("\n", "")
    terms = make(text, "HS TT").terms
    assert terms["vitamin A"][1:3] == terms["vitamin C"][1:3]
    assert terms["vitamin A"].sources == terms["vitamin C"].sources == ["HS", "TT"]


def test_the_capital_of_a_cell_makes_no_name(make):
    text = """{1}The egg becomes a larva, and the larva eats. A worker feeds each larva.
        Kind of bee · Egg · Larva · Under the cap"""
    assert [term for term in make(text, "HS").terms if term.lower() == "larva"] == ["larva"]


def test_identifiers_titles_and_surnames_keep_their_case(make):
    text = """{1}Give `-h` for help, and `-H` for the host. The flag `GFP_KERNEL` is usual.
        > GETLINES reads on
        {2}The wells were dry, so they dug new wells, and these wells held a life of plenty.
        {3}It was shown by Wells that dew forms at night. We have read the Life of Columbus."""
    index = ["-h||1", "-H||1", "gfp_kernel||1", "GETLINES||1", "Wells||3", "Life of Columbus||3"]
    made = make(text, "HUM HS", [*index, "Dew|Wells on|3", "Zymurgy|uses of|2"])
    human = {"-h", "-H", "GFP_KERNEL", "GETLINES", "Wells", "Life of Columbus"}
    assert set(made.ranked("HUM")) == human | {"Wells on dew", "uses of zymurgy"}
    assert made.terms["Wells"].head == made.terms["Wells on dew"].head == "Wells"
    assert made.terms["wells"].sources == ["HS"]
