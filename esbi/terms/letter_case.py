"""The letter case of a term: the book's, helped by what its sources print and by the dictionary."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property

import numpy as np

from esbi.core.book import Kind
from esbi.core.words import FUNCTION_WORDS, WORD, fold
from esbi.nlp.tagging import TaggedBook
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto.lexicon import by_column, word_senses
from esbi.terms.sources.interface import Phrase

_TITLE = re.compile(r"\b[A-Z][a-z]+(?:'s)?(?:(?: (?:of|the|and|in|on|to|for|an?))* [A-Z][a-z]+\b)+")
_POSSESSIVE = re.compile(r"'s\b|s' ")
_CAPITALIZED = re.compile(r"(?<![\w'/_.-])[A-Z][a-z]+\b")
_IN_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")


def capitalizes_every_word(phrases: Sequence[Phrase]) -> bool:
    """In such a source, a capital is no sign of a name."""
    later = (word for phrase in phrases for word in WORD.findall(phrase.entry)[1:])
    capitals = Counter(word[0].isupper() for word in later if word.lower() not in FUNCTION_WORDS)
    return capitals[True] > 20 + 4 * capitals[False]


class LetterCase:
    def __init__(self, tagged: TaggedBook) -> None:
        self._tagged, self._speller = tagged, tagged.wording.speller
        self._in_dictionary = cache(self._look_up)
        self._keeps_title = cache(self._keeps)

    def kept_words(self, text: str, entry: str, telling: bool) -> list[str]:
        """Those that stay as the source prints them, whatever the book's usual spelling.

        `telling` says that the source's capitals are its own choice, as an indexer's are.
        """
        titles = [title for title in _TITLE.findall(text) if self._keeps_title(title, False)]
        if not entry:
            return WORD.findall(" ".join(titles))
        titles += [t for t in _TITLE.findall(entry) if telling and self._keeps_title(t, True)]
        kept = [word for word in WORD.findall(" ".join(titles)) if word[0].isupper()]
        unknown = (w for w in _CAPITALIZED.findall(text) if not self._speller.has_seen(w))
        kept += [word for word in unknown if self._in_dictionary(word) == "name"]
        if telling and not text.istitle() and text[1:] != text[1:].lower():
            # Whoever printed the other capitals meant these words to have none.
            kept += [word for word in text.split() if word.islower() and self._is_common(word)]
        capitals = _IN_CAPITALS.findall(text) if not entry.isupper() else ()
        return kept + [word for word in capitals if telling and self._speller.may_be_code(word)]

    def _keeps(self, title: str, on_trust: bool) -> bool:
        """As the book mostly has "Life of Columbus"; if never, on trust where a word is a name."""
        spelled = self._speller.spell(title)
        if spelled == title:
            return on_trust
        counts = self.spellings(title, running_text=True)
        if not counts:
            return on_trust and (not spelled.islower() or " the " in title)
        return 2 * counts[title] > counts.total()

    def spell(self, text: str, kept: Collection[str]) -> str:
        """No common word is left as the only capital among its neighbours."""
        spelled = self._speller.spell(text, kept)
        if "-" in text and spelled != text:
            # "Python" is a name, but the book's "python-dev" has no capital.
            pairs = zip(text.split(" "), spelled.split(" "), strict=True)
            spelled = " ".join(old if old in self._small_compounds else new for old, new in pairs)
        if spelled.islower() or not self._tagged.english:
            return spelled
        words = spelled.split(" ")
        content = [at for at, word in enumerate(words) if word not in FUNCTION_WORDS]
        capitals = [False, *(words[at][0].isupper() for at in content), False]
        for at, before, after in zip(content, capitals, capitals[2:], strict=False):
            found = _CAPITALIZED.match(words[at])
            if (
                found
                and not (before or after)
                and found[0] not in kept
                and self._is_common(found[0])
            ):
                words[at] = words[at][0].lower() + words[at][1:]
        return " ".join(words)

    @cached_property
    def _small_compounds(self) -> set[str]:
        return {word for word in self._tagged.spellings if "-" in word[1:] and word.islower()}

    def _is_common(self, word: str) -> bool:
        if self._speller.has_seen(word):
            return not self._speller.is_name(word)
        return self._in_dictionary(word) == "common"

    def _look_up(self, word: str) -> str:
        if not self._tagged.english:
            return "name"
        sense = by_column(word_senses([fold(word)]))
        if sense["capitalised"][0] or (sense["surname"][0] and not sense["listed"][0]):
            return "name"
        return "common" if sense["listed"][0] and not sense["surname"][0] else ""

    def spellings(self, phrase: str, running_text: bool = False) -> Counter[str]:
        """How the book spells the phrase, each time that it has it."""
        tagged, count = self._tagged, len(phrase.split()) + len(_POSSESSIVE.findall(phrase))
        firsts = tagged.stream.tokens[tagged.concordance.find(phrase)]
        if running_text:
            firsts = firsts[self._in_running_text[firsts]]
        lasts = (firsts + count - 1).clip(max=len(tagged.ends) - 1)
        spans = zip(tagged.starts[firsts].tolist(), tagged.ends[lasts].tolist(), strict=True)
        return Counter(tagged.book.text[start:end].replace("’", "'") for start, end in spans)

    @cached_property
    def _in_running_text(self) -> Bools:
        """For each token, whether it is inside a sentence that is more than a title."""
        tagged = self._tagged
        prose = tagged.in_kind(Kind.PROSE, Kind.NOTE)
        verbs = np.bincount(tagged.sentence_ids, tagged.has_tag("VBZ", "VBD", "VBP", "MD"))
        return prose & (verbs > 0)[tagged.sentence_ids] & ~tagged.opens_sentence
