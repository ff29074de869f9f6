"""When two phrases are one term, and which word it stands under."""

from functools import cache
from typing import NamedTuple

from esbi.nlp.sentences import TaggedSentences
from esbi.nlp.spelling import Speller
from esbi.nlp.stream import WordStream
from esbi.nlp.word_forms import WordForms


class Analysis(NamedTuple):
    key: str
    """The same for phrases that differ only in letter case or in the number of their head."""
    head_key: str
    head: int
    """The head's position among the phrase's words."""


class Wording:
    def __init__(self, tagged: TaggedSentences, stream: WordStream) -> None:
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
        head = self.word_forms.head(phrase.lower().split()) if len(words) > 1 else 0
        keys = list(map(self.speller.caseless, words))
        keys[head] = self.word_key(words[head])
        return Analysis(" ".join(keys), keys[head], head)
