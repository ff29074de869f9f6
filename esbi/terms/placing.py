"""Chooses the sentence that best stands for a phrase, whether or not it has the phrase."""

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Kind, Span
from esbi.core.build import Ints
from esbi.nlp.tagging import TaggedBook

Floats = NDArray[np.float64]

# What a word is worth when it is 0, 1, 2… sentences away.
_BY_DISTANCE = np.array([1, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.3, 0.3, 0])
_KINDRED = 0.6
_WHOLE_PHRASE = 0.4
_EMPHASIS = 0.1
_DENSITY = 0.08
_EARLIER = 2e-6
_OVER_THE_EDGE = 0.05
"""A sentence that runs over the edge of a page may have its words on the other."""
_TITLES = frozenset({"mr", "dr", "prof", "professor", "sir", "rev", "mm", "messr", "capt"})
_FAR = 10**9


class Word(NamedTuple):
    weight: float
    positions: Ints
    sentences: Ints
    kindred_sentences: Ints


class Query(NamedTuple):
    words: list[Word]
    """Those that the book has, the rarest first."""
    weight: float
    """Of all its words, with those that the book lacks."""
    whole: Ints
    """Where the stream has the whole phrase."""


def _distance(sentences: Ints, to: Ints) -> Ints:
    """How many sentences away the nearest of `to` is; `to` is sorted and has far-off ends."""
    after = to.searchsorted(sentences)
    return np.minimum(to[after] - sentences, sentences - to[after - 1])


class Placer:
    def __init__(self, tagged: TaggedBook) -> None:
        self._tagged, self._stream = tagged, tagged.stream
        self.starts, self._ends = np.ascontiguousarray(tagged.sentences.T)
        self._emphasized = tagged.within(tagged.book.emphasis)[self._stream.tokens]
        self._word = cache(self._look_up)
        self._pages: defaultdict[str, list[int]] = defaultdict(list)
        for number, page in enumerate(tagged.book.pages):
            self._pages[page.label.lower()].append(number)
        # Of equal matches, a full sentence of prose tells a reader most.
        in_prose = tagged.in_kind(Kind.PROSE)[tagged.opens_sentence]
        self._merit = 0.12 * in_prose + 0.12 * (self._ends - self.starts > 40)

    def page_spans(self, first: str, last: str = "") -> list[Span]:
        """The text of a page or a range: none if there is no such, several if labels repeat."""
        book, spans = self._tagged.book, []
        for start in self._pages.get(first.lower(), []):
            ends = [end for end in self._pages.get((last or first).lower(), []) if end >= start]
            if ends:
                spans.append(Span(book.page_span(start).start, book.page_span(ends[0]).end))
        return spans

    def query(self, phrases: list[str], wording: str = "") -> Query:
        """What to look for: any of the phrases, or else the words of the first and of `wording`."""
        concordance = self._tagged.concordance
        respell = self._tagged.wording.word_forms.hyphenated_as_in_book
        phrases = [" ".join(map(respell, phrase.split())) for phrase in phrases]
        stems = concordance.stems(f"{phrases[0]} {wording}")
        telling = [stem for stem in stems if len(stem) > 1 and stem not in _TITLES]
        words = [self._word(stem) for stem in telling or stems]
        known = [word for word in words if len(word.sentences) + len(word.kindred_sentences) > 4]
        whole, *others = map(concordance.find, phrases)
        whole = np.sort(np.concatenate([whole, *others])) if others else whole
        weight = sum(word.weight for word in words) or 1
        return Query(sorted(known, key=lambda word: -word.weight), weight, whole)

    def _look_up(self, stem: str) -> Word:
        concordance = self._tagged.concordance
        positions, kindred = concordance.with_stem(stem), concordance.with_kindred_stem(stem)
        count = len(positions) or len(kindred)
        # A word that the book lacks is the indexer's own, and says little about the place.
        weight = math.log(1 + len(self.starts) / count) if count else 2
        own, kin = (
            np.concatenate([[-_FAR], self._stream.sentences[p], [_FAR]])
            for p in (positions, kindred)
        )
        return Word(weight, positions, own, kin)

    def sentences_in(self, span: Span) -> Ints:
        first = np.searchsorted(self._ends, span.start, "right")
        return np.arange(first, np.searchsorted(self.starts, span.end))

    def sentences_with_rare_words(self, query: Query, most: int = 2000) -> Ints:
        found = [
            (word.sentences if len(word.positions) else word.kindred_sentences)[1:-1][:most]
            for word in query.words[:3]
        ]
        sentences = np.concatenate([[-1], self._stream.sentences[query.whole[:most]], *found])
        sentences.sort()
        return sentences[1:][sentences[1:] != sentences[:-1]]

    def coverage(self, query: Query, sentences: Ints) -> Floats:
        """From 0 to 1: how much of the query is in each sentence, or close by."""
        total = np.zeros(len(sentences))
        for word in query.words:
            worth = _BY_DISTANCE.take(_distance(sentences, word.sentences), mode="clip")
            if len(word.kindred_sentences) > 2:
                kin = _BY_DISTANCE.take(_distance(sentences, word.kindred_sentences), mode="clip")
                worth = np.maximum(worth, _KINDRED * kin)
            total += word.weight * worth
        total /= query.weight
        if len(query.whole):
            total[self._has_whole(query.whole, sentences)] = 1
        return total

    def _has_whole(self, positions: Ints, sentences: Ints) -> NDArray[np.bool_]:
        holders = self._stream.sentences[positions]
        return holders.take(holders.searchsorted(sentences), mode="clip") == sentences

    def scores(self, query: Query, sentences: Ints, coverage: Floats) -> Floats:
        """Coverage, with credit for the whole phrase, for emphasis and for dwelling on it."""
        scores = coverage + self._merit[sentences]
        if len(query.whole):
            scores += _WHOLE_PHRASE * self._has_whole(query.whole, sentences)
            if len(stressed := query.whole[self._emphasized[query.whole]]):
                scores += _EMPHASIS * self._has_whole(stressed, sentences)
        if query.words:
            rarest = query.words[0].sentences
            following = rarest.searchsorted(sentences + 12) - rarest.searchsorted(sentences)
            scores += _DENSITY * following / (following + 3)
        return scores

    def best_in(
        self, query: Query, spans: list[Span], near: int | None = None, pull: float = 0
    ) -> tuple[int, float] | None:
        """The best place in the spans, and its coverage.

        A sentence loses `pull` for every 1,000 characters between it and the offset `near`.
        """
        best: tuple[float, int, float] | None = None
        for span in spans:
            sentences = self.sentences_in(span)
            if not len(sentences):
                continue
            starts, ends = self.starts[sentences], self._ends[sentences]
            coverage = self.coverage(query, sentences)
            scores = self.scores(query, sentences, coverage)
            scores -= _OVER_THE_EDGE * ((starts < span.start) | (ends > span.end))
            if near is not None:
                scores -= pull / 1000 * np.maximum(starts - near, near - ends).clip(0)
            at = scores.argmax()
            if best is None or scores[at] > best[0]:
                place = self.place_in(query, int(sentences[at]), span)
                best = scores[at], place, float(coverage[at])
        return best and best[1:]

    def best_in_each(self, query: Query, spans: list[Span]) -> list[int]:
        """The best place in each of these adjoining spans that has a sentence."""
        sentences = self.sentences_in(Span(spans[0].start, spans[-1].end))
        starts, ends = self.starts[sentences], self._ends[sentences]
        # Of equal matches, the earlier.
        scores = self.scores(query, sentences, self.coverage(query, sentences)) - _EARLIER * starts
        places = []
        for span in spans:
            inside = slice(ends.searchsorted(span.start, "right"), starts.searchsorted(span.end))
            if len(own := scores[inside]):
                own = own - _OVER_THE_EDGE * (
                    (starts[inside] < span.start) | (ends[inside] > span.end)
                )
                places.append(self.place_in(query, int(sentences[inside][own.argmax()]), span))
        return places

    def place_in(self, query: Query, sentence: int, span: Span | None = None) -> int:
        """The offset of the phrase in the sentence, or of its rarest word, kept within `span`."""
        start, end = int(self.starts[sentence]), int(self._ends[sentence])
        if span:
            start, end = max(start, span.start), min(end, span.end)
        first = self._stream.offsets.searchsorted(start)
        for positions in (query.whole, *(word.positions for word in query.words)):
            at = positions.searchsorted(first)
            if at < len(positions) and (offset := int(self._stream.offsets[positions[at]])) < end:
                return offset
        return start
