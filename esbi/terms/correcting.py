"""Applies the experimenter's corrections to the pooled terms."""

from collections.abc import Container, Iterable, Iterator

from esbi.nlp.tagging import TaggedBook
from esbi.study.corrections import Correction, entry_key
from esbi.terms.account import Account, Finding
from esbi.terms.merging import Pool, PooledTerm
from esbi.terms.placing import Placer


def correct(
    pool: Pool,
    tagged: TaggedBook,
    corrections: list[Correction],
    account: Account,
    entries: Container[str],
) -> None:
    """Apply all but the rewordings, which come before merging; report what fits nothing.

    `entries` has the `entry_key` of each entry that could be reworded.
    """
    placer = Placer(tagged) if any(c.action == "place" for c in corrections) else None
    for action, target, value in sorted(corrections, key=lambda c: c.action == "exclude"):
        faults: Iterable[str] = ()
        if action == "reword":
            faults = [] if entry_key(target) in entries else ["the index has no such entry"]
        elif (pooled := pool.gathered.get(pool.key(target))) is None:
            faults = ["there is no such term"]
        elif action == "head":
            pooled.head = value
        elif action == "exclude":
            account.excluded.append(pool.text(pool.gathered.pop(pool.key(target))))
        elif placer:
            faults = _place(pool, pooled, value, placer)
        for fault in faults:
            account.findings.append(Finding("correction", "", target, target, f"{action}: {fault}"))


def _place(pool: Pool, pooled: PooledTerm, pages: str, placer: Placer) -> Iterator[str]:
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
            pool.place(contexts, best[0])
