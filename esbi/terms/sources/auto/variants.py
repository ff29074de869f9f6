"""Candidates that name one thing: an acronym and its long form, or two spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from esbi.core.plurals import number_key
from esbi.core.words import content_words, words
from esbi.terms.sources.auto.candidates import Candidates
from esbi.terms.sources.auto.keys import LINKING_WORDS
from esbi.terms.sources.auto.text import shifted

_ACRONYM = re.compile(r"[A-Z][A-Za-z/]{0,5}[A-Z]\d?s?")


def acronyms(found: Candidates) -> dict[int, int]:
    """Each acronym's long form, from "long form (LF)" or "LF (long form)"."""
    text, firsts, lasts = found.text, found.firsts, found.lasts
    acronym = text.spelled(_ACRONYM.fullmatch)
    opening, closing = text.is_any("( ,"), text.is_any(") , ;")
    after = shifted(opening, 1) & shifted(acronym, 2) & shifted(closing, 3)
    after_or = shifted(opening, 1) & shifted(text.is_any("or"), 2) & shifted(acronym, 3)
    before = shifted(opening, -1) & shifted(acronym, -2)
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for ends, flags, step in ((lasts, after, 2), (lasts, after_or, 3), (firsts, before, -2)):
        for at in np.flatnonzero(flags[ends] & (lasts > firsts)).tolist():
            token = ends[at] + step
            phrase = text.tagged.text(firsts[at], lasts[at] + 1)
            if abbreviates(text.tagged.words[token], phrase):
                short = int(found.find(text.codes[token : token + 1])[0])
                # "Management unit" has the letters of MMU, but "memory management unit" more so.
                votes[short][int(found.owners[at])] += len(content_words(phrase))
    # "CAP" shares its candidate with "cap", and may then stand for nothing but itself.
    mostly = found.mean((acronym | (text.rarity > 5.5))[firsts]) > 0.5
    return {s: longs.most_common(1)[0][0] for s, longs in votes.items() if s >= 0 and mostly[s]}


def acronym_spelling(found: Candidates, short: int, long_form: str) -> tuple[str, float]:
    """The acronym as the book writes it, and its share of a candidate that may also hold "Mac"."""
    spelled = found.text.tagged.words
    uses = Counter(spelled[at].removesuffix("s") for at in found.firsts[found.mentions(short)])
    spelling = max(
        uses,
        key=lambda word: (abbreviates(word, long_form), word[1:] != word[1:].lower(), uses[word]),
    )
    return spelling, uses[spelling] / uses.total()


def abbreviates(acronym: str, phrase: str) -> bool:
    """Whether each word gives its first letter, in order, and any other letters are inside them."""
    letters = "".join(filter(str.isalpha, acronym.removesuffix("s").lower()))
    parts = words(phrase)
    spelt = {0}  # How many of the letters the words so far can account for.
    for word in parts:
        reached = {at + 1 for at in spelt if letters[at : at + 1] == word[0]}
        for letter in word[1:]:
            reached |= {at + 1 for at in reached if letters[at : at + 1] == letter}
        spelt = reached | spelt if word in LINKING_WORDS else reached
    return len(letters) in spelt and len(letters) <= len(parts) + 2


def synonyms(found: Candidates) -> Iterator[tuple[int, int]]:
    """Pairs from "X, also called Y" and "X (also known as a Y)"."""
    text = found.text
    whole = np.flatnonzero(found.free_left & found.free_right & text.noun[found.lasts])
    whole = whole[found.over_tokens(~text.modifier)[whole] == 0]
    # In "this method" and "Newton's method", the name is more than the noun.
    partial = shifted(text.is_any("this these that those such its their of 's '"), -1)
    whole = whole[~partial[found.firsts[whole]]]
    ending = dict(zip(found.lasts[whole].tolist(), found.owners[whole].tolist(), strict=True))
    starting = dict(zip(found.firsts[whole].tolist(), found.owners[whole].tolist(), strict=True))
    cue = text.is_any("also") & shifted(text.is_any("called known termed"), 1)
    between = text.is_any(", ( which is are")
    filler = text.is_any('as a an the "')
    for token in np.flatnonzero(cue).tolist():
        left, right = token - 1, token + 2
        while left > 0 and between[left]:
            left -= 1
        while right < text.size - 1 and filler[right]:
            right += 1
        if left in ending and right in starting and ending[left] != starting[right]:
            yield ending[left], starting[right]


def solid(heading: str) -> str:
    """The same for "file system" and "filesystems", "fungi" and "fungus", "colour" and "color"."""
    parts = [word for word in words(heading) if word not in LINKING_WORDS] or words(heading)
    singular = (word if word.endswith("sis") else number_key(word) for word in parts)
    letters = re.sub("[ao]e(?=.)", "e", "".join(singular))
    letters += re.sub(r"[^+#]", "", heading)
    return re.sub(r"(?<=...)is(?=ation|ing|ed?$)", "iz", re.sub(r"(?<=...)our", "or", letters))
