"""What the page's widget really paints."""

import pytest

from esbi.gui.subject.page import PageWidget


@pytest.fixture
def page(qtbot):
    qtbot.addWidget(widget := PageWidget())
    widget.resize(400, 400)
    widget.show()
    return widget


@pytest.mark.parametrize("row", range(46, 54))
def test_a_drawing_keeps_a_thin_line_when_it_is_fitted(page, tmp_path, row):
    (path := tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="101">'
        f'<rect y="{row}" width="100" height="1" fill="red"/></svg>'
    )
    page.show_page('<img src="a.svg" width="100" height="100">', [], {"a.svg": path})
    image = page.text.viewport().grab().toImage()
    assert any((dot := image.pixelColor(50, y)).red() > dot.blue() + 60 for y in range(150))


def test_a_wide_table_breaks_no_number(page):
    page.show_page(f"<table><tr>{'<td>1234567</td>' * 20}</tr></table>", [], {})
    assert page.text.document().findBlockByNumber(1).layout().lineCount() == 1
    assert page.text.horizontalScrollBar().maximum() > 0
