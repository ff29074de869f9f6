"""How the book itself words things."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from esbi.core.book import Span
from esbi.core.build import Ints
from esbi.core.words import ARTICLES
from esbi.nlp.stream import PIECE
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.human.natural_order.joins import LINKS_TO_ADD

BETWEEN = ("", *LINKS_TO_ADD, "s")
"""What may follow the first of two phrases; "s" is a possessive's."""

_NOTHING: list[tuple[int, int]] = []


class Attestation:
    def __init__(self, tagged: TaggedBook) -> None:
        self._stream = stream = tagged.stream
        self._before_a_noun = np.roll(tagged.has_tag("NN", "NNS", "NNP", "NNPS", "JJ", "POS"), -1)
        self._find = tagged.concordance.find
        lower = [piece.lower() for piece in stream.pieces]
        numbers = {word: number for number, word in enumerate(BETWEEN)}
        self._links = np.array([numbers.get(word, -1) for word in lower], np.int8)[stream.ids]
        self._articles = np.array([word in ARTICLES for word in lower], bool)[stream.ids]
        self.meetings = cache(self._meetings)

    def count(self, phrase: str) -> int:
        return len(self._find(phrase))

    def _meetings(self, first: str, second: str, reach: int) -> list[tuple[int, int]]:
        """Where `second` follows `first`: the offset, and what of `BETWEEN` comes next.

        After a link there may be an article, and `reach` other words.
        """
        lefts, rights = self._find(first), self._find(second)
        if not len(lefts) or not len(rights):
            return _NOTHING
        length = len(PIECE.findall(first))
        if len(lefts) <= len(rights):
            ends = lefts + length
            gaps = rights.take(rights.searchsorted(ends), mode="clip") - ends
        else:
            ends = lefts[lefts.searchsorted(rights - length, "right") - 1] + length
            gaps = rights - ends
        (near,) = (gaps.view(np.uint64) <= 2 + reach).nonzero()
        if not len(near):
            return _NOTHING
        return [
            (int(self._stream.offsets[end]), int(self._links[end]) if gap else 0)
            for end, gap in zip(ends[near].tolist(), gaps[near].tolist(), strict=True)
            if not gap or (self._links[end] > 0 and gap <= 1 + reach + self._articles[end + 1])
        ]

    def inflected(self, phrase: str) -> str:
        """The phrase with its words in the number that the book gives them: "woman suffrage"."""
        stream, given = self._stream, PIECE.findall(phrase)
        seen = Counter(
            tuple(stream.pieces[i].lower() for i in stream.ids[start : start + len(given)].tolist())
            for start in self._find(phrase)[:50].tolist()
        )
        if not seen or seen[tuple(piece.lower() for piece in given)] * 4 >= seen.total():
            return phrase
        usual = iter(seen.most_common(1)[0][0])
        return PIECE.sub(lambda old: _in_the_case_of(old[0], next(usual)), phrase)

    def ends_a_phrase(self, phrase: str) -> bool:
        """Whether it is ever more than the start of a longer one."""
        lasts = self._find(phrase) + len(PIECE.findall(phrase)) - 1
        return not self._before_a_noun[self._stream.tokens[lasts]].all()

    def articles(self, noun: str) -> Counter[str]:
        """What stands before the noun where it is whole and in this number: an article, or a
        preposition, which counts as ""."""
        stream, pieces = self._stream, PIECE.findall(noun.lower())
        starts: Ints = self._find(noun)[:200]
        lasts = starts + len(pieces) - 1
        whole = ~self._before_a_noun[stream.tokens[lasts]]
        whole &= self._articles[starts - 1] | (self._links[starts - 1] > 0)
        pairs = zip(*(stream.ids[at[whole]].tolist() for at in (starts - 1, lasts)), strict=True)
        before = (
            stream.pieces[a].lower() for a, b in pairs if stream.pieces[b].lower() == pieces[-1]
        )
        return Counter(word if word in ARTICLES else "" for word in before)


def on_pages(offset: int, cited: Sequence[Span]) -> bool:
    return any(start <= offset < end for start, end in cited)


def _in_the_case_of(old: str, new: str) -> str:
    shared = next(
        (at for at, (a, b) in enumerate(zip(old.lower(), new, strict=False)) if a != b), None
    )
    shared = min(len(old), len(new)) if shared is None else shared
    return old[:shared] + new[shared:]
