"""Where a PDF's lines stand on its pages, so that those of its index and contents can be hidden."""

from collections.abc import Iterable
from pathlib import Path

from esbi.books.formats.pdf.extract import Extract
from esbi.books.formats.pdf.lines import Line
from esbi.books.layout_marks import PrintedFile


def printed_file(path: Path, content: Extract, paragraphs: Iterable[Iterable[Line]]) -> PrintedFile:
    frames = content.frames
    sizes = [(f.height, f.width) if f.turns % 2 else (f.width, f.height) for f in frames]
    file = PrintedFile(path, sizes, [{} for _ in frames], content.pictures)
    for number, lines in enumerate(paragraphs):
        for line in lines:
            left, top, width, height, turns = frames[line.page]
            box = (
                round((line.left - left - 0.3 * line.size) / width, 4),
                round((line.y - top - line.size) / height, 4),
                round((line.right - left + 0.3 * line.size) / width, 4),
                round((line.y - top + 0.35 * line.size) / height, 4),
            )
            for _ in range(turns):
                box = round(1 - box[3], 4), box[0], round(1 - box[1], 4), box[2]
            file.boxes[line.page].setdefault(number, []).append(box)
    return file
