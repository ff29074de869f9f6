import shutil

import pytest

from esbi.books.builder import BookBuilder
from esbi.core.book import Kind, Span
from esbi.core.errors import StudyError
from esbi.core.events import Action, Mode
from esbi.core.layout import Bullet, Cell, Grid, Picture
from esbi.run.admission import Admission
from esbi.run.messages import Messages
from esbi.run.pages import Pages
from esbi.run.replay import Replay
from esbi.run.roster import read_roster
from esbi.run.screens import Screens
from esbi.study.builds import load_build
from tests.illustrated import with_pictures, with_sheets
from tests.run.visiting import Visitor


def html(book, page=0, folder=None):
    return Pages(book, folder, Messages({})).content(page).html


def reading(study, word, context=0):
    subject = Visitor(study).at_first_question()
    subject.do("search", text=word)
    subject.do("choose", number=1)
    subject.do("open", number=context)
    return subject


def test_a_page_has_its_headings_and_emphasis_whole_words_and_no_markup_of_the_books():
    builder = BookBuilder()
    builder.begin(Kind.HEADING, 1)
    builder.page("1")
    builder.add("<Tags>")
    builder.begin()
    builder.add("A ")
    builder.add("new", emphasis=True)
    builder.add(" for")
    builder.page("2")
    builder.add("mation.")
    book = builder.finish()
    assert (
        html(book) == '<h2 class="heading">&lt;Tags&gt;</h2>'
        '<p class="prose">A <span class="emphasis">new</span> </p>'
    )
    assert html(book, 1) == '<p class="prose">formation.</p>'


def test_a_tables_header_comes_again_on_its_next_page_and_every_few_rows():
    builder = BookBuilder()
    for row in range(41):
        builder.begin()
        if row in (0, 31):
            builder.page(str(row))
        builder.add(f"row{row}")
    book = builder.finish()
    book.layout.grids = [Grid(0, len(book.text), [[Cell(*each[:2])] for each in book.passages], 1)]
    first, second = html(book), html(book, 1)
    assert (first.count("<th>row0<"), first.count("<td>")) == (3, 30)
    assert (second.count("<th>row0<"), second.count("<td>")) == (1, 10)
    assert "<p" not in first + second


def test_lists_and_pictures_stand_where_the_book_has_them(tmp_path):
    (tmp_path / "a1.png").touch()
    builder = BookBuilder()
    for text in ("Let be one.", "Two."):
        builder.begin()
        builder.add(text)
    book = builder.finish()
    book.layout.bullets = [Bullet(12, 2, "<1>")]
    book.layout.pictures = [
        Picture(4, "a1.png", "x", 9, 9, "in_line"),
        Picture(12, "../secret.png"),
        Picture(16, "a1.png", '"last"'),
    ]
    assert html(book, folder=tmp_path) == (
        '<p class="prose">Let  <img src="a1.png" width="9" height="9" alt="x"> be one.</p>'
        '<p class="picture"><span class="gap">[A picture that cannot be shown]</span></p>'
        '<p class="prose depth2 item">&lt;1&gt;\u2002Two.</p>'
        '<p class="picture"><img src="a1.png" alt="&quot;last&quot;"></p>'
    )


def test_a_run_offers_only_the_open_pages_pictures_and_replays_without_them(tmp_path):
    subject = reading(study := with_pictures(tmp_path), "nerve")
    assert list(subject.visit.screens.pictures()) == ["a1.png"]
    subject.do("turn", number=1)
    assert subject.visit.screens.pictures() == {}
    subject.do("turn", number=-1)
    subject.visit.close()
    shutil.rmtree(study.pictures_folder)
    replay = Replay(read_roster(study).runs[0].stored)
    replay.go_to_time(replay.duration)
    page = Screens(replay.state, replay.pictures).view(replay.t)["page"]["html"]
    assert "cannot be shown: A &lt;nerve&gt; cell" in page
    with pytest.raises(StudyError, match="pictures are missing"):
        Admission(study, Mode.REAL)


def test_a_listed_row_of_a_table_has_its_header(tmp_path):
    subject = reading(with_pictures(tmp_path), "current")
    assert subject.visit.screens.context_rows(0, 1)[0]["header"] == "Red cells · carry oxygen."
    subject.visit.close()


def test_a_pdf_is_shown_as_printed_with_its_sentence_marked_and_its_index_hidden(tmp_path):
    subject = reading(with_sheets(tmp_path), "current")
    (sheet,) = subject.view["page"]["sheets"]
    (line,), (term,) = sheet["context"], sheet["terms"]
    assert line[:2] == pytest.approx((40 / 400, 110 / 600), abs=0.01)
    assert line[0] + 0.2 < term[0] < term[2] <= line[2]
    image = subject.visit.screens.pictures()[sheet["name"]].image(800).convert("L")
    assert image.size == (800, 1200)
    assert image.crop((0, 0, 800, 300)).getextrema()[0] < 100
    assert image.crop((0, 900, 800, 1200)).getextrema() == (255, 255)

    subject.do("flip")
    subject.do("turn", number=1)
    assert (subject.view["page"]["sheets"], subject.view["page"]["flip"]) == ([], "As printed (T)")
    assert subject.logged(Action.PLAIN_TEXT) == [{"plain": True}]
    subject.visit.close()


def test_a_sentence_that_is_not_found_in_print_is_lost_and_not_marked_elsewhere(tmp_path):
    study = with_sheets(tmp_path)
    book = load_build(study).build.book
    book.layout.sheets[0] = book.layout.sheets[0]._replace(number=3)
    content = Pages(book, study.pictures_folder, Messages({})).content(0, Span(0, 29))
    assert (content.lost, content.sheets[0]["context"]) == (True, [])
