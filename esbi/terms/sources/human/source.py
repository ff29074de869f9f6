"""HUM: a phrase for each entry of the book's index."""

from collections import Counter
from functools import cache
from itertools import chain

from esbi.core.book import IndexEntry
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
    naturals = [each.natural for each in wordings]

    @cache
    def query(number: int, reviewed: bool = False) -> Query:
        natural, aside, _ = (not reviewed and wordings[number].unreviewed) or wordings[number]
        return placer.query([natural.text, *natural.forms], aside)

    def own_query(number: int) -> Query:
        return query(number, True) if wordings[number].unreviewed else query(number)

    # Without the rewordings, so that a correction moves no entry but its own.
    job.remarks.extend(locating.calibrate(entries, query, job.memo))

    def report(kind: Kind, number: int, detail: str) -> None:
        entry, term = printed(entries[number]), naturals[number].text
        job.findings.append(Finding(kind, job.name, entry, term, detail))

    @cache
    def subject_query(subject: str) -> Query:
        return placer.query([subject])

    def by_words(number: int) -> list[int]:
        subject = subject_query(entries[number].heading.split(",")[0])
        return locating.by_words(own_query(number), subject, max(1, len(entries[number].locators)))

    def locate(number: int) -> tuple[list[list[int]], list[str]]:
        entry, lists, faults = entries[number], [], []
        for locator in entry.locators:
            places, fault = locating.locate(own_query(number), locator)
            lists.append(places)
            if fault:
                faults.append(f"{locator.text or locator.anchor}: {fault}")
        if not any(lists) and not targets(entry):
            lists.append(by_words(number))
        return lists, faults

    keys = [
        repr([number, aside, natural.text, *natural.forms])
        for number, (natural, aside, _) in enumerate(wordings)
    ]
    placed = job.memo.each("places", keys, locate, "Placing the index", job.progress)
    located = [lists for lists, _ in placed]
    for number, (_, faults) in enumerate(placed):
        for fault in faults:
            report("locator", number, fault)
    job.printed[job.name] = as_printed(entries, located, job)
    own = [list(chain.from_iterable(lists)) for lists in located]

    references = References(entries, tagged.concordance.stems, job.memo)
    found = []
    for number, (entry, natural) in enumerate(zip(entries, naturals, strict=True)):
        contexts = own[number] + references.contexts(number, own)
        for target in targets(entry):
            if not references.named(target, number):
                report("locator", number, f"see {target}: no such entry")
        if targets(entry) and not contexts:
            contexts = by_words(number)
        if not WORD.search(natural.text):
            report("unplaced", number, "it has no letters or digits to search for")
        text, head, forms, names = natural
        found.append(Phrase(text, contexts, forms, head, names, printed(entry)))
    cited = Counter[str]()
    for entry, phrase in zip(entries, found, strict=True):
        cited[phrase.text.lower()] += len(entry.locators)
    return sorted(found, key=lambda phrase: -cited[phrase.text.lower()])
