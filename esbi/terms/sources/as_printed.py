"""Keeping a source's own arrangement, for a condition that shows its index as printed."""

from collections.abc import Sequence

from esbi.core.book import IndexEntry
from esbi.core.printed import PrintedEntry, PrintedLocator, PrintedReference
from esbi.terms.sources.interface import Job
from esbi.terms.sources.references import References


def as_printed(
    entries: Sequence[IndexEntry], located: Sequence[Sequence[Sequence[int]]], job: Job
) -> list[PrintedEntry]:
    """`located` has, for each entry, the contexts of each of its locators.

    Contexts that no locator goes with, and all in a book without printed pages, are named by the
    page that subjects will see.
    """
    book, references = job.tagged.book, References(entries, job.tagged.concordance.stems, job.memo)
    printed = []
    for number, (entry, found) in enumerate(zip(entries, located, strict=True)):
        texts = [locator.text for locator in entry.locators] if book.printed_pages else []
        locators: dict[str, set[int]] = {}
        for at, contexts in enumerate(found):
            for offset in map(int, contexts):
                text = (texts[at] if at < len(texts) else "") or book.label_at(offset)
                locators.setdefault(text, set()).add(offset)
        leads = [
            PrintedReference(target, also, next(iter(references.named(target, number)), None))
            for also, targets in ((False, entry.see), (True, entry.see_also))
            for target in targets
        ]
        cited = [PrintedLocator(text, sorted(offsets)) for text, offsets in locators.items()]
        printed.append(PrintedEntry(entry.heading, entry.subheading, cited, leads))
    return printed
