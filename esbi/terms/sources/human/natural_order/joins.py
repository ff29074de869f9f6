"""Every way in which an entry may be put together, one part at a time.

The model has an output for each of `SCOPES` and `JOINS`, so a change to either needs a training.
"""

from typing import NamedTuple

from esbi.core.words import ARTICLES, content_words
from esbi.terms.sources.human.natural_order.parts import LINKS, Part, Words

PREPOSITIONS_TO_ADD = ("of", "in", "on", "for", "to", "with", "by", "at", "from", "as")
LINKS_TO_ADD = (*PREPOSITIONS_TO_ADD, "and")


class Join(NamedTuple):
    place: str
    """Where the phrase so far goes: "before" or "after" the part, or in one of its gaps; or else
    "around" the part, "alone" without it, or "gone"."""
    link: str
    """What goes between the two."""
    part_is_head: bool


JOINS = (
    *(Join("after", link, True) for link in ("", *LINKS_TO_ADD) if link != "as"),
    Join("after", "", False),
    *(Join("before", link, False) for link in ("", ",", *LINKS_TO_ADD)),
    *(Join("before", link, True) for link in ("", "'s")),
    *(Join("noun_end", link, True) for link in ("of", "in")),
    Join("noun_end", "", False),
    Join("lacking", "", True),
    *(Join(gap, link, head) for gap in ("second", "last")
      for link, head in (("", False), ("", True), ("of", True))),
    Join("around", "", False),
    Join("alone", "", False),
    Join("gone", "", True),
)  # fmt: skip

SCOPES: tuple[str, ...] = (
    *("all", "one part", "two parts", "first word"),
    *("less a word", "up to link", "with link", "part and link"),
)
"""What of its heading a sub-entry stands under. Older indexes run the first sub-entry into the
heading's line, so that "organs" under "Sense, cells" is "sense organs"."""


class Draft(NamedTuple):
    words: Words
    head: int
    """A position in `words`."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Grammar:
    """Sees to number and articles. This one leaves all as printed, which does for ranking."""

    def compound(self, modifier: Draft, noun: Draft) -> Words:
        return modifier.words + noun.words

    def linked(self, before: Words, noun: Draft) -> Words:
        """`before` ends in a preposition, or lacks an object for another reason."""
        return before + noun.words


def scoped(heading: list[str], scope: str) -> list[str] | None:
    """The parts that stay; None if the heading has no such scope."""
    words = heading[0].split()
    link = next((at for at, word in enumerate(words) if at and word in LINKS), 0)
    if scope == "all":
        return heading
    if scope in ("one part", "two parts"):
        count = 1 if scope == "one part" else 2
        return heading[:count] if len(heading) > count else None
    if scope == "part and link":
        opens = heading[1].split()[0] if len(heading) > 1 else ""
        return [f"{heading[0]} {opens}"] if opens in LINKS else None
    end = {
        "first word": 1 if link != 1 else 0,
        "less a word": len(words) - 1 if len(words) > 2 and not link else 0,
        "up to link": link,
        "with link": link and link + 1,
    }[scope]
    return [" ".join(words[:end])] if 0 < end < len(words) else None


def _gap(place: str, draft: Draft, part: Part) -> int:
    match place:
        case "noun_end":
            return part.noun_end
        case "lacking":
            return part.lacking
        case "second":
            return int(len(part.words) > 1)
        case "last":
            return len(part.words) - 1 if len(part.words) > 2 else 0
        case "around":
            inner = (
                at for at in range(len(draft.words) - 1, 1, -1) if draft.words[at - 1] in LINKS
            )
            return next(inner, 0)
    return -1


def possible(subject: str, draft: Draft, part: Part, has_more: bool) -> list[bool]:
    """For each of `JOINS`. `subject` is the entry's first part; `has_more`, whether this
    part is a sub-entry with another under it."""
    gaps = {place: bool(_gap(place, draft, part)) for place in _PLACES}
    # A part can stand for all before it if it names the subject again, or is a subject itself,
    # as in "memory management: page tables, size of".
    text = " ".join(part.words).lower()
    gaps["gone"] = has_more or any(word[:4] in text for word in content_words(subject))
    return [gaps[join.place] for join in JOINS]


_PLACES = {join.place for join in JOINS}


def joined(draft: Draft, part: Part, join: Join, grammar: Grammar) -> Draft:
    place, link, part_is_head = join
    own = Draft(part.words, part.head)
    if place in ("alone", "gone"):
        return own if part_is_head else draft
    if place == "before":
        return _before(draft, own, join, grammar)
    gap = len(own.words) if place == "after" else _gap(place, draft, part)
    if place == "around":
        words = draft.words[:gap] + own.words + draft.words[gap:]
        return Draft(words, draft.head + len(own.words) * (draft.head >= gap))
    # "Ammophila, on the jaws of" is about the jaws.
    skipped = int(gap > 2 and own.words[0].lower() == "on")
    start, rest, draft = own.words[skipped:gap], own.words[gap:], _without_article(draft)
    if link or (part_is_head and not (rest and place in ("second", "last"))):
        words = grammar.linked((*start, link) if link else start, draft)
    else:
        words = grammar.compound(Draft(start, min(own.head, len(start) - 1)), draft)
    if not part_is_head:
        head = len(words) - len(draft.words) + draft.head
    else:
        head = own.head - skipped if own.head < gap else len(words) + own.head - gap
    return Draft(words + rest, max(head, 0))


def _before(draft: Draft, part: Draft, join: Join, grammar: Grammar) -> Draft:
    *start, last = draft.words
    if join.link == ",":
        words = (*start, f"{last},", *part.words)
    elif join.link == "'s":
        part = _without_article(part)
        plural = last.endswith("s") and not last.endswith("ss")
        words = (*start, last + ("'" if plural else "'s"), *part.words)
    elif join.link:
        words = grammar.linked((*draft.words, join.link), part)
    elif join.part_is_head:
        part = _without_article(part)
        words = grammar.compound(draft, part)
    else:
        words = draft.words + part.words
    return Draft(
        words, len(words) - len(part.words) + part.head if join.part_is_head else draft.head
    )


def _without_article(draft: Draft) -> Draft:
    if draft.head and draft.words[0].lower() in ARTICLES and draft.words[0] != "A":
        return Draft(draft.words[1:], draft.head - 1)
    return draft
