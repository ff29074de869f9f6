"""EPUB 2 and 3."""

from collections.abc import Iterator
from functools import cache

from esbi.books.formats.archives import Archive
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.html import html_document, link_target, parse_html
from esbi.books.formats.html_roles import roles
from esbi.books.formats.page_marks import split_printed_marks
from esbi.books.paragraphs import Anchor, Document, PageMark, Paragraph, Piece
from esbi.core.errors import BookError
from esbi.core.files import decode_markup


def read_epub(book: BookFile) -> Document:
    path = book.path
    archive = Archive(path, "EPUB")
    rootfile = archive.xml("META-INF/container.xml").find(".//{*}rootfile[@full-path]")
    if rootfile is None:
        raise archive.damaged("it names no package")
    package_name = rootfile.get("full-path")
    package = archive.xml(package_name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    files = {key: link_target(item.get("href", ""), package_name) for key, item in items.items()}
    guide = {
        link_target(reference.get("href", ""), package_name): reference.get("type")
        for reference in package.iterfind("{*}guide/{*}reference")
    }
    spine = dict.fromkeys(ref.get("idref") for ref in package.iterfind("{*}spine/{*}itemref"))
    chapters = [
        files[key]
        for key in spine
        if key in items and "html" in items[key].get("media-type", "html")
    ]
    _refuse_encrypted(archive, chapters)

    @cache
    def style_sheet(file: str) -> str:
        return archive.read(file).decode("latin-1") if file in archive else ""

    document = Document([], " ".join((package.findtext(".//{*}title") or "").split()))
    for chapter in dict.fromkeys(chapters):
        markup = decode_markup(archive.read(chapter), path)
        paragraphs = html_document(markup, chapter, path, style_sheet, archive.picture).paragraphs
        for paragraph in paragraphs if guide.get(chapter) == "index" else ():
            paragraph.in_index = True
        document.paragraphs += paragraphs
    navigation = [
        files[key]
        for key, item in items.items()
        if "nav" in item.get("properties", "").split()
        or item.get("media-type", "").endswith(("ncx+xml", "page-map+xml"))
    ]
    listed = (dict(_page_list(archive, file)) for file in navigation if file in archive)
    if pages := next(filter(None, listed), None):
        _use_page_list(document.paragraphs, pages)
    split_printed_marks(document.paragraphs)
    return document


def _refuse_encrypted(archive: Archive, chapters: list[str]) -> None:
    """Fonts are often scrambled in an EPUB whose text is not."""
    if "META-INF/encryption.xml" in archive:
        references = archive.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        if {link_target(reference.get("URI", ""), "") for reference in references} & set(chapters):
            problem = "The book is encrypted (DRM)."
            raise BookError(
                problem, "Ask its publisher for a copy with no protection.", archive.path
            )


def _page_list(archive: Archive, file: str) -> Iterator[tuple[str, str]]:
    """The anchor and label of each page, from a navigation document, an NCX or a page map."""
    root = parse_html(decode_markup(archive.read(file), archive.path), archive.path)
    for element in root.iter("nav", "pagetarget", "page"):
        if element.tag == "page":
            yield link_target(element.get("href", ""), file), element.get("name", "")
        elif element.tag == "pagetarget":
            label = "".join(element.itertext()).strip(" \n\t[]{}") or element.get("value", "")
            for source in element.xpath(".//content/@src"):
                yield link_target(source, file), label.removeprefix("Pg ")
        elif roles(element) & {"page-list", "pagelist"}:
            for link in element.iter("a"):
                label = "".join(link.itertext()).strip(" \n\t[]{}")
                yield link_target(link.get("href", ""), file), label.removeprefix("Pg ")


def _use_page_list(paragraphs: list[Paragraph], pages: dict[str, str]) -> None:
    anchors = {
        piece.name
        for paragraph in paragraphs
        for piece in paragraph.pieces
        if isinstance(piece, Anchor)
    }
    if not anchors & pages.keys():
        return
    for paragraph in paragraphs:
        pieces: list[Piece] = []
        for piece in paragraph.pieces:
            if isinstance(piece, Anchor) and pages.get(piece.name):
                pieces.append(PageMark(pages[piece.name]))
            if not isinstance(piece, PageMark):
                pieces.append(piece)
        paragraph.pieces = pieces
