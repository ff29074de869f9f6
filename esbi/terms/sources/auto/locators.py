"""Tells the pages that discuss a heading from those that only mention it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto.features import Columns, Described
from esbi.terms.sources.auto.model import Network, as_rows

# Indexers differ tenfold in how freely they cite. The default stays near even the most generous.
_LIKELY_ENOUGH = 0.05
_LIKELY_IF_SELECTIVE = 0.25
_NEARLY_THE_BEST = 0.5
_CUE_WEIGHTS = {"named": 3, "only_emphasis": 2, "defined": 2, "topic": 1, "free": 1}


@dataclass
class Visits:
    """A visit is a heading's mentions on one page. They are ordered by heading, then by page."""

    described: Described
    mentions: Ints
    owners: Ints
    """For each mention, its heading's position."""

    @classmethod
    def of(cls, described: Described, headings: Sequence[Sequence[int]]) -> "Visits":
        """A heading is given as the candidates that it joins."""
        found = described.found
        parts = [np.r_[tuple(map(found.mentions, candidates))] for candidates in headings]
        mentions = np.concatenate(parts)
        owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        order = np.lexsort((found.firsts[mentions], owners))
        return cls(described, mentions[order], owners[order])

    @cached_property
    def token_pages(self) -> Ints:
        tagged = self.described.found.text.tagged
        return np.searchsorted([p.start for p in tagged.book.pages], tagged.starts, "right") - 1

    @cached_property
    def _mention_pages(self) -> Ints:
        return self.token_pages[self.described.found.firsts[self.mentions]]

    @cached_property
    def _opens(self) -> Bools:
        return (np.diff(self._mention_pages, prepend=-1) != 0) | (
            np.diff(self.owners, prepend=-1) != 0
        )

    @cached_property
    def starts(self) -> Ints:
        """Each visit's first position in `mentions`."""
        return np.flatnonzero(self._opens)

    @cached_property
    def ids(self) -> Ints:
        """For each mention, its visit."""
        return self._opens.cumsum() - 1

    @cached_property
    def headings(self) -> Ints:
        return self.owners[self.starts]

    @cached_property
    def pages(self) -> Ints:
        return self._mention_pages[self.starts]

    @cached_property
    def best_tokens(self) -> Ints:
        """For each visit, where a reader should be taken: the most telling mention in prose."""
        cues = self.described.cues
        merit = sum(weight * cues[name][self.mentions] for name, weight in _CUE_WEIGHTS.items())
        merit = merit - 9 * cues["in_title"][self.mentions]
        best = np.lexsort((-merit, self.ids))[self.starts]
        return self.described.found.firsts[self.mentions[best]]

    @cached_property
    def same_words(self) -> Bools:
        """Of all candidates' mentions, those that are not mere kin: "general" of "generality"."""
        described, found = self.described, self.described.found
        singular = found.text.tagged.wording.word_forms.singular
        numbers: dict[str, int] = {}
        by_word = [numbers.setdefault(singular(w), len(numbers)) for w in found.text.vocabulary]
        lemmas = np.array(by_word)[found.text.word_ids]
        same_end = lemmas[found.lasts] == lemmas[described.last[found.owners]]
        return same_end & (lemmas[found.firsts] == lemmas[described.first[found.owners]])

    def total(self, per_mention: np.ndarray) -> np.ndarray:
        return np.bincount(self.ids, per_mention[self.mentions])

    def of_heading(self, combine: np.ufunc, per_visit: np.ndarray) -> np.ndarray:
        """For each visit, a sum or a maximum over all the visits of its heading."""
        firsts = np.flatnonzero(np.diff(self.headings, prepend=-1))
        return combine.reduceat(per_visit, firsts)[self.headings]


def page_features(visits: Visits) -> Columns:
    described = visits.described
    found, text = described.found, described.found.text
    counts = np.bincount(visits.ids).astype(float)
    total = visits.of_heading(np.add, counts)
    pages = visits.of_heading(np.add, np.ones(len(counts)))
    earlier = np.arange(len(counts)) - np.searchsorted(visits.headings, visits.headings)
    page_count = len(text.tagged.book.pages)
    line = visits.headings * (page_count + 100) + visits.pages
    running = np.concatenate([[0], counts.cumsum()])

    def between(first: int, last: int) -> np.ndarray:
        ends = np.searchsorted(line, line + last, "right")
        return running[ends] - running[np.searchsorted(line, line + first)]

    near = between(-2, 2)
    sizes = np.bincount(visits.token_pages)
    columns: Columns = {
        "count": np.log(counts),
        "share": counts / total,
        "of_peak": counts / visits.of_heading(np.maximum, counts),
        "near_peak": near / visits.of_heading(np.maximum, near),
        "near_share": near / total,
        "pages": np.log(pages),
        "ubiquity": pages / page_count,
        "debut": earlier == 0,
        "earlier": np.log1p(earlier),
        "progress": earlier / pages,
        "place": visits.pages / page_count,
        "front": visits.pages < 0.025 * page_count,
        "page_size": np.log(sizes[visits.pages] / np.median(sizes[sizes > 0])).clip(-2, 1),
        "phrase": visits.total(found.lasts > found.firsts) / counts,
        "rarity": visits.total(text.rarity[found.lasts]) / counts,
    }
    for first, last in ((-1, -1), (1, 1), (-4, -2), (2, 4), (-20, -5), (5, 20)):
        columns[f"from_{first}_to_{last}"] = np.log1p(between(first, last))
    for name, flags in described.cues.items():
        here = visits.total(flags)
        columns[name] = np.log1p(here)
        columns[f"{name}_share"] = here / visits.of_heading(np.add, here).clip(min=1)
    same_noun = visits.same_words & text.noun[found.lasts]
    for name, flags in {"same_words": visits.same_words, "same_noun": same_noun}.items():
        columns[name] = np.log1p(visits.total(flags))
        columns[f"any_{name}"] = columns[name] > 0
    for name in ("only_emphasis", "named", "in_title"):
        columns[f"{name}_elsewhere"] = (visits.of_heading(np.maximum, columns[name]) > 0) & (
            columns[name] == 0
        )
    for name, flags in {
        "questions": text.is_any("?"),
        "numbers": text.tagged.has_tag("CD"),
        "titles": text.in_title,
        "names": text.proper,
    }.items():
        share = np.bincount(visits.token_pages, flags) / (sizes + 20)
        columns[f"page_{name}"] = np.log1p(share / (share.mean() + 1e-4))[visits.pages]
    return columns


def page_chances(visits: Visits, network: Network) -> np.ndarray:
    chances = 1 / (1 + np.exp(-network.raw(as_rows(page_features(visits))).clip(-30, 30)))
    book = visits.described.found.text.tagged.book
    # A reader cannot turn to front matter that has no printed number.
    numbered = book.page_at(book.printed_pages[0].start) if book.printed_pages else 0
    return np.where(visits.pages < numbered, chances / 100, chances)


def discussed(visits: Visits, chances: np.ndarray, selective: bool) -> Bools:
    """The visits to cite: a heading's best, the likely ones, and those that dwell on it."""
    best = visits.of_heading(np.maximum, chances)
    main = chances >= np.minimum(_LIKELY_IF_SELECTIVE, _NEARLY_THE_BEST * best)
    if selective:
        return main
    repeated = visits.total(visits.described.cues["free"]) > 1
    return main | ((visits.total(visits.same_words) > 0) & (repeated | (chances >= _LIKELY_ENOUGH)))
