"""The lines of a printed index, read into entries."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from esbi.books.printed_index.cross_references import split_targets
from esbi.books.printed_index.lines import SAME_INDENT, SEE, IndexLine, Item, Layout
from esbi.books.printed_index.locators import LINK_TAG, is_locators, parse_locators, split_locators
from esbi.books.printed_index.lost_indents import restore_indents
from esbi.core.book import IndexEntry, Locator
from esbi.core.shifts import unmarked

__all__ = ["IndexLine", "merge_entries", "parse_index"]

MAX_DEPTH = 6
MAX_HEADING_CHARACTERS = 400

_BRACKETED_SEE = re.compile(r"[(\[]((?:see|cf\.) [^()\[\]]*)[)\]]", re.IGNORECASE)
_KEY = re.compile(r"^[(\[]|\w (?:refers?|denotes?|indicates?|are) \w")
# Some books run sub-entries in with commas alone: "Adams, 12, on trade, 14".
_COMMA_FOR_SEMICOLON = re.compile(r"(, \d{1,3}(?:[-–]\d{1,3})?), (?=([a-z][^,;]{0,99}+), \d)")
_SEMICOLON = re.compile(r";(?![^()]{0,80}\))")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\.[a-z]|\b(?:Mrs?|Dr|MM|Prof|Rev|Capt|Col|Gen|St|Jr|Sr|Jun|Inc|Co|Ltd|etc|vs))\.$"
)
# What follows a surname: "J.A.", "Dr.", "Sir John", "Daines", "M. de".
_NAME_PART = re.compile(r" ?[A-Z][\w.]*+(?: (?:[A-Z][\w.]*+|de|von|van|and)){0,3}")


@dataclass
class _Draft:
    path: tuple[str, ...]
    locators: list[Locator] = field(default_factory=list)
    see: list[str] = field(default_factory=list)
    see_also: list[str] = field(default_factory=list)


class _Segment(NamedTuple):
    """What stands between two semicolons."""

    wording: str
    locators: tuple[Locator, ...]
    references: list[tuple[bool, str]]
    """Whether each is a "see also", and its targets."""


def parse_index(lines: Iterable[IndexLine]) -> tuple[list[IndexEntry], list[str]]:
    """The entries, and a remark on each line that is not one."""
    layout = Layout(lines)
    items = layout.items()
    restore_indents(items)
    drafts: list[_Draft] = []
    remarks: list[str] = []
    above: list[tuple[float, _Draft]] = []
    for item, following in pairwise([*items, Item(0, [])]):
        text = item.text
        # A line that is only a cross-reference belongs to an entry above, however it is set.
        fewest = 1 if _see_at(text) == 0 else 0
        while len(above) > fewest and (
            above[-1][0] > item.indent - SAME_INDENT or len(above) >= MAX_DEPTH
        ):
            above.pop()
        has_children = following.indent > item.indent + SAME_INDENT
        segments = list(_segments(text, has_children, layout))
        is_preamble = not drafts and layout.has_locators and _is_sentence(segments, has_children)
        is_preamble = is_preamble or (
            layout.has_locators and not has_children and not above and _is_notice(segments)
        )
        found = None if is_preamble else _drafts(segments, above[-1][1] if above else None)
        if found is None:
            shown = LINK_TAG.sub("", text)[:200]
            remarks.append(f"This line of the index was not read as an entry: “{shown}”")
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
        groups.setdefault((unmarked(entry.heading), unmarked(entry.subheading)), []).append(entry)
    return [
        IndexEntry(
            heading,
            subheading,
            tuple(dict.fromkeys(locator for entry in group for locator in entry.locators)),
            tuple(dict.fromkeys(unmarked(target) for entry in group for target in entry.see)),
            tuple(dict.fromkeys(unmarked(target) for entry in group for target in entry.see_also)),
        )
        for (heading, subheading), group in groups.items()
    ]


def _is_sentence(segments: list[_Segment], has_children: bool) -> bool:
    """Such as "Numbers in italics refer to figures"."""
    wording = " ".join(segment.wording for segment in segments)
    wordy = len(wording.split()) >= (12 if has_children else 6)
    return (wordy or bool(_KEY.search(wording))) and not any(s.locators for s in segments)


def _is_notice(segments: list[_Segment]) -> bool:
    """Such as a publisher's request for corrections, at the foot of a page."""
    if len(segments) != 1 or segments[0].locators or segments[0].references:
        return False
    return len(segments[0].wording.partition(",")[0].split()) >= 10


def _drafts(segments: list[_Segment], owner: _Draft | None) -> list[_Draft] | None:
    """An item's own entry, then those that are run in after it. None if it is no entry."""
    if any(len(segment.wording) > MAX_HEADING_CHARACTERS for segment in segments):
        return None
    found: list[_Draft] = []
    for wording, locators, references in segments:
        if wording:
            # Run in under a sub-entry with locators of its own, they are its equals.
            parent = owner if not found or (owner and segments[0].locators) else found[0]
            found.append(_Draft((*parent.path, wording) if parent else (wording,)))
        # A closing "see also" speaks of the whole entry, not of its last sub-entry.
        draft = found[-1 if wording else 0] if found else owner
        if draft is None:
            return None
        draft.locators += locators
        for also, targets in references:
            (draft.see_also if also else draft.see).append(targets)
    return found


def _segments(text: str, has_children: bool, layout: Layout) -> Iterator[_Segment]:
    text = _COMMA_FOR_SEMICOLON.sub(_run_in, text)
    first, *others = [part.strip() for part in _SEMICOLON.split(text) if part.strip()] or [""]
    runs_in = bool(others) and _see_at(others[0]) != 0
    parts = [*_first_subentry(first, others if runs_in else [], has_children, layout), *others]
    open_reference: bool | None = None
    for number, part in enumerate(parts):
        references = [_reference(inside) for inside in _BRACKETED_SEE.findall(part)]
        part = _BRACKETED_SEE.sub("", part).replace(" ,", ",").strip()
        if (cue := SEE.match(part)) and cue["also"] and is_locators(part[cue.end() :]):
            part, number = part[cue.end() :], 1  # "See also 70, 188" gives more pages.
        at = _see_at(part)
        listed = part[:at].rstrip(" :,(—")
        if number and is_locators(listed):
            wording, locators = "", parse_locators(listed)
        else:
            wording, locators = split_locators(listed, layout.spaced)
        is_heading = (
            (not number and (has_children or len(parts) > 1)) or at is not None or references
        )
        if layout.has_locators and not (locators or is_heading or open_reference is not None):
            wording, locators = _without_comma(wording)
        if at is not None:
            references.append(_reference(part[at:]))
            open_reference = references[-1][0]
            # "Nerve, 12; cell, 30. See also Brain" is said of the nerve.
            if number and locators and part[:at].rstrip().endswith("."):
                yield _Segment(_trimmed(wording), locators, [])
                wording, locators = "", ()
        elif open_reference is not None and not locators:
            wording, references = "", [(open_reference, _trimmed(part))]
        else:
            open_reference = None
        yield _Segment(_trimmed(wording), locators, [found for found in references if found[1]])


def _run_in(comma: re.Match[str]) -> str:
    return comma[0] if is_locators(f"1, {comma[2]}") or SEE.match(comma[2]) else f"{comma[1]}; "


def _without_comma(text: str) -> tuple[str, tuple[Locator, ...]]:
    """An entry that would have no locator, but for a number whose comma the printer left out."""
    wording, locators = split_locators(text, spaced=True)
    is_page = locators and locators[0].first.isdecimal() and int(locators[0].first) < 1000
    return (wording, locators) if is_page else (text, ())


def _first_subentry(first: str, run_in: list[str], has_children: bool, layout: Layout) -> list[str]:
    """Part "Bank: first, 167" or "Adams, Mr., on birds" into heading and sub-entry."""
    heading, colon, rest = first.partition(": ")
    if colon and _see_at(f"{heading} …") is None:
        listed = is_locators(rest) or _see_at(rest) == 0
        if has_children or run_in or listed or rest[:1].islower():
            return [heading, rest]
    if not run_in or layout.has_locators or "," not in first or _see_at(first) is not None:
        return [first]
    # In "Africa, South, people of; North, coast of" the second word is no part of the heading.
    parallel = any(_NAME_PART.fullmatch(part.partition(",")[0]) for part in run_in if "," in part)
    parts = first.split(",")
    count = 1
    while (
        count < len(parts)
        and _NAME_PART.fullmatch(parts[count])
        and ("." in parts[count] or not parallel)
    ):
        count += 1
    return [",".join(parts[:count]), ",".join(parts[count:])]


def _see_at(text: str) -> int | None:
    """Where a cross-reference begins. "Holy See, 12" and "failure to see, 3" have none."""
    for match in SEE.finditer(text):
        lead = text[max(match.start() - 4, 0) : match.start()].rstrip()
        punctuated = bool(lead) and (lead[-1] in ",.;:(—[\x03" or lead[-1].isdigit())
        verb = lead.endswith(" to") or not match[0].lower().startswith("see")
        if lead and not punctuated and verb:
            continue
        rest = text[match.end() :]
        is_cue = punctuated or (not lead and match["also"])
        if not rest or is_locators(rest) or (not is_cue and split_locators(rest)[1]):
            return None
        return match.start()
    return None


def _reference(text: str) -> tuple[bool, str]:
    match = SEE.match(text)
    if match is None:
        return False, ""
    targets = _trimmed(split_locators(text[match.end() :])[0])
    return bool(match["also"]), targets.removesuffix(")") if "(" not in targets else targets


def _trimmed(wording: str) -> str:
    wording = LINK_TAG.sub("", wording).strip(" ,:").removesuffix(":—")
    if wording.endswith(".") and wording.strip(".") and not _ABBREVIATION.search(wording[-8:]):
        return wording[:-1].rstrip(" ,")
    return wording
