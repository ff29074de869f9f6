import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QTableView,
    QTabWidget,
)

from esbi.core.quotes import find_quote
from esbi.gui.studio.book_reader import BookReader
from esbi.gui.studio.spread import Spread
from esbi.gui.theme import application
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.study.questions import answer_pages
from tests.illustrated import with_sheets

LEFT = Qt.MouseButton.LeftButton


def at_the_book(user, study):
    user.window.open_study(study.folder)
    user.press("Book")
    user.wait(lambda: user.window.findChild(BookReader))
    return user.window.findChild(BookReader)


def enter(user, name, text):
    box = user.find(name, QLineEdit)
    box.selectAll()
    user.qtbot.keyClicks(box, text)
    user.qtbot.keyClick(box, Qt.Key.Key_Return)


def drag(user, viewport, start, end):
    user.qtbot.mousePress(viewport, LEFT, pos=start)
    user.qtbot.mouseMove(viewport, end)
    user.qtbot.mouseRelease(viewport, LEFT, pos=end)


def select(user, reader, words):
    text = reader.page.text
    found = text.document().find(words)
    ends = [text.textCursor(), text.textCursor()]
    ends[0].setPosition(found.selectionStart())
    ends[1].setPosition(found.selectionEnd())
    drag(user, text.viewport(), *(text.cursorRect(each).center() for each in ends))


def test_five_questions_are_written_without_leaving_the_book_or_seeing_a_term(user, sample):
    sample.questions_file.write_text("question\n")
    reader = at_the_book(user, sample)
    enter(user, "Search the text", "royal JELLY")
    select(user, reader, "royal jelly")
    for number in range(5):
        if number:
            user.press("Draw a passage")
        user.qtbot.keyClicks(user.find("Question", QPlainTextEdit), f"Why {number}?")
        assert not [each for each in user.window.findChildren(QTableView) if each.isVisible()]
        user.press("Add the question")
    assert len(user.window.findChild(Spread).questions) == 5
    user.press("Save")

    questions, book = Study.open(sample.folder).questions(), load_build(sample).build.book
    assert [each.question for each in questions] == [f"Why {number}?" for number in range(5)]
    assert questions[0].answer.rstrip(".") == "royal jelly"
    places = [find_quote(book, each.passage).start for each in questions]
    assert len(set(places)) == 5
    for question, at in zip(questions, places, strict=True):
        assert book.page_at(at) in answer_pages(question, book)[0]
    user.press("Questions")
    assert len(user.rows("Questions")) == 5


def test_a_page_is_marked_as_the_end_of_the_text(user, sample):
    reader = at_the_book(user, sample)
    enter(user, "Page", "999")
    assert "No such page" in user.text()
    enter(user, "Page", (label := reader.book.pages[4].label))
    actions = user.find("Mark this place", QPushButton).menu().actions()
    next(each for each in actions if each.text() == "The text ends here").trigger()
    user.wait(lambda: len(user.find("Page", QLineEdit).parent().book.pages) == 5)
    assert Study.open(sample.folder).settings.book.body_ends == label


def test_words_are_selected_on_a_printed_page(user, tmp_path):
    study = with_sheets(tmp_path / "study")
    reader = BookReader(book := load_build(study).build.book, study.pictures_folder)
    user.qtbot.addWidget(reader)
    reader.show()
    reader.go_to(1)
    selected, (area,) = [], reader.page.sheets._areas()
    reader.selected.connect(selected.append)
    points = [
        QPoint(int(area.left() + x / 400 * area.width()), int(56 / 600 * area.height()))
        for x in (70, 150)
    ]
    drag(user, reader.page.sheets.viewport(), *points)
    assert book.text[slice(*selected[-1])] == "cells carry oxygen."


_FILLING = "Add a condition", "Add five standard items", "Show which terms it favours"


@pytest.fixture(params=["", "DejaVu Sans"], ids=["usual font", "wide font"])
def font(request):
    """A machine that has none of the theme's other fonts falls back on the wide one."""
    app = application()
    usual, font = app.font(), app.font()
    if request.param:
        if not QFontDatabase.hasFamily(request.param):
            pytest.skip(f"needs the font {request.param}")
        font.setFamilies([request.param])
    app.setFont(font)
    yield
    app.setFont(usual)


@pytest.mark.parametrize("page", ["Book", "Terms", "Questions", "Protocol", "Run", "Results"])
def test_each_page_fits_a_small_screen_without_scrolling_sideways(font, user, sample, page):
    """1366 by 768 at 150%, less a task bar and a title bar."""
    user.window.resize(910, 450)
    user.window.open_study(sample.folder)
    user.press(page)
    user.settle()
    assert user.window.size().toTuple() == (910, 450)
    tabs = [each for each in user.window.findChildren(QTabWidget) if each.isVisible()]
    for tab in range(tabs[0].count() if tabs else 1):
        if tabs:
            tabs[0].setCurrentIndex(tab)
        user.settle()
        for each in user.window.findChildren(QPushButton):
            if each.isVisible() and each.text() in _FILLING:
                each.click()
                user.settle()
        areas = [each for each in user.window.findChildren(QScrollArea) if each.isVisible()]
        assert areas and not [each for each in areas if each.horizontalScrollBar().maximum()], tab
