"""Small books for the tests, and short ways of looking at what was read."""

import zipfile

from esbi.books.printed_index.table import index_as_tsv
from esbi.books.reading import read_book

PROSE = (
    "The tide comes in twice a day, and the birds that feed on the mud keep time with it. "
    "They follow the water out, and are driven back by it, so that their hours shift with the "
    "moon rather than with the sun, as anyone who watches an estuary for a week will find."
)


def rows(entries):
    """As `esbi read-index` prints them, with bars for tabs."""
    return [line.rstrip("\t").replace("\t", "|") for line in index_as_tsv(entries).splitlines()[1:]]


def passages(book, kind=None):
    return [book.text[p.start : p.end] for p in book.passages if kind in (None, p.kind)]


def spans(book, found):
    return [book.text[start:end] for start, end in found]


def pages(book):
    """The first word of each printed page."""
    return {page.label: book.text[page.start :].split()[0] for page in book.printed_pages}


def targets(book, heading):
    """The text around each place that the heading's links or marks lead to."""
    anchors = [at.anchor for e in book.index if e.heading == heading for at in e.locators]
    offsets = [book.anchors[anchor] for anchor in anchors]
    return [
        book.text[p.start : p.end] for at in offsets for p in book.passages if p.start <= at < p.end
    ]


def read(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return read_book(folder / name)


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_epub(path, chapters, manifest="", extra=()):
    """`chapters` maps file names to bodies, in the order of the spine."""
    page = (
        '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml" '
        'xmlns:epub="http://www.idpf.org/2007/ops"><head><title/><script src="a.js"/>'
        '<link rel="stylesheet" href="../book.css"/></head><body>{}</body></html>'
    )
    items = "".join(
        "<"
        "i"
        f'tem id="c{n}" href="text/{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n, name in reversed(list(enumerate(chapters)))
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return write_zip(
        path,
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:'
            'container"><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
            "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata><title '
            'xmlns="http://purl.org/dc/elements/1.1/">Estuaries</title></metadata>'
            f"<manifest>{items}{manifest}</manifest><spine>{spine}</spine></package>",
            **{f"OPS/text/{name}": page.format(body) for name, body in chapters.items()},
            **dict(extra),
        },
    )
