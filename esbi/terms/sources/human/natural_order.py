"""Turns an index entry into a phrase: "Advantage, law of" into "law of advantage"."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from esbi.core.book import IndexEntry, Span
from esbi.core.words import PREPOSITIONS, WORD
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.human.attestation import Attestation
from esbi.terms.sources.human.word_roles import ARTICLES, LINKS, WordRoles, is_capitalized
from esbi.terms.tidying import tidy

_POSSESSIVES = frozenset({"his", "her", "its", "their"})
_ASIDE = re.compile(r"\s+[(\[]([^()\[\]]*)[)\]]|^\(([^()]*)\)\s+")
_COMMA = re.compile(r"[,:;](?:\s+|$)")
_SIDES = re.compile(r" (?:vs\.?|versus|and) ")
_SUFFIX = re.compile(r"(?:Jr|Sr|[IVX]{2,4})\.?")
_YEAR = re.compile(r"\d{4}(?:[-–]\d+)?")
_ONLY_A_POINTER = re.compile(r"(?:defined|def\.?|quoted|cited|mentioned|described|discussed)")
_ORDINAL = re.compile(r"(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\d+)th")
_CODE_WORD = re.compile(r"(?:\\|--?|\.)[A-Za-z][\w*-]*")
_AGENT = re.compile(r"...(?:er|or|ist|ian|ident|ary)$")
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
    return [part for piece in pieces if (part := " ".join(piece.split()).strip(' "“”,'))]


class Rewriter:
    def __init__(self, tagged: TaggedBook) -> None:
        self._book = Attestation(tagged)
        self._stems = tagged.concordance.stems
        self._roles = WordRoles(tagged)
        self._word_forms, self._speller = tagged.wording.word_forms, tagged.wording.speller
        self._headings = {entry.heading.lower() for entry in tagged.book.index}
        self._habits = self._count_habits(tagged.book.index)
        self._catalogues = _catalogues(tagged.book.index)

    def _count_habits(self, entries: Sequence[IndexEntry]) -> Counter[int]:
        """Which of `_orders` this index's pairs of nouns take, where the book shows it."""
        habits = Counter({0: 2, 1: 1, 2: 2})
        for entry in entries:
            parts = _parts(entry.heading) + _parts(entry.subheading)
            if (
                len(parts) == 2
                and self._roles.is_plain_noun(parts[1])
                and not self._roles.is_name(parts[0])
            ):
                orders = _orders(*parts)
                if found := self._book.best(orders, []):
                    habits[min(orders.index(found), 2)] += 1
        return habits

    def rewrite(self, entry: IndexEntry, cited: Sequence[Span]) -> Natural:
        heading, subheading = _parts(entry.heading) or [entry.heading], _parts(entry.subheading)
        if len(heading) > 2 and heading[-1].startswith("and "):
            whole = ", ".join(heading)
            heading = [whole] if self._book.count(whole) else heading
        if len(subheading) == 2 and self._is_indexed_name(entry.subheading, subheading):
            subheading = [self.rewrite(IndexEntry(entry.subheading), cited).text]
        phrase = Natural(heading[0])
        for part in heading[1:]:
            phrase = self._add(phrase, part, cited, in_heading=True)
        if subheading:
            phrase = self._shared_part(phrase, heading, subheading[0], cited)
        if self._lists_alternatives(subheading):
            link = subheading[0].split()[0]
            others = (f"{phrase.text} {link} {part}" for part in subheading[1:])
            phrase, subheading = phrase._replace(forms=(*phrase.forms, *others)), subheading[:1]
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

    def _is_indexed_name(self, printed: str, parts: list[str]) -> bool:
        """ "Morison, Stanley" is one person as a sub-entry too."""
        return printed.lower() in self._headings and all(map(is_capitalized, parts))

    def _lists_alternatives(self, parts: list[str]) -> bool:
        """ "As tools, keys, instruments": the first stands for the rest."""
        first = parts[0].split() if len(parts) > 1 else []
        if len(first) != 2 or first[0] not in PREPOSITIONS:
            return False
        nouns = [first[1], *parts[1:]]
        return all(noun.isalpha() and self._roles.is_plural(noun) for noun in nouns)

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
            replaces = found and link in PREPOSITIONS and not self._roles.is_name(heading[0])
            return Natural(stem) if replaces else whole
        subject = Natural(heading[0])
        for part in heading[1:]:
            if not is_capitalized(part):
                break
            subject = self._add(subject, part, cited, in_heading=True)
        if subject.text == whole.text or self._book.best(_orders(subject.text, first), cited):
            return subject
        about_whole = self._book.on_pages(whole.text, cited) and not self._roles.is_adjective(first)
        return whole if about_whole and self._roles.is_adjective(heading[-1]) else subject

    def _add(self, phrase: Natural, part: str, cited: Sequence[Span], in_heading: bool) -> Natural:
        """Work one more part of the entry into the phrase."""
        base, words = tidy(phrase.text) or phrase.text, part.split()
        lower = part.lower().split()
        if (len(lower) == 1 and lower[0] in ARTICLES and part != "A") or (
            _ONLY_A_POINTER.fullmatch(part)
        ):
            return phrase
        if lower[-1] in LINKS or (lower[-1] in ARTICLES and lower[-2:-1] and lower[-2] in LINKS):
            # "Ammophila, on the jaws of"
            before = " ".join(words[1:] if lower[0] == "on" and len(words) > 2 else words)
            text = f"{before} {base}" if lower[-1] in ARTICLES else ""
            return phrase._replace(text=text or self._book.linked(before, base, cited), head="")
        if lower[0] in LINKS or _SUFFIX.fullmatch(part):
            return self._followed(phrase, part)
        if lower[0] in _POSSESSIVES and len(words) > 1:
            return self._add(phrase, f"{' '.join(words[1:])} of", cited, in_heading)
        if self._roles.is_variant(base, part) or (in_heading and self._roles.restates(base, part)):
            return phrase._replace(forms=(*phrase.forms, part))
        own = self._stems(base)
        # Under "Fact vs idea", "facts" takes up one side alone.
        is_a_side = any(self._stems(side) == self._stems(part) for side in _SIDES.split(base))
        if own and (is_a_side or set(own) <= set(self._stems(part))):
            return phrase._replace(text=part, head="")
        if lower[0] in ("a", "an") and len(words) > 1 and words[0].islower():
            return self._followed(phrase, f"as {part}")
        return self._relate(phrase._replace(text=base), tidy(part) or part, cited, in_heading)

    def _followed(self, phrase: Natural, words: str, doubt: str = "") -> Natural:
        """Words after the phrase leave its head as it is."""
        head = phrase.head or self._roles.head(phrase.text)
        return phrase._replace(
            text=f"{phrase.text} {words}", head=head, doubt=phrase.doubt or doubt
        )

    def _relate(
        self, phrase: Natural, part: str, cited: Sequence[Span], in_heading: bool
    ) -> Natural:
        """Join a part that has no preposition to say how."""
        base, words, roles = phrase.text, part.split(), self._roles
        inverted = f"{part}{base}" if part.endswith("-") else f"{part} {base}"
        if roles.is_predicate(words):
            return self._followed(phrase, part)
        if _ORDINAL.fullmatch(part) or _CODE_WORD.fullmatch(part):
            return phrase._replace(text=f"{part} {roles.singular(base)}", head="")
        if part.endswith("-") or roles.lacks_its_noun(words):
            return phrase._replace(text=inverted, head="")
        if in_heading and is_capitalized(part) and ("." in part or not roles.is_adjective(part)):
            if "." not in part and self._book.count(inverted):
                return phrase._replace(text=inverted)
            if "." in part or not (
                self._book.best(_orders(base, part), []) or self._is_event(part)
            ):
                return self._personal_name(phrase, part)
        if roles.is_adjective(part):
            if self._word_forms.is_participle(words[-1].lower()):
                return self._with_participle(phrase, part, cited)
            after_a_name = roles.is_name(base) and not self._book.count(inverted)
            found = self._book.best(_orders(base, part), cited) if after_a_name else ""
            return phrase._replace(text=self._book.inflected(found or inverted))
        priors = [self._habits[order] for order in (0, 1, 2, 2, 2, 2)]
        if found := self._book.best(_orders(base, part), cited, priors):
            return phrase._replace(text=self._book.inflected(found), head="")
        return self._unattested(phrase, part, cited)

    def _unattested(self, phrase: Natural, part: str, cited: Sequence[Span]) -> Natural:
        """Join a noun phrase that the book never puts beside the rest."""
        base, words, roles = phrase.text, part.split(), self._roles
        proper = roles.is_name(base)
        if roles.is_gerund(words) and not proper:
            return phrase._replace(text=f"{part} {base}", head=phrase.head or roles.head(base))
        if phrase.names and _AGENT.search(words[-1]) and len(words) < 3:
            return self._followed(phrase, f"as {part}", _GUESSED_LINK)
        # "Lincoln: reconstruction" links two of the index's topics.
        if (phrase.names and len(words) > 2) or (proper and part.lower() in self._headings):
            return self._followed(phrase, f"and {part}", _GUESSED_LINK)
        if (cut := roles.end_of_noun(words)) < len(words) and words[cut] != "of":
            # "States: position after Civil War", "Land: sales restricted"
            start = self._relate(phrase, " ".join(words[:cut]), cited, in_heading=False)
            return self._followed(start, " ".join(words[cut:]))
        if _YEAR.fullmatch(part):
            return self._followed(phrase, f"of {part}")
        if roles.is_adjective(base):
            return phrase._replace(text=f"{base} {part}", head="")
        one_name = len(words) == 1 and roles.is_name(part) and not roles.is_plural(part)
        if not proper and (one_name or (base in self._catalogues and is_capitalized(part))):
            # "Compromises: Crittenden" names one of them.
            return phrase._replace(text=f"{part} {roles.singular(base)}", doubt=_GUESSED_ORDER)
        described = not proper and roles.is_adjective(words[0]) and not self._book.count(part)
        if cut < len(words) or (roles.has_name(part) and not described):
            return self._followed(phrase, f"and {part}", _GUESSED_LINK)
        return self._likeliest_order(phrase, part, cited)

    def _with_participle(self, phrase: Natural, part: str, cited: Sequence[Span]) -> Natural:
        """ "Delayed reaction", but "slavery abolished"."""
        before, after = f"{part} {phrase.text}", f"{phrase.text} {part}"
        usage = self._word_forms.usage(part.split()[-1])
        inverts = self._habits[0] > 0.7 * self._habits.total()
        attributive = inverts or 5 * usage.modifier >= usage.total
        attributive &= not self._roles.is_name(phrase.text)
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
            return phrase._replace(
                text=text, names=tuple(names), head=self._roles.head(phrase.text)
            )
        return phrase._replace(text=text)

    def _likeliest_order(self, phrase: Natural, part: str, cited: Sequence[Span]) -> Natural:
        """Two nouns that the book never joins: go by how it uses each, and the index's habit."""
        base = phrase.text
        first, second = (self._word_forms.usage(self._roles.head(text)) for text in (base, part))
        # "Sherman" modifies nouns, as in "Sherman silver act"; "Kansas" hardly does.
        modifies = 2 * first.modifier > first.total or not (
            self._roles.is_name(base) or " " in part
        )
        single = " " not in base and not self._roles.is_plural(base) and modifies
        # Few plurals stand before a noun, but "graphics" and "sales" do.
        may_precede = not self._roles.is_plural(part) or 2 * second.modifier > second.total
        odds = [
            _rate(second.modifier, second.total)
            * _rate(first.modified, first.total)
            * (may_precede and not self._roles.is_name(base)),
            _rate(first.modifier, first.total) * _rate(second.modified, second.total) * single,
            _rate(second.before_of, second.total) * 0.2,
        ]
        odds = [value * self._habits[at] for at, value in enumerate(odds)]
        order = odds.index(max(odds))
        sure = odds[order] > 0.9 * sum(odds) and (order < 2 or 3 * second.before_of > second.total)
        texts = [f"{part} {base}", f"{base} {part}", self._book.linked(f"{part} of", base, cited)]
        return phrase._replace(
            text=texts[order], head="", doubt=phrase.doubt if sure else _GUESSED_ORDER
        )

    def _is_event(self, text: str) -> bool:
        """ "Civil War" after a comma is no one's first name."""
        common = not self._speller.is_name(text.split()[-1])
        return " " in text and common and self._book.count(text) > 2


def _catalogues(entries: Sequence[IndexEntry]) -> set[str]:
    """Headings such as "typeface", whose many sub-entries are mostly the names of examples."""
    below = [entry for entry in entries if entry.subheading.strip()]
    counts = Counter(entry.heading for entry in below)
    # Where every sub-entry has a capital, capitals show nothing.
    named = Counter(entry.heading for entry in below if is_capitalized(entry.subheading))
    if named.total() > 0.9 * len(below):
        return set()
    return {heading for heading, count in named.items() if count >= max(8, 0.7 * counts[heading])}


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
