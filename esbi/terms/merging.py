"""Joins the sources' phrases into one list, in which nothing shows where a term came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from esbi.core.build import Term, listing_order
from esbi.core.progress import Progress, reporting
from esbi.core.words import WORD
from esbi.nlp.tagging import TaggedBook
from esbi.terms.letter_case import LetterCase
from esbi.terms.sources.interface import Phrase
from esbi.terms.tidying import tidy


@dataclass(slots=True)
class PooledTerm:
    """A term while its phrases are being gathered."""

    wordings: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    head: str = ""
    ranks: dict[str, int] = field(default_factory=dict)
    contexts: dict[str, list[int]] = field(default_factory=dict)
    entries: list[tuple[str, str]] = field(default_factory=list)
    """The source and the wording of each index entry or list line behind it."""
    listed_as: str = ""
    """Its text in the finished list."""


class Pool:
    """The terms of all sources, by their key."""

    def __init__(self, tagged: TaggedBook) -> None:
        self._tagged, self._wording = tagged, tagged.wording
        self._case = LetterCase(tagged)
        self.gathered: dict[str, PooledTerm] = {}

    def key(self, text: str) -> str:
        text = tidy(text)
        return text if text in self.gathered or not text else self._wording.analyse(text).key

    def add(self, source: str, phrases: Iterable[Phrase], telling: bool = True) -> None:
        """`telling` is false for a source that gives every word a capital."""
        rank = 0
        for phrase in phrases:
            text = tidy(phrase.text)
            if not WORD.search(text):
                continue
            key, names = self._wording.analyse(text).key, phrase.names
            if not text.islower():
                surnames = self._wording.speller.surnames(text, phrase.contexts or ())
                names = [*names, *surnames, *self._case.kept_words(phrase, text, telling)]
                # "Wells" the man is no plural of "well".
                key = text if text in surnames else key
            pooled = self.gathered.get(key) or self.gathered.setdefault(key, PooledTerm())
            if source not in pooled.ranks:
                pooled.ranks[source], pooled.contexts[source] = rank, []
                rank += 1
            pooled.wordings.append(text)
            pooled.forms += phrase.forms
            pooled.names += names
            pooled.head = pooled.head or phrase.head
            if phrase.entry:
                pooled.entries.append((source, phrase.entry))
            if phrase.contexts is None:
                pooled.contexts[source] += self._tagged.concordance.contexts([text, *phrase.forms])
            else:
                pooled.contexts[source].extend(phrase.contexts)

    def place_uniformly(self, progress: Progress) -> None:
        """Give every source the contexts of the common rule, whatever it pointed to itself."""
        for pooled in reporting(self.gathered.values(), "Finding the contexts", progress):
            contexts = self._tagged.concordance.contexts(self._spellings(pooled))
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
        self._keep_one_place_a_sentence(gathered)
        for pooled in reporting(gathered, "Merging the terms", progress):
            spellings = self._spellings(pooled)
            head = self._head(pooled, spellings[0])
            own_row = head in pooled.names and self._is_surname(pooled, head)
            groups[head if own_row else self._head_key(head)].append((pooled, spellings, head))
        terms = []
        for members in groups.values():
            head = self._head_row([(spellings[0], head) for _, spellings, head in members])
            for pooled, (text, *others), own_head in members:
                if text == own_head != head:
                    text, others = head, [form for form in (text, *others) if form != head]
                contexts = {source: found for source, found in pooled.contexts.items() if found}
                ranks = {source: pooled.ranks[source] for source in contexts}
                forms = sorted({*others, *pooled.forms} - {text}) if pooled.forms else others
                pooled.listed_as = text
                terms.append(Term(text, head, forms, ranks, contexts))
        return sorted(terms, key=listing_order)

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
        if len(members) == 1:
            return members[0][1]
        bare = {text for text, head in members if text == head}
        votes = Counter(head for _, head in members)
        return min(
            votes, key=lambda head: (self._is_plural(head), head not in bare, -votes[head], head)
        )

    def _keep_one_place_a_sentence(self, gathered: list[PooledTerm]) -> None:
        lists = [contexts for pooled in gathered for contexts in pooled.contexts.values()]
        offsets = np.fromiter(chain.from_iterable(lists), np.int64)
        owners = np.repeat(np.arange(len(lists)), [len(contexts) for contexts in lists])
        offsets = offsets[np.lexsort((offsets, owners))]
        starts, ends = self._tagged.sentences.T
        sentences = (np.searchsorted(starts, offsets, "right") - 1).clip(0)
        offsets = offsets.clip(starts[sentences], ends[sentences] - 1)
        firsts = (np.diff(sentences, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
        kept = offsets[firsts].tolist()
        bounds = np.searchsorted(owners[firsts], np.arange(len(lists) + 1)).tolist()
        for contexts, first, end in zip(lists, bounds, bounds[1:], strict=False):
            contexts[:] = kept[first:end]
