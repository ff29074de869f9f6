"""When two phrases are one term, and which word it stands under."""

from functools import cache
from typing import NamedTuple

from esbi.core.words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS
from esbi.nlp.sentences import TaggedSentences
from esbi.nlp.spelling import Speller
from esbi.nlp.stream import WordStream
from esbi.nlp.word_forms import WordForms


class Analysis(NamedTuple):
    key: str
    """The same for phrases that differ only in letter case, articles or their head's number."""
    head_key: str
    head: int
    """The head's position among the phrase's words."""


class Wording:
    def __init__(self, tagged: TaggedSentences, stream: WordStream, english: bool) -> None:
        self._english = english
        self.word_forms = WordForms(tagged)
        self.speller = Speller(tagged, stream)
        self.word_key = cache(self._word_key)
        self.analyse = cache(self._analyse)

    def _word_key(self, word: str) -> str:
        word = self.speller.caseless(word.rstrip(","))
        if word.rpartition("-")[2][:2].isupper():
            return word.removesuffix("s")
        return self.word_forms.singular(word)

    def _analyse(self, phrase: str) -> Analysis:
        words = phrase.split()
        head = self.word_forms.head(words) if len(words) > 1 else 0
        keys = list(map(self.speller.caseless, words))
        keys[head] = self.word_key(words[head])
        kept = keys
        if len(words) > 2 and self._english and not ARTICLES.isdisjoint(keys):
            kept = [key for at, key in enumerate(keys) if not _is_article(keys, at)]
        return Analysis(" ".join(kept), keys[head], head)


def _is_article(words: list[str], at: int) -> bool:
    """The "A" of "vitamin A deficiency" is none."""
    if words[at] not in ARTICLES or at in (0, len(words) - 1):
        return False
    follows = words[at - 1] in FUNCTION_WORDS or words[at - 1].endswith("ing")
    return words[at] != "a" or (follows and words[at + 1] not in PREPOSITIONS | {"and", "or"})
