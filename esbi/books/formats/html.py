"""HTML and XHTML: a file of its own, a chapter of an EPUB, or what Markdown becomes."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache, partial
from html import escape
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from lxml import etree

from esbi.books.formats import html_roles
from esbi.books.formats.archives import read_source
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.html_layout import TAGS as LAYOUT_TAGS
from esbi.books.formats.html_layout import HtmlLayout
from esbi.books.formats.html_roles import short_text
from esbi.books.formats.mathml import formula_rows
from esbi.books.formats.page_marks import split_printed_marks
from esbi.books.formats.plain_text import looks_like_code, text_paragraphs
from esbi.books.formats.styles import StyleSheet, style_sheet_files, style_sheet_of
from esbi.books.layout_marks import CellEnd, CellStart, LayoutMark, TableMark
from esbi.books.note_marks import CITES
from esbi.books.paragraphs import (
    CELL_BORDER,
    Anchor,
    Document,
    Fragment,
    PageMark,
    Paragraph,
    Piece,
)
from esbi.books.pictures import picture_bytes
from esbi.core.book import Kind
from esbi.core.errors import BookError
from esbi.core.files import decode_markup
from esbi.core.shifts import Shift

MAX_NESTING = 1000

_PLAIN_TAGS = html_roles.EMPHASIS_TAGS | {"br", "small"}
_SPACES = re.compile(r"[\t\n\r\f][ \t\n\r\f]*| [ \t\n\r\f]+")
# The ellipsis stands for a long text.
_ARROW = re.compile(r"[^\w…]{1,2}")
_CDATA = re.compile(r"<!\[CDATA\[((?>(?:[^\]]++|\](?!\]>))*))(?:\]\]>)?")
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//")


def read_html(file: BookFile) -> Document:
    path, name = file.path, file.name
    files = style_sheet_files(path, path.parents[name.count("/")])
    sheets = {sheet.name: read_source(sheet).decode("latin-1") for sheet in files}
    markup = decode_markup(read_source(path), path)
    document = html_document(
        markup,
        name,
        path,
        lambda sheet: sheets.get(posixpath.basename(sheet), ""),
        partial(picture_beside, file),
    )
    split_printed_marks(document.paragraphs)
    return document


def picture_beside(file: BookFile, name: str) -> bytes:
    root = file.path.parents[file.name.count("/")]
    return picture_bytes(root / name, root)


def parse_html(markup: str, path: Path) -> etree._Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    if "<![CDATA[" in markup:
        # XHTML's way of quoting text, which HTML takes for a comment.
        markup = _CDATA.sub(lambda quoted: escape(quoted[1], quote=False), markup)
    root = etree.fromstring(markup.replace("\x00", "").encode("utf-8", "replace") or b" ", parser)
    # The parser gives up in silence, and would leave us half a book.
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise _too_deep(path)
    return etree.Element("html") if root is None else root


def html_document(
    markup: str,
    name: str,
    path: Path,
    style_sheet: Callable[[str], str] = lambda file: "",
    picture: Callable[[str], bytes] = lambda file: b"",
) -> Document:
    """`name` is what links call this file; `style_sheet` and `picture` read those it names."""
    root = parse_html(markup, path)
    hrefs = (href.partition("?")[0] for href in root.xpath("//link[@rel='stylesheet']/@href"))
    css = [style_sheet(file) for file in dict.fromkeys(link_target(href, name) for href in hrefs)]
    css += [style.text or "" for style in root.iter("style")]
    main = root.xpath("//main | //*[@role='main']")
    walk = _Walk(
        name,
        path,
        style_sheet_of("\n".join(css)),
        HtmlLayout(lambda address: picture(link_target(address.partition("?")[0], name))),
    )
    title = " ".join((root.findtext("head/title") or "").split())
    document = Document(walk.paragraphs_of(main[0] if len(main) == 1 else root), title)
    if any("\\(" in p.text or "\\[" in p.text or "\\begin{" in p.text for p in document.paragraphs):
        _write_formulas(document, root, path)
    document.links = [
        link_target(href, name)
        for href in dict.fromkeys(root.xpath("//a/@href"))
        if href[:1] != "#"
    ]
    onward = (link_target(href, name).partition("#")[0] for href in html_roles.next_links(root))
    document.next_file = next((target for target in onward if target not in ("", name)), "")
    return document


def _write_formulas(document: Document, root: etree._Element, path: Path) -> None:
    from esbi.books.formats.latex.embedded import EmbeddedTeX

    tex = EmbeddedTeX(path)
    # A page defines its macros in a formula that it hides.
    for text in root.xpath(r"//text()[starts-with(normalize-space(), '\(\newcommand')]"):
        tex.text(text)
    for paragraph in document.paragraphs:
        tex.write_formulas(paragraph)


@lru_cache(maxsize=10_000)
def link_target(href: str, name: str) -> str:
    """The anchor that an address in the file `name` leads to; empty if it leaves the book."""
    if not href or _EXTERNAL.match(href):
        return ""
    file, _, fragment = map(unquote, href.partition("#"))
    file = posixpath.normpath(posixpath.join(posixpath.dirname(name), file)) if file else name
    return normalize("NFC", f"{file}#{fragment}" if fragment else file)


def _too_deep(path: Path) -> BookError:
    problem = f"Its elements are nested over {MAX_NESTING:,} deep."
    return BookError(problem, "Open it in a browser or word processor, and save it again.", path)


class _State(NamedTuple):
    """What an element hands down to those inside it."""

    kind: Kind = Kind.PROSE
    level: int = 0
    indent: float = 0
    in_index: bool = False
    emphasis: bool = False
    literal: bool = False
    link: str = ""
    shift: Shift = Shift.NONE
    math: bool = False
    is_paragraph: bool = True


class _Walk:
    def __init__(self, name: str, path: Path, styles: StyleSheet, layout: HtmlLayout) -> None:
        self._layout = layout
        self._name, self._path, self._styles = name, path, styles
        self._paragraphs: list[Paragraph] = []
        self._pieces: list[Piece] = [Anchor(name)]
        self._states = [_State()]
        self._last = "\n"
        """The last character of the paragraph so far."""
        self._has_text = False
        self._page = ""

    def paragraphs_of(self, root: etree._Element) -> list[Paragraph]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._close(element)
            elif self._open(element):
                self._add(element.text)
            else:
                walk.skip_subtree()
        self._end_paragraph()
        return [
            *self._paragraphs,
            Paragraph([piece for piece in self._pieces if not isinstance(piece, Fragment)]),
        ]

    def _open(self, element: etree._Element) -> bool:
        """Whether the element's content is to be read."""
        if len(self._states) > MAX_NESTING:
            raise _too_deep(self._path)
        tag, state = element.tag, self._states[-1]
        if tag in _PLAIN_TAGS and not element.attrib:
            # Most elements of a book are these, and need none of the questions below.
            emphasis = state.emphasis or tag in html_roles.EMPHASIS_TAGS
            self._states.append(_State(*state[:4], emphasis, *state[5:-1], False))
            if tag == "br":
                self._append(Fragment("\n"))
            return True
        names = html_roles.roles(element)
        style = self._styles.style(element.get("class", ""), element.get("style", ""))
        is_paragraph = tag in html_roles.BLOCK_TAGS or (
            tag == "td" and element.find("br") is not None
        )
        if is_paragraph and html_roles.lists_locators(element, names):
            is_paragraph = False
        if is_paragraph:
            self._end_paragraph()
            kind, level = html_roles.kind_of(element, names) or (state.kind, state.level)
            indent = state.indent + style.indent + 2 * html_roles.indents(element, names)
            in_index = state.in_index or bool(names & html_roles.INDEX)
            self._states.append(
                state._replace(
                    kind=kind, level=level, indent=indent, in_index=in_index, is_paragraph=True
                )
            )
        else:
            emphasis = state.emphasis or style.emphasis or tag in html_roles.EMPHASIS_TAGS
            math = state.math or bool(names & html_roles.MATH)
            literal = state.literal or tag in html_roles.LITERAL_TAGS or math
            link = link_target(html_roles.address(element), self._name) or state.link
            own = Shift.named(tag) if tag in ("sup", "sub") else style.shift
            shift = state.shift if own is Shift.NONE else own
            self._states.append(_State(*state[:4], emphasis, literal, link, shift, math, False))
        page = self._mark(element, names)
        # A page break's own text is its number, unless it wraps the whole page.
        is_folio = html_roles.is_folio(element, names, page)
        if tag in LAYOUT_TAGS and not (is_folio or style.hidden):
            self._note(self._layout.opening(element))
        if (
            is_folio
            or style.hidden
            or html_roles.is_skipped(element, names)
            or self._is_apparatus(element, names)
        ):
            for inner in element.iterdescendants("a", "span"):
                self._mark(inner, html_roles.roles(inner))
            if tag in ("a", "sup") and (hrefs := element.xpath("descendant-or-self::a/@href")):
                self._pieces.append(Anchor(CITES + link_target(hrefs[0], self._name)))
            return False
        if tag == "math" or tag.endswith(":math"):
            self._formula(element)
            return False
        if tag == "pre" and self._is_typed_prose(element):
            self._end_paragraph()
            self._paragraphs += [
                Paragraph(self._pieces),
                *text_paragraphs("".join(element.itertext())),
            ]
            self._pieces = []
            return False
        if style.starts_line and self._last != "\n":
            self._append(Fragment("\n"))
        self._space(element, names, 0 if is_paragraph else style.indent)
        return True

    def _close(self, element: etree._Element) -> None:
        if element.tag in ("td", "th"):
            self._note(self._layout.closing(element))
        if self._states[-1].is_paragraph:
            self._end_paragraph()
        self._states.pop()
        if len(self._states) > 1:
            self._add(element.tail)

    def _mark(self, element: etree._Element, names: frozenset[str]) -> str:
        """Note the page and the anchors that start here, and return the page's label."""
        label = html_roles.page_label(element, names)
        if label and label != self._page:
            self._pieces.append(PageMark(label))
            self._page = label
        given = element.get("id"), element.get("name")
        for name in dict.fromkeys(filter(None, given)) if any(given) else ():
            self._pieces.append(Anchor(normalize("NFC", f"{self._name}#{name}")))
        return label

    def _note(self, mark: LayoutMark | None) -> None:
        if mark is not None:
            self._pieces.append(Anchor("", mark))

    def _space(self, element: etree._Element, names: frozenset[str], indent: float) -> None:
        """The breaks and indents that an inline element stands for."""
        if element.tag == "br":
            self._append(Fragment("\n"))
        elif element.tag in ("td", "th") and self._has_text:
            self._append(CELL_BORDER)
        elif (
            element.tag == "td"
            and element.getprevious() is not None
            and not self._states[-1].is_paragraph
        ):
            self._append(Fragment("  "))
        elif indent > 0 and self._last == "\n":
            self._append(Fragment(" " * min(max(round(indent * 2), 1), 40)))
        elif names and (lead := html_roles.index_lead(element, names)):
            self._add("" if self._last in "-–\n" else lead)
        elif "sectitle" in names or "title" in names:
            self._add(" ")

    def _is_apparatus(self, element: etree._Element, names: frozenset[str]) -> bool:
        """A note's label, or an arrow that leads elsewhere in the file."""
        if element.tag not in ("a", "sup", "span") or len(element) > 2:
            return False
        if "label" in names:
            return self._states[-1].kind is Kind.NOTE
        leads_on = element.get("href", "").startswith("#") and element.find("code") is None
        return leads_on and _ARROW.fullmatch(short_text(element)) is not None

    @staticmethod
    def _is_typed_prose(element: etree._Element) -> bool:
        """Old books set their contents, their index or all of their text in a bare <pre>."""
        if (
            element.get("class")
            or element.find(".//code") is not None
            or element.find(".//a") is not None
        ):
            return False
        text = "".join(element.itertext())
        return len(text) > 200 and not looks_like_code(text)

    def _formula(self, element: etree._Element) -> None:
        rows = formula_rows(element)
        if element.get("display") != "block":
            self._append(Fragment("; ".join(map(" ".join, rows)), literal=True, math=True))
            return
        self._end_paragraph()
        self._states[-1] = self._states[-1]._replace(kind=Kind.FORMULA)
        in_cell = next(element.iterancestors("td", "th"), None) is not None
        table = TableMark(0) if len(rows) > 1 and len(rows[0]) > 1 and not in_cell else None
        for number, row in enumerate(rows):
            for cell in row if table else [" ".join(row)]:
                self._note(CellStart(table, number) if table else None)
                self._pieces += [CELL_BORDER] * self._has_text
                self._append(Fragment(cell, literal=True, math=True))
                self._note(CellEnd() if table else None)
            self._end_paragraph()

    def _add(self, text: str | None) -> None:
        state = self._states[-1]
        if text and state.kind is not Kind.CODE:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if self._last in " \n\t" else text
        if text:
            self._append(
                Fragment(
                    text,
                    state.emphasis,
                    state.literal and state.kind is not Kind.CODE,
                    state.link,
                    state.shift,
                    state.math,
                )
            )

    def _append(self, fragment: Fragment) -> None:
        self._pieces.append(fragment)
        self._last = fragment.text[-1:] or self._last
        self._has_text = self._has_text or bool(fragment.text.strip())

    def _end_paragraph(self) -> None:
        """Marks with no text yet are kept for the next paragraph."""
        if self._has_text:
            state = self._states[-1]
            self._paragraphs.append(
                Paragraph(
                    self._pieces, state.kind, state.level, state.indent, in_index=state.in_index
                )
            )
            self._pieces = []
        elif self._last != "\n" or (self._pieces and isinstance(self._pieces[-1], Fragment)):
            self._paragraphs.append(
                Paragraph([piece for piece in self._pieces if not isinstance(piece, Fragment)])
            )
            self._pieces = []
        self._has_text, self._last = False, "\n"
