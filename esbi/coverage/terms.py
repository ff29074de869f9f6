"""Term coverage. A term is the Porter stem of a word that is not a stop word."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from esbi.core.book import Span
from esbi.core.words import FUNCTION_WORDS, WORD, fold, stem

# Numbers and words such as "first", "system" and "empty", which general stop lists drop, are often
# the whole point of an answer.
STOP_WORDS = FUNCTION_WORDS | frozenset(
    """again all almost already also although always another any anyone anything because become
    becomes both cannot doing each either else enough etc even ever every everyone everything few
    further having hence here hers herself himself however itself just less many more moreover most
    much myself neither never nevertheless now often once only other others otherwise ours
    ourselves own perhaps quite rather same seem seemed seems several some someone something
    sometimes still such theirs themselves then thereby therefore though thus too unless very well
    whatever whenever whereas whereby wherever whether while will yet yours yourself""".split()
)


class CoveredSpans(NamedTuple):
    reference: list[Span]
    text: list[Span]


@lru_cache(maxsize=200_000)
def _term(word: str) -> str:
    return "" if fold(word) in STOP_WORDS else stem(word)


def terms(text: str) -> list[str]:
    return list(filter(None, map(_term, WORD.findall(text))))


def word_count(text: str) -> int:
    return len(WORD.findall(text))


def located_terms(text: str) -> Iterator[tuple[str, Span]]:
    for word in WORD.finditer(text):
        if term := _term(word[0]):
            yield term, Span(*word.span())


def share_covered(wanted: Collection[str], present: Collection[str]) -> float:
    distinct = set(wanted)
    return len(distinct.intersection(present)) / len(distinct)


def term_coverage(reference: str, text: str) -> float | None:
    """The share of the reference's distinct terms that the text has; None if it has no terms."""
    wanted = terms(reference)
    return share_covered(wanted, terms(text)) if wanted else None


def covered_spans(reference: str, text: str) -> CoveredSpans:
    """Where each of the two has a word whose term is in the other, for highlighting."""
    common = set(terms(reference)).intersection(terms(text))
    return CoveredSpans(
        [span for term, span in located_terms(reference) if term in common],
        [span for term, span in located_terms(text) if term in common],
    )


def missing_words(reference: str, text: str) -> list[str]:
    """The reference's terms that the text lacks, each as the reference first spells it."""
    present = set(terms(text))
    missing: dict[str, str] = {}
    for term, (start, end) in located_terms(reference):
        if term not in present:
            missing.setdefault(term, reference[start:end])
    return list(missing.values())
