"""The one way in which any source's inverted entries are worded, and come up for review."""

from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from esbi.core.book import IndexEntry, Span
from esbi.study.corrections import entry_key
from esbi.terms.account import Finding
from esbi.terms.sources.human.natural_order.rewriter import (
    SURE_ENOUGH,
    Natural,
    Rewriter,
    Rewritten,
)
from esbi.terms.sources.interface import Job

_ENTRIES_AT_ONCE = 1000


class Worded(NamedTuple):
    natural: Natural
    aside: str
    """Words of the entry that the phrase may leave out, which still help to place it."""
    unreviewed: "Worded | None" = None
    """What it would be without the experimenter's wording."""


def worded(
    job: Job,
    names: Sequence[str],
    entries: Sequence[IndexEntry],
    cited: Sequence[Sequence[Span]] = (),
) -> list[Worded]:
    """`names` are the entries as the account and the corrections have them."""
    speller, found = job.tagged.wording.speller, []
    for name, (choices, confidence, aside) in zip(
        names, _rewritten(job, entries, cited), strict=True
    ):
        key, unreviewed = entry_key(name), Worded(choices[0], aside)
        if chosen := job.reworded.setdefault(key, job.rewordings.get(key, "")):
            # One of the wordings on offer keeps its head.
            same = (each for each in choices if each.text.lower() == chosen.lower())
            natural = next(same, Natural(chosen, names=choices[0].names))
            found.append(Worded(natural._replace(text=chosen), name, unreviewed))
            continue
        if confidence < SURE_ENOUGH:
            others = [speller.spell(each.text, each.names) for each in choices[1:]]
            job.findings.append(
                Finding("doubtful", job.name, name, choices[0].text, "", confidence, others)
            )
        found.append(unreviewed)
    return found


def _rewritten(
    job: Job, entries: Sequence[IndexEntry], cited: Sequence[Sequence[Span]]
) -> list[Rewritten]:
    def rewrite() -> list[list[Rewritten]]:
        rewriter, found = Rewriter(job.tagged, entries, cited), []
        for start in range(0, len(entries), _ENTRIES_AT_ONCE):
            job.progress(f"Wording the {job.name} entries", start / len(entries))
            found += rewriter.rewrite(range(start, min(start + _ENTRIES_AT_ONCE, len(entries))))
        return [found]

    if not entries:
        return []
    inputs = [(entry.heading, entry.subheading) for entry in entries], cited
    (kept,) = job.memo.kept("wordings", rewrite, inputs)
    return [Rewritten(list(starmap(Natural, choices)), *rest) for choices, *rest in kept]
