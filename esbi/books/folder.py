"""A folder of files as one book."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import count, takewhile
from pathlib import Path

from esbi.books.bounds import SettingError
from esbi.books.paragraphs import Anchor, Document, Fragment, PageMark, Paragraph
from esbi.books.titles import CONTENTS, INDEX, names_a_part
from esbi.core.book import LONG_PAGE_CHARACTERS, UNPRINTED_PAGE_CHARACTERS, Kind
from esbi.core.errors import BookError
from esbi.core.folders import is_clutter
from esbi.core.words import counted
from esbi.study.folder import SETTINGS_FILE

MAX_FILES = 5000

_ABOUT_THE_FOLDER = re.compile(
    r"(?i:readme|licen[cs]e|copying|changelog|contributing|requirements)\.\w+"
    r"|SUMMARY\.md|search\.html|404\.html"
)
_FORMAT_FOLDER = re.compile(
    r"(?i)x?html|pdfs?|docx|word|md|txt|text|src|source|docs?|_?b(?:ook|uild)|chapters"
)
_TITLE_BREAKS = [re.compile(r" [—–|·•‹»-]+ | \(|\)$" + colon) for colon in ("", "|: ")]
_LONGEST_TITLE_PAGE = 3000
_SHINGLE_WORDS = 6


def folder_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """In natural order, "2" before "10". Clutter and the folders of studies are left out."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_no_part(Path(parent, name))]
        found = (Path(parent, name) for name in names if not is_clutter(name))
        files += [file for file in found if file.suffix.lower() in suffixes and file.is_file()]
        if len(files) > MAX_FILES:
            problem = f"The folder holds over {MAX_FILES:,} files of text."
            raise BookError(problem, "Put the book in a folder of its own.", folder)
    return sorted(files, key=lambda file: _natural(file.relative_to(folder)))


def _is_no_part(folder: Path) -> bool:
    # Path.is_file would raise for a folder that we may not enter.
    return is_clutter(folder.name) or os.path.isfile(folder / SETTINGS_FILE)  # noqa: PTH113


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


def may_list_the_files(file: Path, folder: Path) -> bool:
    return file.parent == folder and file.name.lower() in ("summary.md", "readme.md")


def named_files(names: Sequence[str], files: list[Path], folder: Path) -> list[Path]:
    """Those of `files` that the names or patterns such as "ch*.pdf" pick out, in their order."""
    known = {file.relative_to(folder).as_posix().casefold(): file for file in files}
    chosen: list[Path] = []
    for name in names:
        pattern = name.replace("\\", "/").removeprefix("./").casefold()
        found = [pattern] if pattern in known else [n for n in known if fnmatchcase(n, pattern)]
        if not found:
            problem = f"names “{name}”, which is not among the book's files."
            raise SettingError("order", problem, "Give its path from the book's folder.")
        chosen += map(known.__getitem__, found)
    return list(dict.fromkeys(chosen))


def title_from_name(path: Path) -> str:
    """A folder such as "html" is named for its format, and the one above it for the book."""
    path = path.resolve()
    if not path.is_dir():
        return path.stem
    return next((f.name for f in (path, *path.parents) if not _FORMAT_FOLDER.fullmatch(f.name)), "")


def _title(documents: list[Document]) -> str:
    """What most files' titles share, as "Tides — The Marsh" and "Mud — The Marsh" do.

    Else that of the first file if it is a title page, and not a chapter.
    """
    titles = [document.title for document in documents if document.title]
    for pattern in _TITLE_BREAKS:
        parts = Counter(
            part for title in titles for part in dict.fromkeys(pattern.split(title)) if part
        )
        if parts and max(parts.values()) > max(len(titles) / 2, 1):
            return max(parts, key=parts.__getitem__)
    first = next((d for d in documents if any(p.line for p in d.paragraphs)), documents[0])
    lines = [paragraph for paragraph in first.paragraphs if paragraph.line]
    if (
        len(documents) > 1
        and not first.next_file
        and sum(len(p.line) for p in lines) > _LONGEST_TITLE_PAGE
    ):
        return ""
    headings = [paragraph.line for paragraph in lines[:5] if paragraph.kind is Kind.HEADING]
    # A title in large capitals may run over several lines.
    heading = " ".join(list(takewhile(str.isupper, headings)) or headings[:1])
    named = (title for title in (first.title, heading) if title and not names_a_part(title))
    return next((title for title in named if not CONTENTS.fullmatch(title)), "")


def join_documents(parts: Mapping[str, Document], title: str, left_out: int = 0) -> Document:
    """The named documents one after another, but a text that comes twice only once.

    `title` stands if they give none.
    """
    whole = Document([], _title(list(parts.values())) or title)
    if left_out:
        whole.remarks.append(f"book.order leaves out {counted(left_out, 'file')}.")
    copies = _copies(parts)
    kept = [document for name, document in parts.items() if name not in copies]
    indexed = {Path(name).suffix for name in copies if parts[name].entries}
    if indexed and not any(map(_has_index, kept)):
        # Its index cites its own pages, so the format that has one is read.
        parts = dict(sorted(parts.items(), key=lambda part: Path(part[0]).suffix not in indexed))
        copies = _copies(parts)
    parts = {name: document for name, document in parts.items() if name not in copies}
    # Index marks cite no page numbers, so those may be estimated.
    marked = any(d.entries and d.pages_counted for name, d in parts.items() if _is_word(name))
    last_page = 0
    for name, document in parts.items():
        if marked and _is_word(name):
            _estimate_pages(document)
        last_page = _numbered_on(document, last_page)
        whole.index_bounded |= document.index_bounded
        whole.paragraphs += [*document.paragraphs, Paragraph([], ends_file=True)]
        whole.entries += document.entries
        whole.remarks += [f"{name}: {remark}" for remark in document.remarks]
    if copies:
        whole.remarks.append(
            f"Left out, because another file has the same text: {', '.join(copies)}."
        )
    return whole


def _copies(parts: Mapping[str, Document]) -> list[str]:
    """The files whose text earlier ones have given."""
    copies: list[str] = []
    seen: defaultdict[str, set[int]] = defaultdict(set)
    for name, document in parts.items():
        text = " ".join(paragraph.line for paragraph in document.paragraphs).split()
        shingles = {
            hash(shingle)
            for shingle in zip(*(text[at:] for at in range(_SHINGLE_WORDS)), strict=False)
        }
        own = Path(name).suffix.lower()
        # Two pages of one manual may be much alike; a copy in the same format is nearly exact.
        if len(shingles) > 200 and any(
            len(shingles & earlier) > (0.9 if suffix == own else 0.5) * len(shingles)
            for suffix, earlier in seen.items()
        ):
            copies.append(name)
        else:
            seen[own] |= shingles
    return copies


def _has_index(document: Document) -> bool:
    return bool(document.entries) or any(
        p.in_index or (p.kind is Kind.HEADING and INDEX.fullmatch(p.line[:200]))
        for p in document.paragraphs
    )


def _is_word(name: str) -> bool:
    return name.lower().endswith(".docx")


def _estimate_pages(document: Document) -> None:
    """Word may save a file before it has laid all of it out, and the rest would be one page."""
    pages: list[list[Paragraph]] = [[]]
    for paragraph in document.paragraphs:
        if any(isinstance(piece, PageMark) for piece in paragraph.pieces):
            pages.append([])
        pages[-1].append(paragraph)
    overlong = [page for page in pages if sum(len(p.line) for p in page) > LONG_PAGE_CHARACTERS]
    if not overlong or not (document.pages_counted or len(pages) == 1):
        return
    for page in overlong:
        length = UNPRINTED_PAGE_CHARACTERS * (len(pages) == 1)
        for paragraph in page:
            if length >= UNPRINTED_PAGE_CHARACTERS:
                paragraph.pieces, length = [PageMark(""), *paragraph.pieces], 0
            length += len(paragraph.line)
    numbers = count(1)
    for paragraph in document.paragraphs:
        paragraph.pieces = [
            PageMark(str(next(numbers))) if isinstance(p, PageMark) else p for p in paragraph.pieces
        ]
    document.pages_counted = True
    document.remarks.append("Word has not recorded all of its pages, so they were estimated.")


def _numbered_on(document: Document, last_page: int) -> int:
    """Let pages that were only counted go on from those of the files before. Return the last."""
    offset = last_page if document.pages_counted else 0
    for paragraph in document.paragraphs:
        for at, piece in enumerate(paragraph.pieces):
            if isinstance(piece, PageMark) and piece.label.isdecimal():
                last_page = int(piece.label) + offset
                paragraph.pieces[at] = PageMark(str(last_page)) if offset else piece
    return last_page


def with_own_anchors(document: Document, name: str) -> Document:
    """For a file that no other links into, whose anchors' names another file may use too."""

    def own(anchor: str) -> str:
        return anchor and f"{name}/{anchor}"

    for paragraph in document.paragraphs:
        paragraph.pieces = [
            p._replace(name=own(p.name))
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
