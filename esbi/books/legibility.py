"""Whether text is words, in whatever language."""

import re

from esbi.core.words import unaccented

_TOKEN = re.compile(r"[^\W\d_]+|[^\w\s.,;:'’“”\"()·–—-]")
_VOWEL = re.compile("[aeiouy]")
_JOINED_WORDS = re.compile(r"[a-z]*+(?>(?:[A-Z][a-z]{2,}+)+)")
_LONGEST_WORD = 30


def word_share(text: str) -> float:
    """The share of its letters and signs that stand in something that could be a word."""
    tokens = _TOKEN.findall(text)
    total = sum(map(len, tokens))
    return sum(len(token) for token in tokens if _is_word(token)) / total if total else 1


def _is_word(token: str) -> bool:
    if not token.isalpha():
        return False
    if not token.isascii():
        plain = unaccented(token)
        if not any(map(str.isascii, plain)) and min(token) > "\u024f":
            return True  # Another script, whose vowels we do not know.
        if len(token) > 3 and sum(map(str.isascii, token)) < len(token) / 3:
            return False
        token = plain
    vowels = len(_VOWEL.findall(token.lower()))
    if token.isupper():
        return len(token) <= _LONGEST_WORD / 2 and 3 * vowels >= len(token)
    plainly_cased = len(token) == 1 or token[1:].islower() or bool(_JOINED_WORDS.fullmatch(token))
    return plainly_cased and len(token) <= _LONGEST_WORD and 8 * vowels >= len(token)
