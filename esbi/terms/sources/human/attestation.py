"""How the book itself words things."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from esbi.core.book import Span
from esbi.nlp.stream import PIECE
from esbi.nlp.tagging import TaggedBook

_ON_A_CITED_PAGE = 4


class Attestation:
    def __init__(self, tagged: TaggedBook) -> None:
        self._stream = tagged.stream
        self._before_a_noun = np.roll(tagged.has_tag("NN", "NNS", "NNP", "NNPS", "JJ", "POS"), -1)
        self._find = cache(tagged.concordance.find)

    def count(self, phrase: str) -> int:
        return len(self._find(phrase))

    def on_pages(self, phrase: str, cited: Sequence[Span]) -> int:
        offsets = self._stream.offsets[self._find(phrase)]
        return sum(int(((start <= offsets) & (offsets < end)).sum()) for start, end in cited)

    def best(
        self, phrases: Sequence[str], cited: Sequence[Span], priors: Sequence[int] = ()
    ) -> str:
        """The phrase that the book has most, above all on the cited pages; empty if it has none."""
        found = [phrase for phrase in phrases if self.count(phrase)]
        if len(found) > 1:
            prior = dict(zip(phrases, priors, strict=False))
            found.sort(key=lambda p: -self._evidence(p, cited) * math.sqrt(prior.get(p, 1)))
        return found[0] if found else ""

    def _evidence(self, phrase: str, cited: Sequence[Span]) -> int:
        return self.count(phrase) + _ON_A_CITED_PAGE * self.on_pages(phrase, cited)

    def inflected(self, phrase: str) -> str:
        """The phrase with its words in the number that the book gives them: "woman suffrage"."""
        stream, given = self._stream, PIECE.findall(phrase)
        seen = Counter(
            tuple(stream.pieces[i].lower() for i in stream.ids[start : start + len(given)].tolist())
            for start in self._find(phrase)[:50].tolist()
        )
        if not seen or tuple(piece.lower() for piece in given) in seen:
            return phrase
        usual = iter(seen.most_common(1)[0][0])
        return PIECE.sub(lambda old: _in_the_case_of(old[0], next(usual)), phrase)

    def linked(self, before: str, noun: str, cited: Sequence[Span]) -> str:
        """Join words that end in a preposition to a noun, with "the" if the book would."""
        bare, definite = f"{before} {noun}", f"{before} the {noun}"
        if found := self.best([bare, definite] if self._ending(definite) else [bare], cited):
            return found if found == bare else self.inflected(found)
        link = before.split()[-1]
        wants_the = self._ending(f"{link} the {noun}") > 2 * self._ending(f"{link} {noun}") + 1
        return definite if wants_the else bare

    def _ending(self, phrase: str) -> int:
        """How often the phrase is not just the start of a longer one."""
        lasts = self._stream.tokens[self._find(phrase) + len(PIECE.findall(phrase)) - 1]
        return int((~self._before_a_noun[lasts]).sum())


def _in_the_case_of(old: str, new: str) -> str:
    shared = next(
        (at for at, (a, b) in enumerate(zip(old.lower(), new, strict=False)) if a != b), None
    )
    shared = min(len(old), len(new)) if shared is None else shared
    return old[:shared] + new[shared:]
