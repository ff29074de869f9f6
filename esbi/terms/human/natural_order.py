"""Turns an index entry into a phrase: "Advantage, law of" into "law of advantage"."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from esbi.core.book import IndexEntry, Span
from esbi.core.words import PREPOSITIONS, WORD
from esbi.terms.human.attestation import Attestation
from esbi.terms.merging import tidy
from esbi.terms.tagging import TaggedBook

_ARTICLES = frozenset({"the", "a", "an"})
_LINKS = PREPOSITIONS | {"and", "or", "vs.", "v."}
_POSSESSIVES = frozenset({"his", "her", "its", "their"})
_PARTICLES = frozenset({"de", "du", "la", "le", "van", "von", "der", "den", "di", "da", "and"})
_ASIDE = re.compile(r"\s+[(\[]([^()\[\]]*)[)\]]|^\(([^()]*)\)\s+")
_COMMA = re.compile(r"[,:;](?:\s+|$)")
_SUFFIX = re.compile(r"(?:Jr|Sr|[IVX]{2,4})\.?")
_YEAR = re.compile(r"\d{4}(?:[-–]\d+)?")
_ONLY_A_POINTER = re.compile(r"(?:defined|def\.?|quoted|cited|mentioned|described|discussed)")
_MOST_PARTS = 12

_GUESSED_ORDER = "the book has none of its wordings"
_GUESSED_LINK = "the entry does not say how its parts relate"


class Natural(NamedTuple):
    text: str
    forms: tuple[str, ...] = ()
    head: str = ""
    names: tuple[str, ...] = ()
    aside: str = ""
    """Words of the entry that the phrase leaves out, which still help to place it."""
    doubt: str = ""


def _parts(text: str) -> list[str]:
    pieces = _COMMA.split(_ASIDE.sub("", text), _MOST_PARTS)
    return [part for piece in pieces if (part := " ".join(piece.split()).strip('"“”'))]


class Rewriter:
    def __init__(self, tagged: TaggedBook) -> None:
        self._book = Attestation(tagged)
        self._stems = tagged.concordance.stems
        self._wording = tagged.wording
        self._lexicon, self._speller = self._wording.lexicon, self._wording.speller
        self._habits = self._count_habits(tagged.book.index)

    def _count_habits(self, entries: Sequence[IndexEntry]) -> Counter[int]:
        """Which of `_orders` this index's pairs of nouns take, where the book shows it."""
        habits = Counter({0: 2, 1: 1, 2: 2})
        for entry in entries:
            parts = _parts(entry.heading) + _parts(entry.subheading)
            if len(parts) == 2 and self._is_plain_noun(parts[1]) and not self._is_name(parts[0]):
                orders = _orders(*parts)
                if found := self._book.best(orders, []):
                    habits[min(orders.index(found), 2)] += 1
        return habits

    def rewrite(self, entry: IndexEntry, cited: Sequence[Span]) -> Natural:
        heading, subheading = _parts(entry.heading) or [entry.heading], _parts(entry.subheading)
        if len(heading) > 2 and heading[-1].startswith("and "):
            whole = ", ".join(heading)
            heading = [whole] if self._book.count(whole) else heading
        phrase = Natural(heading[0])
        for part in heading[1:]:
            phrase = self._add(phrase, part, cited, in_heading=True)
        if subheading:
            phrase = self._shared_part(phrase, heading, subheading[0], cited)
        for part in subheading:
            phrase = self._add(phrase, part, cited, in_heading=False)
        asides = _ASIDE.findall(f"{entry.heading}, {entry.subheading}")
        aside = [words for pair in asides if (words := "".join(pair))]
        synonyms = [words for words in aside if self._is_synonym(words, phrase.text)]
        return phrase._replace(
            text=tidy(phrase.text),
            forms=(*phrase.forms, *synonyms),
            aside=" ".join(words for words in aside if not _ONLY_A_POINTER.fullmatch(words)),
        )

    def _is_synonym(self, aside: str, phrase: str) -> bool:
        """ "CDF (cumulative distribution function)", or the other way round."""
        short, long = sorted((aside, phrase), key=len)
        return short.isupper() and short[0] == long[0].upper()

    def _shared_part(
        self, whole: Natural, heading: list[str], first: str, cited: Sequence[Span]
    ) -> Natural:
        """What of a heading its sub-entries are about.

        Older indexes run the first sub-entry into the heading's line: under "Sense, cells",
        "organs" is "sense organs"; under "Attitude of attention" stands "of thought".
        """
        link = first.split()[0]
        if len(heading) == 1:
            stem, found, _ = heading[0].partition(f" {link} ")
            replaces = found and link in PREPOSITIONS and not self._is_name(heading[0])
            return Natural(stem) if replaces else whole
        subject = Natural(heading[0])
        for part in heading[1:]:
            if not self._is_capitalized(part):
                break
            subject = self._add(subject, part, cited, in_heading=True)
        if subject.text == whole.text or self._book.best(_orders(subject.text, first), cited):
            return subject
        about_whole = self._book.on_pages(whole.text, cited) and not self._is_adjective(first)
        return whole if about_whole and self._is_adjective(heading[-1]) else subject

    def _add(self, phrase: Natural, part: str, cited: Sequence[Span], in_heading: bool) -> Natural:
        """Work one more part of the entry into the phrase."""
        base, words = tidy(phrase.text) or phrase.text, part.split()
        lower = part.lower().split()
        if (len(lower) == 1 and lower[0] in _ARTICLES and part != "A") or (
            _ONLY_A_POINTER.fullmatch(part)
        ):
            return phrase
        if lower[-1] in _LINKS or (lower[-1] in _ARTICLES and lower[-2:-1] and lower[-2] in _LINKS):
            # "Ammophila, on the jaws of"
            before = " ".join(words[1:] if lower[0] == "on" and len(words) > 2 else words)
            text = f"{before} {base}" if lower[-1] in _ARTICLES else ""
            return phrase._replace(text=text or self._book.linked(before, base, cited), head="")
        if lower[0] in _LINKS or _SUFFIX.fullmatch(part):
            return self._followed(phrase, part)
        if lower[0] in _POSSESSIVES and len(words) > 1:
            return self._add(phrase, f"{' '.join(words[1:])} of", cited, in_heading)
        if self._is_variant(base, part):
            return phrase._replace(forms=(*phrase.forms, part))
        own = self._stems(base)
        if own and set(own) <= set(self._stems(part)):
            return phrase._replace(text=part, head="")
        if lower[0] in ("a", "an") and len(words) > 1 and words[0].islower():
            return self._followed(phrase, f"as {part}")
        return self._relate(phrase._replace(text=base), tidy(part) or part, cited, in_heading)

    def _followed(self, phrase: Natural, words: str, doubt: str = "") -> Natural:
        """Words after the phrase leave its head as it is."""
        head = phrase.head or self._head(phrase.text)
        return phrase._replace(
            text=f"{phrase.text} {words}", head=head, doubt=phrase.doubt or doubt
        )

    def _relate(
        self, phrase: Natural, part: str, cited: Sequence[Span], in_heading: bool
    ) -> Natural:
        """Join a part that has no preposition to say how."""
        base, words = phrase.text, part.split()
        inverted = f"{part} {base}"
        if self._is_adjective(part) and not self._is_participle(words[-1]):
            if self._is_adjective(base) or self._book.count(inverted) or not self._is_name(base):
                return phrase._replace(text=self._book.inflected(inverted))
        elif self._is_participle(words[-1]) and self._is_adjective(part):
            return self._with_participle(phrase, part, cited)
        if in_heading and self._is_capitalized(part) and self._book.count(inverted):
            return phrase._replace(text=inverted)
        if found := self._book.best(_orders(base, part), cited):
            return phrase._replace(text=self._book.inflected(found), head="")
        if in_heading and self._is_capitalized(part) and not self._is_event(part):
            return self._personal_name(phrase, part)
        if self._is_adjective(part):
            return phrase._replace(text=inverted)
        if self._is_predicate(words):
            return self._followed(phrase, part)
        cut = next((at for at, word in enumerate(words) if word in PREPOSITIONS), 0)
        if cut and (words[cut] != "of" or self._is_adjective(" ".join(words[:cut]))):
            # "States: position after Civil War"
            start = self._relate(phrase, " ".join(words[:cut]), cited, in_heading=False)
            return self._followed(start, " ".join(words[cut:]))
        if _YEAR.fullmatch(part):
            return self._followed(phrase, f"of {part}")
        if self._is_adjective(base):
            return phrase._replace(text=f"{base} {part}", head="")
        if cut or self._is_name(part):
            return self._followed(phrase, f"and {part}", _GUESSED_LINK)
        return self._likeliest_order(phrase, part, cited)

    def _with_participle(self, phrase: Natural, part: str, cited: Sequence[Span]) -> Natural:
        """ "Delayed reaction", but "slavery abolished"."""
        before, after = f"{part} {phrase.text}", f"{phrase.text} {part}"
        usage = self._lexicon.usage(part.split()[-1])
        attributive = 5 * usage.modifier >= usage.total and not self._is_name(phrase.text)
        if self._book.count(before) and (attributive or self._book.on_pages(before, cited)):
            return phrase._replace(text=self._book.inflected(before))
        if attributive and not self._book.on_pages(after, cited):
            return phrase._replace(text=before)
        return self._followed(phrase, part)

    def _personal_name(self, phrase: Natural, part: str) -> Natural:
        """ "Brown, Warner" keeps its capitals though the book's "brown" is mostly a colour."""
        text, given = f"{part} {phrase.text}", WORD.findall(part)
        personal = "." in part or all(map(self._speller.has_capital, given))
        if personal and ("." in part or self._speller.has_capital(phrase.text.split()[-1])):
            names = (word for word in WORD.findall(text) if not word.isupper())
            return phrase._replace(text=text, names=tuple(names), head=self._head(phrase.text))
        return phrase._replace(text=text)

    def _likeliest_order(self, phrase: Natural, part: str, cited: Sequence[Span]) -> Natural:
        """Two nouns that the book never joins: go by how it uses each, and the index's habit."""
        base = phrase.text
        first, second = (self._lexicon.usage(self._head(text)) for text in (base, part))
        single = " " not in base and not self._is_plural(base) and not self._is_name(base)
        odds = [
            _rate(second.modifier, second.total)
            * _rate(first.modified, first.total)
            * (not self._is_plural(part) and not self._is_name(base)),
            _rate(first.modifier, first.total) * _rate(second.modified, second.total) * single,
            _rate(second.before_of, second.total) * 0.2,
        ]
        order = max(range(3), key=lambda at: odds[at] * self._habits[at])
        texts = [f"{part} {base}", f"{base} {part}", self._book.linked(f"{part} of", base, cited)]
        return phrase._replace(text=texts[order], head="", doubt=_GUESSED_ORDER)

    def _head(self, text: str) -> str:
        return text.split()[self._wording.analyse(text).head].rstrip(",")

    def _is_plural(self, text: str) -> bool:
        head = self._head(text).lower()
        return self._lexicon.singular(head) != head

    def _is_participle(self, word: str) -> bool:
        return self._lexicon.is_participle(word.lower())

    def _is_adjective(self, text: str) -> bool:
        words = text.lower().split()
        plain = not any(word in PREPOSITIONS for word in words)
        return plain and self._lexicon.is_adjective(words[-1])

    def _is_plain_noun(self, text: str) -> bool:
        plain = _LINKS.isdisjoint(text.lower().split())
        return plain and not self._is_adjective(text) and not self._is_name(text)

    def _is_capitalized(self, text: str) -> bool:
        words = text.split()
        return words[0][0].isupper() and all(w[0].isupper() or w in _PARTICLES for w in words)

    def _is_name(self, text: str) -> bool:
        """Whether the book would give its head a capital."""
        return self._head(self._speller.spell(text))[0].isupper()

    def _is_event(self, text: str) -> bool:
        """ "Civil War" after a comma is no one's first name."""
        common = not self._speller.is_name(text.split()[-1])
        return " " in text and "." not in text and common and self._book.count(text) > 2

    def _is_predicate(self, words: list[str]) -> bool:
        """ "Birds: acquiring fear", "Variations: appear at corresponding ages"."""
        if len(words) < 2 or not words[0].islower():
            return False
        usage, linked = self._lexicon.usage(words[0]), not PREPOSITIONS.isdisjoint(words[1:3])
        if self._lexicon.is_adjective(words[0]):
            return words[1] in PREPOSITIONS - {"of"} or (linked and words[1].endswith("ly"))
        verb_or_adverb = 2 * (usage.noun + usage.adjective) < usage.total
        return verb_or_adverb and words[1] != "of" and usage.total > 0

    def _is_variant(self, base: str, part: str) -> bool:
        """ "Truth, truths"; "Action, activity"."""
        if " " in base or " " in part:
            return self._stems(base) == self._stems(part)
        one, other = base.lower(), part.lower()
        shared = len(one) - 1 if len(one) < 5 else max(4, len(one) - 3)
        kin = len(one) > 3 and one[:shared] == other[:shared] and part.islower()
        return self._stems(one) == self._stems(other) or kin


def _orders(base: str, part: str) -> list[str]:
    return [
        f"{part} {base}",
        f"{base} {part}",
        f"{part} of {base}",
        f"{part} of the {base}",
        f"{base} of {part}",
        f"{base} of the {part}",
    ]


def _rate(count: int, total: int) -> float:
    return (count + 0.2) / (total + 2)
