"""Index marks, as MakeIndex reads them: \\index{key@Heading!sub-entry|(textbf}."""

import re
from dataclasses import replace

from esbi.books.formats.latex.input import without_comments
from esbi.books.formats.latex.interpreter import Command, Interpreter
from esbi.books.printed_index.entries import IndexLine, merge_entries, parse_index
from esbi.core.book import IndexEntry, Locator
from esbi.core.words import fold

MAX_MARK_CHARACTERS = 2_000

_PIECE = re.compile(r'\\verb\|[^|]*\||\\.|"[!@|"]|\$[^$]*\$|.', re.DOTALL)
_CROSS_REFERENCE = re.compile(r"\s*(\w*(?:see|also)\w*)\s*\{(.*)\}\s*", re.DOTALL | re.IGNORECASE)
_SPELLED_OUT = re.compile(r"(.*?)[,.]? ?\(?\bsee( also)? (.+?)\)?", re.IGNORECASE)
_PERCENT = re.compile(r"(?<!\\)%([ \t]*\n[ \t]*)?")
_ITEM = re.compile(r"\\((?:sub)*)item\b")
_RANGE_START, _RANGE_END = "(", ")"


def anchor_name(number: int) -> str:
    return f"index mark {number}"


def _parts(mark: str) -> tuple[list[list[str]], str]:
    """Each level's sort key and wording (one text may be both), and what follows the "|"."""
    levels, depth = [[""]], 0
    for match in _PIECE.finditer(mark):
        piece = match[0]
        depth += (piece == "{") - (piece == "}")
        if piece == "|" and not depth:
            return levels, mark[match.end() :]
        if piece == "!" and not depth:
            levels.append([""])
        elif piece == "@" and not depth:
            levels[-1].append("")
        else:
            levels[-1][-1] += piece[-1] if piece[0] == '"' else piece
    return levels, ""


def _index(tex: Interpreter, _: str) -> None:
    tex.input.skip("*[")
    mark = tex.input.argument(verbatim=True)
    if len(mark) > MAX_MARK_CHARACTERS:
        problem = f"An index mark is over {MAX_MARK_CHARACTERS:,} characters."
        raise tex.input.error(problem, "Close its braces sooner.")
    levels, format_ = _parts(_PERCENT.sub(lambda found: "" if found[1] else "\\%", mark))
    names = [name for level in levels if (name := tex.plain(level[-1]) or tex.plain(level[0]))]
    if not names:
        problem = f"The index mark “{mark}” has no words, and was left out."
        tex.remarks.append(str(tex.input.error(problem, "")))
        return
    key = tuple(fold(tex.plain(level[0]) if "\\" in level[0] else level[0]) for level in levels)
    also = target = ""
    if reference := _CROSS_REFERENCE.fullmatch(format_):
        also, target = reference[1], tex.plain(re.sub(r'(?<![\\"])!', ", ", reference[2]))
    elif len(names) > 1 and (spelled := _SPELLED_OUT.fullmatch(names[-1])) and not spelled[1]:
        also, target, names = spelled[2] or "", spelled[3], names[:-1]
    entry = IndexEntry(names[0], ", ".join(names[1:]))
    if target:
        targets = tuple(part.strip() for part in target.split(";") if part.strip())
        is_also = "also" in also.lower()
        entry = replace(entry, see_also=targets) if is_also else replace(entry, see=targets)
    else:
        anchor = anchor_name(len(tex.marks) + 1)
        tex.output.anchor(anchor)
        bracket = format_.strip()[:1]
        entry = replace(entry, locators=(Locator(bracket, anchor=anchor),))
    tex.marks.append((key, entry))


def entries(marks: list[tuple[tuple[str, ...], IndexEntry]]) -> list[IndexEntry]:
    """The index that the marks would print, with the two ends of each range made one locator."""
    merged = merge_entries(entry for _, entry in sorted(marks, key=lambda mark: mark[0]))
    return [replace(entry, locators=_with_ranges(entry.locators)) for entry in merged]


def _with_ranges(marks: tuple[Locator, ...]) -> tuple[Locator, ...]:
    locators: list[Locator] = []
    opened = None
    for mark in marks:
        if mark.text == _RANGE_END and opened is not None:
            locators[opened], opened = locators[opened]._replace(end_anchor=mark.anchor), None
            continue
        if mark.text == _RANGE_START and opened is None:
            opened = len(locators)
        locators.append(mark._replace(text=""))
    return tuple(locators)


def _typed_index(tex: Interpreter, name: str) -> None:
    """An index that is written out in the source, as MakeIndex would have written it."""
    _, *parts = _ITEM.split(without_comments(tex.contents(name)))
    pairs = zip(parts[::2], parts[1::2], strict=True)
    found, remarks = parse_index([IndexLine(tex.plain(text), len(subs)) for subs, text in pairs])
    tex.typed_index += found
    tex.remarks += remarks


ENVIRONMENTS: dict[str, Command] = {"theindex": _typed_index}
COMMANDS: dict[str, Command] = {"index": _index, "sindex": _index}
