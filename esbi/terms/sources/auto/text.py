"""A tagged book as the indexer sees it: what each token is, and what stands round it."""

import hashlib
import re
from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np

from esbi.core.book import Kind
from esbi.core.build import Ints
from esbi.core.words import FUNCTION_WORDS, fold, words
from esbi.nlp.tagging import TaggedBook
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto import lexicon
from esbi.terms.sources.auto.keys import phrase_key
from esbi.terms.sources.auto.lexicon import Floats

TITLES = frozenset(
    """admiral archbishop baron bishop capt captain cardinal col colonel commodore count dr duke
    earl emperor gen general gov governor herr hon judge justice king lady lieut lieutenant lord
    madame major messrs miss mm mr mrs ms pope president prince prof professor queen rev secretary
    senator sir""".split()
)
REPORTING_VERBS = """says said remarks remarked states stated writes wrote believes argued argues
    found showed shows shown observed observes informs describes described discovered invented
    proposed introduced suggested developed published thinks"""
_EMPTY_WORDS = FUNCTION_WORDS | frozenset(
    """all also another any both each either etc et al every few i.e e.g ibid many more most much
    neither one ones other others own same several some such very viz
    two three four five six seven eight nine ten""".split()
)
_VAGUE = """january february march april june july august september october november december
    anything everything nothing something
    absence account addition amount answer aspect basis bit case cases certain chapter
    chief class common connection consideration course deal degree different discussion doing end
    entire example examples exercise extent fact facts favor favour few figure first following
    further general given good great idea instance instances kind kinds large last latter less
    little lot main manner matter mere name new next number numbers old pair part particular parts
    person place point present previous purpose question real regard relation respect rest result
    sake second section side similar simple single small so-called sort sorts special subject term
    terms thing things third time times true usual variety various view way ways whole word
    words"""
_WORDLIKE = re.compile(r"[^\W_](?:[\w.'’&/+‐‑-]*[\w.+#])?")
_ADDRESS = re.compile(r"^www\b|\.(?:com|org|edu|net|gov|html?)\b")
_INITIALS = re.compile(r"(?:[A-Z]\.){1,3}")
_NUMERAL = re.compile(r"[IVX]{1,4}\.?|\d{1,4}")
_DOLLAR_MATHS = re.compile(r"\$[^$\n]{0,200}?[\\^_={][^$\n]{0,200}\$|\$\w\$|\\[A-Za-z]+")
_LONGEST_WORD = 40


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """At each position, the value `by` places further on; zero beyond the ends."""
    moved = np.zeros_like(values)
    if by >= 0:
        moved[: max(len(values) - by, 0)] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def key_code(stems: Collection[str]) -> int:
    return sum(int.from_bytes(hashlib.blake2b(s.encode(), digest_size=6).digest()) for s in stems)


class Text:
    """Arrays have an item for each token, unless they say that they are by word."""

    def __init__(self, tagged: TaggedBook) -> None:
        self.tagged = tagged
        self.size = len(tagged.tags)
        numbers: dict[str, int] = {}
        plain = (fold(spelling).removesuffix(".") or "." for spelling in tagged.spellings)
        ids = np.array([numbers.setdefault(word, len(numbers)) for word in plain], np.int64)
        self.vocabulary = list(numbers)
        """The distinct words, folded, without an abbreviation's full stop."""
        self._numbers = numbers
        self.word_ids: Ints = ids[tagged.spelling_ids]
        self.word_counts = np.bincount(self.word_ids, minlength=len(numbers))
        keys = [phrase_key(word) for word in self.vocabulary]
        self.codes: Ints = np.array([key_code(key) for key in keys], np.int64)[self.word_ids]
        """Summed over a phrase, these are equal where `phrase_key` is."""
        self.stem_ids: Ints = np.unique(self.codes, return_inverse=True)[1]

    def is_any(self, wanted: str | Collection[str]) -> Bools:
        """Which tokens are among the folded words, given as a set or with spaces between."""
        chosen = np.zeros(len(self.vocabulary), bool)
        names = wanted.split() if isinstance(wanted, str) else wanted
        chosen[[self._numbers[name] for name in names if name in self._numbers]] = True
        return chosen[self.word_ids]

    def spelled(self, test: Callable[[str], object]) -> Bools:
        return self.tagged.per_token(bool(test(word)) for word in self.tagged.spellings)

    def share_by_word(self, flags: Bools, among: Bools | None = None) -> Floats:
        """For each token, how often the same word has the flag."""
        among = np.ones(self.size, bool) if among is None else among
        hits = np.bincount(self.word_ids, flags & among, len(self.vocabulary))
        uses = np.bincount(self.word_ids, among, len(self.vocabulary))
        return (hits / np.maximum(uses, 1)).astype(np.float32)[self.word_ids]

    def in_kind(self, *kinds: Kind) -> Bools:
        passages = self.tagged.book.passages
        return np.array([p.kind in kinds for p in passages], bool)[self.tagged.passage_ids]

    @cached_property
    def in_heading(self) -> Bools:
        return self.in_kind(Kind.HEADING)

    @cached_property
    def in_title(self) -> Bools:
        """In a heading, or in a line that looks like one."""
        passages = self.tagged.passage_ids
        short = np.bincount(passages)[passages] <= 12
        closes = np.diff(passages, append=-1) != 0
        open_ended = np.zeros(len(self.tagged.book.passages), bool)
        open_ended[passages[closes & self.spelled(lambda word: word[-1].isalpha())]] = True
        opens_well = np.zeros_like(open_ended)
        opens_well[passages[self.opens_passage & ~self.spelled(lambda w: w[0].islower())]] = True
        return self.in_heading | (short & (open_ended & opens_well)[passages]) | self._in_run_in

    @cached_property
    def _in_run_in(self) -> Bools:
        """In a passage's opening words, if emphasis and a stop, or ".--", make a title of them."""
        marked = self.tagged.within(self.tagged.book.emphasis)
        stop, dash = self.spelled(lambda word: word[-1] in ".?"), self.is_any("-- -")
        closing = marked & ~shifted(marked, 1) & (stop | shifted(stop | dash, 1))
        tokens = np.arange(self.size)
        opening = np.maximum.accumulate(np.where(self.opens_passage, tokens, 0))
        plain = np.maximum.accumulate(np.where(marked, -1, tokens))
        ends = ((closing & (plain < opening)) | (stop & shifted(dash, 1))) & (tokens - opening < 12)
        titles = np.full(len(self.tagged.book.passages), -1)
        titles[self.tagged.passage_ids[ends]] = tokens[ends]
        return tokens <= titles[self.tagged.passage_ids]

    @cached_property
    def opens_passage(self) -> Bools:
        return np.diff(self.tagged.passage_ids, prepend=-1) != 0

    @cached_property
    def emphasised(self) -> Bools:
        return self.tagged.within(self.tagged.book.emphasis) & ~self.in_heading & ~self._in_run_in

    @cached_property
    def literal(self) -> Bools:
        return self.tagged.within(self.tagged.book.literals)

    @cached_property
    def readable(self) -> Bools:
        """In prose. A name in a code font counts, as indexes list them; mathematics does not."""
        maths = (found.span() for found in _DOLLAR_MATHS.finditer(self.tagged.book.text))
        prose = self.in_kind(*(kind for kind in Kind if kind.yields_terms))
        alone = ~shifted(self.literal, -1) & ~shifted(self.literal, 1)
        named = alone & self.spelled(lambda word: len(word) > 2)
        return prose & (~self.literal | named) & ~self.tagged.within(maths)

    @cached_property
    def capital(self) -> Bools:
        return self.spelled(lambda word: word[0].isupper())

    @cached_property
    def shows_case(self) -> Bools:
        """Where a capital is the word's own, and not that of a sentence or a title."""
        after_mark = shifted(self.is_any("\" ' : -- - . ["), -1)
        sentences = self.tagged.sentence_ids
        small = np.bincount(sentences, self.spelled(str.islower) & ~self.is_any(FUNCTION_WORDS))
        return ~(self.tagged.opens_sentence | after_mark | self.in_title) & (small[sentences] > 0)

    @cached_property
    def usually_capital(self) -> Bools:
        return self.share_by_word(~self.capital, self.shows_case) < 0.3

    @cached_property
    def vague(self) -> Bools:
        return self.is_any(_VAGUE)

    @cached_property
    def proper(self) -> Bools:
        """Capitalised in its own right."""
        seen = self.share_by_word(self.shows_case) > 0
        tagged_so = self.tagged.has_tag("NNP", "NNPS") & (self.rarity > 5)
        return self.capital & (self.shows_case | (self.usually_capital & (seen | tagged_so)))

    @cached_property
    def initial(self) -> Bools:
        return self.spelled(_INITIALS.fullmatch)

    @cached_property
    def numeral(self) -> Bools:
        return self.spelled(_NUMERAL.fullmatch)

    @cached_property
    def title(self) -> Bools:
        return self.is_any(TITLES) & self.capital

    @cached_property
    def content(self) -> Bools:
        """A word that a heading could be made of."""
        wordlike = self.spelled(
            lambda word: (
                len(word) <= _LONGEST_WORD
                and _WORDLIKE.fullmatch(word)
                and not _ADDRESS.search(word)
                and fold(word) != fold(word).upper()
            )
        )
        empty = self.is_any(_EMPTY_WORDS) & ~self.initial
        noun = self.tagged.has_tag("NN") & self.is_any("will being")
        closed = self.tagged.has_tag("DT", "IN", "PRP", "PRP$", "CC", "MD", "POS", "WRB", "WDT")
        return wordlike & self.readable & (~empty | noun) & ~(closed & (self.rarity < 5))

    @cached_property
    def noun(self) -> Bools:
        """Tagged as one here, or nearly everywhere else."""
        tagged = self.tagged.has_tag("NN", "NNS", "NNP", "NNPS", "FW")
        usual = self.share_by_word(tagged) > 0.7
        return self.content & (tagged | usual | self.proper | self.literal)

    @cached_property
    def modifier(self) -> Bools:
        """Could stand before the head of a noun phrase."""
        participle = self.tagged.has_tag("VBG", "VBN") & ~shifted(
            self.tagged.has_tag("VB", "VBD", "VBP", "VBZ", "VBN"), -1
        )
        return self.noun | (self.content & (self.tagged.has_tag("JJ", "JJS", "AFX") | participle))

    @cached_property
    def _parts(self) -> tuple[list[str], Ints]:
        """The runs of letters in each word of the vocabulary, and whose each is."""
        split = [words(word[:_LONGEST_WORD]) or [""] for word in self.vocabulary]
        firsts = np.cumsum([0, *map(len, split)])[:-1]
        return [part for parts in split for part in parts], firsts

    @cached_property
    def rarity(self) -> Floats:
        """In English at large; of a compound, that of its rarest part."""
        parts, firsts = self._parts
        return np.maximum.reduceat(lexicon.rarities(parts), firsts)[self.word_ids]

    @cached_property
    def senses(self) -> np.ndarray:
        """By word: its row of `lexicon.SENSE_COLUMNS`."""
        return lexicon.word_senses(self.vocabulary)

    @cached_property
    def meanings(self) -> tuple[Floats, Floats]:
        """By word: its unit vector, and the number of word pieces in it."""
        parts, firsts = self._parts
        vectors, pieces = lexicon.word_vectors(parts)
        return lexicon.unit(np.add.reduceat(vectors, firsts)), np.add.reduceat(pieces, firsts)
