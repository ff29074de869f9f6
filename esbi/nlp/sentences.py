"""Regroups a tagger's tokens: into hyphenated words, and into sentences."""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Kind
from esbi.core.build import Ints
from esbi.nlp.tokens import TAG_IDS, TAGS, Bools, TaggedTokens, Tokens

_INNER_HYPHEN = re.compile(r"[-‐‑](?<=[^\W_].)(?=[^\W_])")
_STOP = re.compile(r"[.!?…]+")
_CLOSERS = frozenset("\"'”’)]»")
_DASHES = frozenset({"--", "—"})
_OPENERS = frozenset("\"'“‘([«")
_ABBREVIATIONS = frozenset(
    """al art capt cf ch chap col dr ed eq ex fig figs gen gov hon ibid lieut lt mm messrs mr mrs
    no nos op p pl pp prof rev sec sect st tom v viz vol vols vs""".split()
)
_LONGEST_SENTENCE = 120
"""In tokens. Past this a run of text is cut, so that a context stays readable."""


class TaggedSentences(TaggedTokens):
    @cached_property
    def opens_sentence(self) -> Bools:
        return self.memo.kept("sentences", lambda: [split_sentences(self)])[0]

    @cached_property
    def sentence_ids(self) -> Ints:
        """Positions in `sentences`."""
        return self.opens_sentence.cumsum() - 1

    @cached_property
    def sentences(self) -> Ints:
        """Start and end offset of each sentence, shaped (n, 2). Every token lies in one."""
        closes = np.roll(self.opens_sentence, -1)
        return np.column_stack([self.starts[self.opens_sentence], self.ends[closes]])


def join_compounds(text: str, tokens: Tokens) -> Tokens:
    """Make one token of "self-assertion" or "well-known", which spaCy cuts in three."""
    starts, ends, tags = tokens
    hyphens = np.array([found.start() for found in _INNER_HYPHEN.finditer(text)], np.int64)
    continues = np.isin(starts, np.concatenate([hyphens, hyphens + 1]))
    firsts = np.flatnonzero(~continues)
    lasts = np.append(firsts[1:], len(starts))[: len(firsts)] - 1
    joined = tags[firsts]
    for at in np.flatnonzero(lasts > firsts).tolist():
        first, last = firsts[at], lasts[at]
        joined[at] = TAG_IDS[_compound_tag(TAGS[tags[first]], TAGS[tags[last]])]
    return Tokens(starts[firsts], ends[lasts], joined)


def _compound_tag(first: str, last: str) -> str:
    if first == "CD" and last in ("CD", "NN", "NNS", "JJ"):
        return "CD" if last == "CD" else "JJ"
    if last.startswith("NN") or last in ("VB", "VBD", "VBP", "VBZ"):
        return last
    if last in ("CD", "RP", "IN") and first.startswith(("NN", "VB")) and first != "VBN":
        return "NNP" if first == "NNP" else "NN"
    return "RB" if last == "RB" and first == "RB" else "JJ"


def split_sentences(tagged: TaggedTokens) -> NDArray[np.bool_]:
    """Which tokens open a sentence. Each line of code counts as one."""
    book, words, starts, ends = tagged.book, tagged.words, tagged.starts, tagged.ends
    opens = np.zeros(len(words) + 1, bool)
    lines = [0, *(found.end() for found in re.finditer("\n", book.text))]
    opens[np.searchsorted(starts, lines + [passage.start for passage in book.passages])] = True
    opens[-1] = True
    spaced = np.append(starts[1:] > ends[:-1], True).tolist()
    running = np.array([p.kind not in (Kind.CODE, Kind.HEADING) for p in book.passages], bool)
    stops = tagged.per_token(word[-1] in ".!?…" for word in tagged.spellings)
    for stop in np.flatnonzero(stops & running[tagged.passage_ids]).tolist():
        last = stop
        while not spaced[last] and words[last + 1] in _CLOSERS:
            last += 1
        if not spaced[last] and words[last + 1 : last + 4 : 2] == ["[", "]"]:
            last += 3
        # Old books run a heading into its paragraph: "The Tariff.—In 1816…"
        dash = not spaced[last] and words[last + 1] in _DASHES
        last += dash
        if (
            (spaced[last] or dash)
            and not opens[last + 1]
            and _ends_sentence(tagged, stop, last + 1)
        ):
            opens[last + 1] = True
    _cut_long_sentences(opens, words)
    return opens[:-1]


def _ends_sentence(tagged: TaggedTokens, stop: int, following: int) -> bool:
    words = tagged.words
    while words[following] in _OPENERS and following + 1 < len(words):
        following += 1
    after = words[following]
    if after[0].islower():
        return False
    word = words[stop]
    if word == ".":
        word = words[stop - 1]
        first = stop < 2 or tagged.passage_ids[stop - 2] != tagged.passage_ids[stop]
        # "3. The…" numbers a paragraph, and "(3. See…" a note.
        if word.isdigit() and (first or words[stop - 2] in "(["):
            return False
        if word.lower() not in _ABBREVIATIONS and not (len(word) == 1 and word.isupper()):
            return True
    elif _STOP.fullmatch(word):
        return True
    # After an abbreviation a capital proves nothing, unless it is on a word such as "The".
    return len(after) > 1 and TAGS[tagged.tags[following]] in ("DT", "PRP", "IN", "CC", "EX", "WRB")


def _cut_long_sentences(opens: NDArray[np.bool_], words: list[str]) -> None:
    bounds = np.flatnonzero(opens)
    for at in np.flatnonzero(np.diff(bounds) > _LONGEST_SENTENCE).tolist():
        first, end = bounds[at : at + 2].tolist()
        while end - first > _LONGEST_SENTENCE:
            choices = range(first + _LONGEST_SENTENCE // 4, first + _LONGEST_SENTENCE * 3 // 4)
            first = 1 + max(choices, key=lambda i: (words[i] in ";:", words[i] == ",", i))
            opens[first] = True
