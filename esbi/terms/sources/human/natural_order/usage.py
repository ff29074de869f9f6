"""How words are used, in one book or in many: their parts of speech and their prepositions."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from esbi.core.files import resource
from esbi.core.words import ARTICLES, PREPOSITIONS
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.human.natural_order.joins import LINKS_TO_ADD
from esbi.terms.sources.human.natural_order.parts import split

Floats = NDArray[np.float32]

_TAGS = {
    "singular": ("NN",), "plural": ("NNS", "NNPS"), "name": ("NNP", "NNPS"),
    "adjective": ("JJ", "JJR", "JJS"), "participle": ("VBN", "VBD"), "gerund": ("VBG",),
    "verb": ("VB", "VBP", "MD"), "verb in s": ("VBZ",), "adverb": ("RB", "RBR", "RBS"),
}  # fmt: skip
_NEIGHBOURS = (
    *("modifier", "modified", "described", "capital", "literal", "after the", "after a"),
    *("bare object", "before article", "before adjective", "before other link", "after be"),
)
_IN_AN_INDEX = ("heads entry", "heads part", "is part", "lacks of", "lacks other")
COLUMNS = (
    *("total", *_TAGS, *_NEIGHBOURS),
    *(f"before {link}" for link in LINKS_TO_ADD),
    *(f"after {link}" for link in LINKS_TO_ADD),
    *_IN_AN_INDEX,
)
INDEX_COLUMNS = len(_IN_AN_INDEX)
_STEPS_A_DOUBLING = 6


class UsageTable(NamedTuple):
    rows: dict[str, int]
    """For each word, in lower case."""
    counts: Floats
    """Of `COLUMNS`. A last row of zeros is that of any other word."""

    def of(self, words: Sequence[str]) -> Floats:
        return self.counts[[self.rows.get(word, -1) for word in words]]

    def to_arrays(self) -> dict[str, NDArray[np.uint8]]:
        steps = np.log2(1 + self.counts) * _STEPS_A_DOUBLING
        words = np.frombuffer("\n".join(self.rows).encode(), np.uint8)
        return {"words": words, "steps": steps.round().astype(np.uint8).T.copy()}


@cache
def english_usage() -> UsageTable:
    """That of the books which the model was trained on."""
    with np.load(resource("natural_order", "usage.npz")) as file:
        words = file["words"].tobytes().decode().split("\n")
        counts = np.exp2(file["steps"].T / np.float32(_STEPS_A_DOUBLING)) - 1
    return UsageTable({word: row for row, word in enumerate(words)}, counts)


def count_usage(tagged: TaggedBook) -> UsageTable:
    rows: dict[str, int] = {}
    numbers = [rows.setdefault(spelling.lower(), len(rows)) for spelling in tagged.spellings]
    ids = np.array(numbers, np.int64)[tagged.spelling_ids]
    counts = np.zeros((len(rows) + 1, len(COLUMNS)), np.float32)
    for column, flags in enumerate(_flags(tagged, rows, ids)):
        counts[:-1, column] = np.bincount(ids[flags], minlength=len(rows))
    for word, use in _index_uses(tagged):
        if word in rows:
            counts[rows[word], COLUMNS.index(use)] += 1
    return UsageTable(rows, counts)


def _flags(
    tagged: TaggedBook, rows: dict[str, int], ids: NDArray[np.int64]
) -> list[NDArray[np.bool_]]:
    """Which tokens count in each of the text's columns."""

    def among(*words: str) -> NDArray[np.bool_]:
        wanted = np.zeros(len(rows) + 1, bool)
        wanted[[rows.get(word, -1) for word in words]] = True
        return wanted[ids]

    def before(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.roll(flags & ~tagged.opens_sentence, -1)

    def after(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.roll(flags, 1) & ~tagged.opens_sentence

    noun, adjective = tagged.has_tag("NN", "NNS", "NNP", "NNPS"), tagged.has_tag("JJ")
    article, ends = among(*ARTICLES), ~before(noun)
    # The last token before each noun phrase, so that "of the old house" has "house" after "of".
    inside = noun | adjective | article
    opener = np.roll(np.maximum.accumulate(np.where(inside, 0, np.arange(len(ids)))), 1)
    links = [among(link) for link in LINKS_TO_ADD]
    capital = tagged.per_token(spelling[0].isupper() for spelling in tagged.spellings)
    return [
        np.ones(len(ids), bool),
        *(tagged.has_tag(*tags) for tags in _TAGS.values()),
        ~ends,
        after(noun),
        after(adjective),
        capital & ~tagged.opens_sentence,
        ~tagged.usable,
        after(among("the")) & ends,
        after(among("a", "an")) & ends,
        after(among(*PREPOSITIONS)) & ends,
        before(article),
        before(adjective),
        before(among(*PREPOSITIONS.difference(LINKS_TO_ADD))),
        after(among("is", "are", "was", "were", "be", "been")),
        *map(before, links),
        *(link[opener] & ends for link in links),
    ]


def _index_uses(tagged: TaggedBook) -> list[tuple[str, str]]:
    """An index shows which nouns are topics, and which are said of one, as in "uses of"."""
    uses = []
    for heading in {entry.heading for entry in tagged.book.index}:
        uses += [(part.split()[-1].lower(), "heads entry") for part in split(heading)[:1]]
    for entry in tagged.book.index:
        for part in split(entry.subheading) or split(entry.heading)[1:]:
            *others, last = part.lower().split()
            if others and last in PREPOSITIONS:
                uses.append((others[-1], "lacks of" if last == "of" else "lacks other"))
            else:
                uses.append((last, "heads part" if others else "is part"))
    return uses
