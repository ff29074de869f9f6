import pytest

from esbi.core.errors import StudyError
from esbi.study.folder import Study
from esbi.study.items import read_items, standard_items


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
