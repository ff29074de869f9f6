"""What kind of words a part of an index entry has, going by how the book uses them."""

from esbi.core.words import PREPOSITIONS
from esbi.nlp.tagging import TaggedBook

ARTICLES = frozenset({"the", "a", "an"})
LINKS = PREPOSITIONS | {"and", "or", "vs.", "v."}

_PARTICLES = frozenset({"de", "du", "la", "le", "van", "von", "der", "den", "di", "da", "and"})
_OPEN_A_CLAUSE = frozenset({"how", "why", "when", "where", "whether", "not", "never", "is", "are"})
_NEED_A_NOUN = frozenset({"some", "certain", "various", "different", "male", "female"})


def is_capitalized(text: str) -> bool:
    words = text.split()
    return words[0][0].isupper() and all(w[0].isupper() or w in _PARTICLES for w in words)


class WordRoles:
    def __init__(self, tagged: TaggedBook) -> None:
        self._wording, self._stems = tagged.wording, tagged.concordance.stems
        self._word_forms, self._speller = tagged.wording.word_forms, tagged.wording.speller

    def head(self, text: str) -> str:
        return text.split()[self._wording.analyse(text).head].rstrip(",")

    def singular(self, text: str) -> str:
        head = self.head(text)
        return text.replace(head, self._word_forms.singular(head.lower()), 1)

    def is_plural(self, text: str) -> bool:
        head = self.head(text).lower()
        return self._word_forms.singular(head) != head

    def is_adjective(self, text: str) -> bool:
        """ "Negative", "native and acquired", "highly artificial"."""
        *before, last = text.lower().split()
        return self._word_forms.is_adjective(last) and not any(
            word in PREPOSITIONS or self._is_noun(word) for word in before
        )

    def is_plain_noun(self, text: str) -> bool:
        plain = LINKS.isdisjoint(text.lower().split())
        return plain and not self.is_adjective(text) and not self.is_name(text)

    def is_name(self, text: str) -> bool:
        """Whether the book would give its head a capital. An acronym is no name."""
        return _is_a_name(self.head(self._speller.spell(text)))

    def has_name(self, text: str) -> bool:
        return any(map(_is_a_name, self._speller.spell(text).split()))

    def is_gerund(self, words: list[str]) -> bool:
        """ "Comparing", "conquering and suffering"."""
        return all(
            word == "and" or (word.endswith("ing") and not self._word_forms.usage(word).before_of)
            for word in words
        )

    def is_predicate(self, words: list[str]) -> bool:
        """ "Acquiring fear", "descended from several stocks", "warns French"."""
        if len(words) < 2 or not words[0].islower():
            return False
        first, second = words[:2]
        if first in _OPEN_A_CLAUSE or (
            self._is_adverb(first) and not self.is_adjective(" ".join(words))
        ):
            return True
        if self._word_forms.is_adjective(first):
            return second in PREPOSITIONS - {"of"} or (
                self._is_adverb(second) and (len(words) == 2 or words[2] in PREPOSITIONS)
            )
        usage = self._word_forms.usage(first)
        verb = 2 * (usage.noun + usage.adjective) < usage.total and not usage.number
        verb |= not usage.total and first.endswith("ing")
        return verb and second not in ("of", "and") and not self._is_adverb(first)

    def lacks_its_noun(self, words: list[str]) -> bool:
        """ "Large jaws of the male", "disappearance of free": the heading comes next."""
        before = [word for word in words[:-1] if word not in ARTICLES]
        last = words[-1]
        dangles = last in _NEED_A_NOUN or (last.islower() and self._word_forms.is_adjective(last))
        return len(before) > 1 and before[-1] in PREPOSITIONS and dangles

    def end_of_noun(self, words: list[str]) -> int:
        """Where a preposition or a predicate starts to say something about the first noun."""
        end = next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))
        while end > 1 and (
            self._word_forms.is_adjective(words[end - 1].lower()) or self._is_adverb(words[end - 1])
        ):
            end -= 1
        return end

    def is_variant(self, base: str, part: str) -> bool:
        """ "Truth, truths"; "Action, activity"."""
        one, other = base.lower(), part.lower()
        shared = len(one) - 1 if len(one) < 5 else max(4, len(one) - 3)
        single = " " not in one + other and part.islower()
        kin = single and len(one) > 3 and one[:shared] == other[:shared]
        return kin or self._stems(one) == self._stems(other)

    def restates(self, base: str, part: str) -> bool:
        """ "Intellect, intellectual activity": the heading again, as an adjective with a noun."""
        first, *others = part.split()
        derived = first != base.lower() and self._word_forms.is_adjective(first)
        return len(others) == 1 and derived and self.is_variant(base, first)

    def _is_noun(self, word: str) -> bool:
        usage = self._word_forms.usage(word)
        return 2 * usage.noun > usage.total

    def _is_adverb(self, word: str) -> bool:
        usage = self._word_forms.usage(word)
        return 2 * usage.adverb > usage.total if usage.total else word.endswith("ly")


def _is_a_name(word: str) -> bool:
    return word[:1].isupper() and not word.removesuffix("s").isupper()
