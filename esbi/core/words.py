"""Words, their stems and the little words that carry no topic."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer

WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
"""An accent may be a character of its own."""

PREPOSITIONS = frozenset(
    """about above across after against along among amongst around as at before behind below
    beneath beside between beyond by concerning despite during for from in inside into near of
    on onto outside over per since through throughout to toward towards under until upon versus
    via vs with within without""".split()
)
FUNCTION_WORDS = PREPOSITIONS | frozenset(
    """a an the and or but nor if than so not no s t this that these those it its he him his she
    her they them their we us our you your i me my who whom whose which what when where why how
    is are was were be been being am do does did has have had can could shall should would may
    might must there""".split()
)

ARTICLES = frozenset({"the", "a", "an"})

# Unicode takes none of these apart.
_AS_TYPED = str.maketrans("‘’ʼ“”‐‑–—−øØłŁđĐı", "'''\"\"-----oOlLdDi") | str.maketrans(
    {"ß": "ss", "ẞ": "SS", "œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}
)


def unaccented(text: str) -> str:
    """The text as a plain keyboard would type it; letter case is kept."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(_AS_TYPED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def fold(text: str) -> str:
    """The text without letter case or accents."""
    return unaccented(text).casefold()


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def porter_stem(word: str) -> str:
    # A stemmer keeps the word that it works on, so threads cannot share one.
    return snowballstemmer.stemmer("porter").stemWord(word)


@lru_cache(maxsize=500_000)
def stem(word: str) -> str:
    """The Porter stem of a word, folded."""
    return porter_stem(fold(word))


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def counted(number: int, noun: str, plural: str = "") -> str:
    """For a message: "1 run", "2,000 runs"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str]) -> str:
    """For a message: "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
