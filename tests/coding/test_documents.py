import pytest

from esbi.coding.documents import read_documents, texts_of
from esbi.coding.training import training_codes
from esbi.core.errors import DataError


@pytest.mark.parametrize(
    ("name", "text", "second"),
    [
        ("a.jsonl", '\n{"id": 7, "sections": ["Owls", "They hoot."], "codes": ["A1", "P"]}\n', "2"),
        ("a.json", '[{"ID": "7", "title": "Owls", "Text": "They hoot.", "codes": "A1|P"}]', "Text"),
        ("a.csv", "Cases\nId;Title;Text;Codes\n7;Owls;They hoot.;A1|P\n", "text"),
    ],
)
def test_every_format_gives_the_same_document(write, name, text, second):
    (document,) = documents = read_documents([write(name, text)])
    assert (document.id, document.codes) == ("7", ["A1", "P"])
    assert texts_of(documents) == ["Owls\nThey hoot."]
    assert texts_of(documents, [second]) == ["They hoot."]
    with pytest.raises(DataError, match="No document has the section “9”"):
        texts_of(documents, ["9"])


def test_the_shared_tasks_layout(write, tmp_path, vocabulary):
    for id in "123":
        write(f"{id}.txt", f"Title {id}\nAim {id}\n")
    documents = read_documents([tmp_path], write("ids", "3\n1\n"))
    assert texts_of(documents, ["2"]) == ["Aim 3", "Aim 1"]
    assert training_codes(documents, write("anns", "1\ta1\n2\tX\n"), vocabulary).codes == [
        [],
        ["A1"],
    ]
    with pytest.raises(DataError, match="No document has the id “4”"):
        read_documents([tmp_path], write("ids", "4\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": 1, "text": "a"}\n{"id": "1", "text": "b"}', r"line 2: The id “1” .* line 1"),
        ('{"id": 1}\n{"id": 2', "line 2: This is not valid JSON"),
        ('{"text": "a"}', "has no id"),
        ('{"id": 1, "codes": [["A"]]}', "not text"),
        ("[1]", "not a JSON object"),
        ("[" * 100_000, "not valid JSON"),
        ("\n", "no documents"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_documents_are_refused(write, text, message):
    with pytest.raises(DataError, match=message):
        read_documents([write("a.jsonl", text)])


def test_an_unknown_code_is_refused_unless_it_is_to_be_skipped(write, vocabulary):
    documents = read_documents([write("a.csv", "id,text,codes\n1,a,A1\n2,b,P|X9\n")])
    with pytest.raises(DataError, match="line 3: The vocabulary lacks the code “X9”"):
        training_codes(documents, None, vocabulary)
    given = training_codes(documents, None, vocabulary, skip_unknown=True)
    assert (given.codes, given.skipped) == ([["A1"], ["P"]], ["X9"])
    assert list(training_codes(documents).vocabulary) == ["A1", "P", "X9"]
