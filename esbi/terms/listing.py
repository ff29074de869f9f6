"""A build's terms for the experimenter, who may see their sources."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from esbi.core.build import Build, distinct_pairs
from esbi.core.errors import StudyError
from esbi.core.garbage import without_cycle_collection
from esbi.core.term_columns import parted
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


@without_cycle_collection()
def term_table(built: BuildFolder, numbers: Sequence[int]) -> dict[str, list[Any]]:
    """A list for each column, with an item for each of these terms."""
    build = built.build
    columns = build.columns
    # A station's copy has no account, and an older build knows its doubts only from the account.
    account = Account.from_dict(built.account) if built.account else None
    doubted = {finding.term for finding in account.of_kind("doubtful")} if account else set()
    doubted.update(columns.texts[number] for number in build.unreviewed or ())
    entries = account.entries_by_term(columns) if account else {}
    pages, counts = _pages_and_counts(build)
    whole: dict[str, list[Any]] = {
        "term": columns.texts,
        "head": columns.heads,
        "sources": columns.sources_by_term(),
        "contexts": counts,
        "pages": pages,
    }
    table = {name: [column[number] for number in numbers] for name, column in whole.items()}
    table["entries"] = [entries.get(number, []) for number in numbers]
    table["review"] = [text in doubted for text in table["term"]]
    return table


@without_cycle_collection()
def term_rows(built: BuildFolder, numbers: Sequence[int]) -> list[dict[str, object]]:
    table = term_table(built, numbers)
    return [dict(zip(table, row, strict=False)) for row in zip(*table.values(), strict=True)]


def _pages_and_counts(build: Build) -> tuple[list[list[str]], list[int]]:
    """For every term at once, its pages and its number of contexts."""
    terms, offsets = build.all_contexts()
    owners, numbers = distinct_pairs(terms, build.page_numbers(offsets))
    labels = [page.label for page in build.book.pages]
    bounds = np.searchsorted(owners, np.arange(len(build.terms) + 1))
    pages = parted(np.array(labels, object)[numbers].tolist(), bounds)
    if len(set(labels)) < len(labels):
        pages = [own if len(own) < 2 else list(dict.fromkeys(own)) for own in pages]
    return pages, build.context_counts(terms, offsets).tolist()
