"""Words the entries of an index, and says how sure it is of each."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from esbi.core.book import IndexEntry, Span
from esbi.core.words import WORD
from esbi.nlp.tagging import TaggedBook
from esbi.terms.review import MOST_WORDINGS
from esbi.terms.sources.human.natural_order import ranking
from esbi.terms.sources.human.natural_order.attestation import Attestation
from esbi.terms.sources.human.natural_order.confidence import by_confidence
from esbi.terms.sources.human.natural_order.features import OPTIONS, Entry, Features
from esbi.terms.sources.human.natural_order.grammar import BookGrammar
from esbi.terms.sources.human.natural_order.joins import Join
from esbi.terms.sources.human.natural_order.network import shipped_networks
from esbi.terms.sources.human.natural_order.parts import asides
from esbi.terms.sources.human.natural_order.usage import english_usage
from esbi.terms.tidying import tidy

SURE_ENOUGH = 0.8
"""Below this confidence, an entry awaits review."""

_ONLY_A_POINTER = re.compile(
    r"(?i)defined|def\.?|quoted|cited|mentioned|described|discussed|stated|etc\.?|the|an?|tables?"
)
_INITIAL_OR_TITLE = re.compile(r"\b[A-Z][a-z]{0,3}\.(?: |$|[A-Z])")
_INVERTED, _LEFT_OUT = Join("after", "", False), Join("alone", "", False)


class Natural(NamedTuple):
    text: str
    head: str = ""
    forms: Sequence[str] = ()
    """Parts of the entry that the phrase leaves out, by which a search should still find it."""
    names: Sequence[str] = ()


class Rewritten(NamedTuple):
    choices: list[Natural]
    """Best first. Only a doubtful entry has more than one."""
    confidence: float = 1
    aside: str = ""
    """Its remarks in brackets, which still help to place it."""


class Rewriter:
    def __init__(
        self,
        tagged: TaggedBook,
        index: Sequence[IndexEntry],
        cited: Sequence[Sequence[Span]] = (),
    ) -> None:
        """`cited` has the pages of each entry."""
        self._tagged, self._index, self._speller = tagged, index, tagged.wording.speller
        self._entries = list(map(self._with_lists_whole, map(Entry.of, index, cited or repeat(()))))

    def _with_lists_whole(self, entry: Entry) -> Entry:
        """The commas of "salt, pepper, and oil" invert nothing, if the book has it so."""
        whole = ", ".join(entry.heading)
        listed = len(entry.heading) > 2 and entry.heading[-1].startswith(("and ", "or "))
        found = listed and len(self._tagged.concordance.find(whole))
        return entry._replace(heading=[whole]) if found else entry

    @cached_property
    def _book(self) -> Attestation:
        return Attestation(self._tagged)

    @cached_property
    def _features(self) -> Features:
        return Features(self._tagged, self._book, self._entries, english_usage())

    def rewrite(self, numbers: Sequence[int]) -> list[Rewritten]:
        """These entries of the index."""
        entries = {number: self._entries[number] for number in numbers}
        joined = {n: e for n, e in entries.items() if len(e.heading) + len(e.subheading) > 1}
        if not self._tagged.english:
            found = list(map(self._without_grammar, joined.values()))
        else:
            found = self._ranked(list(joined.values())) if joined else []
        rewritten = dict(zip(joined, found, strict=True))
        return [
            self._with_asides(rewritten.get(n) or Rewritten([Natural(entry.heading[0])]), n)
            for n, entry in entries.items()
        ]

    def _ranked(self, entries: list[Entry]) -> list[Rewritten]:
        networks, grammar = shipped_networks(), BookGrammar(self._tagged.wording, self._book)
        found = []
        for paths in ranking.rank(entries, self._features, networks):
            ranked = by_confidence(paths, self._features, networks.calibration)
            confidence = ranked[0][0]
            choices: dict[str, Natural] = {}
            for _, path in ranked[: 1 if confidence >= SURE_ENOUGH else None]:
                natural = self._finished(path, grammar)
                choices.setdefault(natural.text.lower(), natural)
                if len(choices) == MOST_WORDINGS:
                    break
            found.append(Rewritten(list(choices.values()), confidence))
        return found

    def _finished(self, path: ranking.Path, grammar: BookGrammar) -> Natural:
        """The path's choices made again, now with an eye to number, articles and names."""
        entry = path.step.entry
        step, forms, names = ranking.first_step(entry, self._features), [], []
        for choice in path.choices:
            part, in_heading = step.remaining[0], len(step.remaining) > len(entry.subheading)
            if OPTIONS[choice] == _LEFT_OUT and not (in_heading and entry.subheading):
                forms += [] if _ONLY_A_POINTER.fullmatch(part) else [part]
            if OPTIONS[choice] == _INVERTED and self._is_person(step.draft.text, part):
                names += [w for w in WORD.findall(f"{part} {step.draft.text}") if not w.isupper()]
            step = ranking.next_step(step, choice, self._features, grammar)
        words, head = step.draft
        # A search for its heading must find every entry.
        if self._features.stems(entry.heading[0]).isdisjoint(self._features.stems(step.draft.text)):
            forms.append(entry.heading[0])
        return Natural(" ".join(words), words[head].rstrip(","), tuple(forms), tuple(names))

    def _is_person(self, surname: str, given: str) -> bool:
        """ "Brown, Warner" keeps its capitals though the book's "brown" is mostly a colour."""
        if not (given[0].isupper() and surname[0].isupper()):
            return False
        if _INITIAL_OR_TITLE.search(given):
            return True
        # A pair that the book has is spelled as the book spells it.
        unseen = not self._book.count(f"{given} {surname}")
        named = not any(map(self._features.words.is_common, given.split()))
        return unseen and named and self._speller.has_capital(surname.split()[-1])

    def _without_grammar(self, entry: Entry) -> Rewritten:
        """The model knows only English. Else the parts are joined as the book joins them, or
        stay as printed."""
        first, *rest = entry.heading + entry.subheading
        head = first.split()[self._tagged.wording.analyse(first).head]
        orders = " ".join([*rest[::-1], first]), " ".join([first, *rest])
        attested = max(orders, key=self._book.count)
        if self._book.count(attested):
            return Rewritten([Natural(attested, head)])
        texts = ", ".join([first, *rest]), *orders, rest[-1]
        return Rewritten([Natural(text, head * (first in text)) for text in texts], 0.5)

    def _with_asides(self, found: Rewritten, number: int) -> Rewritten:
        remarks = [r for r in asides(self._index[number]) if not _ONLY_A_POINTER.fullmatch(r)]
        choices = [
            natural._replace(
                text=(text := tidy(natural.text) or natural.text),
                head=head if (head := tidy(natural.head)) in text else "",
                forms=(*natural.forms, *(r for r in remarks if _is_synonym(r, natural.text))),
            )
            for natural in found.choices
        ]
        return Rewritten(choices, found.confidence, " ".join(remarks))


def _is_synonym(aside: str, phrase: str) -> bool:
    """ "CDF (cumulative distribution function)", or the other way round."""
    short, long = sorted((aside, phrase), key=len)
    return short.isupper() and short[0] == long[0].upper()
