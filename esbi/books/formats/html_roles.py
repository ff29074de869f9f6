"""What an HTML element is for, in the words that publishers and converters use."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath

from lxml.etree import _Element

from esbi.core.book import Kind


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCK_TAGS = _set(
    """address article aside blockquote body caption center dd details div dl dt figcaption figure
    footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul"""
)
EMPHASIS_TAGS = _set("b cite dfn em i strong u")
LITERAL_TAGS = _set("code kbd samp tt var")
INDEX = _set("index genindex indextable genindextable index-entry-list")
MATH = _set("math mathjax katex texhtml")
PAGE_BREAK = _set("pagebreak pagenum pageno pagenumber page-number x-ebookmaker-pageno")

_INDENTING_TAGS = _set("blockquote dd ol ul")
_SKIPPED_TAGS = _set(
    """audio button canvas del head iframe nav noscript object rp rt script select style svg
    template textarea title video"""
)
_SKIPPED = _set(
    """toc contents-list landmarks page-list loi lot toctree-wrapper shortcontents
    navigation banner contentinfo navheader navfooter navbar nav-panel sphinxsidebar breadcrumbs
    headerlink anchor-link genindex-jumpbox linenos linenum sr-only visually-hidden
    noteref fnanchor footnote-ref footnote-reference footnoteref footnote_link
    backlink footnote-back footnote_backlink fn-bracket
    index-headnotes index-legend pg-boilerplate pgheader transnote tnote"""
)
_KINDS = (
    (
        Kind.BIBLIOGRAPHY,
        _set("bibliography biblioentry bibliomixed csl-entry csl-bib-body ref-list"),
    ),
    (Kind.FORMULA, _set("equation displaymath math-display informalequation")),
    (Kind.CODE, _set("programlisting sourcecode")),
    (
        Kind.NOTE,
        _set(
            """footnote footnotes endnote endnotes rearnote rearnotes sidenote marginnote caption
            figure figcaption figcenter figleft figright"""
        ),
    ),
)
_HEADING_CLASS = re.compile(
    r"h(\d)|head(?:ing)?[-_]?(\d)|(?:chap(?:ter)?|part)[-_]?(?:title|head|heading)"
)
_LOCATORS = _set("index-locator index-locator-range")
_CROSS_REFERENCES = {"index-xref-preferred": ", see ", "index-xref-related": ", see also "}
_NEXT = re.compile(r"(?i)(?:^| )(?:\w+-)*next(?:[-_]?(?:page|chapter|link|button))?(?: |$)")
_NEXT_TEXT = re.compile(r"(?i)\W*next(?: (?:page|chapter|section))?\W*")
_FOLIO = re.compile(r"(?i)\b(?:page|pg|p)\b|[\W_]")
_PAGE_ID = re.compile(r"(?i:page|pg)[-_.]?0*(\d{1,4}|[ivxl]{1,7})")
_PAGE_TEXT = re.compile(r"(?<![^\W_])(\d{1,4}|[ivxl]{1,7})(?![^\W_])")


def roles(element: _Element) -> frozenset[str]:
    """Its classes, ARIA roles and EPUB types."""
    return _names(element.get("class"), element.get("role"), element.get("epub:type"))


@lru_cache(maxsize=1000)
def _names(*said: str | None) -> frozenset[str]:
    names = " ".join(filter(None, said)).lower().split()
    return frozenset(name.removeprefix("doc-") for name in names)


def is_skipped(element: _Element, names: frozenset[str]) -> bool:
    if element.tag in ("html", "body") or names & INDEX:
        return False
    is_contents = element.tag == "div" and element.get("id", "").lower() == "toc"
    leads_on = "header" in names and element.find("p/a[@rel]") is not None
    return element.tag in _SKIPPED_TAGS or is_contents or leads_on or bool(names & _SKIPPED)


def indents(element: _Element, names: frozenset[str]) -> bool:
    if element.tag != "div" and element.tag not in _INDENTING_TAGS:
        return False
    parent = element.getparent()
    if element.tag == "div":
        # A list of lines inside a list of its own kind.
        return parent is not None and parent.tag == "div" and bool(names & roles(parent))
    # The parser puts a <dd> inside the one before it, if that was never closed.
    return element.tag != "dd" or parent is None or parent.tag != "dd"


def address(element: _Element) -> str:
    """Where it leads. PreTeXt links to a file that copies the element with that file's name."""
    if copy := element.get("data-knowl"):
        return element.get("href") or f"{copy}#{PurePosixPath(copy).stem.removesuffix('-hidden')}"
    return element.get("href", "")


def next_links(root: _Element) -> Iterator[str]:
    """The addresses that a page gives for the next one."""
    for link in root.xpath("(//link | //a)[@href and not(starts-with(@href, '#'))]"):
        said = " ".join(link.get(name, "") for name in ("rel", "class", "id"))
        if (
            link.get("accesskey") == "n"
            or _NEXT.search(said)
            or any(map(_NEXT_TEXT.fullmatch, (short_text(link), link.get("title", ""))))
        ):
            yield link.get("href", "")


def lists_locators(element: _Element, names: frozenset[str]) -> bool:
    """EPUB sets an entry's locators as a list, which is read as part of the entry's line."""
    parent = element.getparent() if element.tag == "li" else None
    return "index-locator-list" in (names if parent is None else roles(parent))


def index_lead(element: _Element, names: frozenset[str]) -> str:
    """What print puts before a part of an entry, and EPUB leaves to the style sheet."""
    if names & _LOCATORS:
        return ", "
    if names.isdisjoint(_CROSS_REFERENCES):
        return ""
    cue = next(cue for name, cue in _CROSS_REFERENCES.items() if name in names)
    return "" if "".join(element.itertext()).lstrip(" \n(").lower().startswith("see") else cue


def is_folio(element: _Element, names: frozenset[str], label: str) -> bool:
    """Whether its text is only the number of the page that starts there."""
    if names & PAGE_BREAK:
        return "…" not in short_text(element)
    return bool(label) and _FOLIO.sub("", short_text(element)).lstrip("0") == label


def kind_of(element: _Element, names: frozenset[str]) -> tuple[Kind, int] | None:
    """The kind and heading level that a paragraph gives to the text in it."""
    tag = str(element.tag)
    if len(tag) == 2 and tag[0] == "h" and tag[1].isdigit():
        return Kind.HEADING, int(tag[1])
    if tag == "pre":
        return Kind.CODE, 0
    if names & MATH:
        return Kind.FORMULA, 0
    for kind, known in _KINDS:
        if names & known or (kind is Kind.NOTE and tag in known):
            return kind, 0
    for match in filter(None, map(_HEADING_CLASS.fullmatch, sorted(names) if tag == "p" else ())):
        return Kind.HEADING, max(int(match[1] or match[2] or 1), 1)
    return None


def page_label(element: _Element, names: frozenset[str]) -> str:
    """The printed page that starts at the element, if one does."""
    name = element.get("id") or element.get("name")
    named = _PAGE_ID.fullmatch(name) if name else None
    if not names & PAGE_BREAK:
        return named[1] if named else ""
    said = [element.get("aria-label"), element.get("title"), short_text(element)]
    for text in filter(None, said):
        if number := _PAGE_TEXT.search(text):
            return number[1]
    inner = (page_label(child, frozenset()) for child in element.iterchildren("a", "span"))
    return next(filter(None, inner), named[1] if named else "")


def short_text(element: _Element) -> str:
    """Its text if that is a word or two, else an ellipsis, at no cost for a large element."""
    text = "".join(islice(element.itertext(), 10)).strip()
    return text if len(text) < 30 else "…"
