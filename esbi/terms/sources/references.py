"""Follows the index's cross-references."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from esbi.core.book import IndexEntry
from esbi.core.memo import Memo

_UNDER = re.compile(r"^(?:also |under )+", re.IGNORECASE)
_BETWEEN_TARGETS = re.compile(r"[;,]| and ")
_MOST_HOPS = 5


class References:
    """Entries are known by their position in the index."""

    def __init__(
        self, entries: Sequence[IndexEntry], stems: Callable[[str], list[str]], memo: Memo
    ) -> None:
        def follow() -> list[list[list[int]]]:
            names = _Names(entries, stems)
            return [[names.named(target, source) for target, source in pairs]]

        pairs = [(to, n) for n, entry in enumerate(entries) for to in (*entry.see, *entry.see_also)]
        (found,) = memo.kept("references", follow, entries)
        self._entries, self._named = entries, dict(zip(pairs, found, strict=True))

    def named(self, target: str, source: int) -> list[int]:
        """The entries that one of an entry's targets means."""
        return self._named[target, source]

    def contexts(self, number: int, own: Sequence[list[int]]) -> list[int]:
        """The places that an entry's targets have, following targets that only refer on."""
        contexts: list[int] = []
        seen, referring = {number}, [number]
        for _ in range(_MOST_HOPS):
            reached = [
                found
                for source in referring
                for target in targets(self._entries[source])
                for found in self.named(target, source)
                if found not in seen
            ]
            seen.update(reached)
            contexts += [place for found in reached for place in own[found]]
            referring = [found for found in dict.fromkeys(reached) if not own[found]]
        return contexts


class _Names:
    """The entries by the stems of their words."""

    def __init__(self, entries: Sequence[IndexEntry], stems: Callable[[str], list[str]]) -> None:
        self._entries, self._stems = entries, stems
        self._tables: list[defaultdict[frozenset[str], list[int]]] = [
            defaultdict(list) for _ in range(3)
        ]
        for number, entry in enumerate(entries):
            names = (
                f"{entry.heading} {entry.subheading}",
                entry.heading,
                entry.heading.split(",")[0],
            )
            for table, name in zip(self._tables, names, strict=True):
                table[frozenset(stems(name))].append(number)
        self._with_stem: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
        for key in self._tables[0]:
            for stem in key:
                self._with_stem[stem].append(key)

    def named(self, target: str, source: int) -> list[int]:
        """The entries that a target means: itself, or else those under it."""
        target = _UNDER.sub("", target)
        if found := self._exactly(target, source):
            return found
        parts = _BETWEEN_TARGETS.split(target)
        if found := [number for part in parts for number in self._exactly(part, source)]:
            return found
        # A target is often cut short: "see Articles" for "Articles of Confederation".
        stems = self._stems(target)
        keys = [key for key in self._with_stem[stems[0]] if key.issuperset(stems)] if stems else []
        return self._tables[0][min(keys, key=len)] if keys else []

    def _exactly(self, target: str, source: int) -> list[int]:
        key = frozenset(self._stems(target))
        for table in self._tables if key else []:
            found = [number for number in table.get(key, []) if number != source]
            if any(self._entries[n].locators or self._entries[n].see for n in found):
                return found
        return [number for number in self._tables[1].get(key, []) if number != source]


def targets(entry: IndexEntry) -> tuple[str, ...]:
    """Where an entry leads instead of to pages. "See also" only adds to an entry that has some."""
    return entry.see or (() if entry.locators else entry.see_also)
