"""Word documents."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree

from esbi.books.formats.archives import Archive
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.docx_fields import bookmark_end, index_mark
from esbi.books.formats.docx_layout import DocxLayout, own_elements
from esbi.books.formats.docx_styles import (
    Style,
    attribute,
    is_on,
    number_in,
    read_styles,
    setting_of,
    styled,
)
from esbi.books.formats.page_marks import roman, split_printed_marks
from esbi.books.paragraphs import (
    CELL_BORDER,
    Anchor,
    Document,
    Fragment,
    PageMark,
    Paragraph,
    Piece,
)
from esbi.books.symbol_fonts import from_symbol_font
from esbi.books.titles import looks_like_heading
from esbi.core.book import IndexEntry, Kind
from esbi.core.shifts import Shift

_LONGEST_PAGE = 8000
_SKIPPED = frozenset(
    {"del", "moveFrom", "Fallback", "pPr", "rPr", "sectPr", "sdtPr", "txbxContent"}
)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_KINDS = (
    (Kind.CODE, re.compile(r"code|preformatted|verbatim|listing|macro text")),
    (Kind.NOTE, re.compile(r"caption|footnote|endnote")),
    (Kind.BIBLIOGRAPHY, re.compile(r"bibliography")),
)
_CONTENTS_STYLE = re.compile(r"toc \d|table of figures|.*toc$|(?:figure|table|example) ?lo[eft]$")


def read_docx(file: BookFile) -> Document:
    archive = Archive(file.path, "DOCX")
    relations = archive.xml("_rels/.rels")
    parts = (
        r.get("Target", "") for r in relations if r.get("Type", "").endswith("/officeDocument")
    )
    root = archive.xml(next(parts, "word/document.xml"))
    reader = _Reader(archive, root)
    reader.read(root)
    has_core = "docProps/core.xml" in archive
    title = archive.xml("docProps/core.xml").findtext("{*}title") if has_core else ""
    paragraphs = reader.finish()
    counted = isinstance(next(iter(paragraphs[0].pieces), None), PageMark)
    split_printed_marks(paragraphs)
    document = Document(paragraphs, (title or "").strip(), reader.entries, contents=reader.contents)
    document.pages_counted = counted and not reader.sets_page_numbers
    return document


def _break_before(section: etree._Element | None) -> str:
    return "" if section is None else attribute(section.find("{*}type"))


def _text(element: etree._Element, font: str) -> str:
    if element.text is None and re.fullmatch("[0-9A-Fa-f]{2,4}", attribute(element, "char")):
        return from_symbol_font(
            chr(int(attribute(element, "char"), 16)), attribute(element, "font")
        )
    return from_symbol_font(element.text or "", font)


class _Reader:
    def __init__(self, archive: Archive, root: etree._Element) -> None:
        sections = [s for s in root.iter("{*}sectPr") if not s.getparent().tag.endswith("Change")]
        self._following = dict(pairwise(sections))
        self.sets_page_numbers = any(attribute(s.find("{*}pgNumType"), "start") for s in sections)
        self._layout = DocxLayout(archive, root)
        self.contents: list[str] = []
        self.entries: list[IndexEntry] = []
        self._paragraphs: list[Paragraph] = []
        self._styles = (
            read_styles(archive.xml("word/styles.xml")) if "word/styles.xml" in archive else {}
        )
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            if f"word/{kind}s.xml" in archive
            for note in archive.xml(f"word/{kind}s.xml")
        }
        self._bookmarks: dict[str, str] = {}
        self._fields: list[list[str]] = []
        self._asides: list[etree._Element] = []
        self._sections: list[tuple[int, etree._Element]] = []
        self._page_lengths = [0]
        self._laid_out = False

    def read(self, root: etree._Element, kind: Kind = Kind.PROSE) -> None:
        walk = etree.iterwalk(root, events=("start",), tag=("{*}p", "{*}tr", "{*}sectPr"))
        for _, element in walk:
            tag = etree.QName(element).localname
            cells = own_elements(element, "tc") if tag == "tr" else []
            paragraphs = [own_elements(cell, "p") for cell in cells] or [[element]]
            if tag == "sectPr":
                walk.skip_subtree()
                self._end_section(element)
            # A table whose cells hold whole paragraphs is only a way of setting columns.
            elif all(len(inside) == 1 for inside in paragraphs) and (
                next(element.iter("{*}tbl"), None) is None
            ):
                walk.skip_subtree()
                self._row([inside[0] for inside in paragraphs], kind)

    def finish(self) -> list[Paragraph]:
        """Page breaks are pages only if Word laid the text out, or if each page has its own."""
        paged = len(self._page_lengths) > 1 and (
            self._laid_out or max(self._page_lengths) < _LONGEST_PAGE
        )
        labels = self._labels()
        paragraphs = [Paragraph([PageMark("")]), *self._paragraphs]
        for paragraph in paragraphs:
            kept = (p for p in paragraph.pieces if paged or not isinstance(p, PageMark))
            paragraph.pieces = [
                PageMark(next(labels)) if isinstance(p, PageMark) else p for p in kept
            ]
        return paragraphs

    def _labels(self) -> Iterator[str]:
        number, page = 0, 0
        for end, section in [*self._sections, (len(self._page_lengths), etree.Element("none"))]:
            numbering = section.find("{*}pgNumType")
            if attribute(numbering, "start") and page < end:
                number = number_in(numbering, "start") - 1
            elif page < end and _break_before(section) == ("oddPage" if number % 2 else "evenPage"):
                number += bool(page)  # Word leaves a page blank.
            while page < end:
                number, page = number + 1, page + 1
                yield (
                    roman(number)
                    if attribute(numbering, "fmt").endswith("Roman") and 0 < number < 100
                    else str(number)
                )

    def _row(self, paragraphs: list[etree._Element], kind: Kind) -> None:
        first = paragraphs[0]
        style = self._style_of(first)
        pieces: list[Piece] = (
            list(self._page_break())
            if is_on(setting_of(first, "{*}pPr", "{*}pageBreakBefore"))
            else []
        )
        for paragraph in paragraphs:
            pieces += [] if paragraph is first else [CELL_BORDER]
            own = style if paragraph is first else self._style_of(paragraph)
            pieces += [Anchor("", mark) for mark in self._layout.before(paragraph, own)]
            pieces += self._pieces(paragraph)
            pieces += [Anchor("", mark) for mark in self._layout.after(paragraph)]
        paragraph = Paragraph(
            pieces, kind, indent=style.indent, in_index=style.name.startswith("index")
        )
        fragments = [
            piece for piece in pieces if isinstance(piece, Fragment) and piece.text.strip()
        ]
        paragraph.kind = next((named for named, names in _KINDS if names.search(style.name)), kind)
        if style.level and not style.name.startswith("toc"):
            paragraph.kind, paragraph.level = Kind.HEADING, style.level
        elif fragments and all(fragment.literal for fragment in fragments):
            paragraph.kind = Kind.CODE if first.find(".//{*}oMath") is None else Kind.FORMULA
        elif (
            fragments
            and all(fragment.emphasis for fragment in fragments)
            and looks_like_heading(paragraph.line)
        ):
            paragraph.kind, paragraph.level, paragraph.guessed = Kind.HEADING, 2, True
        if is_contents := _CONTENTS_STYLE.match(style.name):
            self.contents.append(paragraph.line)
        self._paragraphs.append(paragraph.emptied() if is_contents else paragraph)
        asides, self._asides = self._asides, []
        for aside in asides:
            self.read(aside, Kind.NOTE)
        if (section := setting_of(first, "{*}pPr", "{*}sectPr")) is not None:
            self._end_section(section)
            if _break_before(self._following.get(section)) not in ("continuous", "nextColumn"):
                self._paragraphs.append(Paragraph(list(self._page_break())))

    def _style_of(self, paragraph: etree._Element) -> Style:
        named = self._styles.get(attribute(setting_of(paragraph, "{*}pPr", "{*}pStyle")), Style())
        return styled(paragraph, named)

    def _end_section(self, section: etree._Element) -> None:
        self._sections.append((len(self._page_lengths) - (not self._page_lengths[-1]), section))

    def _pieces(self, paragraph: etree._Element) -> Iterator[Piece]:
        style, hidden, math = Style(), False, False
        walk = etree.iterwalk(paragraph, events=("start",))
        for _, element in walk:
            tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
            if tag in _SKIPPED:
                walk.skip_subtree()
                self._asides += [element] if tag == "txbxContent" else []
            elif tag in ("blip", "imagedata"):
                yield Anchor("", self._layout.picture(element))
            elif tag == "den":
                yield Fragment("/", literal=True, math=True)
            elif tag == "r":
                style = styled(
                    element,
                    self._styles.get(
                        attribute(setting_of(element, "{*}rPr", "{*}rStyle")), Style()
                    ),
                )
                if math := "/math}" in element.tag:
                    script = next(element.iterancestors("{*}sup", "{*}sub"), element)
                    style = style._replace(
                        literal=True, shift=Shift.named(etree.QName(script).localname)
                    )
                hidden = is_on(setting_of(element, "{*}rPr", "{*}vanish"))
            elif tag == "lastRenderedPageBreak" or (
                tag == "br" and attribute(element, "type") == "page"
            ):
                self._laid_out = self._laid_out or tag != "br"
                yield from self._page_break(blank=tag == "br" and not self._laid_out)
            elif (tag in ("t", "sym") or tag in _CHARACTERS) and not hidden:
                text = _CHARACTERS.get(tag) or _text(element, style.font)
                self._page_lengths[-1] += len(text)
                yield Fragment(text, style.emphasis, style.literal, shift=style.shift, math=math)
            else:
                yield from self._marks(tag, element)

    def _page_break(self, blank: bool = False) -> Iterator[PageMark]:
        """Word notes again, as it lays the text out, a break that was typed."""
        if self._page_lengths[-1] or blank:
            self._page_lengths.append(0)
            yield PageMark("")

    def _marks(self, tag: str, element: etree._Element) -> Iterator[Anchor]:
        instruction = ""
        if tag == "bookmarkStart":
            self._bookmarks[attribute(element, "id")] = attribute(element, "name")
            yield Anchor(attribute(element, "name"))
        elif tag == "bookmarkEnd":
            yield Anchor(bookmark_end(self._bookmarks.get(attribute(element, "id"), "")))
        elif tag.endswith("noteReference"):
            note = self._notes.pop((tag, attribute(element, "id")), None)
            self._asides += [] if note is None else [note]
        elif tag == "fldSimple":
            instruction = attribute(element, "instr")
        elif tag == "instrText" and self._fields:
            self._fields[-1].append(element.text or "")
        elif tag == "fldChar" and attribute(element, "fldCharType") == "begin":
            self._fields.append([])
        elif tag == "fldChar" and attribute(element, "fldCharType") == "end" and self._fields:
            instruction = "".join(self._fields.pop())
        anchor = f"index mark {len(self.entries)}"
        if instruction and (entry := index_mark(instruction, anchor)):
            self.entries.append(entry)
            yield Anchor(anchor)
