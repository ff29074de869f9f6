"""Markdown, by way of HTML."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from string import punctuation
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.token import Token

from esbi.books.formats.archives import read_source
from esbi.books.formats.book_file import BookFile
from esbi.books.formats.html import html_document, picture_beside
from esbi.books.formats.page_marks import split_printed_marks
from esbi.books.formats.plain_text import FORMULA
from esbi.books.note_marks import CITES
from esbi.books.paragraphs import Anchor, Document, Fragment, Paragraph, Piece
from esbi.core.book import Kind
from esbi.core.errors import BookError
from esbi.core.files import decode
from esbi.core.shifts import Shift, marked_shift

if TYPE_CHECKING:
    from esbi.books.formats.latex.embedded import EmbeddedTeX

MAX_NESTING = 40
"""A list counts twice: once for itself, once for its item."""

_FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.*\n(?:.*\n){0,200}?)(?:---|\.\.\.)\n")
_TITLE = re.compile(r"(?m)^title: *[\"']?(.*?)[\"']?$")
# Extensions by pandoc and its like, which CommonMark would show as text.
_EXTENSION = re.compile(r"\{[#.][\w-][^{}\n]{0,80}\}|(?m:^ *+:::.*)")
_NOTE = re.compile(r"(?m)^\[\^([^\]\s]{1,40})\]: *+(.*)")
_NOTE_MARK = re.compile(r"\[\^([^\]\s]{1,40})\](:?)")
_SHIFTED = re.compile(r"(?<=[\w)])([\^~])([^\s^~]{1,20})\1")
_SPAN = re.compile(
    r"\[((?>(?:[^\[\]\\]|\\.|\[[^\[\]]{0,80}+\](?!\{)){0,500}))\]\{((?:[#.]|style=)[^{}]{1,200}+)\}"
)
_TEX = re.compile(
    # Code is matched only to be passed over.
    r"(?ms:^ *+(`{3,}+|~{3,}+).*?(?:^ *+\1|\Z))|"
    r"(?<=\n\n)(?>(?:(?: {4}|\t)[^\n]*+\n)+)|(`++)[^`]{1,500}+\2|\\[^A-Za-z]"
    rf"|(?P<formula>{FORMULA})|(?:\\(?P<command>[A-Za-z]++)"
    r"(?:(?:\[[^\]\n]{0,80}\])?(?>(?:\{(?>(?:[^{}]|\{(?>(?:[^{}]++|\{[^{}]*+\})*)\}){0,500})\})+)"
    r"|(?m:(?= *$))))"
)
_ID = re.compile(r"\{#([\w:.-]+)")


def read_markdown(file: BookFile) -> Document:
    path, name = file.path, file.name
    text = decode(read_source(path), path)
    front = _FRONT_MATTER.match(text)
    title = _TITLE.search(front[1]) if front else None
    # A definition of a note would pass for that of a link, and vanish.
    text = _NOTE.sub(r"\n[^\1]\\: \2", text[front.end() if front else 0 :])
    tex = _tex(path) if "\\" in text or "$" in text else None
    text = _TEX.sub(lambda found: _from_tex(found, tex), text) if tex else text
    for _ in range(2):  # A span may hold another.
        text = _SPAN.sub(_as_span, text)
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 2})
    parser.enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    if any(token.level > MAX_NESTING for token in tokens):
        raise BookError(
            f"Lists or quotations are nested over {MAX_NESTING} deep.", "Flatten them.", path
        )
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", _heading_id(inline.content))
        elif token.type == "paragraph_open":
            _keep_lines(inline)
    document = html_document(
        parser.renderer.render(tokens, parser.options, {}),
        name,
        path,
        picture=partial(picture_beside, file),
    )
    document.title = title[1] if title else ""
    document.paragraphs = [_extended(paragraph, name) for paragraph in document.paragraphs]
    document.entries = [
        replace(
            entry,
            locators=tuple(
                at._replace(
                    anchor=f"{name}#{at.anchor}",
                    end_anchor=at.end_anchor and f"{name}#{at.end_anchor}",
                )
                for at in entry.locators
            ),
        )
        for entry in (tex.entries if tex else ())
    ]
    split_printed_marks(document.paragraphs)
    return document


def _tex(path: Path) -> "EmbeddedTeX":
    from esbi.books.formats.latex.embedded import EmbeddedTeX

    return EmbeddedTeX(path)


def _from_tex(found: re.Match[str], tex: "EmbeddedTeX") -> str:
    """The HTML for a formula, or for a LaTeX command such as pandoc passes on."""
    if found["formula"]:
        shown = "".join(f"&#{ord(c)};" if c in punctuation else c for c in tex.text(found[0]))
        element = (
            "div"
            if found[0].startswith("$$") and found.string[found.start() - 1 : found.start()] in "\n"
            else "span"
        )
        return f'<{element} class="math">{shown}</{element}>' + "\n" * (element == "div")
    if found["command"] == "index":
        return f'<span id="{tex.index_mark(found[0])}"></span>'
    return tex.text(found[0]) if found["command"] and tex.knows(found["command"]) else found[0]


def _heading_id(heading: str) -> str:
    given = _ID.search(heading)
    return given[1] if given else re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")


def _keep_lines(inline: Token) -> None:
    """An index is often typed an entry to a line, with spaces before a sub-entry.

    Markdown would drop both. A paragraph that marks its line breaks means the others as spaces.
    """
    breaks = [child for child in inline.children or [] if child.type.endswith("break")]
    marked = any(child.type == "hardbreak" for child in breaks)
    for child, line in zip(breaks, inline.content.split("\n")[1:], strict=False):
        if child.type == "hardbreak" or not marked:
            child.type = "html_inline"
            child.content = "<br>" + "&nbsp;" * (len(line) - len(line.lstrip()))


def _as_span(span: re.Match[str]) -> str:
    """Pandoc's [text]{#id .class style="…"}."""
    identifier, style = _ID.search(f"{{{span[2]}"), re.search(r'style="[^"]*"', span[2])
    classes = " ".join(re.findall(r"(?<!\S)\.([\w-]+)", span[2]))
    named = f' id="{identifier[1]}"' if identifier else ""
    return f'<span class="{classes}"{named} {style[0] if style else ""}>{span[1]}</span>'


def _extended(paragraph: Paragraph, name: str) -> Paragraph:
    """With its footnotes, and without pandoc's attributes."""
    if paragraph.kind is Kind.CODE:
        return paragraph
    kind = paragraph.kind
    pieces: list[Piece] = []
    for piece in paragraph.pieces:
        if (
            not isinstance(piece, Fragment)
            or piece.literal
            or not re.search(r"[\[{:^~]", piece.text)
        ):
            pieces.append(piece)
            continue
        first, *rest = _NOTE_MARK.split(_SHIFTED.sub(_written_out, _EXTENSION.sub("", piece.text)))
        pieces.append(piece._replace(text=first))
        for label, is_note, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            kind = Kind.NOTE if is_note else kind
            pieces.append(Anchor(f"{'' if is_note else CITES}{name}#note {label}"))
            pieces.append(piece._replace(text=text))
    return replace(paragraph, pieces=pieces, kind=kind)


def _written_out(match: re.Match[str]) -> str:
    """Pandoc's 2^10^ and H~2~O."""
    shift = Shift.RAISED if match[1] == "^" else Shift.LOWERED
    return marked_shift(
        match[2],
        shift,
        match.string[match.start() - 1],
        match.string[match.end() : match.end() + 1],
    )
