"""Tells the commas between the targets of a "see" from the commas inside one."""

from dataclasses import replace

from esbi.core.book import IndexEntry
from esbi.core.words import words

_MOST_COMMAS = 3


def split_targets(entries: list[IndexEntry]) -> list[IndexEntry]:
    """Make "see Action, Occupations" two targets, and leave "see Adams, John" one."""
    known: set[tuple[str, ...]] = set()
    for entry in entries:
        for name in (
            entry.heading.partition(",")[0],
            entry.heading,
            f"{entry.heading} {entry.subheading}",
        ):
            known.add(tuple(words(name)))

    def split(lists: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for listed in lists for name in _names(listed, known)))

    return [replace(e, see=split(e.see), see_also=split(e.see_also)) for e in entries]


def _names(listed: str, known: set[tuple[str, ...]]) -> list[str]:
    def is_known(name: str) -> bool:
        return tuple(words(name)) in known

    parts = [part.strip() for part in listed.split(",") if part.strip()]
    is_list = any(map(is_known, parts[1:])) or any(part.startswith("and ") for part in parts[1:])
    if is_known(listed) or (len(parts) > 1 and not is_list):
        return [listed]
    names: list[list[str]] = []
    for part in parts:
        joins = names and len(names[-1]) <= _MOST_COMMAS and not part.startswith("and ")
        qualifies = joins and part[0].islower() and names[-1][0][0].isupper()
        if qualifies or (joins and is_known(", ".join([*names[-1], part]))):
            names[-1].append(part)
        else:
            pair = part.removeprefix("and ").split(" and ")
            both = not is_known(part.removeprefix("and ")) and all(map(is_known, pair))
            names += [[name] for name in pair] if both else [[part.removeprefix("and ")]]
    return [", ".join(name) for name in names]
