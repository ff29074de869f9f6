"""Joins the sources' phrases into one list, in which nothing shows where a term came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from esbi.core.build import Ints, Term, distinct_pairs, listing_order
from esbi.core.memo import Memo
from esbi.core.progress import Progress, reporting, silent
from esbi.core.term_columns import joined, owners, parted
from esbi.core.words import WORD
from esbi.nlp.tagging import TaggedBook
from esbi.terms.letter_case import LetterCase
from esbi.terms.sources.interface import Phrase
from esbi.terms.tidying import tidy


@dataclass(slots=True)
class PooledTerm:
    """A term while its phrases are being gathered."""

    wordings: list[str]
    forms: list[str]
    names: list[str]
    head: str
    ranks: dict[str, int]
    contexts: dict[str, list[int]]
    entries: dict[str, list[str]]
    """By source, the index entries or list lines behind it."""
    listed_as: str = ""
    """Its text in the finished list."""


class Prepared(NamedTuple):
    """One source's terms, best first. This much depends on no other source."""

    terms: list[Sequence[Any]]
    """The key, wordings, forms, names, head and entries of each."""
    offsets: Ints
    bounds: Ints
    """Of each one's contexts in `offsets`."""


class Pool:
    """The terms of all sources, by their key."""

    def __init__(self, tagged: TaggedBook) -> None:
        self._tagged, self._wording = tagged, tagged.wording
        self._case = LetterCase(tagged)
        self.gathered: dict[str, PooledTerm] = {}

    def key(self, text: str) -> str:
        text = tidy(text)
        return text if text in self.gathered or not text else self._wording.analyse(text).key

    def prepared(
        self,
        phrases: Iterable[Phrase],
        telling: bool,
        memo: Memo,
        stage: str = "",
        progress: Progress = silent,
    ) -> Prepared:
        """`telling` is false for a source that gives every word a capital."""
        worded = [(text, each) for each in phrases if WORD.search(text := tidy(each.text))]
        with_capitals = [(text, phrase.entry) for text, phrase in worded if not text.islower()]
        kept_words = iter(
            memo.each(
                "capitals",
                [f"{telling}\n{text}\n{entry}" for text, entry in with_capitals],
                lambda at: self._case.kept_words(*with_capitals[at], telling),
            )
        )
        rows: dict[str, list[Any]] = {}
        contexts: defaultdict[str, list[int]] = defaultdict(list)
        for text, phrase in reporting(worded, stage, progress):
            key, names, found = self._wording.analyse(text).key, phrase.names, phrase.contexts
            if not text.islower():
                surnames = self._wording.speller.surnames(text, found or ())
                names = [*names, *surnames, *next(kept_words)]
                # "Wells" the man is no plural of "well".
                key = text if text in surnames else key
            row = rows.get(key) or rows.setdefault(key, [key, [], [], [], "", []])
            row[1].append(text)
            row[2] += phrase.forms
            row[3] += names
            row[4] = row[4] or phrase.head
            row[5] += [phrase.entry] * bool(phrase.entry)
            if found is None:
                found = self._tagged.concordance.contexts([text, *phrase.forms])
            contexts[key].extend(found)
        return Prepared(list(rows.values()), *self._one_a_sentence(list(contexts.values())))

    def add(self, source: str, prepared: Prepared) -> None:
        contexts = parted(prepared.offsets.tolist(), prepared.bounds)
        for rank, (row, found) in enumerate(zip(prepared.terms, contexts, strict=True)):
            key, wordings, forms, names, head, entries = row
            if (pooled := self.gathered.get(key)) is None:
                pooled = self.gathered[key] = PooledTerm(wordings, forms, names, head, {}, {}, {})
            else:
                pooled.wordings += wordings
                pooled.forms += forms
                pooled.names += names
                pooled.head = pooled.head or head
            pooled.ranks[source], pooled.contexts[source] = rank, found
            if entries:
                pooled.entries[source] = entries

    def place(self, contexts: list[int], offset: int) -> None:
        """Add to one of a pooled term's lists of contexts."""
        contexts[:] = self._one_a_sentence([[*contexts, offset]])[0].tolist()

    def place_uniformly(self, progress: Progress) -> None:
        """Give every source the contexts of the common rule, whatever it pointed to itself."""
        gathered = list(self.gathered.values())
        found = self._tagged.memo.each(
            "uniform-contexts",
            list(map(_as_worded, gathered)),
            lambda at: self._tagged.concordance.contexts(self._spellings(gathered[at])),
            "Finding the contexts",
            progress,
        )
        offsets, bounds = self._one_a_sentence(found)
        for pooled, contexts in zip(gathered, parted(offsets.tolist(), bounds), strict=True):
            pooled.contexts = {source: list(contexts) for source in pooled.ranks}

    def text(self, pooled: PooledTerm) -> str:
        """The form that the book has most often; for a bare noun, the singular."""
        return self._spellings(pooled)[0]

    def _spellings(self, pooled: PooledTerm) -> list[str]:
        spell = self._case.spell
        spelled = list({spell(text, pooled.names): 0 for text in dict.fromkeys(pooled.wordings)})
        if len(spelled) > 1:
            counts: Counter[str] = Counter()
            # Spellings of two lengths differ in an article.
            for text in {text.count(" "): text for text in spelled if " " in text}.values():
                counts += self._case.spellings(text)
            spelled.sort(key=lambda text: (-counts[text], self._is_plural(text), text))
        return spelled

    def _is_plural(self, text: str) -> bool:
        _, head_key, head = self._wording.analyse(text)
        return head_key != self._wording.speller.caseless(text.split()[head].rstrip(","))

    def terms(self, progress: Progress) -> list[Term]:
        """The terms that have a context, in listing order."""
        groups: defaultdict[str, list[tuple[PooledTerm, list[str], str]]] = defaultdict(list)
        gathered = [pooled for pooled in self.gathered.values() if any(pooled.contexts.values())]
        listed = self._tagged.memo.each(
            "heads",
            list(map(_as_worded, gathered)),
            lambda at: self._listed(gathered[at]),
            "Merging the terms",
            progress,
        )
        for pooled, (head, key, *spellings) in zip(gathered, listed, strict=True):
            own_row = head in pooled.names and self._is_surname(pooled, head)
            groups[head if own_row else key].append((pooled, spellings, head))
        terms = []
        for members in groups.values():
            head = self._head_row([(spellings[0], head) for _, spellings, head in members])
            for pooled, (text, *others), own_head in members:
                if text == own_head != head:
                    text, others = head, [form for form in (text, *others) if form != head]
                ranks, contexts = pooled.ranks, pooled.contexts
                if not all(contexts.values()):
                    contexts = {source: found for source, found in contexts.items() if found}
                    ranks = {source: ranks[source] for source in contexts}
                forms = sorted({*others, *pooled.forms} - {text}) if pooled.forms else others
                pooled.listed_as = text
                terms.append(Term(text, head, forms, ranks, contexts))
        return sorted(terms, key=listing_order)

    def _listed(self, pooled: PooledTerm) -> list[str]:
        """Its head, the head's key, and its spellings."""
        spellings = self._spellings(pooled)
        head = self._head(pooled, spellings[0])
        return [head, self._head_key(head), *spellings]

    def _head(self, pooled: PooledTerm, text: str) -> str:
        words = text.split()
        if pooled.head:
            key = self._head_key(pooled.head)
            own = (word.rstrip(",") for word in words if self._head_key(word) == key)
            return next(own, None) or self._wording.speller.spell(pooled.head)
        return words[self._wording.analyse(text).head].rstrip(",")

    def _is_surname(self, pooled: PooledTerm, head: str) -> bool:
        """ "H. G. Wells" does not stand under "well", but "Stamp Act" does under "act"."""
        contexts = list(chain.from_iterable(pooled.contexts.values()))
        titled = any("." in text for text in pooled.wordings) or pooled.wordings[0] == head
        speller = self._wording.speller
        return not speller.is_name(head) and (titled or bool(speller.surnames(head, contexts)))

    def _head_key(self, head: str) -> str:
        return self._wording.analyse(head).key

    def _head_row(self, members: list[tuple[str, str]]) -> str:
        """A singular if any term has one, spelled as the bare noun or else as most terms do."""
        if len({head for _, head in members}) == 1:
            return members[0][1]
        bare = {text for text, head in members if text == head}
        votes = Counter(head for _, head in members)
        return min(
            votes, key=lambda head: (self._is_plural(head), head not in bare, -votes[head], head)
        )

    def _one_a_sentence(self, lists: list[list[int]]) -> tuple[Ints, Ints]:
        """The lists `joined`, each in book order and with only the first place of a sentence."""
        offsets, bounds = joined(lists)
        lists_of, offsets = distinct_pairs(owners(bounds), offsets.clip(0))
        starts, ends = np.ascontiguousarray(self._tagged.sentences.T)
        sentences = (np.searchsorted(starts, offsets, "right") - 1).clip(0)
        offsets = offsets.clip(starts[sentences], ends[sentences] - 1)
        firsts = (np.diff(sentences, prepend=-1) != 0) | (np.diff(lists_of, prepend=-1) != 0)
        return offsets[firsts], np.searchsorted(lists_of[firsts], np.arange(len(lists) + 1))


def _as_worded(pooled: PooledTerm) -> str:
    """All that its spellings and its head depend on."""
    return "\n".join([*pooled.wordings, "", pooled.head, *pooled.names])
