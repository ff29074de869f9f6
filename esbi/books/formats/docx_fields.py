"""Word's index marks: XE "heading:sub-entry" \\r bookmark \\t "See other"."""

import re

from esbi.books.printed_index.lines import SEE
from esbi.core.book import IndexEntry, Locator

_ARGUMENT = r'(?:["“]((?>(?:[^"”\\]++|\\.)*))["”]?|(\S+))'
_MARK = re.compile(rf"\s*XE\s+{_ARGUMENT}", re.IGNORECASE)
_SWITCH = re.compile(rf"\\([rt])\s*+{_ARGUMENT}", re.IGNORECASE)


def bookmark_end(name: str) -> str:
    return f"{name} end"


def index_mark(instruction: str, anchor: str) -> IndexEntry | None:
    """The entry that a field at the anchor makes, if it is an XE field."""
    mark = _MARK.match(instruction)
    if mark is None:
        return None
    # After a semicolon comes the key that the level is sorted by.
    levels = (
        re.split(r"(?<!\\);", level)[0] for level in re.split(r"(?<!\\):", mark[1] or mark[2] or "")
    )
    names = [name for level in levels if (name := " ".join(re.sub(r"\\(.)", r"\1", level).split()))]
    if not names:
        return None
    heading, subheading = names[0], ", ".join(names[1:])
    switches = {
        key.lower(): quoted or bare
        for key, quoted, bare in _SWITCH.findall(instruction, mark.end())
    }
    if see := SEE.match(switches.get("t", "").strip()):
        targets = tuple(filter(None, map(str.strip, see.string[see.end() :].split(";"))))
        return IndexEntry(
            heading, subheading, (), *(((), targets) if see["also"] else (targets, ()))
        )
    if bookmark := switches.get("r"):
        return IndexEntry(
            heading, subheading, (Locator("", anchor=bookmark, end_anchor=bookmark_end(bookmark)),)
        )
    return IndexEntry(heading, subheading, (Locator("", anchor=anchor),))
