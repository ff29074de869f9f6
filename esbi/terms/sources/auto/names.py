"""Reads runs of capitals in which a title, an initial or a given name shows a person."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esbi.terms.sources.auto import lexicon
from esbi.terms.sources.auto.text import REPORTING_VERBS, Text, shifted, unmarked

_PARTICLES = "de del della der di du la le van von"
_PLAIN_TITLES = "mr mrs ms miss dr prof professor messrs rev"
_NOT_SURNAMES = """act association avenue bank bay bill church city college company county court
    creek hall house island lake law monday mountain park press prize river road school sea square
    state street university valley war day hills land west wood"""
_NEVER_SURNAMES = "bay city county court creek island lake mountain river sea street valley"
_BEFORE_PLACES = "cape fort lake loch monte mount mt port saint san santa st"
_ROYAL_TITLES = "emperor king pope prince queen"
_NOT_INITIALS = "h.m.s a.d b.c d.c n.y u.k u.s u.s.a"
_SURNAME = re.compile(r"[^\W\d_][^\d_.]*[a-zà-ÿ][^\W\dA-Z_]*")
_LATIN = re.compile("(?:i|us|um|ae|æ|a|is)$")
_MOST_NAMES = 4


class Person(NamedTuple):
    surname: str
    given: tuple[str, ...] = ()
    title: str = ""

    @property
    def natural(self) -> str:
        return " ".join((*self._before, self.surname))

    @property
    def inverted(self) -> str:
        return ", ".join(filter(None, (self.surname, " ".join(self._before))))

    @property
    def _before(self) -> tuple[str, ...]:
        """A title is for those whose given names are unknown."""
        return self.given or tuple(self.title.split())


class Naming(NamedTuple):
    start: int
    """The token of the title, if there is one."""
    first: int
    last: int
    person: Person


class Names:
    """Arrays have an item for each token."""

    def __init__(self, text: Text) -> None:
        self._text = text
        senses = {name: row[text.word_ids] for name, row in lexicon.by_column(text.senses).items()}
        listed = senses["listed"] > 0
        capitalised = text.share_by_word(text.capital)
        self.place = senses["category"] == lexicon.PLACE
        self._unknown = text.content & ~listed & text.spelled(str.istitle) & (capitalised > 0.9)
        self._unknown &= ~text.tagged.has_tag("VBG", "VBN", "VBD")
        self._ordinary = listed & (senses["capitalised"] == 0)
        self._borne = senses["surname"] > 0
        a_person = senses["category"] == lexicon.PERSON
        self._likely = self._borne | self._unknown | (a_person & ~self._ordinary)

        bearers = senses["given_name"]
        needed = np.where(self._ordinary, 4, np.where(self.place, 2, 1))
        self._given = text.content & (bearers >= needed) & (capitalised > 0.3)
        christened = text.is_any(lexicon.census_names("given")) & text.content
        self._given |= christened & ~self.place & (~self._ordinary | (capitalised > 0.95))
        self._given &= ~text.is_any(f"{_BEFORE_PLACES} jesus")
        self._unknown &= ~text.is_any(_BEFORE_PLACES)
        self._particle = text.is_any(_PARTICLES)
        self._initial = text.initial & ~text.is_any(_NOT_INITIALS)
        self._initial &= ~(text.opens_passage & text.numeral)
        self._initial &= ~(text.is_any("u") & shifted(text.is_any("s"), 1))
        self._initial &= ~(text.is_any("s") & shifted(text.is_any("u"), -1))
        # In italics, "B. Bulgaricus" is a species.
        alone = ~shifted(text.initial, 1) & ~shifted(text.capital, -1)
        self._initial &= ~(text.emphasised & alone & shifted(text.spelled(_LATIN.search), 1))
        # "At 60° C. Pasteur found", "in Chapter V. Adams says".
        counted = text.spelled(lambda word: word[-1].isdigit() or word[-1] == "°")
        self._initial &= (
            ~shifted(counted | text.is_any("chapter fig figure part plate"), -1)
            | text.opens_passage
        )
        self._plain_title = text.is_any(_PLAIN_TITLES)
        # "At Alba de Tormes" is nobody.
        self._placed = shifted(text.is_any("at near"), -1) | (
            shifted(text.is_any("the in"), -1) & shifted(self._particle, 1)
        )
        self._placed &= ~shifted(text.tagged.has_tag("POS"), 2)
        self._acts = shifted(text.is_any(REPORTING_VERBS) | text.tagged.has_tag("POS"), 1)

        # After so common a name as John, even "Bright" is a surname.
        forename = self._given & (~self._ordinary | (capitalised > 0.8))
        common_name = forename & (bearers >= 10)
        self._likely |= shifted(common_name, -1) & ~text.emphasised & text.shows_case
        self._in_census = text.is_any(lexicon.census_names("surnames"))
        forename |= self._initial & ~text.opens_passage
        self._likely |= self._in_census & shifted(forename | self._plain_title, -1)
        self._likely |= shifted(self._initial, -1) & shifted(self._initial, -2) & text.content
        # In "call it B. Later we", a sentence has ended.
        new_sentence = self._ordinary & shifted(text.initial, -1) & ~shifted(text.title, -2)
        self._surname = self._likely | ((capitalised > 0.9) & ~new_sentence)
        self._surname &= text.content & text.spelled(_SURNAME.fullmatch)
        # "Stanley Hall" and "Luther King" are people; "Faneuil Hall" is not.
        self._surname &= ~(text.is_any(_NOT_SURNAMES) | text.title) | (
            self._in_census & shifted(forename, -1) & ~text.is_any(_NEVER_SURNAMES)
        )
        self._in_a_name = (
            self._given | self._initial | self._particle | self._in_census | self._borne
        )
        # "King Charles" is filed under Charles, with his number.
        self._surname &= ~shifted(text.is_any(_ROYAL_TITLES), -1)
        self._surname &= ~shifted(text.is_any(_BEFORE_PLACES), -2)

    def namings(self) -> list[Naming]:
        """In book order, without those that WordNet knows as something else: Monte Carlo."""
        found = [naming for run in self._runs() if (naming := self._read(*run))]
        whole = lexicon.senses(self._text.tagged.text(n.first, n.last + 1) for n in found)
        return [
            naming
            for naming, category in zip(found, lexicon.by_column(whole)["category"], strict=True)
            if category in (0, lexicon.PERSON) or not naming.person.given
        ]

    def _runs(self) -> Iterator[tuple[int, int]]:
        text = self._text
        inside = (text.content & text.proper & ~text.initial) | self._initial | text.title
        inside &= text.readable
        inside |= text.capital & self._given & shifted(inside, 1)
        inside |= text.is_any(".") & shifted(text.title & text.spelled(lambda w: len(w) < 5), -1)
        inside |= self._particle & shifted(inside, -1) & shifted(inside, 1)
        announced = shifted(inside & (self._initial | self._plain_title), -1)
        inside |= text.capital & text.content & announced
        opens = inside & (~shifted(inside, -1) | text.opens_passage)
        closes = inside & (~shifted(inside, 1) | shifted(text.opens_passage, 1))
        return zip(np.flatnonzero(opens).tolist(), np.flatnonzero(closes).tolist(), strict=True)

    def _read(self, start: int, last: int) -> Naming | None:
        if start == last or not self._surname[last]:
            return None
        words, initial, given = self._text.tagged.words, self._initial, self._given
        titles = [at for at in range(start, last) if self._text.title[at]]
        if titles:
            first = titles[-1] + 1 + (words[titles[-1] + 1] == ".")
            title = "".join(words[titles[-1] : first])
            sure = self._likely[last] or self._plain_title[titles[-1]] or given[first]
        else:
            openers = (
                at for at in range(start, last) if given[at] or self._unknown[at] or initial[at]
            )
            if (first := next(openers, last)) == last:
                return None
            title = ""
            sure = given[first] and (self._likely[last] or not self._ordinary[last])
            borne = self._borne[last] or (self._in_census[last] and not self._ordinary[last])
            strange = self._unknown[last] and self._acts[last]
            sure = sure or (self._unknown[first] and (borne or strange))
            sure = sure and not self._placed[start]
        names = range(first, last)
        if any(self._ordinary[at] and not self._in_a_name[at] for at in names[1:]):
            return None
        abbreviated = any(words[at][2:].endswith(".") and not initial[at] for at in names)
        if not (sure or initial[first:last].any()) or abbreviated or len(names) >= _MOST_NAMES:
            return None
        # "De Morgan" is filed under D, and "von Baer" under B.
        family = last - int(self._particle[last - 1] and self._text.capital[last - 1])
        person = Person(
            unmarked(" ".join(words[family : last + 1])), tuple(words[first:family]), title
        )
        return Naming(titles[0] if titles else first, first, last, person)
