"""TT: technical terms (Justeson and Katz 1995)."""

import re
from collections import Counter
from functools import cache

from esbi.terms.sources.interface import Job, Phrase
from esbi.terms.sources.token_letters import TokenLetters, contexts_by_phrase

_RUN = re.compile(r"[ANM][ANMP]*[NM]")
_TERM = re.compile(r"(?:[AN]+|[AN]*(?:NP)?[AN]*)N")
_MOST_WORDS = 8


def phrases(job: Job) -> list[Phrase]:
    """Phrases of the pattern that occur often enough, by frequency."""
    tagged, settings = job.tagged, job.settings.tt
    prepositions = frozenset(word.strip().lower() for word in settings.prepositions)
    candidates = cache(_candidates)
    spans = (
        (first + start, first + last)
        for first, letters in TokenLetters(tagged, prepositions).runs(_RUN)
        for start, last in candidates(letters)
    )
    contexts = contexts_by_phrase(tagged, spans)
    keys = {phrase: tagged.wording.analyse(phrase).key for phrase in contexts if " " in phrase}
    counts: Counter[str] = Counter()
    for phrase, key in keys.items():
        counts[key] += len(contexts[phrase])
    ranked = sorted(
        (-counts[key], key, phrase)
        for phrase, key in keys.items()
        if counts[key] >= settings.min_frequency
    )
    return [Phrase(phrase, contexts[phrase]) for *_, phrase in ranked]


def _candidates(letters: str) -> list[tuple[int, int]]:
    """The first and last position of every stretch that matches, those inside others too."""
    letters = letters.replace("M", "N")
    return [
        (start, last)
        for start in range(len(letters))
        for last in range(start + 1, min(start + _MOST_WORDS, len(letters)))
        if _TERM.fullmatch(letters, start, last + 1)
    ]
