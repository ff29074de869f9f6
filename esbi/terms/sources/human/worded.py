"""The one way in which any source's inverted entries are worded, and come up for review."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from esbi.core.book import IndexEntry, Span
from esbi.core.files import resource, write_text
from esbi.study.corrections import entry_key
from esbi.terms.account import Finding
from esbi.terms.sources.human import natural_order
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
        if chosen := job.rewordings.get(entry_key(name)) if job.rewordings else None:
            # One of the wordings on offer keeps its head.
            same = (each for each in choices if each.text.lower() == chosen.lower())
            natural = next(same, Natural(chosen, names=choices[0].names))
            found.append(Worded(natural._replace(text=chosen), name))
            continue
        if confidence < SURE_ENOUGH:
            others = [speller.spell(each.text, each.names) for each in choices[1:]]
            job.findings.append(
                Finding("doubtful", job.name, name, choices[0].text, "", confidence, others)
            )
        found.append(Worded(choices[0], aside))
    return found


def _rewritten(
    job: Job, entries: Sequence[IndexEntry], cited: Sequence[Sequence[Span]]
) -> list[Rewritten]:
    """Kept beside the tags, since a review is a round of small corrections and rebuilds."""
    tags = job.tagged.cached if entries else None
    kept = tags and tags.with_name(f"wordings-{zlib.crc32(job.name.encode()):x}.json")
    key = _digest(tags.name, [(e.heading, e.subheading) for e in entries], cited) if tags else ""
    with suppress(OSError, ValueError, TypeError, LookupError):
        if kept:
            stored = json.loads(kept.read_bytes())[key]
            return [Rewritten(list(starmap(Natural, choices)), *rest) for choices, *rest in stored]
    rewriter, found = Rewriter(job.tagged, entries, cited), []
    for start in range(0, len(entries), _ENTRIES_AT_ONCE):
        job.progress(f"Wording the {job.name} entries", start / len(entries))
        found += rewriter.rewrite(range(start, min(start + _ENTRIES_AT_ONCE, len(entries))))
    if kept:
        write_text(kept, json.dumps({key: found}))
    return found


def _digest(*inputs: object) -> str:
    """Of the inputs, and of the model, since another release may word them better."""
    files = [
        *Path(natural_order.__file__).parent.glob("*.py"),
        *resource("natural_order").iterdir(),
    ]
    parts = [json.dumps(inputs).encode(), *map(Path.read_bytes, sorted(files))]
    return hashlib.sha256(b"".join(parts)).hexdigest()
