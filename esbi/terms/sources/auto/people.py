"""Finds the people of a book, so that "Adams", "Mr. Adams" and "John Adams" are one heading."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto.names import Names, Naming, Person
from esbi.terms.sources.auto.text import Text, shifted


class People(NamedTuple):
    people: dict[int, Person]
    """By a code, which for the first bearer of a surname is the surname's own."""
    codes: Ints
    """For each token that is someone's surname, their code; else 0."""
    in_name: Bools


def find_people(text: Text) -> People:
    names = Names(text)
    in_name, codes = np.zeros(text.size, bool), np.zeros(text.size, np.int64)
    families: defaultdict[int, list[Naming]] = defaultdict(list)
    for naming in names.namings():
        in_name[naming.start : naming.last + 1] = True
        families[int(text.word_ids[naming.last])].append(naming)

    beside_name = shifted(text.proper, -1) | shifted(text.proper, 1)
    bare = text.capital & text.content & (text.proper | text.in_title) & ~in_name & ~beside_name
    # "Washington" alone is as likely to be the place.
    bare &= ~names.place & np.isin(text.word_ids, list(families))
    alone: defaultdict[int, list[int]] = defaultdict(list)
    for token in np.flatnonzero(bare).tolist():
        alone[int(text.word_ids[token])].append(token)

    mentioned = np.bincount(text.stem_ids, text.content & ~text.capital)
    people: dict[int, Person] = {}
    for word, namings in families.items():
        bearers = _bearers(namings)
        positions = np.array([naming.last for naming in namings])
        known = np.array([n.last for n in namings if n.person.given] or positions)
        owners = [n.person.given for n in namings if n.person.given] or [()] * len(positions)
        # Mr. Bell must not take over the heading for bells.
        shared = mentioned[text.stem_ids[positions[0]]] > 0
        shared |= names.place[positions[0]]
        tokens = np.concatenate([positions, np.array(alone[word], np.int64)])
        latest = (np.searchsorted(known, tokens, "right") - 1).clip(0)
        numbers = {person: n for n, person in enumerate(dict.fromkeys(bearers.values()))}
        for token, at in zip(tokens.tolist(), latest.tolist(), strict=True):
            person = bearers[owners[at]]
            code = int(text.codes[token]) + numbers[person] + int(shared)
            while people.setdefault(code, person) != person:
                code += 1
            codes[token] = code
    in_name |= codes != 0
    return People(people, codes, in_name)


def _initials(given: tuple[str, ...]) -> str:
    return "".join(letter for name in given for letter in re.findall(r"(?:^|\.)([A-Z])", name))


def _bearers(namings: list[Naming]) -> dict[tuple[str, ...], Person]:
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
