"""A build's terms for the experimenter, who may see their sources."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from esbi.core.build import Build
from esbi.core.errors import StudyError
from esbi.study.builds import BuildFolder
from esbi.terms.account import Account


def ranked(build: Build, source: str = "") -> list[int]:
    """Term ids, best first.

    With no source named, the terms of the most sources lead, and among those the ones nearest
    the top of any source's ranking.
    """
    terms = build.terms
    if not source:
        sizes = Counter(name for term in terms for name in term.ranks)
        merits = [
            (-len(term.ranks), min(rank / sizes[name] for name, rank in term.ranks.items()))
            for term in terms
        ]
        return sorted(range(len(terms)), key=merits.__getitem__)
    names = {name.casefold(): name for name in build.sources}
    name = source if source in build.sources else names.get(source.casefold())
    if name is None:
        remedy = f"Choose from {', '.join(build.sources)}, or add it to the study and build."
        raise StudyError(f"“{source}” is not a source of this build.", remedy)
    numbers = (number for number, term in enumerate(terms) if name in term.ranks)
    return sorted(numbers, key=lambda number: terms[number].ranks[name])


def term_rows(built: BuildFolder, numbers: Iterable[int]) -> list[dict[str, object]]:
    build = built.build
    # A station's copy has no account, and an older build knows its doubts only from the account.
    account = Account.from_dict(built.account) if built.account else None
    doubted = {finding.term for finding in account.of_kind("doubtful")} if account else set()
    doubted.update(build.terms[number].text for number in build.unreviewed or ())
    pages, counts = _pages_and_counts(build)
    return [
        {
            "term": (term := build.terms[number]).text,
            "head": term.head,
            "sources": term.sources,
            "contexts": counts[number],
            "pages": pages[number],
            "entries": account.entries_of(term) if account else [],
            "review": term.text in doubted,
        }
        for number in numbers
    ]


def _pages_and_counts(build: Build) -> tuple[list[list[str]], list[int]]:
    """For every term at once, its pages and its number of contexts."""
    terms, offsets = build.all_contexts()
    book, width = build.book, len(build.book.pages)
    numbers = np.searchsorted([page.start for page in book.pages], offsets, "right") - 1
    owners, numbers = np.divmod(np.unique(terms * width + numbers), width)
    labels = [book.pages[number].label for number in numbers.tolist()]
    bounds = np.searchsorted(owners, np.arange(len(build.terms) + 1)).tolist()
    pages = [list(dict.fromkeys(labels[start:end])) for start, end in pairwise(bounds)]
    return pages, build.context_counts(terms, offsets).tolist()
