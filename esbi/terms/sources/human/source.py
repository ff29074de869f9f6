"""HUM: a phrase for each entry of the book's index."""

from collections import Counter
from itertools import chain

from esbi.core.book import IndexEntry
from esbi.core.progress import reporting
from esbi.core.words import WORD
from esbi.terms.account import Finding, Kind
from esbi.terms.placing import Placer, Query
from esbi.terms.sources.as_printed import as_printed
from esbi.terms.sources.human.locating import Locating
from esbi.terms.sources.human.worded import worded
from esbi.terms.sources.interface import Job, Phrase
from esbi.terms.sources.references import References, targets


def printed(entry: IndexEntry) -> str:
    """How the account and the corrections name an entry."""
    return f"{entry.heading}: {entry.subheading}" if entry.subheading else entry.heading


def phrases(job: Job) -> list[Phrase]:
    """An index has no ranking, so the entries that it cites most come first."""
    tagged, entries = job.tagged, job.tagged.book.index
    placer = Placer(tagged)
    locating = Locating(tagged, placer)
    cited_pages = list(map(locating.all_cited, entries))
    wordings = worded(job, list(map(printed, entries)), entries, cited_pages)
    naturals = [natural for natural, _ in wordings]
    queries = [placer.query([natural.text, *natural.forms], aside) for natural, aside in wordings]
    job.remarks.extend(locating.calibrate(entries, queries))

    def report(kind: Kind, number: int, detail: str) -> None:
        entry, term = printed(entries[number]), naturals[number].text
        job.findings.append(Finding(kind, job.name, entry, term, detail))

    def by_words(number: int, query: Query) -> list[int]:
        subject = placer.query([entries[number].heading.split(",")[0]])
        return locating.by_words(query, subject, max(1, len(entries[number].locators)))

    located: list[list[list[int]]] = []
    for number, entry in enumerate(reporting(entries, "Placing the index", job.progress, 200)):
        located.append([])
        for locator in entry.locators:
            places, fault = locating.locate(queries[number], locator)
            located[number].append(places)
            if fault:
                report("locator", number, f"{locator.text or locator.anchor}: {fault}")
        if not any(located[number]) and not targets(entry):
            located[number].append(by_words(number, queries[number]))
    job.printed[job.name] = as_printed(entries, located, tagged)
    own = [list(chain.from_iterable(lists)) for lists in located]

    references = References(entries, tagged.concordance.stems)
    found = []
    for number, (entry, natural) in enumerate(zip(entries, naturals, strict=True)):
        contexts = own[number] + references.contexts(number, own)
        for target in targets(entry):
            if not references.named(target, number):
                report("locator", number, f"see {target}: no such entry")
        if targets(entry) and not contexts:
            contexts = by_words(number, queries[number])
        if not WORD.search(natural.text):
            report("unplaced", number, "it has no letters or digits to search for")
        text, head, forms, names = natural
        found.append(Phrase(text, contexts, forms, head, names, printed(entry)))
    cited = Counter[str]()
    for entry, phrase in zip(entries, found, strict=True):
        cited[phrase.text.lower()] += len(entry.locators)
    return sorted(found, key=lambda phrase: -cited[phrase.text.lower()])
