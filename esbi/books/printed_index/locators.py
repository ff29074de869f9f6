"""Locators as indexes print them: 12, 42-4, 179ff., v, 184 n., 122 et seqq."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from esbi.core.book import Locator
from esbi.core.shifts import RAISED_DIGITS

# A link travels through the index parser as a tag in the text, after the number that bore it.
LINK_TAG = re.compile(r"\x02([^\x02\x03]*)\x03")

_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxl])(?![^\W\d_])"
_PAGE = rf"(?:\d{{1,5}}(?!\d)|{_ROMAN})"
_FOLLOWING = r"(?:ff?|(?:et\.? ?)?(?:seqq?|sqq?)|foll?|&c|and following)\b\.?"
_NOTE = r"(?:nn?|fn|(?:foot-?)?notes?)(?![a-z])\.?(?: ?\d{1,3}(?:-\d{1,3})?)?"
_FEATURE = (
    r"(?i:fig|figure|table|tab|illus|ill|map|plate|pl|box|no)s?\b\.?"
    r"(?: ?\d[\d.]{0,5}[a-z]?(?:(?:-| and )\d{1,3})?| [IVXL]{1,7})?"
)
_REMARK = rf"(?:{_NOTE}|{_FEATURE}|passim|etc\.?)"
_LETTER = rf"[a-dimpt](?![a-z])\.?| ?[*†‡]|[{RAISED_DIGITS}ᵃᵇⁿ]{{1,3}}"
_SUFFIX = rf"(?: ?(?:{_FOLLOWING}|(?:and |& )?{_REMARK}|\([^()]{{1,24}}\))|{_LETTER})"
_QUALIFIER = r"(?:\(?(?:facing|opp(?:osite|\.)|esp(?:ecially|\.))\)? )?"
_PAGES = re.compile(
    rf"{_QUALIFIER}(?:[*†‡] ?)?"
    rf"(?:(?:pp?|Pp)\. ?|pages? "
    rf"|(?:[Vv]ol\. ?)?(?:[IVX]{{1,4}}|[ivx]{{1,4}})[.:] ?(?=\d)|\d:(?=\d))?"
    rf"(?P<first>{_PAGE})(?P<after>{_SUFFIX}{{0,2}})"
    rf"(?:(?: ?- ?| to )(?P<last>{_PAGE}){_SUFFIX}{{0,2}})?"
)
_NUMBER = r"(?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d{1,3}){0,4}"
_DIVISION = re.compile(
    rf"{_QUALIFIER}(?:(?:§§?|¶"
    r"|(?i:ch(?:ap(?:ter)?)?|sect?(?:ion)?|art|par|fig(?:ure)?|pl(?:ate)?)s?\.?) ?"
    rf"(?:{_NUMBER}|[IVXL]{{1,7}})|(?=\w{{1,3}}\.\d){_NUMBER})"
    rf"(?:(?:-| to | and )(?:{_NUMBER}|[IVXL]{{1,7}}))?"
    r"\.?|App(?:endix|\.) (?:[A-Z]|[IVX]{2,4})|[Ff]rontispiece"
)
_LONE_SUFFIX = re.compile(rf"(?:{_REMARK}|{_FOLLOWING})\.?(?:\x02[^\x03]*\x03)?\.?")
# The second of "Chs. XVI, XVII".
_FURTHER_DIVISION = re.compile(r"(?:and )?[IVXL]{1,7}(?:\x02[^\x03]*\x03)?\.?")
LOCATOR_LEAD = re.compile(
    r"(?i:(?<![^\W_])(?:ch(?:ap(?:ter)?)?|sect?(?:ion)?|art|par|fig(?:ure)?|pl(?:ate)?|no"
    r"|app(?:endix)?|note|n|pp?|page|vol|[ivx]{1,4}(?=[.:])|to|and|facing\)?|opp(?:osite)?|esp)s?[.:]?"
    r"|[-–—§¶*†‡(\[&]) ?$"
)
"""What may stand before a locator's number."""
_ODD_LOCATOR = re.compile(r"\*?\d(?:\x02[^\x03]*\x03|[^\x02]){0,24}")
_LINKED_PAGE = re.compile(
    r"\W{0,2}(\d{1,4})\x02[^\x03]*\x03(?:\x02[^\x03]*\x03|[^\x02a-z]|(?<![a-z])[a-z]{1,3}\b){1,16}"
)
_OPEN_RANGE = re.compile(rf" ?{_FOLLOWING}")
_DASHES = re.compile(r"[-‐‑‒–—−]+")
# Commas, and the space or full stop that a misprint leaves in a comma's place.
_SEPARATOR = re.compile(r"[,;]|(?<=[\d\x03])\.? (?=\d)|(?<=\d) (?:and|&) (?=\d)")
# The one that ends an entry, not an abbreviation's.
_FULL_STOP = re.compile(r"(?:(?<=[\d.)\]ivx])|(?<=\bpassim)|(?<=\bnote)|^)\.$")
_LONGEST = 60


def link_tag(anchor: str) -> str:
    """Text that stands for a link to the anchor: a locator alone, or part of the one before."""
    return f"\x02{quote(anchor, safe='')}\x03"


def parse_locators(text: str) -> tuple[Locator, ...]:
    """Each locator of a list. One that is not understood keeps its text and has no page."""
    found: list[Locator] = []
    for part in _SEPARATOR.split(" ".join(text.split())):
        if not (part := part.strip()):
            continue
        if found and _LONE_SUFFIX.fullmatch(part):
            found[-1] = _with_suffix(found[-1], part)
        elif found and _is_further_division(part, found[-1]):
            anchor = "".join(map(unquote, LINK_TAG.findall(part)))
            found.append(Locator(LINK_TAG.sub("", part).rstrip("."), anchor=anchor))
        else:
            found.append(parse_locator(part) or Locator(LINK_TAG.sub("", part)))
    return tuple(found)


@lru_cache(maxsize=20_000)
def parse_locator(text: str) -> Locator | None:
    """One locator, or None if the text is something else."""
    printed = LINK_TAG.sub("", text).strip()
    if len(printed) > _LONGEST:
        return None
    anchors = [unquote(anchor) for anchor in LINK_TAG.findall(text)]
    anchor, end_anchor = (anchors[0] if anchors else ""), (anchors[-1] if anchors[1:] else "")
    printed = _FULL_STOP.sub("", _DASHES.sub("-", printed)).replace(".-", "-")
    bare = printed[1:-1] if printed[:1] + printed[-1:] in ("[]", "()") else printed
    if pages := _PAGES.fullmatch(bare):
        first = pages["first"]
        last = _written_out(first, pages["last"]) or _following(first, pages["after"])
        return Locator(printed, first, last, anchor, end_anchor)
    if _DIVISION.fullmatch(bare):
        return Locator(printed, anchor=anchor, end_anchor=end_anchor)
    # A link vouches for its number, whatever sign or abbreviation the indexer has added.
    if linked := _LINKED_PAGE.fullmatch(text.strip()):
        return Locator(printed, linked[1], "", anchor)
    if anchors and printed in ("", "-"):
        return Locator("", anchor=anchor, end_anchor=end_anchor)
    return None


def split_locators(text: str, spaced: bool = False) -> tuple[str, tuple[Locator, ...]]:
    """The words of an entry, and the locators that end it.

    `spaced` says that only a space, and no comma, may stand before the first locator.
    """
    parts = text.split(",")
    start = len(parts)
    for at in range(len(parts) - 1, 0, -1):
        part = parts[at].strip()
        if is_locators(part):
            start = at
        # One that is not understood must not turn those before it into wording.
        elif part and not any(
            odd.fullmatch(part) for odd in (_LONE_SUFFIX, _ODD_LOCATOR, _FURTHER_DIVISION)
        ):
            break
    wording, listed = ",".join(parts[:start]), ",".join(parts[start:])
    if spaced and (at := _first_locator(wording)):
        wording, listed = wording[:at], f"{wording[at:]},{listed}"
    locators = parse_locators(listed)
    if locators and _is_a_name(locators[0], locators[-1]):
        wording, locators = f"{wording}{' ' if spaced else ', '}{locators[0].text}", locators[1:]
    return wording, locators


def is_locators(text: str) -> bool:
    """Whether the text is one or more locators and nothing else."""
    locators: list[Locator] = []
    for part in filter(None, map(str.strip, _SEPARATOR.split(text))):
        if locator := parse_locator(part):
            locators.append(locator)
        elif not (
            locators and (_LONE_SUFFIX.fullmatch(part) or _is_further_division(part, locators[-1]))
        ):
            return False
    return bool(locators) and not _is_a_name(locators[0], locators[-1])


def _is_further_division(text: str, last: Locator) -> bool:
    return bool(last.text and not last.first and _FURTHER_DIVISION.fullmatch(text))


def _first_locator(wording: str) -> int:
    """Where one begins among the last words; 0 if none does."""
    words = wording.rstrip().rsplit(" ", 3)
    for count in range(len(words) - 1, 0, -1):
        if words[-count][:1] != "(" and parse_locator(" ".join(words[-count:])):
            return len(" ".join(words[:-count]))
    return 0


def _is_a_name(first: Locator, last: Locator) -> bool:
    """In "Panic, 1837, 260" and "Wi-Fi, 802.11, 400" the first number is part of the wording."""
    if first.anchor or not last.first.isdecimal():
        return False
    year = first.first.isdecimal() and int(first.first) >= max(1000, int(last.first) + 1)
    return year or (not first.first and first.text[:1].isdigit())


def _with_suffix(locator: Locator, suffix: str) -> Locator:
    if len(locator.text) > _LONGEST:
        return locator
    anchor = locator.anchor or "".join(map(unquote, LINK_TAG.findall(suffix)))
    suffix = LINK_TAG.sub("", suffix).replace("..", ".")
    last = locator.last or _following(locator.first, suffix)
    return locator._replace(text=f"{locator.text} {suffix}", last=last, anchor=anchor)


def _written_out(first: str, last: str | None) -> str:
    """The 44 of "42-4", and the 102 of "98-02"."""
    if not last or not (first.isdecimal() and last.isdecimal()):
        return last or ""
    if len(last) >= len(first) and last[0] != "0":
        return last
    end = int(first[: -len(last)] + last)
    return str(end if end >= int(first) else end + 10 ** len(last))


def _following(first: str, suffix: str) -> str:
    """One more page for "f."; two, the fewest that it can mean, for "ff." and its like."""
    mark = _OPEN_RANGE.match(suffix)
    # A bare "123f" is a figure on that page.
    if not mark or mark[0] == "f" or not first.isdecimal():
        return ""
    return str(int(first) + (1 if mark[0].strip(" .") == "f" else 2))
