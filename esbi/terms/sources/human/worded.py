"""The one way in which any source's inverted entries are worded, and come up for review."""

from collections.abc import Sequence
from typing import NamedTuple

from esbi.core.book import IndexEntry, Span
from esbi.study.corrections import entry_key
from esbi.terms.account import Finding
from esbi.terms.sources.human.natural_order.rewriter import SURE_ENOUGH, Natural, Rewriter
from esbi.terms.sources.interface import Job

_ENTRIES_AT_ONCE = 1000


class Worded(NamedTuple):
    natural: Natural
    aside: str
    """Words of the entry that the phrase may leave out, which still help to place it."""


def worded(
    job: Job,
    names: Sequence[str],
    entries: Sequence[IndexEntry],
    cited: Sequence[Sequence[Span]] = (),
) -> list[Worded]:
    """`names` are the entries as the account and the corrections have them."""
    rewriter, found = Rewriter(job.tagged, entries, cited), []
    speller = job.tagged.wording.speller
    for start in range(0, len(entries), _ENTRIES_AT_ONCE):
        job.progress(f"Wording the {job.name} entries", start / len(entries))
        numbers = range(start, min(start + _ENTRIES_AT_ONCE, len(entries)))
        for number, rewritten in zip(numbers, rewriter.rewrite(numbers), strict=True):
            name, (choices, confidence, aside) = names[number], rewritten
            if chosen := job.rewordings.get(entry_key(name)) if job.rewordings else None:
                # One of the wordings on offer keeps its head.
                same = (each for each in choices if each.text.lower() == chosen.lower())
                natural = next(same, Natural(chosen, names=choices[0].names))
                found.append(Worded(natural._replace(text=chosen), name))
                continue
            if confidence < SURE_ENOUGH:
                others = [speller.spell(each.text, each.names) for each in choices[1:]]
                finding = Finding(
                    "doubtful", job.name, name, choices[0].text, "", confidence, others
                )
                job.findings.append(finding)
            found.append(Worded(choices[0], aside))
    return found
