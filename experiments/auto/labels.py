"""What a human index says of each candidate and of each page, as targets to learn."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from esbi.core.book import IndexEntry
from esbi.core.words import fold
from esbi.terms.evaluation import citations, topic_keys
from esbi.terms.sources.auto.features import Described
from esbi.terms.sources.auto.keys import Key, nearly_same, phrase_key
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.locators import Visits
from esbi.terms.sources.auto.model import COVERED, ENTRY, TOPIC, WORTH
from esbi.terms.sources.auto.precedents import (
    Precedents,
    neighbour_codes,
    role_codes,
    tally_keys,
)
from esbi.terms.sources.auto.text import phrase_code

NEAR_MISS = 0.3
"""The target as a topic for a phrase that is only a sub-entry."""


class Labels(NamedTuple):
    targets: Floats
    """For each candidate, by `TOPIC` and `ENTRY`."""
    entries: dict[int, list[Key]]
    """For a candidate, the entries that have its words and few more. One that has fewer does not
    count, or "using a mutex lock" would pass for "mutex lock"."""


def label_candidates(described: Described, index: Sequence[IndexEntry]) -> Labels:
    found, tagged = described.found, described.found.text.tagged
    topics = topic_keys(index)
    with_stem = defaultdict(list)
    for entry in {phrase_key(f"{row.heading} {row.subheading}") for row in index}:
        for stem in entry:
            with_stem[stem].append(entry)
    labels = Labels(np.zeros((len(found), 2), np.float32), {})
    spans = zip(described.first.tolist(), (described.last + 1).tolist(), strict=True)
    for row, span in enumerate(spans):
        person = found.persons.get(row)
        key = phrase_key(person.natural if person else tagged.text(*span))
        others = with_stem.get(min(key, default=""), ())
        if near := [entry for entry in others if key <= entry and nearly_same(key, entry)]:
            labels.entries[row] = near
            labels.targets[row, ENTRY], labels.targets[row, TOPIC] = 1, NEAR_MISS * (key in near)
        if key in topics or (person and phrase_key(person.surname) in topics):
            labels.targets[row, TOPIC] = 1
    return labels


def label_visits(visits: Visits, labels: Labels, index: Sequence[IndexEntry]) -> Floats:
    """A locator's worth is shared among the pages of its range that have the phrase."""
    numbers = [page.label for page in visits.described.found.text.tagged.book.pages]
    cited = defaultdict(list)
    for words, pages in citations(index):
        cited[words].append(set(map(str, pages)))
    targets = np.zeros((len(visits.pages), 2), np.float32)
    bounds = np.searchsorted(visits.phrases, np.arange(len(visits.candidates) + 1)).tolist()
    on_page = [numbers[page] for page in visits.pages.tolist()]
    for phrase, candidate in enumerate(visits.candidates.tolist()):
        for entry in labels.entries.get(candidate, ()):
            for pages in cited[entry]:
                inside = [at for at in range(*bounds[phrase : phrase + 2]) if on_page[at] in pages]
                targets[inside, WORTH] += 1 / max(len(inside), 1)
                targets[inside, COVERED] = 1
    return targets.clip(max=1)


def tally(described: Described, labels: Labels, index: Sequence[IndexEntry]) -> Precedents:
    """One book's precedents."""
    found, phrase = described.found, described.last > described.first
    peers = 2 * np.log2(found.counts).astype(int).clip(max=6) + phrase
    keys, counts = [], []

    def beside_peers(taken: np.ndarray) -> np.ndarray:
        expected = np.bincount(peers, taken) / np.bincount(peers).clip(min=1)
        return np.column_stack([taken, expected[peers], np.zeros(len(taken))])

    def add(role: str, codes: np.ndarray, rows: np.ndarray) -> None:
        distinct, at = np.unique(tally_keys(role, codes), return_inverse=True)
        taken, expected, rate = (np.bincount(at, column) for column in rows.T)
        # One author's many uses of a word are less than as many authors' one.
        damping = np.sqrt(np.maximum(taken, expected).clip(min=1))
        keys.append(distinct)
        counts.append(
            np.column_stack([np.ones(len(rate)), taken / damping, expected / damping, rate])
        )

    topics, codes = beside_peers(labels.targets[:, TOPIC]), role_codes(described)
    add(
        "phrase",
        codes["phrase"],
        topics + np.outer(1e5 * found.counts / found.text.size, (0, 0, 1)),
    )
    for role in ("last", "first"):
        add(role, codes[role][phrase], topics[phrase])
    for role, neighbours in neighbour_codes(described).items():
        add(role, neighbours, (topics / found.counts[:, None])[found.owners])
    aspects = (fold(f"{row.heading.partition(',')[2]} {row.subheading}") for row in index)
    used = [phrase_code(word) for aspect in aspects for word in aspect.split()]
    add("aspect", found.codes[~phrase], beside_peers(np.isin(found.codes, used))[~phrase])
    return Precedents.summed(keys, counts)
