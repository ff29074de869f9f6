"""Word documents."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from esbi.books.formats.archives import Archive
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.docx_fields import bookmark_end, index_mark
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
from esbi.books.titles import looks_like_heading
from esbi.core.book import IndexEntry, Kind
from esbi.core.shifts import Shift

_LONGEST_PAGE = 8000
_TWIPS_PER_EM = 240
_SKIPPED = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sectPr", "txbxContent"})
_CHARACTERS = {"tab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_KINDS = (
    (Kind.CODE, re.compile(r"code|preformatted|verbatim|listing|macro text")),
    (Kind.NOTE, re.compile(r"caption|footnote|endnote")),
    (Kind.BIBLIOGRAPHY, re.compile(r"bibliography")),
)
_MONOSPACED = re.compile(r"courier|consolas|mono\b|menlo", re.IGNORECASE)


class _Style(NamedTuple):
    name: str = ""
    level: int = 0
    indent: float = 0
    emphasis: bool = False
    literal: bool = False
    shift: Shift = Shift.NONE


def read_docx(file: BookFile) -> Document:
    archive = Archive(file.path, "DOCX")
    relations = archive.xml("_rels/.rels")
    parts = (
        r.get("Target", "") for r in relations if r.get("Type", "").endswith("/officeDocument")
    )
    reader = _Reader(archive)
    reader.read(archive.xml(next(parts, "word/document.xml").lstrip("/")))
    has_core = "docProps/core.xml" in archive
    title = archive.xml("docProps/core.xml").findtext("{*}title") if has_core else ""
    paragraphs = reader.finish()
    split_printed_marks(paragraphs)
    return Document(paragraphs, (title or "").strip(), reader.entries)


def _attribute(element: etree._Element | None, name: str = "val") -> str:
    """By its local name: strict and transitional files differ in their namespaces."""
    items = element.items() if element is not None else ()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def _number(element: etree._Element | None, name: str = "val") -> int:
    value = _attribute(element, name)
    return int(value) if re.fullmatch(r"-?\d{1,6}", value) else 0


def _is_on(element: etree._Element | None) -> bool:
    return element is not None and _attribute(element) not in ("0", "false", "off")


def _styled(element: etree._Element, style: _Style) -> _Style:
    """The style, with what a paragraph, a run or a derived style sets on top of it."""
    for setting in element.iterfind("{*}rPr/*"):
        tag = etree.QName(setting).localname
        if tag in ("i", "b") and _is_on(setting):
            style = style._replace(emphasis=True)
        elif tag == "vertAlign":
            style = style._replace(shift=Shift.named(_attribute(setting)))
        elif tag == "rFonts" and _MONOSPACED.search(_attribute(setting, "ascii")):
            style = style._replace(literal=True)
    for setting in element.iterfind("{*}pPr/*"):
        tag = etree.QName(setting).localname
        if tag == "ind":
            twips = (
                _number(setting, "left") + _number(setting, "start") + _number(setting, "firstLine")
            )
            style = style._replace(indent=(twips - _number(setting, "hanging")) / _TWIPS_PER_EM)
        elif tag == "numPr":
            style = style._replace(indent=2 * _number(setting.find("{*}ilvl")))
        elif tag == "outlineLvl" and _number(setting) < 9:
            style = style._replace(level=_number(setting) + 1)
    return style


def _read_styles(root: etree._Element) -> dict[str, _Style]:
    styles: dict[str, _Style] = {}
    for element in root.iterfind("{*}style"):
        base = styles.get(_attribute(element.find("{*}basedOn")), _Style())
        name = _attribute(element.find("{*}name")).lower()
        style = _styled(element, base._replace(name=name))
        if numbered := re.fullmatch(r"(heading|index|list bullet|list number|list) ([1-9])", name):
            depth = int(numbered[2])
            style = (
                style._replace(level=depth)
                if numbered[1] == "heading"
                else style._replace(indent=2 * depth - 2)
            )
        styles[_attribute(element, "styleId")] = (
            style._replace(level=1) if name == "title" else style
        )
    return styles


class _Reader:
    def __init__(self, archive: Archive) -> None:
        self.entries: list[IndexEntry] = []
        self._paragraphs: list[Paragraph] = []
        self._styles = (
            _read_styles(archive.xml("word/styles.xml")) if "word/styles.xml" in archive else {}
        )
        self._notes = {
            (f"{kind}Reference", _attribute(note, "id")): note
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
            cells = element.findall("{*}tc") if tag == "tr" else []
            paragraphs = [cell.findall("{*}p") for cell in cells] or [[element]]
            if tag == "sectPr":
                self._end_section(element)
            # A table whose cells hold whole paragraphs is only a way of setting columns.
            elif (
                all(len(inside) == 1 for inside in paragraphs)
                and element.find("{*}tc/{*}tbl") is None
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
            if _attribute(numbering, "start") and page < end:
                number = _number(numbering, "start") - 1
            while page < end:
                number, page = number + 1, page + 1
                yield (
                    roman(number)
                    if _attribute(numbering, "fmt").endswith("Roman") and 0 < number < 100
                    else str(number)
                )

    def _row(self, paragraphs: list[etree._Element], kind: Kind) -> None:
        first = paragraphs[0]
        style = _styled(
            first, self._styles.get(_attribute(first.find("{*}pPr/{*}pStyle")), _Style())
        )
        pieces: list[Piece] = (
            list(self._page_break()) if _is_on(first.find("{*}pPr/{*}pageBreakBefore")) else []
        )
        for paragraph in paragraphs:
            pieces += [*([] if paragraph is first else [CELL_BORDER]), *self._pieces(paragraph)]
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
        is_contents = style.name.startswith(("toc ", "table of figures"))
        self._paragraphs.append(paragraph.emptied() if is_contents else paragraph)
        asides, self._asides = self._asides, []
        for aside in asides:
            self.read(aside, Kind.NOTE)
        if (section := first.find("{*}pPr/{*}sectPr")) is not None:
            self._end_section(section)
            if _attribute(section.find("{*}type")) != "continuous":
                self._paragraphs.append(Paragraph(list(self._page_break())))

    def _end_section(self, section: etree._Element) -> None:
        self._sections.append((len(self._page_lengths) - (not self._page_lengths[-1]), section))

    def _pieces(self, paragraph: etree._Element) -> Iterator[Piece]:
        style, hidden = _Style(), False
        walk = etree.iterwalk(paragraph, events=("start",))
        for _, element in walk:
            tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
            if tag in _SKIPPED:
                walk.skip_subtree()
                self._asides += [element] if tag == "txbxContent" else []
            elif tag == "r":
                style = _styled(
                    element,
                    self._styles.get(_attribute(element.find("{*}rPr/{*}rStyle")), _Style()),
                )
                if "/math}" in element.tag:
                    script = next(element.iterancestors("{*}sup", "{*}sub"), element)
                    style = style._replace(
                        literal=True, shift=Shift.named(etree.QName(script).localname)
                    )
                hidden = _is_on(element.find("{*}rPr/{*}vanish"))
            elif tag == "lastRenderedPageBreak" or (
                tag == "br" and _attribute(element, "type") == "page"
            ):
                self._laid_out = self._laid_out or tag != "br"
                yield from self._page_break(blank=tag == "br" and not self._laid_out)
            elif (tag == "t" or tag in _CHARACTERS) and not hidden:
                text = _CHARACTERS.get(tag) or element.text or ""
                self._page_lengths[-1] += len(text)
                yield Fragment(text, style.emphasis, style.literal, shift=style.shift)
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
            self._bookmarks[_attribute(element, "id")] = _attribute(element, "name")
            yield Anchor(_attribute(element, "name"))
        elif tag == "bookmarkEnd":
            yield Anchor(bookmark_end(self._bookmarks.get(_attribute(element, "id"), "")))
        elif tag.endswith("noteReference"):
            note = self._notes.pop((tag, _attribute(element, "id")), None)
            self._asides += [] if note is None else [note]
        elif tag == "fldSimple":
            instruction = _attribute(element, "instr")
        elif tag == "instrText" and self._fields:
            self._fields[-1].append(element.text or "")
        elif tag == "fldChar" and _attribute(element, "fldCharType") == "begin":
            self._fields.append([])
        elif tag == "fldChar" and _attribute(element, "fldCharType") == "end" and self._fields:
            instruction = "".join(self._fields.pop())
        anchor = f"index mark {len(self.entries)}"
        if instruction and (entry := index_mark(instruction, anchor)):
            self.entries.append(entry)
            yield Anchor(anchor)
