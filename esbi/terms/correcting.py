"""Applies the experimenter's corrections to the pooled terms."""

import re
from collections.abc import Iterable, Iterator

from esbi.core.words import fold
from esbi.nlp.tagging import TaggedBook
from esbi.study.corrections import Correction
from esbi.terms.account import Account, Finding
from esbi.terms.merging import Pool, PooledTerm
from esbi.terms.placing import Placer
from esbi.terms.sources.human.source import printed


def rewordings(tagged: TaggedBook, corrections: Iterable[Correction]) -> dict[str, str]:
    """The new phrase for each printed entry that has one."""
    wanted = {_plain(c.target): c.value for c in corrections if c.action == "reword"}
    entries = map(printed, tagged.book.index) if wanted else ()
    return {entry: wanted[_plain(entry)] for entry in entries if _plain(entry) in wanted}


def _plain(entry: str) -> str:
    """An entry may be typed with a comma where the account has a colon."""
    return " ".join(re.sub("[,:]", " ", fold(entry)).split())


def correct(
    pool: Pool, tagged: TaggedBook, corrections: list[Correction], account: Account
) -> None:
    """Apply all but the rewordings, which come before merging; report what fits nothing."""
    reworded = set(map(_plain, rewordings(tagged, corrections))) if "HUM" in account.sources else ()
    placer = Placer(tagged) if any(c.action == "place" for c in corrections) else None
    for action, target, value in sorted(corrections, key=lambda c: c.action == "exclude"):
        faults: Iterable[str] = ()
        if action == "reword":
            faults = [] if _plain(target) in reworded else ["the index has no such entry"]
        elif (pooled := pool.gathered.get(pool.key(target))) is None:
            faults = ["there is no such term"]
        elif action == "head":
            pooled.head = value
        elif action == "exclude":
            account.excluded.append(pool.text(pool.gathered.pop(pool.key(target))))
        elif placer:
            faults = _place(pooled, value, placer)
        for fault in faults:
            account.findings.append(Finding("correction", "", target, target, f"{action}: {fault}"))


def _place(pooled: PooledTerm, pages: str, placer: Placer) -> Iterator[str]:
    """Give the pages to the sources that lack a context, or else to the term's first source."""
    from esbi.books.printed_index.locators import parse_locators

    query = placer.query(pooled.wordings)
    lacking = [contexts for contexts in pooled.contexts.values() if not contexts]
    for locator in parse_locators(pages):
        best = placer.best_in(query, placer.page_spans(locator.first or locator.text, locator.last))
        if best is None:
            yield f"the book has no page {locator.text}"
            continue
        for contexts in lacking or list(pooled.contexts.values())[:1]:
            contexts.append(best[0])
