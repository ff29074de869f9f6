"""A build's terms for the experimenter, who may see their sources."""

from collections import Counter

from esbi.core.build import Build
from esbi.core.errors import StudyError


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


def describe(build: Build, number: int) -> dict[str, object]:
    term = build.terms[number]
    return {
        "term": term.text,
        "head": term.head,
        "sources": term.sources,
        "contexts": len(build.contexts([number])),
        "pages": build.pages(number),
    }
