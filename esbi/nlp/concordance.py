"""Finds phrases and words in a book."""

from bisect import bisect_left
from functools import cache, cached_property
from itertools import accumulate

import numpy as np

from esbi.core.build import Ints
from esbi.core.memo import Memo
from esbi.core.words import content_stems, stem, unaccented
from esbi.nlp.stream import PIECE, WordStream
from esbi.nlp.wording import Wording

_NOWHERE: Ints = np.zeros(0, np.int64)
_SHARED_LETTERS = 5


class _Postings:
    """Where in the stream each name is."""

    def __init__(self, numbers: dict[str, int], ids: Ints) -> None:
        self.numbers, self.ids = numbers, ids
        self._order = np.argsort(ids.astype(np.min_scalar_type(len(numbers))), kind="stable")
        self.counts = np.bincount(ids, minlength=len(numbers)).tolist()
        self._bounds = [0, *accumulate(self.counts)]

    def of(self, number: int) -> Ints:
        return self._order[self._bounds[number] : self._bounds[number + 1]]

    def __getitem__(self, name: str) -> Ints:
        return self.of(self.numbers[name]) if name in self.numbers else _NOWHERE


class Concordance:
    """Results are positions in the stream, in order."""

    def __init__(self, stream: WordStream, wording: Wording, memo: Memo) -> None:
        self._stream, self._wording, self._memo = stream, wording, memo
        self._key, pieces = cache(self._make_key), self._stream.pieces
        (keys,) = memo.kept("word-keys", lambda: [list(map(self._key, pieces))])
        numbers, ids = self._stream.numbered(keys)
        for at in self._wording.speller.seeming_acronyms.tolist():
            ids[at] = numbers.get(self._key(pieces[self._stream.ids[at]].lower()), ids[at])
        self._words = _Postings(numbers, ids)
        self.find, self.stems = cache(self._find), cache(self._make_stems)

    def _make_key(self, piece: str) -> str:
        return unaccented(self._wording.word_key(piece))

    def _find(self, phrase: str) -> Ints:
        """Where the phrase starts, whatever its case, number, quotes and hyphens."""
        words = self._words
        numbers = [words.numbers.get(self._key(piece), -1) for piece in PIECE.findall(phrase)]
        if not numbers or -1 in numbers:
            return _NOWHERE
        if len(numbers) == 1:
            return words.of(numbers[0])
        (_, rarest), *others = sorted((words.counts[n], at) for at, n in enumerate(numbers))
        starts = words.of(numbers[rarest]) - rarest
        for _, at in others:
            starts = starts[words.ids.take(starts + at, mode="clip") == numbers[at]]
            if not len(starts):
                return _NOWHERE
        if starts[0] < 0 or starts[-1] + len(numbers) > len(words.ids):
            starts = starts[(starts >= 0) & (starts + len(numbers) <= len(words.ids))]
        sentences = self._stream.sentences
        return starts[sentences[starts] == sentences[len(numbers) - 1 :][starts]]

    @cached_property
    def _stems(self) -> _Postings:
        singular = self._wording.word_forms.singular
        (stems,) = self._memo.kept(
            "stems", lambda: [[stem(singular(p.lower()).rstrip("+#")) for p in self._stream.pieces]]
        )
        return _Postings(*self._stream.numbered(stems))

    @cached_property
    def _sorted_stems(self) -> list[str]:
        return sorted(self._stems.numbers)

    def _make_stems(self, phrase: str) -> list[str]:
        """The distinct stems of the phrase's content words."""
        singulars = map(self._wording.word_forms.singular, PIECE.findall(phrase.lower()))
        return list(dict.fromkeys(content_stems(" ".join(singulars))))

    def with_stem(self, word_stem: str) -> Ints:
        return self._stems[word_stem]

    def with_kindred_stem(self, word_stem: str) -> Ints:
        """Words that only begin alike: "memory" for "memorizing"."""
        start = word_stem[: max(_SHARED_LETTERS, len(word_stem) - 2)]
        if len(start) < _SHARED_LETTERS - 1:
            return _NOWHERE
        first, end = (bisect_left(self._sorted_stems, start + last) for last in ("", "\uffff"))
        kin = [self._stems[other] for other in self._sorted_stems[first:end] if other != word_stem]
        return np.sort(np.concatenate(kin)) if kin else _NOWHERE

    def contexts(self, phrases: list[str]) -> list[int]:
        """The common rule for contexts, given a term's forms.

        These are the offsets of the phrase or, if the book never has it, of the sentences that
        hold all its content words.
        """
        found = np.concatenate([self.find(phrase) for phrase in phrases])
        if not len(found):
            found = np.concatenate([self._scattered(phrase) for phrase in phrases])
        return self._stream.offsets[found].tolist()

    def _scattered(self, phrase: str) -> Ints:
        postings = sorted(map(self.with_stem, self.stems(phrase)), key=len)
        if len(postings) < 2:
            return _NOWHERE
        found, sentences = postings[0], self._stream.sentences
        for others in postings[1:]:
            found = found[np.isin(sentences[found], sentences[others])]
        return found
