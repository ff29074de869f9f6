"""Finds the people of a book, so that "Adams", "Mr. Adams" and "John Adams" are one heading."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esbi.core.material import Ints
from esbi.terms.auto import lexicon
from esbi.terms.auto.text import REPORTING_VERBS, Text, shifted
from esbi.terms.tagging import Bools

_PARTICLES = "de del della der di du la le van von"
_PLAIN_TITLES = "mr mrs ms miss dr prof professor messrs rev"
_NOT_SURNAMES = """act association avenue bank bay bill church city college company county court
    creek hall house island lake law monday mountain park press prize river road school sea square
    state street university valley war"""
_ROYAL_TITLES = "emperor king pope prince queen"
_NOT_INITIALS = "a.d b.c d.c n.y u.k u.s u.s.a"
_SURNAME = re.compile(r"[^\W\d_][^\d_.]*[a-zà-ÿ][^\W\dA-Z_]*")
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


class People(NamedTuple):
    people: dict[int, Person]
    """By a code, which for the first bearer of a surname is the surname's own."""
    codes: Ints
    """For each token that is someone's surname, their code; else 0."""
    in_name: Bools


class _Naming(NamedTuple):
    start: int
    last: int
    person: Person


def find_people(text: Text) -> People:
    senses = {
        name: column[text.word_ids] for name, column in lexicon.by_column(text.senses).items()
    }
    in_name, codes = np.zeros(text.size, bool), np.zeros(text.size, np.int64)
    families: defaultdict[int, list[_Naming]] = defaultdict(list)
    for naming in _namings(text, senses):
        in_name[naming.start : naming.last + 1] = True
        families[int(text.word_ids[naming.last])].append(naming)

    beside_name = shifted(text.proper, -1) | shifted(text.proper, 1)
    bare = text.capital & text.content & (text.proper | text.in_title) & ~in_name & ~beside_name
    # "Washington" alone is as likely to be the place.
    bare &= (senses["category"] != lexicon.PLACE) & np.isin(text.word_ids, list(families))
    alone: defaultdict[int, list[int]] = defaultdict(list)
    for token in np.flatnonzero(bare).tolist():
        alone[int(text.word_ids[token])].append(token)

    mentioned = np.bincount(text.stem_ids, text.content & ~text.capital)
    people: dict[int, Person] = {}
    for word, namings in families.items():
        bearers = _bearers(namings)
        places = np.array([naming.last for naming in namings])
        known = np.array([n.last for n in namings if n.person.given] or places)
        owners = [n.person.given for n in namings if n.person.given] or [()] * len(places)
        # Mr. Bell must not take over the heading for bells.
        shared = mentioned[text.stem_ids[places[0]]] > 0
        shared |= senses["category"][places[0]] == lexicon.PLACE
        tokens = np.concatenate([places, np.array(alone[word], np.int64)])
        latest = (np.searchsorted(known, tokens, "right") - 1).clip(0)
        numbers = {person: n for n, person in enumerate(dict.fromkeys(bearers.values()))}
        for token, at in zip(tokens.tolist(), latest.tolist(), strict=True):
            person = bearers[owners[at]]
            code = int(text.codes[token]) + numbers[person] + int(shared)
            while people.setdefault(code, person) != person:
                code += 1
            codes[token] = code
    in_name |= codes != 0
    if _prefers_surnames(text, senses, len(people), in_name | beside_name):
        bearers_of = Counter(person.surname for person in people.values())
        people = {
            code: Person(person.surname) if bearers_of[person.surname] == 1 else person
            for code, person in people.items()
        }
    return People(people, codes, in_name)


def _prefers_surnames(text: Text, senses: dict[str, np.ndarray], named: int, taken: Bools) -> bool:
    """Whether most people get no more than a surname, so that the index should do likewise."""
    famous = (senses["category"] == lexicon.PERSON) & (senses["surname"] > 0)
    unknown = senses["noun_senses"] + senses["other_senses"] == 0
    acts = shifted(text.is_any(REPORTING_VERBS) | text.tagged.has_tag("POS"), 1)
    bare = text.proper & text.spelled(str.istitle) & ~taken & (famous | (unknown & acts))
    return len(np.unique(text.word_ids[bare])) > named


def _namings(text: Text, senses: dict[str, np.ndarray]) -> Iterator[_Naming]:
    """Runs of capitals in which a title, an initial or a given name shows a person."""
    words = text.tagged.words
    ordinary = (senses["capitalised"] == 0) & (senses["noun_senses"] + senses["other_senses"] > 0)
    given = senses["given_name"] >= np.where(ordinary, 4, 1)
    given &= (senses["category"] != lexicon.PLACE) | (senses["given_name"] > 1)
    given &= text.content & (text.share_by_word(text.capital) > 0.3)
    unknown = (
        text.content
        & (senses["noun_senses"] + senses["other_senses"] == 0)
        & text.spelled(str.istitle)
    )
    may_be_surname = text.spelled(_SURNAME.fullmatch) & ~text.title & ~text.is_any(_NOT_SURNAMES)
    likely = (senses["surname"] > 0) | unknown | (senses["category"] == lexicon.PERSON) & ~ordinary
    may_be_surname &= (senses["surname"] > 0) | (text.share_by_word(text.capital) > 0.9) & (
        ~ordinary | shifted(text.title, -1) | shifted(text.title, -2) | ~shifted(text.initial, -1)
    )
    may_be_surname &= text.content
    initial = text.initial & ~text.is_any(_NOT_INITIALS) & ~(text.opens_passage & text.numeral)
    # "King Charles" is filed under Charles, with his number.
    may_be_surname &= ~shifted(text.is_any(_ROYAL_TITLES), -1)
    particle, sure = text.is_any(_PARTICLES), text.is_any(_PLAIN_TITLES)

    inside = text.readable & (text.content & text.proper & ~text.initial | initial | text.title)
    inside |= text.readable & text.capital & given & shifted(inside, 1)
    inside |= text.is_any(".") & shifted(text.title & text.spelled(lambda w: len(w) < 5), -1)
    inside |= particle & shifted(inside, -1) & shifted(inside, 1)
    inside |= text.capital & text.content & shifted(inside & (initial | sure), -1)
    opens = inside & (~shifted(inside, -1) | text.opens_passage)
    closes = inside & (~shifted(inside, 1) | shifted(text.opens_passage, 1))
    runs = zip(np.flatnonzero(opens).tolist(), np.flatnonzero(closes).tolist(), strict=True)
    namings = []
    for start, last in runs:
        if start == last or not may_be_surname[last]:
            continue
        titles = [at for at in range(start, last) if text.title[at]]
        first = titles[-1] + 1 if titles else start
        first += words[first] == "."
        while (
            not titles and first < last and not (given[first] or unknown[first] or initial[first])
        ):
            first += 1
        names = range(first, last)
        initialled = any(initial[at] for at in names)
        if titles:
            believable = initialled or likely[last] or sure[titles[-1]] or given[first]
        elif names:
            fit = likely[last] or (given[first] and not ordinary[last])
            believable = initialled or (given[first] and fit)
            believable = believable or (unknown[first] and senses["surname"][last] > 0)
        else:
            believable = False
        abbreviated = any(
            len(words[at]) > 2 and "." in words[at] and not initial[at] for at in names
        )
        if believable and len(names) < _MOST_NAMES and not abbreviated:
            title = words[titles[-1]] + "." * (words[titles[-1] + 1] == ".") if titles else ""
            person = Person(words[last], tuple(words[first:last]), title)
            namings.append((_Naming(titles[0] if titles else first, last, person), first))
    whole = lexicon.senses(text.tagged.text(first, n.last + 1) for n, first in namings)
    for (naming, _), category in zip(namings, lexicon.by_column(whole)["category"], strict=True):
        if category in (0, lexicon.PERSON) or not naming.person.given:
            yield naming


def _initials(given: tuple[str, ...]) -> str:
    return "".join(letter for name in given for letter in re.findall(r"(?:^|\.)([A-Z])", name))


def _bearers(namings: list[_Naming]) -> dict[tuple[str, ...], Person]:
    """For each way that a surname's given names are written, the person in their fullest form."""
    uses = Counter(naming.person.given for naming in namings)
    spelled_out = sorted(uses, key=lambda given: (not given or "." in given[0], -uses[given]))
    bearers: dict[tuple[str, ...], Person] = {}
    for given in spelled_out:
        same = (p for p in bearers.values() if _same(given, p.given, uses[given]))
        titles = Counter(n.person.title for n in namings if n.person.given == given)
        title = max(titles, key=lambda title: (title != "", titles[title]))
        bearers[given] = next(same, None) or Person(namings[0].person.surname, given, title)
    return bearers


def _same(given: tuple[str, ...], other: tuple[str, ...], uses: int) -> bool:
    """John Quincy Adams is not John Adams if the book keeps telling them apart."""
    if not given or not other:
        return True
    ours, theirs = _initials(given), _initials(other)
    if "." not in given[0] and "." not in other[0] and given[0] != other[0]:
        return False
    return ours == theirs or (uses < 3 and (ours.startswith(theirs) or theirs.startswith(ours)))
