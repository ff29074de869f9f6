"""What a book shows about each of its words: its parts of speech, its singular, its head."""

import re
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from esbi.core.plurals import IRREGULAR, possible_singulars
from esbi.core.words import PREPOSITIONS
from esbi.nlp.sentences import TaggedSentences

_ADJECTIVAL = re.compile(r".{3}(al|ic|ive|ous|ary|ory|able|ible|ful|less|ish|ian|ar|ern)$|th$")
_NUMERAL = re.compile(r"[\d.,-]+(st|nd|rd|th)?|[ivx]{2,4}\.?|[a-z]\.?|[js]r\.?")
_LINKS = (PREPOSITIONS - {"inside", "outside", "near"}) | {"vs.", "v.", "that", "which", "when"}


class Usage(NamedTuple):
    """How many times a word is each of these."""

    total: int = 0
    noun: int = 0
    plural: int = 0
    """With the verbs in -s, which a tagger takes many plurals for."""
    name: int = 0
    adjective: int = 0
    participle: int = 0
    modifier: int = 0
    """Just before a noun."""
    before_of: int = 0


def _count(tagged: TaggedSentences) -> list[object]:
    """A number for each word, its `Usage`, and the words that are ever in lower case."""
    noun = tagged.has_tag("NN", "NNS", "NNP", "NNPS")
    of = tagged.per_token(spelling == "of" for spelling in tagged.spellings)
    kinds = (
        np.ones(len(noun), bool),
        noun,
        tagged.has_tag("NNS", "NNPS", "VBZ"),
        tagged.has_tag("NNP", "NNPS"),
        tagged.has_tag("JJ", "JJR", "JJS"),
        tagged.has_tag("VBN", "VBD"),
        np.roll(noun & ~tagged.opens_sentence, -1),
        np.roll(of, -1),
    )
    numbers: dict[str, int] = {}
    lower = [numbers.setdefault(word.lower(), len(numbers)) for word in tagged.spellings]
    ids = np.array(lower, np.int64)[tagged.spelling_ids]
    counts = np.column_stack([np.bincount(ids[kind], minlength=len(numbers)) for kind in kinds])
    return [numbers, counts, set(tagged.spellings).intersection(numbers)]


class WordForms:
    def __init__(self, tagged: TaggedSentences) -> None:
        self._numbers: dict[str, int]
        self._numbers, self._counts, small = tagged.memo.kept("usage", lambda: _count(tagged))
        self._uncapitalized = set(small)
        self.usage = cache(self._usage)
        self.singular = cache(self._singular)

    def _usage(self, word: str) -> Usage:
        number = self._numbers.get(word.lower())
        return Usage() if number is None else Usage(*self._counts[number].tolist())

    def _singular(self, word: str) -> str:
        """The singular of a word in lower case. The book tells "leaves" from "nerves"."""
        if "-" in word[1:-1]:
            before, _, last = word.rpartition("-")
            return f"{before}-{self.singular(last)}"
        if word in IRREGULAR:
            return IRREGULAR[word]
        forms, usage = possible_singulars(word), self.usage(word)
        common = usage.noun - usage.name if word in self._uncapitalized else usage.noun
        if len(word) < 4 or not forms or 3 * usage.plural < common:
            return word
        if known := [form for form in forms if form in self._numbers]:
            return next((form for form in known if self.usage(form).noun), known[0])
        if word.endswith(("us", "is")) or not word.endswith("s"):
            return word
        if word.endswith("ies") and len(word) > 4:
            return word[:-3] + "y"
        return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]

    @cached_property
    def _hyphenated(self) -> dict[str, str]:
        return {word.replace("-", ""): word for word in self._numbers if "-" in word[1:-1]}

    def hyphenated_as_in_book(self, word: str) -> str:
        """The book's "open-mindedness" for "openmindedness", and the other way round."""
        closed = word.lower().replace("-", "")
        if word.lower() in self._numbers:
            return word
        return closed if closed in self._numbers else self._hyphenated.get(closed, word)

    def is_participle(self, word: str) -> bool:
        usage = self.usage(word.rpartition("-")[2])
        if not usage.total:
            return word.endswith("ed")
        return 2 * usage.participle > usage.total or (word.endswith("ed") and not usage.noun)

    def is_adjective(self, word: str) -> bool:
        """Participles count. A word that the book lacks is judged by its ending."""
        usage = self.usage(word)
        if not usage.total:
            last = word.rpartition("-")[2]
            if last != word and self.usage(last).total:
                return self.is_adjective(last) or last in PREPOSITIONS or last == "up"
            return bool(_ADJECTIVAL.search(word)) or word.endswith("ed")
        # Taggers take nouns that they do not know, such as "odour", for adjectives.
        return usage.adjective + usage.participle > usage.noun and 3 * usage.before_of < usage.total

    def head(self, words: list[str]) -> int:
        """Which of a phrase's words is its head."""
        words = [word.lower() for word in words]
        end = len(words)
        for at in range(1, end):
            word, before = words[at], words[at - 1]
            joins = word in ("and", "or") or before[-1] == ","
            linked = word in _LINKS or word[0] == "("
            if linked or (joins and not self.is_adjective(before.rstrip(","))):
                end = at
                break
        while end > 1 and self._only_follows(words[end - 1]) and words[end - 2][-1] != ".":
            end -= 1
        return end - 1

    def _only_follows(self, word: str) -> bool:
        """The "III" of "Napoleon III", or the "abolished" of "slavery abolished"."""
        if self.usage(word).noun and len(word) > 4:
            return False
        return bool(_NUMERAL.fullmatch(word)) or (
            not self.usage(word).noun and (self.is_participle(word) or word.endswith("ly"))
        )
