import pytest

TOPICS = "ash beech cedar elm fir hazel larch maple oak pine".split()


def labels(book):
    return [book.label_at(book.text.index(f"about {topic},")) for topic in TOPICS]


def set_pages(sheet, furniture):
    for number, topic in enumerate(TOPICS):
        furniture(number)
        sheet.y += number
        sheet.paragraph(topic)
        sheet.turn()
    return sheet.read()


def test_numbers_in_running_heads_with_roman_front_matter_and_bare_openings(sheet):
    printed = ["i", "ii", "iii", "iv", "1", "2", "3", "4", "5", "6"]

    def head(number):
        if number not in (0, 4, 7):
            sheet.put(printed[number], 72 if number % 2 else 360, 50)
            sheet.put(f"SECTION ON {TOPICS[number].upper()}", 180, 50)

    book = set_pages(sheet, head)
    assert labels(book) == printed
    assert "SECTION" not in book.text


@pytest.mark.parametrize("form", ["{}", "- {} -", "Page {} of 90", "[{}]", "Trees {}/90"])
def test_numbers_at_the_foot_under_an_unnumbered_head(sheet, form):
    def furniture(number):
        sheet.put("A Book of Trees", 180, 50)
        sheet.put(form.format(number + 41), 200, 560)

    book = set_pages(sheet, furniture)
    assert labels(book) == [str(number) for number in range(41, 51)]
    assert "Trees" not in book.text
    assert not any(map(str.isdigit, book.text))


def test_printed_numbers_overrule_the_labels_in_the_file(sheet):
    sheet.canvas.addPageLabel(0, "ARABIC", 1)
    assert labels(set_pages(sheet, lambda n: sheet.put(str(n + 21), 200, 560)))[0] == "21"


def test_the_labels_in_the_file_serve_where_no_numbers_are_printed(sheet):
    sheet.canvas.addPageLabel(0, "ROMAN_LOWER", 1)
    sheet.canvas.addPageLabel(2, "ARABIC", 1)
    assert labels(set_pages(sheet, lambda n: None))[:4] == ["i", "ii", "1", "2"]


def test_an_unnumbered_plate_takes_no_other_page_s_number(sheet):
    def foot(number):
        if number != 5:
            sheet.put(str(number + (number < 5)), 200, 560)

    assert labels(set_pages(sheet, foot))[4:7] == ["5", "PDF 6", "6"]


def test_a_reflowed_book_has_the_pages_of_its_original(sheet):
    def marks(number):
        sheet.put(str(number + 1), 200, 560)
        sheet.put(f"[Pg {100 + 2 * number}]", 385, 80 + number, size=8)

    book = set_pages(sheet, marks)
    assert labels(book) == [str(number) for number in range(100, 120, 2)]
    assert "Pg" not in book.text


def test_page_numbers_below_a_printers_lines(sheet):
    for number, topic in enumerate(["mud", "sand", "reeds", "eels", "gulls", "terns"]):
        sheet.put("Second proof", y=12)
        sheet.put("Not for sale", y=32)
        sheet.put(str(21 + number), y=55)
        sheet.paragraph(topic)
        sheet.turn()
    assert [page.label for page in sheet.read().printed_pages] == "21 22 23 24 25 26".split()
