"""A folder of files as one book."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from esbi.books.paragraphs import Anchor, Document, Fragment, PageMark, Paragraph, Piece
from esbi.books.titles import INDEX
from esbi.core.book import Book, Span
from esbi.core.errors import BookError

MAX_FILES = 5000

_ABOUT_THE_FOLDER = re.compile(
    r"(?i:readme|licen[cs]e|copying|changelog|contributing|requirements)\.\w+"
    r"|SUMMARY\.md|search\.html|404\.html"
)
_SHINGLE_WORDS = 6


def folder_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """In natural order, "2" before "10". Hidden files and editors' lock files are left out."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found = (Path(parent, name) for name in names if not name.startswith((".", "~$")))
        files += [file for file in found if file.suffix.lower() in suffixes and file.is_file()]
        if len(files) > MAX_FILES:
            problem = f"The folder holds over {MAX_FILES:,} files of text."
            raise BookError(problem, "Put the book in a folder of its own.", folder)
    return sorted(files, key=lambda file: _natural(file.relative_to(folder)))


def _natural(path: Path) -> list[list[str]]:
    """A site's index.html is its title page."""
    stem = "" if path.name == "index.html" else path.stem
    parts = (re.split(r"(\d+)", part.casefold()) for part in (*path.parent.parts, stem, path.name))
    return [[bit.zfill(20) if at % 2 else bit for at, bit in enumerate(part)] for part in parts]


def is_about_the_folder(file: Path, folder: Path) -> bool:
    """A read-me, or what a site's generator keeps in folders such as _static and _sources."""
    *folders, name = file.relative_to(folder).parts
    return any(f.startswith("_") for f in folders) or (
        not folders and bool(_ABOUT_THE_FOLDER.fullmatch(name))
    )


def is_named_index(file: Path) -> bool:
    return file.stem == "genindex" or bool(
        INDEX.fullmatch(re.sub(r"[\W\d_]+", " ", file.stem).strip())
    )


def join_documents(parts: Iterable[tuple[str, Document]]) -> Document:
    """The named documents one after another, but a text that comes in two formats only once."""
    whole = Document([])
    seen: defaultdict[str, set[int]] = defaultdict(set)
    for name, document in parts:
        text = " ".join(paragraph.line for paragraph in document.paragraphs).split()
        shingles = {
            hash(shingle)
            for shingle in zip(*(text[at:] for at in range(_SHINGLE_WORDS)), strict=False)
        }
        own = Path(name).suffix.lower()
        # Two pages of one manual may be much alike; a copy in the same format is nearly exact.
        if len(shingles) > 200 and any(
            len(shingles & earlier) > (0.95 if suffix == own else 0.5) * len(shingles)
            for suffix, earlier in seen.items()
        ):
            whole.remarks.append(f"{name} was left out, because an earlier file has the same text.")
            continue
        seen[own] |= shingles
        whole.title = whole.title or document.title
        whole.paragraphs += [*document.paragraphs, Paragraph([], ends_file=True)]
        whole.entries += document.entries
        whole.remarks += [f"{name}: {remark}" for remark in document.remarks]
    return whole


def with_own_anchors(document: Document, name: str) -> Document:
    """For a file that no other links into, whose anchors' names another file may use too."""

    def own(anchor: str) -> str:
        return anchor and f"{name}/{anchor}"

    for paragraph in document.paragraphs:
        paragraph.pieces = [
            Anchor(own(p.name))
            if isinstance(p, Anchor)
            else p._replace(link=own(p.link))
            if isinstance(p, Fragment) and p.link
            else p
            for p in paragraph.pieces
        ]
    document.entries = [
        replace(
            entry,
            locators=tuple(
                at._replace(anchor=own(at.anchor), end_anchor=own(at.end_anchor))
                for at in entry.locators
            ),
        )
        for entry in document.entries
    ]
    return document


def as_document(book: Book) -> Document:
    """A finished book, taken apart again so that it can be one part of another."""
    marks: dict[int, list[Piece]] = {}
    for page in book.printed_pages:
        marks.setdefault(page.start, []).append(PageMark(page.label))
    for name, offset in book.anchors.items():
        marks.setdefault(offset, []).append(Anchor(name))
    cuts = sorted({*marks, *(edge for span in (*book.emphasis, *book.literals) for edge in span)})
    paragraphs = []
    for passage in book.passages:
        inside = cuts[bisect_right(cuts, passage.start) : bisect_left(cuts, passage.end)]
        pieces: list[Piece] = []
        for start, end in pairwise([passage.start, *inside, passage.end]):
            fragment = Fragment(
                book.text[start:end], _within(book.emphasis, start), _within(book.literals, start)
            )
            pieces += [*marks.get(start, ()), fragment]
        paragraphs.append(Paragraph(pieces, passage.kind, passage.level))
    return Document(paragraphs, book.title, book.index, book.remarks)


def _within(spans: list[Span], offset: int) -> bool:
    at = bisect_right(spans, offset, key=lambda span: span.start)
    return at > 0 and offset < spans[at - 1].end
