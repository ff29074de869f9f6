"""The one rule for letter case: each word as the book usually spells it.

Only the middle of an ordinary sentence shows how a word is spelled. A word that its neighbour
changes, as "York" changes "new", is spelled as the book spells the pair.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Kind
from esbi.core.words import FUNCTION_WORDS, PREPOSITIONS, stem
from esbi.terms.stream import PIECE

if TYPE_CHECKING:
    from esbi.terms.tagging import TaggedBook

_CONNECTIVES = PREPOSITIONS | {"a", "an", "the", "and", "or", "s"}
_COMMON_ENDING = re.compile(
    r"(ion|ness|ity|ism|ing|ment|[ae]nce|[ae]ncy|ive|ous|ed|ic|al|[gp]h?y)s?$"
)


def _in_capitals(word: str) -> bool:
    word = word.removesuffix("s")
    return word.isupper() and len(word) > 1


class Speller:
    def __init__(self, tagged: "TaggedBook") -> None:
        self._tagged, self._stream = tagged, tagged.stream
        pieces = self._stream.pieces
        shown, shouted = self._evidence()
        counts = np.bincount(self._stream.ids[shown], minlength=len(pieces)).tolist()
        votes: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for piece, count in zip(pieces, counts, strict=True):
            if count:
                votes[piece.lower()][piece] = count
        self._shown = {piece for spellings in votes.values() for piece in spellings}
        self._acronyms = {
            piece
            for spellings in votes.values()
            for piece, count in spellings.items()
            if _in_capitals(piece) and count * (50 if count > 1 else 4) >= sum(spellings.values())
        }
        self._usual = {
            word: max(spellings, key=lambda s: (s not in self._acronyms, spellings[s], s))
            for word, spellings in votes.items()
        }
        self._common_stems = {stem(word) for word, usual in self._usual.items() if word == usual}
        self._guess_the_rest(shouted)
        self._left, self._right = self._pairs(shown)
        self.caseless = cache(self._caseless)

    def _evidence(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which pieces show their word's spelling, and which are in a stretch of capitals."""
        tagged, stream = self._tagged, self._stream

        def where(flags: list[bool]) -> NDArray[np.bool_]:
            return np.array(flags, bool)[stream.ids]

        def in_a_sentence_with(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
            found = np.bincount(stream.sentences[flags], minlength=len(tagged.sentences))
            return found[stream.sentences] > 0

        small = where([piece.islower() for piece in stream.pieces])
        capitals = where([_in_capitals(piece) for piece in stream.pieces])
        content = where([piece.lower() not in FUNCTION_WORDS for piece in stream.pieces])
        three = capitals & np.roll(capitals, 1) & np.roll(capitals, -1)
        cased = where([piece != piece.upper() for piece in stream.pieces])
        shouted = three | np.roll(three, 1) | np.roll(three, -1) | ~in_a_sentence_with(cased)
        running = np.array([p.kind in (Kind.PROSE, Kind.NOTE) for p in tagged.book.passages], bool)
        ordinary = running[tagged.passage_ids][stream.tokens] & in_a_sentence_with(small & content)
        opens = np.diff(stream.sentences, prepend=-1) > 0
        # A capital after a quote, a colon or "(a)" may only begin what follows.
        marks = tagged.per_token(word[-1] in '"“‘:()[]—-' for word in tagged.spellings)
        opens |= np.roll(marks, 1)[stream.tokens] & (np.diff(stream.tokens, prepend=-1) > 0)
        inner_capital = where([piece[1:] != piece[1:].lower() for piece in stream.pieces])
        return small | (ordinary & ~shouted & (~opens | inner_capital)), shouted

    def _guess_the_rest(self, shouted: NDArray[np.bool_]) -> None:
        """Words that are only in headings or at the start of sentences."""
        stream = self._stream
        named = self._tagged.has_tag("NNP", "NNPS")[stream.tokens] & ~shouted
        for number in np.unique(stream.ids[named]).tolist():
            piece = stream.pieces[number]
            if piece.lower() not in self._usual and stem(piece) not in self._common_stems:
                self._usual[piece.lower()] = piece
        for piece in stream.pieces:
            self._usual.setdefault(piece.lower(), piece.lower())

    def _pairs(self, shown: NDArray[np.bool_]) -> list[dict[tuple[str, str], str]]:
        """Unusual spellings by (word, the word before it), and by (word, the word after it)."""
        stream = self._stream
        numbers, words = stream.numbered([piece.lower() for piece in stream.pieces])
        names = list(numbers)
        kept = np.flatnonzero(np.array([name not in _CONNECTIVES for name in names], bool)[words])
        ids, words, shown = stream.ids[kept], words[kept], shown[kept]
        unusual = np.array([piece != self._usual[piece.lower()] for piece in stream.pieces], bool)
        found = []
        for side in (1, -1):
            pairs = words * len(names) + np.roll(words, side)
            counted = shown & np.isin(pairs, pairs[shown & unusual[ids]])
            votes = Counter(zip(pairs[counted].tolist(), ids[counted].tolist(), strict=True))
            ranked = sorted(votes, key=lambda vote: (votes[vote], not unusual[vote[1]]))
            found.append(
                {
                    (names[pair // len(names)], names[pair % len(names)]): stream.pieces[piece]
                    for pair, piece in dict(ranked).items()
                    if unusual[piece] and stream.pieces[piece] not in self._acronyms
                }
            )
        return found

    def _caseless(self, word: str) -> str:
        """The word in lower case, except for an acronym."""
        return PIECE.sub(lambda found: self._caseless_piece(found[0]), word.replace("’", "'"))

    def _caseless_piece(self, piece: str) -> str:
        lower = piece.lower()
        for spelling in (piece, self._usual.get(lower, "")):
            if spelling in self._acronyms:
                return spelling
        if _in_capitals(piece) and {piece[:-1], piece + "s"} & self._acronyms:
            return piece
        return lower

    def is_name(self, word: str) -> bool:
        """Whether the book usually gives the word a capital."""
        return self.spell(word)[:1].isupper()

    def has_capital(self, word: str) -> bool:
        """Whether the book ever gives the word a capital in mid-sentence, or else lacks it."""
        return word.title() in self._shown or word.lower() not in self._usual

    def spell(self, phrase: str, names: Collection[str] = ()) -> str:
        phrase = phrase.replace("’", "'")
        given = PIECE.findall(phrase)
        content = [word for piece in given if (word := piece.lower()) not in _CONNECTIVES]
        spelled, seen = [], 0
        for at, piece in enumerate(given):
            word = piece.lower()
            if piece in names:
                spelled.append(piece)
            elif len(piece) == 1:
                spelled.append(self._letter(piece, given[at + 1 : at + 2], phrase))
            elif (caseless := self.caseless(piece)) != word or word in _CONNECTIVES:
                spelled.append(caseless)
            else:
                before, after = content[seen - 1 : seen], content[seen + 1 : seen + 2]
                spelled.append(
                    (after and self._right.get((word, after[0])))
                    or (before and self._left.get((word, before[0])))
                    or self._usual.get(word)
                    or (word if self._looks_common(word) else piece)
                )
            seen += word not in _CONNECTIVES
        if spelled == given:
            return phrase
        replacements = iter(spelled)
        return PIECE.sub(lambda _: next(replacements), phrase)

    def _looks_common(self, word: str) -> bool:
        return stem(word) in self._common_stems or (
            len(word) > 6 and bool(_COMMON_ENDING.search(word))
        )

    def _letter(self, letter: str, following: list[str], phrase: str) -> str:
        """A letter is an initial or a symbol, whose case is part of its meaning."""
        word = letter.lower()
        if word == "s" and f"'{letter}" in phrase:
            return word
        if following and word not in _CONNECTIVES and f"{letter}." not in phrase:
            return self._right.get((word, following[0].lower()), letter)
        return letter
