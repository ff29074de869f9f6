"""Number and articles in a chosen wording, as the book would have them."""

import re

from esbi.core.words import ARTICLES, PREPOSITIONS
from esbi.nlp.spelling import IDENTIFIER
from esbi.nlp.wording import Wording
from esbi.terms.sources.human.natural_order.attestation import Attestation
from esbi.terms.sources.human.natural_order.joins import Draft, Grammar
from esbi.terms.sources.human.natural_order.parts import Words

_ORDINAL = re.compile(r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten|twelf|\w+teen|\d+)th")


class BookGrammar(Grammar):
    def __init__(self, wording: Wording, book: Attestation) -> None:
        self._word_forms, self._speller, self._book = wording.word_forms, wording.speller, book

    def compound(self, modifier: Draft, noun: Draft) -> Words:
        """ "Interrupt counts" from "interrupts", and "fifteenth amendment" from "amendments"."""
        if not modifier.words:
            return noun.words
        whole, last = f"{modifier.text} {noun.text}", modifier.words[-1]
        if last.endswith("-") and last[-2:-1].isalnum():
            return (*modifier.words[:-1], last + noun.words[0], *noun.words[1:])
        if self._book.count(whole):
            if noun.words[0].startswith("-") and noun.words[0][1:5].islower() and last.isalpha():
                whole = whole if len(noun.words[0]) < 4 else modifier.text + noun.text
            return tuple(self._book.inflected(whole).split())
        if _ORDINAL.fullmatch(last.lower()) or IDENTIFIER.search(last):
            return modifier.words + self._singular(noun)
        usage = self._word_forms.usage(last)
        stands_before_nouns = 4 * usage.modifier > usage.total
        if modifier.head < len(modifier.words) - 1 or stands_before_nouns:
            return modifier.words + noun.words
        return self._singular(modifier) + noun.words

    def _singular(self, phrase: Draft) -> Words:
        word = phrase.words[phrase.head]
        singular = self._word_forms.singular(word.lower())
        if word[:-1].isupper() and len(word) > 2:
            singular = word.removesuffix("s")
        elif singular == word.lower() or not word.isalpha() or self._speller.is_name(word):
            return phrase.words
        singular = word[0] + singular[1:]
        return (*phrase.words[: phrase.head], singular, *phrase.words[phrase.head + 1 :])

    def linked(self, before: Words, noun: Draft) -> Words:
        link = before[-1].lower() if before else ""
        if link in ("a", "an"):
            return before + self._singular(noun)
        if link not in PREPOSITIONS or noun.words[0].lower() in ARTICLES:
            return before + noun.words
        start, book = " ".join(before), self._book
        uses = book.articles(noun.text)
        if not book.count(f"{start} {noun.text}"):
            for article in ("the", "a", "an"):
                phrase = f"{start} {article} {noun.text}"
                if book.count(phrase) and book.ends_a_phrase(phrase):
                    return tuple(book.inflected(phrase).split())
            plural = self._singular(noun) != noun.words
            if uses.total() - uses[""] > 5 * uses[""] + 1 and not plural:
                return (*before, max(sorted(ARTICLES), key=uses.__getitem__), *noun.words)
        return before + noun.words
