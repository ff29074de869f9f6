import pytest
from reportlab.pdfgen.canvas import Canvas

from esbi.books.reading import read_book


class Sheet:
    """A small typesetter. Lengths are in points, from the top left of the page."""

    LEFT, RIGHT = 72, 372

    def __init__(self, path):
        self.path, self.canvas, self.y = path, Canvas(str(path), (444, 600)), 80

    def put(self, text, x=LEFT, y=None, font="Times-Roman", size=10):
        """Draw text with no move down, and return where it ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, 600 - (self.y if y is None else y), text)
        return x + self.canvas.stringWidth(text)

    def line(self, text, x=LEFT, font="Times-Roman", size=10):
        self.put(text, x, font=font, size=size)
        self.y += 1.2 * size

    def full(self, text, x=LEFT, right=RIGHT, advance=True):
        """A justified line."""
        self.canvas.setFont("Times-Roman", 10)
        stretch = 100 * (right - x) / self.canvas.stringWidth(text)
        line = self.canvas.beginText(x, 600 - self.y)
        line.setHorizScale(stretch)
        line.textOut(text)
        line.setHorizScale(100)
        self.canvas.drawText(line)
        self.y += 12 * advance

    def heading(self, text, size=16):
        self.y += 14
        self.line(text, font="Times-Bold", size=size)
        self.y += 6

    def paragraph(self, topic="rivers"):
        self.full(f"Much has been written about {topic}, and there is more to say of them", 87)
        self.full("than any reader could wish to hear in the course of one long winter evening by")
        self.line("the fire at home.")

    def turn(self):
        self.canvas.showPage()
        self.y = 80

    def read(self):
        self.canvas.save()
        return read_book(self.path)


@pytest.fixture
def new_sheet(tmp_path):
    return lambda: Sheet(tmp_path / "book.pdf")


@pytest.fixture
def sheet(new_sheet):
    return new_sheet()
