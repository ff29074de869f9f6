"""Every phrase of a book that might be a heading, with the places where it occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from esbi.core.build import Ints
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.names import Person
from esbi.terms.sources.auto.people import People, find_people
from esbi.terms.sources.auto.text import Text, phrase_code, shifted

MAX_TOKENS = 6
_MAX_CONTENT_WORDS = 4
_LINKS = "of and for in by on to from with 's ' de von van"


@dataclass
class Candidates:
    """Mentions are token ranges, ordered by candidate and then by place.

    Mentions of one candidate have the same stems: "nerve cells", "cell of a nerve".
    """

    text: Text
    firsts: Ints
    lasts: Ints
    owners: Ints
    codes: Ints
    """For each candidate, ascending, the sum of its tokens' codes."""
    people: dict[int, Person]
    """By code. A person's mentions are those of the surname."""

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.owners, minlength=len(self))

    @cached_property
    def starts(self) -> Ints:
        """Each candidate's first mention."""
        return self.counts.cumsum() - self.counts

    @cached_property
    def persons(self) -> dict[int, Person]:
        """By candidate."""
        rows = self.find(np.array(list(self.people), np.int64)).tolist()
        return dict(zip(rows, self.people.values(), strict=True))

    def mentions(self, candidate: int) -> slice:
        return slice(self.starts[candidate], self.starts[candidate] + self.counts[candidate])

    def total(self, per_mention: NDArray) -> Floats:
        return np.add.reduceat(per_mention, self.starts, dtype=np.float32)

    def mean(self, per_mention: NDArray) -> Floats:
        return np.divide(self.total(per_mention), self.counts, dtype=np.float32)

    def highest(self, per_mention: NDArray) -> Floats:
        return np.maximum.reduceat(per_mention, self.starts).astype(np.float32)

    def over_tokens(self, per_token: NDArray) -> NDArray:
        """For each mention, the sum over its tokens."""
        running = np.concatenate([[0], per_token.cumsum()])
        return running[self.lasts + 1] - running[self.firsts]

    def find(self, codes: Ints) -> Ints:
        """The candidate with each code, or -1."""
        at = np.searchsorted(self.codes, codes).clip(max=len(self) - 1)
        return np.where(self.codes[at] == codes, at, -1)

    @cached_property
    def free_left(self) -> Bools:
        """Mentions that are not the end of a longer noun phrase."""
        text = self.text
        free = (~shifted(text.modifier, -1) | text.tagged.opens_sentence)[self.firsts]
        return free | np.isin(self.codes, list(self.people))[self.owners]

    @cached_property
    def free_right(self) -> Bools:
        text = self.text
        return ~shifted(text.noun & ~text.tagged.opens_sentence, 1)[self.lasts]

    def only(self, kept: Bools) -> "Candidates":
        mentions = kept[self.owners]
        owners = (kept.cumsum() - 1)[self.owners[mentions]]
        firsts, lasts = self.firsts[mentions], self.lasts[mentions]
        return Candidates(self.text, firsts, lasts, owners, self.codes[kept], self.people)


def find_candidates(text: Text) -> Candidates:
    firsts, lasts = _phrases(text)
    running = np.concatenate([[0], text.codes.cumsum()])  # Overflow cancels in a difference.
    codes = running[lasts + 1] - running[firsts]
    named = find_people(text)
    _claim_full_names(named, codes, firsts, lasts)
    outside = ~(named.in_name[firsts] & (named.in_name[lasts] | text.title[firsts]))
    outside &= ~(named.in_name[firsts] & (text.initial | text.title)[firsts])
    outside &= ~named.in_name[lasts] | (named.codes[lasts] != 0)
    surnames = np.flatnonzero(named.codes)
    firsts, lasts = (np.concatenate([ends[outside], surnames]) for ends in (firsts, lasts))
    codes = np.concatenate([codes[outside], named.codes[surnames]])
    order = np.lexsort((firsts, codes))
    order = order[codes[order] != 0]
    distinct, owners = np.unique(codes[order], return_inverse=True)
    found = Candidates(text, firsts[order], lasts[order], owners, distinct, named.people)
    return found.only(_plausible(found)) if len(found) else found


def _claim_full_names(named: People, codes: Ints, firsts: Ints, lasts: Ints) -> None:
    """Give people the mentions of their names in titles, where capitals show nothing."""
    owners = {phrase_code(person.natural): code for code, person in named.people.items()}
    for at in np.flatnonzero(np.isin(codes, list(owners)) & (lasts > firsts)).tolist():
        if not named.codes[firsts[at] : lasts[at] + 1].any():
            named.codes[lasts[at]] = owners[int(codes[at])]
        named.in_name[firsts[at] : lasts[at] + 1] = True


def _phrases(text: Text) -> tuple[Ints, Ints]:
    """Single words, and noun phrases with at most one link such as "of the", "and" or "'s"."""
    tagged = text.tagged
    marked = text.content & (text.emphasised | text.in_title)
    word = text.modifier | marked
    number = text.numeral & shifted(text.proper | text.is_any("of"), -1) & text.readable
    head = (text.noun | marked | (word & tagged.has_tag("VBG"))) & ~text.initial | number
    doing = word & tagged.has_tag("VBG")
    link = text.is_any(_LINKS) & shifted(text.noun | doing | marked, -1)
    article = text.is_any("the a an") & shifted(link | doing, -1)
    inner = (word | number | link | article) & text.readable & ~tagged.opens_sentence

    single = text.content & ~text.initial & ~tagged.has_tag("RB", "RBR", "JJR", "CD") | marked
    firsts = [np.flatnonzero(single & text.spelled(lambda spelling: len(spelling) > 1))]
    lasts = [firsts[0]]
    growing = word.copy()
    links, size = np.zeros(text.size, np.int8), np.ones(text.size, np.int8)
    for step in range(1, MAX_TOKENS):
        links += shifted(link & ~word, step)
        size += shifted(word, step)
        growing &= shifted(inner, step) & (links < 2) & (size <= _MAX_CONTENT_WORDS)
        growing &= text.codes != shifted(text.codes, step)
        firsts.append(np.flatnonzero(growing & shifted(head, step)))
        lasts.append(firsts[-1] + step)
    return np.concatenate(firsts), np.concatenate(lasts)


def _plausible(found: Candidates) -> Bools:
    """Leaves out fragments and chance combinations that are met only once."""
    text = found.text
    length = found.lasts - found.firsts + 1
    marked = text.proper | text.emphasised | text.in_title
    simple = found.over_tokens(text.modifier) == length
    whole = found.free_right & (found.free_left | (length == 2))
    set_off = marked[found.firsts] & (marked | text.numeral)[found.lasts]
    good = (length == 1) | (whole & simple) | (set_off & (found.free_right | (length == 2)))
    # "Purification of fat" and "lime in bread", which an index may turn round.
    linked = found.over_tokens(text.is_any("of in for 's")) > 0
    plain = found.over_tokens(text.vague) == 0
    good |= found.free_right & linked & plain & (found.over_tokens(text.content) <= 2 + whole)
    return (found.total(good) > 0) | (found.total(found.free_right) > 1)
