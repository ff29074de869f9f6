"""When two phrases count as the same heading."""

import re

from esbi.core.words import stem, words

Key = frozenset[str]

LINKING_WORDS = frozenset("a an and as at by for from in of on or s the to with".split())
_GLOSS = re.compile(r"\([^)]*\)")


def phrase_key(phrase: str) -> Key:
    """Its stems, in no order, without linking words or anything in parentheses."""
    return frozenset(
        stem(word) for word in words(_GLOSS.sub(" ", phrase)) if word not in LINKING_WORDS
    )
