"""The part that each token can play in a noun phrase, as one letter a token."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from esbi.core.book import Kind
from esbi.core.words import FUNCTION_WORDS
from esbi.nlp.tagging import TaggedBook
from esbi.nlp.tokens import Bools

_WORDLIKE = re.compile(r"[^\W_]+(?:[-‐‑'’.&/][^\W_]+)*(?:\.|\+\+|#)?")
_ADDRESS = re.compile(r"\w\w\.\w\w")
_LETTERS = re.compile(r"[^\W\d_]{2}|[A-Z]")
_A_WORD = re.compile(r"[^\W\d_]{2}")
_NUMERAL = re.compile(r"[IVX]{1,4}\.?")
_NOUNS_TOO = frozenset({"will", "may", "might", "can", "being", "inside", "outside"})
_DETERMINERS = frozenset(
    """all another any both each either enough every few fewer least less many more most much
    neither other own same several some such""".split()
)
_NEVER_IN_A_TERM = (FUNCTION_WORDS - _NOUNS_TOO) | frozenset(
    """anybody anyone anything everybody everyone everything nobody none nothing somebody someone
    something one ones oneself others hers ours theirs yours herself himself itself myself
    ourselves themselves yourself former latter thee thou thy ye etc etc. e.g. e.g i.e. i.e viz
    viz. cf cf. pp pp. op cit ibid et al al. ff vol vols chap fig figs vs. v.""".split()
)
_AUXILIARIES = frozenset(
    "am are be been being is was were has have had having get gets got become becomes".split()
)


class TokenLetters:
    """N noun, M name, A adjective, P preposition, O "of", T "the", S possessive, x any other.

    A bar parts the sentences, so that a pattern never matches across two.
    """

    def __init__(self, tagged: TaggedBook, prepositions: frozenset[str] = frozenset()) -> None:
        lower = [spelling.lower() for spelling in tagged.spellings]

        def among(words: frozenset[str] | set[str]) -> Bools:
            return tagged.per_token(word in words for word in lower)

        fit = tagged.per_token(map(_fit_for_a_term, tagged.spellings))
        letter = tagged.per_token(len(word) == 1 and word.isalpha() for word in lower)
        fit &= ~_stray_initials(tagged) & ~(letter & (_after(letter) | np.roll(letter, -1)))
        capital = tagged.per_token(spelling[0].isupper() for spelling in tagged.spellings)
        noun = fit & tagged.has_tag("NN", "NNS", "NNP", "NNPS")
        # In mid-sentence no article has a capital: "vitamin A" is like "vitamin C".
        label = tagged.per_token(spelling in ("A", "A.") for spelling in tagged.spellings)
        label &= _after(noun) & ~tagged.opens_sentence & ~tagged.in_kind(Kind.HEADING)
        noun |= label & ~(_after(capital) & np.roll(capital, -1))
        # Capitals in a heading are no sign of a name.
        name = noun & capital & tagged.has_tag("NNP", "NNPS") & ~tagged.in_kind(Kind.HEADING)
        numeral = tagged.per_token(bool(_NUMERAL.fullmatch(s)) for s in tagged.spellings)
        name |= numeral & _after(name) & ~tagged.has_tag("PRP")
        adjective = fit & tagged.has_tag("JJ", "JJR", "JJS")
        adjective |= fit & _attributive(tagged, among(_DETERMINERS), among(_AUXILIARIES))

        letters = np.full(len(fit), ord("x"), np.uint8)
        for symbol, tokens in (
            ("T", among({"the"})),
            ("O", among({"of"})),
            ("S", among({"'s", "’s"}) & tagged.has_tag("POS")),
            ("A", adjective),
            ("N", noun),
            ("M", name),
            ("P", among(prepositions)),
            ("x", ~tagged.usable),
        ):
            letters[tokens] = ord(symbol)
        self._opens = np.flatnonzero(tagged.opens_sentence)
        self._letters = np.insert(letters, self._opens, ord("|")).tobytes().decode()

    def runs(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """The first token and the letters of each match."""
        matches = list(pattern.finditer(self._letters))
        starts = np.array([match.start() for match in matches], np.int64)
        bars = np.searchsorted(self._opens + np.arange(len(self._opens)), starts)
        return zip((starts - bars).tolist(), (match[0] for match in matches), strict=True)


def contexts_by_phrase(
    tagged: TaggedBook, spans: Iterable[tuple[int, int]]
) -> dict[str, list[int]]:
    """The text of each run of tokens (first, last), with all the offsets that it has."""
    starts, ends, text = tagged.starts.tolist(), tagged.ends.tolist(), tagged.book.text
    shouted = set(tagged.stream.tokens[tagged.wording.speller.seeming_acronyms].tolist())
    contexts: defaultdict[str, list[int]] = defaultdict(list)
    for first, last in spans:
        phrase = text[starts[first] : ends[last]]
        seeming = shouted and not shouted.isdisjoint(range(first, last + 1))
        contexts[phrase.lower() if seeming else phrase].append(starts[first])
    return {phrase: found for phrase, found in contexts.items() if _A_WORD.search(phrase)}


def _fit_for_a_term(spelling: str) -> bool:
    lower = spelling.lower()
    letter = len(spelling.rstrip(".")) == 1
    if letter and spelling.isupper():
        return spelling.isascii() and spelling not in ("A", "I")
    return bool(
        lower not in _NEVER_IN_A_TERM
        and lower not in _DETERMINERS
        and _WORDLIKE.fullmatch(spelling)
        and _LETTERS.search(spelling)
        and not _ADDRESS.search(spelling)
    )


def _stray_initials(tagged: TaggedBook) -> Bools:
    """The "B." that numbers a list, or ends a sentence, and begins no name."""
    initials = tagged.per_token(len(word) == 2 and word[1] == "." for word in tagged.spellings)
    stray = initials.copy()
    for at in np.flatnonzero(initials[:-1] & ~tagged.opens_sentence[1:])[::-1].tolist():
        named = tagged.wording.speller.is_name(tagged.words[at + 1])
        stray[at] = stray[at + 1] if initials[at + 1] else not named
    return stray


def _after(tokens: Bools) -> Bools:
    return np.append(False, tokens)[:-1]


def _attributive(tagged: TaggedBook, determiner: Bools, auxiliary: Bools) -> Bools:
    """Participles that stand where an adjective would: "a conditioned reflex"."""
    adjective = tagged.has_tag("JJ", "JJR", "JJS")
    inside = determiner | adjective | tagged.has_tag("DT", "PRP$", "POS", "CD")
    inside |= _after(inside) & tagged.has_tag("RB")
    inside |= _after(adjective) & tagged.has_tag("CC")
    # "Of acquired traits" has an adjective, but "of acquiring traits" a verb.
    governs = tagged.has_tag("IN", "TO") | (tagged.has_tag("VB", "VBP", "VBZ", "VBG") & ~auxiliary)
    past = tagged.has_tag("VBN") & (_after(inside | governs) | tagged.opens_sentence)
    return past | (tagged.has_tag("VBG") & _after(inside))
