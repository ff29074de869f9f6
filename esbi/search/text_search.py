"""An ordinary search of the book's text: stemmed, ranked by BM25, with phrases in quotes."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from esbi.core.build import Build, Ints
from esbi.core.plurals import IRREGULAR
from esbi.core.words import FUNCTION_WORDS, WORD, fold, stem, words

MOST_HITS = 100
_K1, _B = 1.2, 0.75
_SENTENCES_A_PIECE = 8
_QUOTED = re.compile('["“”„«»]([^"“”„«»]*)(?:["“”„«»]|$)')


class Hits(NamedTuple):
    found: int
    """How many pieces of the text match."""
    contexts: list[int]
    """For the best of them, best first, a place in the sentence that matches most."""
    stems: list[str]
    """Of the words to highlight."""


@cache
def _key(word: str) -> str:
    return stem(IRREGULAR.get(word, word))


class TextSearch:
    """A piece is a paragraph, or eight sentences of a longer one."""

    def __init__(self, build: Build) -> None:
        book, spellings = build.book, defaultdict[str, int]()
        spellings.default_factory = spellings.__len__
        found = [(word.start(), spellings[word[0]]) for word in WORD.finditer(book.text)]
        self._offsets, spelled = np.array(found, np.int64).reshape(-1, 2).T.copy()
        self._numbers: dict[str, int] = {}
        self._stems: defaultdict[int, set[str]] = defaultdict(set)
        keys = []
        for spelling in spellings:
            keys.append(self._numbers.setdefault(_key(fold(spelling)), len(self._numbers)))
            self._stems[keys[-1]].add(stem(spelling))
        self._spellings, self._counts = list(spellings), np.bincount(spelled)
        self._keys = np.array(keys, np.int64)[spelled]
        self._order = np.argsort(self._keys, kind="stable")
        self._bounds = np.searchsorted(self._keys[self._order], np.arange(len(self._numbers) + 1))

        starts = np.ascontiguousarray(build.sentences[:, 0])
        passages = np.searchsorted([passage.start for passage in book.passages], starts, "right")
        within = np.arange(len(starts)) - np.searchsorted(passages, passages)
        self._piece_of = np.cumsum(within % _SENTENCES_A_PIECE == 0) - 1
        self._sentences = np.maximum(np.searchsorted(starts, self._offsets, "right") - 1, 0)
        lengths = np.bincount(self._piece_of[self._sentences], minlength=self._piece_of[-1] + 1)
        self._damping = _K1 * (1 - _B + _B * lengths / lengths.mean())

    def _positions(self, word: str) -> Ints:
        number = self._numbers.get(_key(word))
        return self._order[
            slice(*self._bounds[number : number + 2]) if number is not None else slice(0)
        ]

    def _phrase(self, parts: list[str]) -> Ints:
        """The positions of the words that begin it, within one sentence."""
        starts = self._positions(parts[0])
        for step, word in enumerate(parts[1:], 1):
            starts = starts[starts + step < len(self._keys)]
            same = self._sentences[starts + step] == self._sentences[starts]
            starts = starts[same & (self._keys[starts + step] == self._numbers.get(_key(word), -1))]
        return starts

    def search(self, text: str) -> Hits:
        """A piece must have every phrase; with none, any of the words."""
        phrases = list(filter(None, map(words, _QUOTED.findall(text))))
        loose = words(_QUOTED.sub(" ", text))
        telling = [word for word in loose if word not in FUNCTION_WORDS] or loose * (not phrases)
        wanted = [*phrases, *([word] for word in {_key(w): w for w in telling}.values())]
        pieces = len(self._damping)
        scores, allowed = np.zeros(pieces), np.ones(pieces, bool)
        worth, first = np.zeros(len(self._piece_of)), np.zeros(len(self._piece_of), np.int64)
        for number, parts in enumerate(wanted):
            positions = self._phrase(parts)
            sentences = self._sentences[positions]
            counts = np.bincount(self._piece_of[sentences], minlength=pieces)
            holding = np.count_nonzero(counts)
            rarity = np.log1p((pieces - holding + 0.5) / (holding + 0.5))
            scores += rarity * counts * (_K1 + 1) / (counts + self._damping)
            worth[sentences] += rarity
            first[sentences[::-1]] = self._offsets[positions[::-1]]
            if number < len(phrases):
                allowed &= counts > 0
        matching = np.flatnonzero(allowed & (scores > 0))
        best = matching[np.argsort(-scores[matching], kind="stable")[:MOST_HITS]]
        starts, ends = (
            np.searchsorted(self._piece_of, best, side).tolist() for side in ("left", "right")
        )
        contexts = [int(first[a + worth[a:b].argmax()]) for a, b in zip(starts, ends, strict=True)]
        keys = {
            self._numbers.get(_key(word), -1)
            for parts in wanted
            for word in parts
            if word not in FUNCTION_WORDS or len(parts) == 1
        }
        return Hits(
            len(matching),
            contexts,
            sorted({each for key in keys for each in self._stems.get(key, ())}),
        )

    @cached_property
    def _by_frequency(self) -> list[str]:
        return list(dict.fromkeys(fold(self._spellings[at]) for at in np.argsort(-self._counts)))

    def respelled(self, text: str) -> list[str]:
        """The query with each word that the book lacks put right, if any can be."""

        def nearest(found: re.Match[str]) -> str:
            word = fold(found[0])
            if _key(word) in self._numbers or len(word) < 3:
                return found[0]
            slips = 1 if len(word) < 6 else 2
            near = process.extractOne(
                word, self._by_frequency, scorer=OSA.distance, score_cutoff=slips
            )
            return near[0] if near else found[0]

        better = WORD.sub(nearest, text)
        return [better] if better != text and self.search(better).found else []
