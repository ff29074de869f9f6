import pytest

from esbi.core.errors import StudyError
from esbi.core.tables import write_table
from esbi.study.folder import Study
from esbi.study.items import read_items, standard_items, with_items


def test_items_are_read_as_people_type_them(tmp_path):
    (path := tmp_path / "items.csv").write_text(
        "My questionnaire\n\nName;Question;Type;Choices;Required;Min;Correct answer\n"
        "age;How old are you?;Numeric;;x;18;\n"
        'uses;What do you use?;Multiple-choice;"Maps; Indexes";no;;\n'
        ";Choose blue.;;Red | Blue;;;Blue\n"
    )
    age, uses, check = read_items(path)
    assert (age.kind, age.required, age.least) == ("number", True, 18)
    assert (uses.kind, uses.options, uses.required) == ("multiple", ["Maps", "Indexes"], False)
    assert (check.id, check.kind, check.correct) == ("item3", "choice", ["Blue"])


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("b,Why?,slider,", "“kind”"),
        ("b,Why?,choice,Yes", "two or more"),
        ("a,Again?,,", "Two items"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, row, complaint):
    (path := tmp_path / "items.csv").write_text(f"id,text,kind,options\na,Easy?,scale,\n{row}\n")
    with pytest.raises(StudyError, match=complaint) as refusal:
        read_items(path)
    assert refusal.value.line == 3


def test_the_command_adds_esbis_own_items_once(tiny, esbi):
    for _ in range(2):
        esbi("items", tiny.folder)
    assert Study.open(tiny.folder).settings.protocol.after_block == standard_items()


def item(tmp_path, **cells):
    write_table(path := tmp_path / "items.csv", ["text", *cells], [["Well?", *cells.values()]])
    return read_items(path)[0]


def test_a_row_says_its_kind_and_length_in_other_ways(tmp_path):
    assert item(tmp_path, type="Likert", min="1", max="7.0").points == 7
    assert item(tmp_path, type="Likert", anchors="Never|Seldom|Often|Always").points == 4
    age = item(tmp_path, min="1,5", max="N/A", correct="2,5")
    assert (age.kind, age.least, age.most, age.correct) == ("number", 1.5, None, ["2.5"])
    assert item(tmp_path, options="Yes|No", admit="yes").admit == ["Yes"]


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ({"kind": "scale", "min": "0", "max": "10"}, "runs from 1"),
        ({"kind": "scale", "options": "Easy, Hard"}, "between them"),
        ({"options": "Yes|No|Yes"}, "twice"),
        ({"max": "1,000"}, "“most”"),
        ({"options": "|".join(map(str, range(501)))}, "500 options"),
        ({"options": "a|" + "b" * 5001}, "5,000 characters"),
    ],
)
def test_a_row_is_refused_rather_than_misread(tmp_path, cells, complaint):
    with pytest.raises(StudyError, match=complaint):
        item(tmp_path, **cells)


def test_items_without_ids_replace_only_themselves(tmp_path):
    present = []
    for texts in ("One?\nTwo?", "Three?", "Two?"):
        (path := tmp_path / "items.csv").write_text(f"text\n{texts}\n")
        present = with_items(present, read_items(path, present))
    assert [each.text for each in present] == ["One?", "Two?", "Three?"]
