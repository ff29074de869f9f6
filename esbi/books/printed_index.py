"""The lines of a printed index, read into entries."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from esbi.books.cross_references import split_targets
from esbi.books.index_lines import SAME_INDENT, SEE, SOFT_HYPHEN, IndexLine, Item, Layout
from esbi.books.locators import LINK_TAG, is_locators, parse_locators, split_locators
from esbi.core.book import IndexEntry, Locator

__all__ = ["IndexLine", "merge_entries", "parse_index"]

MAX_DEPTH = 6
MAX_HEADING_CHARACTERS = 400

_BRACKETED_SEE = re.compile(r"[(\[]((?:see|cf\.) [^()\[\]]*)[)\]]", re.IGNORECASE)
_SEMICOLON = re.compile(r";(?![^()]{0,80}\))")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\.[a-z]|\b(?:Mrs?|Dr|MM|Prof|Rev|Capt|Col|Gen|Lieut|St|Jr|Sr|Jun|Inc|Co|Ltd|etc|vs))\.$"
)
_NAME_PART = re.compile(
    r" ?(?:(?:[A-Z][a-zA-Z]{0,5}\. ?|Sir |Lord |Lady )+\w*|Sir|Lord|Lady)(?: \w+\.?){0,2}"
)
_NOT_AN_ENTRY = re.compile(r"(?:the end|finis|index)\.?", re.IGNORECASE)


@dataclass
class _Draft:
    path: tuple[str, ...]
    locators: list[Locator] = field(default_factory=list)
    see: list[str] = field(default_factory=list)
    see_also: list[str] = field(default_factory=list)


def parse_index(lines: Iterable[IndexLine]) -> tuple[list[IndexEntry], list[str]]:
    """The entries, and a remark on each line that is not one."""
    layout = Layout(lines)
    items = layout.items()
    drafts: list[_Draft] = []
    remarks: list[str] = []
    above: list[tuple[float, _Draft]] = []
    for item, following in zip(items, [*items[1:], Item(0)], strict=False):
        while above and (above[-1][0] > item.indent - SAME_INDENT or len(above) >= MAX_DEPTH):
            above.pop()
        text = item.text.replace(SOFT_HYPHEN, "-")
        # A line that is only a cross-reference belongs to the entry before, however it is set.
        owner = above[-1][1] if above else drafts[-1] if drafts and _see_at(text) == 0 else None
        has_children = following.indent > item.indent + SAME_INDENT
        found = _read_item(text, owner, has_children, layout)
        if found is None or (not drafts and layout.has_locators and _is_preamble(found)):
            shown = LINK_TAG.sub("", text)
            remarks.append(f"This line of the index was not read as an entry: “{shown[:200]}”")
        elif found:
            drafts += found
            above.append((item.indent, found[0]))
    parents = {draft.path[:-1] for draft in drafts}
    entries = (
        IndexEntry(
            d.path[0], ", ".join(d.path[1:]), tuple(d.locators), tuple(d.see), tuple(d.see_also)
        )
        for d in drafts
        if d.locators or d.see or d.see_also or d.path not in parents
    )
    return split_targets(merge_entries(entries)), remarks


def merge_entries(entries: Iterable[IndexEntry]) -> list[IndexEntry]:
    """One entry for each heading and subheading, in the order of their first mention."""
    groups: dict[tuple[str, str], list[IndexEntry]] = {}
    for entry in entries:
        groups.setdefault((entry.heading, entry.subheading), []).append(entry)
    return [
        IndexEntry(
            heading,
            subheading,
            tuple(dict.fromkeys(locator for entry in group for locator in entry.locators)),
            tuple(dict.fromkeys(target for entry in group for target in entry.see)),
            tuple(dict.fromkeys(target for entry in group for target in entry.see_also)),
        )
        for (heading, subheading), group in groups.items()
    ]


def _is_preamble(found: list[_Draft]) -> bool:
    """A sentence above the entries, such as "Numbers in italics refer to figures"."""
    return not any(d.locators for d in found) and len(found[0].path[0].split()) >= 6


def _read_item(
    text: str, owner: _Draft | None, has_children: bool, layout: Layout
) -> list[_Draft] | None:
    """The item's own entry, then those that are run in after it. None if it is no entry."""
    if _NOT_AN_ENTRY.fullmatch(text) and not has_children:
        return None
    found: list[_Draft] = []
    segments = list(_segments(text, has_children, layout))
    for wording, locators, references in segments:
        if len(wording) > MAX_HEADING_CHARACTERS:
            return None
        if wording:
            parent = owner or (found[0] if found else None)
            if owner and found and not _is_listed(segments[0]):
                parent = found[0]
            found.append(_Draft((*parent.path, wording) if parent else (wording,)))
        # A closing "see also" speaks of the whole entry, not of its last sub-entry.
        draft = (found[-1 if wording or locators else 0]) if found else owner
        if draft is None:
            return None
        draft.locators += locators
        for also, targets in references:
            (draft.see_also if also else draft.see).append(targets)
    return found


_Segment = tuple[str, tuple[Locator, ...], list[tuple[bool, str]]]


def _is_listed(segment: _Segment) -> bool:
    return bool(segment[1] or segment[2])


def _segments(text: str, has_children: bool, layout: Layout) -> Iterator[_Segment]:
    """The wording, locators and cross-references between each pair of semicolons."""
    first, *others = [part.strip() for part in _SEMICOLON.split(text) if part.strip()] or [""]
    runs_in = any(_see_at(part) != 0 for part in others)
    parts = [*_first_subentry(first, has_children, runs_in, layout), *others]
    also: bool | None = None
    for number, part in enumerate(parts):
        references = [_reference(inside) for inside in _BRACKETED_SEE.findall(part)]
        part = _BRACKETED_SEE.sub("", part).replace(" ,", ",").strip()
        at = _see_at(part)
        listed = part if at is None else part[:at]
        if number and is_locators(listed):
            wording, locators = "", parse_locators(listed)
        else:
            wording, locators = split_locators(listed.rstrip(" :,(—"), layout.spaced)
        if at is not None:
            references.append(_reference(part[at:]))
            also = references[-1][0]
        elif also is not None and not locators:
            wording, references = "", [(also, _trimmed(part))]
        else:
            also = None
        yield _trimmed(wording), locators, [found for found in references if found[1]]


def _first_subentry(first: str, has_children: bool, runs_in: bool, layout: Layout) -> list[str]:
    """Part "Bank: first, 167" or "Adams, Mr., on birds" into heading and sub-entry."""
    if _see_at(first) is not None and not re.search(r"^[^.]*: ", first[: _see_at(first)]):
        return [first]
    heading, colon, rest = first.partition(": ")
    if colon and (has_children or runs_in or rest[:1].islower() or is_locators(rest)):
        return [heading, rest]
    if runs_in and not layout.has_locators and "," in first:
        parts = first.split(",")
        count = 1
        while count < min(len(parts), 4) and _NAME_PART.fullmatch(parts[count][:40]):
            count += 1
        return [",".join(parts[:count]), ",".join(parts[count:])]
    return [first]


def _see_at(text: str) -> int | None:
    """Where a cross-reference begins. "Holy See, 12" and "failure to see, 3" have none."""
    for match in SEE.finditer(text):
        lead = text[max(match.start() - 4, 0) : match.start()].rstrip()
        set_off = not lead or lead[-1] in ",.;:(—[\x03" or lead[-1].isdigit()
        if not text[match.end() :] or (
            not set_off and (lead.endswith(" to") or "see" not in match[0].lower())
        ):
            continue
        rest = text[match.end() :]
        if is_locators(rest) or (not (lead and set_off) and split_locators(rest)[1]):
            return None
        return match.start()
    return None


def _reference(text: str) -> tuple[bool, str]:
    match = SEE.match(text)
    if match is None:
        return False, ""
    targets = _trimmed(text[match.end() :])
    return bool(match["also"]), targets.removesuffix(")") if "(" not in targets else targets


def _trimmed(wording: str) -> str:
    wording = LINK_TAG.sub("", wording).strip(" ,:")
    if wording.endswith(".") and wording.strip(".") and not _ABBREVIATION.search(wording[-8:]):
        return wording[:-1].rstrip(" ,")
    return wording
