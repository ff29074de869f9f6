"""The one rule for letter case: each word as the book usually spells it.

Only the middle of an ordinary sentence shows how a word is spelled. A word that its neighbour
changes, as "York" changes "new", is spelled as the book spells the pair.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from esbi.core.book import Kind
from esbi.core.build import Ints
from esbi.core.words import FUNCTION_WORDS, PREPOSITIONS, stem
from esbi.nlp.sentences import TaggedSentences
from esbi.nlp.stream import PIECE, WordStream
from esbi.nlp.tokens import Bools

_BEFORE_A_CAPITAL = frozenset([*"\"“‘':)]—.?!•·", "--"])
_LONGEST_ACRONYM = 6
_CONNECTIVES = PREPOSITIONS | {"a", "an", "the", "and", "or", "s"}
IDENTIFIER = re.compile(r"^(?:--?|[\\$%/.@])[A-Za-z_]|[A-Za-z\d]_|_[A-Za-z]|\w\(\)|\w::\w")
"""Found in a word of code, such as `-h`, `/proc` or `GFP_KERNEL`."""
_QUOTED_TITLE = re.compile(r"[“\"](?:[A-Z]\S* (?:[a-z]{1,4} )*){1,9}[A-Z][^\s”\"]*[”\"]")
_AROUND_AN_IDENTIFIER = "\"“”‘’'`,;:.!?[]()"
_COMMON_ENDING = re.compile(
    r"(ion|ness|ity|ism|ing|ment|[ae]nce|[ae]ncy|ive|ous|ed|ic|al|logy|graphy|[nt]omy)s?$"
)


def _in_capitals(word: str) -> bool:
    word = word.removesuffix("s")
    return word.isupper() and len(word) > 1


class _Evidence(NamedTuple):
    """Flags for each piece of the stream."""

    shown: Bools
    """Its spelling is the word's own."""
    suggested: Bools
    """It is inside a title or a list of names, where a capital may or may not be the word's."""
    shouted: Bools
    in_a_name: Bools
    """Like "Act" in "Stamp Act" or "Figure" in "Figure 3", which say little about the word."""
    surname: Bools
    """It has a capital in mid-sentence, and stands where a person's name could."""
    code: Bools


def _evidence(tagged: TaggedSentences, stream: WordStream) -> _Evidence:

    def where(test: Callable[[str], bool]) -> Bools:
        return np.array(list(map(test, stream.pieces)), bool)[stream.ids]

    def in_its_sentence(flags: Bools) -> Ints:
        counts = np.bincount(stream.sentences[flags], minlength=len(tagged.sentences))
        return counts[stream.sentences]

    small, capitals = where(str.islower), where(_in_capitals)
    three = capitals & np.roll(capitals, 1) & np.roll(capitals, -1)
    shouted = three | np.roll(three, 1) | np.roll(three, -1)
    shouted |= in_its_sentence(where(lambda piece: piece != piece.upper())) == 0

    content = where(lambda piece: piece.lower() not in FUNCTION_WORDS and len(piece) > 1)
    capitalized = where(lambda piece: piece[0].isupper())
    titled = 3 * in_its_sentence(content & small) < in_its_sentence(content & capitalized)
    titled |= ~tagged.in_kind(Kind.PROSE, Kind.NOTE)[stream.tokens]
    titled |= tagged.within(tagged.book.emphasis)[stream.tokens]

    # A capital after a quote, a colon, "(a)" or "2." may only begin what follows.
    marks = tagged.per_token(word in _BEFORE_A_CAPITAL for word in tagged.spellings)
    marks |= tagged.opens_sentence & tagged.per_token(w[1:] == "." for w in tagged.spellings)
    opens = np.roll(marks, 1)[stream.tokens] & (np.diff(stream.tokens, prepend=-1) > 0)
    first = np.diff(stream.sentences, prepend=-1) > 0
    inner_capital = where(lambda piece: piece[1:] != piece[1:].lower())
    initial = where(lambda piece: len(piece) == 1 and piece.isupper() and piece not in "AI")
    titled &= ~np.roll(initial & ~first, 1)
    code = tagged.in_kind(Kind.CODE) | tagged.within(tagged.book.literals)
    code |= tagged.per_token(bool(IDENTIFIER.search(word)) for word in tagged.spellings)
    code = code[stream.tokens]
    # What quotation marks enclose is often the title of a section.
    titled |= _quoted(tagged)[stream.tokens] & ~capitals
    shown = (small & ~code) | (
        ~shouted & ((inner_capital & ~capitals) | (~titled & (~opens & ~first | capitals)))
    )
    shouted &= ~code
    name = capitalized & content & ~capitals & ~first
    of = where(lambda piece: piece == "of")
    beside = np.roll(name, 1) | np.roll(name, -1) | (np.roll(of, -1) & np.roll(name, -2))
    numbered = np.roll(where(str.isdigit), -1)
    described = np.roll(tagged.has_tag("DT", "JJ", "PRP$"), 1)[stream.tokens]
    surname = shown & name & ~numbered & ~described & ~np.roll(name, -1) & ~code
    return _Evidence(shown, ~shouted & ~first, shouted, name & (beside | numbered), surname, code)


def _quoted(tagged: TaggedSentences) -> Bools:
    """The tokens of each short quotation that is all in capitalized words."""
    return tagged.within(found.span() for found in _QUOTED_TITLE.finditer(tagged.book.text))


class Speller:
    def __init__(self, tagged: TaggedSentences, stream: WordStream) -> None:
        self._stream, self._text = stream, tagged.book.text
        self._starts, self._memo = tagged.sentences[:, 0], tagged.memo
        self._usual: dict[str, str]
        self._suggested: dict[str, int]
        self.seeming_acronyms: Ints
        """Stream positions such as that of the last word of the heading "VISUAL AIDS"."""
        self._usual, self._suggested, self.seeming_acronyms, sets, pairs, surnames = (
            tagged.memo.kept("speller", lambda: self._learn(tagged, stream))
        )
        self._acronyms, self._seen, self._in_capitals, self._common_stems = map(set[str], sets)
        self._left, self._right = (
            {(word, other): piece for (word, other), piece in side} for side in pairs
        )
        self._as_surname = {word: set(sentences) for word, sentences in surnames.items()}
        self.caseless, self.is_name = cache(self._caseless), cache(self._is_name)

    def _learn(self, tagged: TaggedSentences, stream: WordStream) -> list[object]:
        evidence = _evidence(tagged, stream)
        votes: defaultdict[str, dict[str, float]] = defaultdict(dict)
        in_names = self._count(evidence.shown & evidence.in_a_name)
        shown = self._count(evidence.shown)
        for piece, count in shown.items():
            votes[piece.lower()][piece] = count - 0.9 * in_names.get(piece, 0)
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
        for piece in sorted(self._count(evidence.code & ~evidence.shown), key=str.islower):
            # A word that only code has, such as GETLINES, is spelled as the code does.
            self._usual.setdefault(piece.lower(), piece)
        in_capitals = {*filter(str.isupper, self._count(~evidence.shouted | evidence.code))}
        self._common_stems = {stem(word) for word, usual in self._usual.items() if word == usual}
        self._suggested = self._count(evidence.suggested)
        named = tagged.has_tag("NNP", "NNPS", "FW")[self._stream.tokens]
        self._guess_the_rest(named, evidence.shouted)
        for piece, count in in_names.items():
            # A common word that the book has only in names, as "Sedition" in "Sedition Act".
            if count == shown[piece] and piece.removesuffix("s").endswith(("tion", "ment", "ness")):
                self._usual[piece.lower()] = piece.lower()
        pairs = [list(side.items()) for side in self._pairs(evidence)]
        surnames = defaultdict(list)
        common = np.array([self._usual[piece.lower()].islower() for piece in stream.pieces], bool)
        for at in np.flatnonzero(evidence.surname & common[stream.ids]).tolist():
            surnames[stream.pieces[stream.ids[at]]].append(int(stream.sentences[at]))
        acronyms = np.array([piece in self._acronyms for piece in stream.pieces], bool)
        seeming = np.flatnonzero(evidence.shouted & acronyms[stream.ids])
        sets = self._acronyms, set(votes), in_capitals, self._common_stems
        return [self._usual, self._suggested, seeming, sets, pairs, surnames]

    def _count(self, flags: Bools) -> dict[str, int]:
        pieces = self._stream.pieces
        counts = np.bincount(self._stream.ids[flags], minlength=len(pieces)).tolist()
        return {piece: count for piece, count in zip(pieces, counts, strict=True) if count}

    def _guess_the_rest(self, named: Bools, shouted: Bools) -> None:
        """Words that are only in titles or at the start of sentences: ask the tagger."""
        unnamed = self._count(~named & ~shouted)
        for piece, count in self._count(named & ~shouted).items():
            word = piece.lower()
            if word in self._usual or count <= unnamed.get(piece, 0):
                continue
            if _in_capitals(piece):
                keeps = len(word) <= _LONGEST_ACRONYM
            else:
                surname = piece in self._suggested and word.endswith(("ing", "ings"))
                keeps = not self._looks_common(word) or (
                    surname and stem(word) not in self._common_stems
                )
            if keeps:
                self._usual[word] = piece
        for piece in self._stream.pieces:
            self._usual.setdefault(piece.lower(), piece.lower())

    def _pairs(self, evidence: _Evidence) -> list[dict[tuple[str, str], str]]:
        """Unusual spellings by (word, the word before it), and by (word, the word after it)."""
        stream = self._stream
        numbers, words = stream.numbered([piece.lower() for piece in stream.pieces])
        names = list(numbers)
        kept = np.flatnonzero(np.array([name not in _CONNECTIVES for name in names], bool)[words])
        ids, words = stream.ids[kept], words[kept]
        unusual = np.array([piece != self._usual[piece.lower()] for piece in stream.pieces], bool)
        proper = np.array([self._usual[name] != name and len(name) > 1 for name in names], bool)
        found = []
        for side in (1, -1):
            pairs = words * len(names) + np.roll(words, side)
            # Right beside a name, even a title's capital is likely to be part of the name.
            by_name = np.roll(proper[words], side) & (np.abs(kept - np.roll(kept, side)) == 1)
            counted = evidence.shown[kept] | (evidence.suggested[kept] & by_name)
            counted &= np.isin(pairs, pairs[counted & unusual[ids]])
            votes = Counter(zip(pairs[counted].tolist(), ids[counted].tolist(), strict=True))
            ranked = sorted(votes, key=lambda vote: (votes[vote], not unusual[vote[1]]))
            beside_a_capital = set(pairs[counted & (by_name | evidence.in_a_name[kept])].tolist())
            found.append(
                {
                    (names[pair // len(names)], names[pair % len(names)]): stream.pieces[piece]
                    for pair, piece in dict(ranked).items()
                    if unusual[piece]
                    and stream.pieces[piece] not in self._acronyms
                    and (votes[pair, piece] > 1 or pair in beside_a_capital)
                }
            )
        return found

    def _caseless(self, word: str) -> str:
        """The word in lower case, except for an acronym or an identifier."""
        if word.isalpha():
            return self._caseless_piece(word)
        if IDENTIFIER.search(word):
            return self._identifier(word)
        return PIECE.sub(lambda found: self._caseless_piece(found[0]), word.replace("’", "'"))

    def _identifier(self, word: str) -> str:
        """As given if the book has it so, since `-h` is not `-H`; else as the book has it."""
        core = word.strip(_AROUND_AN_IDENTIFIER)
        spellings = self._identifiers.get(core.lower())
        if not spellings or core in spellings or len(core) < 3:
            return word
        return word.replace(core, max(spellings, key=spellings.__getitem__))

    @cached_property
    def _identifiers(self) -> dict[str, dict[str, int]]:
        return self._memo.kept("identifiers", lambda: [self._count_identifiers()])[0]

    def _count_identifiers(self) -> dict[str, Counter[str]]:
        found: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for run, count in Counter(self._text.split()).items():
            if not run.isalpha() and IDENTIFIER.search(run.lstrip("\"“‘'`([")):
                core = run.strip(_AROUND_AN_IDENTIFIER).partition("(")[0]
                found[core.lower()][core] += count
        return found

    def surnames(self, phrase: str, contexts: Sequence[int]) -> list[str]:
        """Its words that are mostly common ones, but names in these contexts: "Wells"."""
        found = [word for word in PIECE.findall(phrase) if word in self._as_surname]
        if not found or not len(contexts):
            return []
        sentences = (self._starts.searchsorted(contexts, "right") - 1).tolist()
        return [
            word
            for word in found
            if 2 * sum(map(self._as_surname[word].__contains__, sentences)) >= len(sentences)
        ]

    def _caseless_piece(self, piece: str) -> str:
        lower = piece.lower()
        for spelling in (piece, self._usual.get(lower, "")):
            if spelling in self._acronyms:
                return spelling
        if _in_capitals(piece) and {piece[:-1], piece + "s"} & self._acronyms:
            return piece
        return lower

    def _is_name(self, word: str) -> bool:
        """Whether the book usually gives the word a capital."""
        return self.spell(word)[:1].isupper()

    def has_seen(self, word: str) -> bool:
        """Whether the book has the word anywhere that shows its letter case."""
        return word.lower() in self._seen

    def may_be_code(self, word: str) -> bool:
        """Whether the book has a word in these capitals, or else never in mid-sentence."""
        return word in self._in_capitals or not self.has_seen(word)

    def has_capital(self, word: str) -> bool:
        """Whether the book ever gives the word a capital in mid-sentence, or else lacks it."""
        return word.title() in self._suggested or word.lower() not in self._usual

    def spell(self, phrase: str, names: Collection[str] = ()) -> str:
        phrase = phrase.replace("’", "'")
        spelled = self._spell_words(phrase, names)
        if phrase.replace(" ", "").isalpha():
            return spelled
        pairs = zip(phrase.split(" "), spelled.split(" "), strict=True)
        return " ".join(
            self._identifier(old) if IDENTIFIER.search(old) else new for old, new in pairs
        )

    def _spell_words(self, phrase: str, names: Collection[str]) -> str:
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
                    or self._unknown(piece, at, given)
                )
            seen += word not in _CONNECTIVES
        if spelled == given:
            return phrase
        replacements = iter(spelled)
        return PIECE.sub(lambda _: next(replacements), phrase)

    def _unknown(self, piece: str, at: int, phrase: list[str]) -> str:
        """A word that the book lacks is seldom a name, unless it is a variant or part of one."""
        word = piece.lower()
        in_a_name = any(self._usual.get(p.lower(), p)[0].isupper() for p in phrase if p != piece)
        if piece == word or (
            _in_capitals(piece) and len(phrase) == 1 and not self._looks_common(word)
        ):
            return piece
        if not self._looks_common(word) and (at or in_a_name):
            return piece
        if not get_close_matches(word, self._names[word[:2]], 1, 0.85):
            return word
        # "Intellect" is nearer to "intellectual" than to the Latin title "Intellectus".
        return word if any(usual.startswith(word) for usual in self._usual.values()) else piece

    @cached_property
    def _names(self) -> defaultdict[str, list[str]]:
        """The book's names in lower case, by their first two letters."""
        names = defaultdict(list)
        for word, usual in self._usual.items():
            if word != usual:
                names[word[:2]].append(word)
        return names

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
