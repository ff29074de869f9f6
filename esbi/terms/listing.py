"""A build's terms for the experimenter, who may see their sources."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from esbi.core.build import Build, Ints, distinct_pairs
from esbi.core.errors import StudyError
from esbi.core.garbage import without_cycle_collection
from esbi.core.term_columns import named
from esbi.study.builds import BuildFolder
from esbi.terms.account import Account


def ranked(build: Build | BuildFolder, source: str = "") -> list[int]:
    """Term ids, best first.

    With no source named, the terms of the most sources lead, and among those the ones nearest
    the top of any source's ranking.
    """
    sources, columns = build.sources, build.columns
    if not source:
        shares = columns.ranks / np.bincount(columns.sources)[columns.sources]
        best = np.minimum.reduceat(shares, columns.term_bounds[:-1])
        return np.lexsort((best, -np.diff(columns.term_bounds))).tolist()
    names = {name.casefold(): name for name in sources}
    name = source if source in sources else names.get(source.casefold())
    if name is None:
        remedy = f"Choose from {', '.join(sources)}, or add it to the study and build."
        raise StudyError(f"“{source}” is not a source of this build.", remedy)
    own = columns.among([name])
    return columns.terms[own][np.argsort(columns.ranks[own], kind="stable")].tolist()


def quick_copies(build: Build) -> dict[str, Sequence[object]]:
    """What a build stores so that its terms are listed at once."""
    return {"lines": [_lines(build)], "places": _places(build)}


def term_lines(built: BuildFolder, source: str = "") -> str:
    """A line for each term, best first."""
    kept = None if source else built.quick_copy("lines")
    return kept[0] if kept else _lines(built, source)


def _lines(build: Build | BuildFolder, source: str = "") -> str:
    return "\n".join([*map(build.columns.texts.__getitem__, ranked(build, source)), ""])


@without_cycle_collection()
def term_table(built: BuildFolder, numbers: Sequence[int]) -> dict[str, list[Any]]:
    """A list for each column, with an item for each of these terms."""
    columns, chosen = built.columns, np.array(numbers, np.int64)
    places = term_places(built)
    # A station's copy has no account, and an older build knows its doubts only from the account.
    account = Account.from_dict(built.account) if built.account else None
    doubted = {finding.term for finding in account.of_kind("doubtful")} if account else set()
    doubted.update(columns.texts[number] for number in places.unreviewed)
    entries = account.entries_by_term(columns) if account else {}
    texts = list(map(columns.texts.__getitem__, numbers))
    return {
        "term": texts,
        "head": list(map(columns.heads.__getitem__, numbers)),
        "sources": named(columns.source_names, columns.sources, columns.term_bounds, chosen),
        "contexts": places.counts[chosen].tolist(),
        "pages": named(places.labels, places.pages, places.bounds, chosen),
        "entries": [entries.get(number, []) for number in numbers],
        "review": list(map(doubted.__contains__, texts)),
    }


@without_cycle_collection()
def term_rows(built: BuildFolder, numbers: Sequence[int]) -> list[dict[str, object]]:
    table = term_table(built, numbers)
    return list(map(dict, map(zip, repeat(table), zip(*table.values(), strict=True))))


class Places(NamedTuple):
    labels: list[str]
    pages: Ints
    """Positions in `labels`, term by term."""
    bounds: Ints
    counts: Ints
    """Of each term's contexts."""
    unreviewed: list[int]


def term_places(built: BuildFolder) -> Places:
    return Places(*built.quick_copy("places") or _places(built.build))


def _places(build: Build) -> Places:
    terms, offsets = build.all_contexts()
    owners, pages = distinct_pairs(terms, build.page_numbers(offsets))
    numbers: dict[str, int] = {}
    labels = np.array([numbers.setdefault(page.label, len(numbers)) for page in build.book.pages])
    pages = labels[pages]
    if len(numbers) < len(labels):
        firsts = np.sort(np.unique(owners * len(numbers) + pages, return_index=True)[1])
        owners, pages = owners[firsts], pages[firsts]
    bounds = np.searchsorted(owners, np.arange(len(build.terms) + 1))
    counts = build.context_counts(terms, offsets)
    return Places(list(numbers), pages, bounds, counts, build.unreviewed or [])
