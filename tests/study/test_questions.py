import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import EsbiError
from esbi.core.protocol import Question
from esbi.study.questions import answer_pages, read_questions, write_questions
from tests.tiny import tiny_build

EXPECTED = [
    Question(id="1", question="Who was Ampère, then?", answer="A\nphysicist", difficulty=2.5)
]
CSV = 'id,question,answer,difficulty\n1,"Who was Ampère, then?","A\nphysicist",2.5\n'
EXCEL = 'ID;Question;Reference Answer;DIFFICULTY\n1;Who was Ampère, then?;"A\nphysicist";2,5\n'


def read(folder, text, encoding="utf-8"):
    (folder / "q.csv").write_bytes(text.encode(encoding))
    return read_questions(folder / "q.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CSV,
        EXCEL.replace(";", "\t"),
        ("My questions;;;\n;;;\n" + EXCEL + ";;;\n" * 40).replace("\n", "\r\n"),
        "Questions\n\n" + CSV + "# to do: more\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == EXPECTED


def test_a_workbook_with_a_title_and_formatted_empty_rows(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet()
    for row in (["Pilot"], [], [None, "Id", "Question ", "Answer", "Difficulty"]):
        sheet.append(row)
    sheet.append([None, 1.0, "Who was Ampère, then?", "A\nphysicist", 2.5])
    sheet["C90"].number_format = "0.00"
    workbook.save(tmp_path / "q.xlsx")
    assert read_questions(tmp_path / "q.xlsx") == EXPECTED


def test_split_accents_no_break_spaces_and_exponents_read_as_usual(tmp_path):
    text = CSV.replace("è", "e\u0300").replace(" ", "\xa0").replace("2.5", "2.50E+00")
    assert read(tmp_path, text) == EXPECTED


def test_one_column_needs_no_ids_or_quotes(tmp_path):
    found = read(tmp_path, "Question\nWhy, and how; when?\nWho?\n")
    assert [(q.id, q.question) for q in found] == [("q1", "Why, and how; when?"), ("q2", "Who?")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,question\na,"x\ny"\n\nA,z', "line 5: The id “A” is already used on line 2"),
        ("id,question\na,", "line 2: The question is empty"),
        ("id,question\na,Why, then?", "line 2: The row has more cells"),
        ('id,question\na,"Why?\nb,How?', "line 2: A quotation mark is never closed"),
        ("question,difficulty\nWhy?,tricky", "line 2: “tricky” is not a difficulty"),
        ("question,seconds\nWhy?,-4", "line 2: “-4” is not a time limit"),
        ("a,b\n1,2", "No header row names “question”"),
        ("", "No header row"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(EsbiError, match=message):
        read(tmp_path, text)


def test_saving_keeps_comments_and_extra_columns(tmp_path):
    questions = read(tmp_path, "Draft 2\nTopic,question\nbees,Why?\n# check this\n")
    write_questions(tmp_path / "q.csv", questions)
    assert (tmp_path / "q.csv").read_text("utf-8-sig").splitlines() == [
        "Draft 2",
        "# check this",
        "Topic,question,id,answer,pages,difficulty",
        "bees,Why?,q1,,,",
    ]


TEXT = st.text(st.sampled_from("a é=+-'\",;\t\n|"), min_size=1).map(str.strip).filter(bool)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(st.lists(st.tuples(TEXT, TEXT, st.none() | st.sampled_from([90.0, 2.5])), max_size=3))
def test_questions_come_back_as_saved(tmp_path, suffix, rows):
    questions = [
        Question(id=str(number), question=question, answer=answer, seconds=seconds)
        for number, (question, answer, seconds) in enumerate(rows)
    ]
    write_questions(tmp_path / f"q{suffix}", questions)
    assert read_questions(tmp_path / f"q{suffix}") == questions


def test_answer_pages_as_people_type_them():
    question = Question(id="a", question="?", pages="pp. 1 – 2; p.4 and 99, 5-3")
    assert answer_pages(question, tiny_build().book) == ([0, 1, 3], ["99", "5-3"])


@pytest.mark.parametrize("shown_as", ["h:mm", "hh:mm:ss", "[h]:mm:ss", "h:mm AM/PM"])
def test_what_a_spreadsheet_converted_is_read_as_it_was_typed(tmp_path, shown_as):
    import datetime

    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["question", "seconds", "pages"])
    book.active.append(["Who pays?", datetime.time(1, 30), datetime.datetime(2026, 4, 6)])
    book.active["B2"].number_format, book.active["C2"].number_format = shown_as, "d-mmm"
    book.save(tmp_path / "q.xlsx")
    (question,) = read_questions(tmp_path / "q.xlsx")
    assert (question.seconds, question.pages) == (90, "4-6")


def test_a_long_page_that_was_cut_up_is_named_whole():
    book = tiny_build().book
    book.pages = [page._replace(label=n) for page, n in zip(book.pages, "12223", strict=True)]
    assert answer_pages(Question(id="a", question="?", pages="1-2"), book) == ([0, 1, 2, 3], [])
