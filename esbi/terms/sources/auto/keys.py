"""When two phrases count as the same heading.

The published agreement figures fix this rule, so it has its own short list of linking words and
folds nothing but case and accents.
"""

import re
import unicodedata
from functools import lru_cache

from esbi.core.words import WORD, porter_stem

Key = frozenset[str]

LINKING_WORDS = frozenset("a an and as at by for from in of on or s the to with".split())
_stem = lru_cache(200_000)(porter_stem)
_GLOSS = re.compile(r"\([^)]*\)")
_AFTER_TOPIC = re.compile("[,:;]")


@lru_cache(200_000)
def phrase_key(phrase: str) -> Key:
    """Its stems, in no order, without linking words or anything in parentheses."""
    letters = _GLOSS.sub(" ", phrase).casefold()
    if not letters.isascii():
        letters = unicodedata.normalize("NFKD", letters)
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return frozenset(_stem(word) for word in WORD.findall(letters) if word not in LINKING_WORDS)


def topic_key(heading: str) -> Key:
    """That of what stands before the first comma or colon: "habit" in "Habit, of attention"."""
    return phrase_key(_AFTER_TOPIC.split(heading)[0])


def nearly_same(one: Key, other: Key) -> bool:
    """Whether the Dice coefficient of the stems is above two thirds."""
    return 2 * len(one & other) > 0.67 * (len(one) + len(other))
