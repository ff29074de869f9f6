"""A tagged book as the indexer sees it: what each token is, and what stands round it."""

import hashlib
import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache

import numpy as np

from esbi.core.book import Kind
from esbi.core.build import Ints
from esbi.core.plurals import number_key
from esbi.core.words import FUNCTION_WORDS, fold, words
from esbi.nlp.tagging import TaggedBook
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto import lexicon
from esbi.terms.sources.auto.keys import phrase_key
from esbi.terms.sources.auto.lexicon import Floats

TITLES = frozenset(
    """abbe aunt comte father signor uncle
    admiral archbishop baron bishop capt captain cardinal col colonel commodore count doctor dr
    duke earl emperor gen general gov governor herr hon judge justice king lady lieut lieutenant
    lord madame major marshal messrs miss mm mr mrs ms pope president prince prof professor queen
    rev secretary senator sir""".split()
)
REPORTING_VERBS = """says said remarks remarked states stated writes wrote believes argued argues
    found showed shows shown observed observes informs describes described discovered invented
    proposed introduced suggested developed published thinks"""
_EMPTY_WORDS = FUNCTION_WORDS | frozenset(
    """all also another any both each either etc et al every few i.e e.g ibid many more most much
    neither one ones other others own same several some such very viz cf esq jr jun sr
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
_NUMBERING = re.compile(r"[\d.§()]+|[a-z]\.?")
_DOLLAR_MATHS = re.compile(r"\$[^$\n]{0,200}?[\\^_={][^$\n]{0,200}\$|\$\w\$|\\[A-Za-z]+")
_NOTE_MARK = re.compile(r"(?<=[^\W\d_][a-z]{2})[.,;:]?(?:[⁰¹²³⁴-⁹*†‡]+|\[\d+\]?)(?=\s|$)")
_LONGEST_WORD = 40


def unmarked(phrase: str) -> str:
    """Without the marks that send a reader to a note."""
    return _NOTE_MARK.sub("", phrase)


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """At each position, the value `by` places further on; zero beyond the ends."""
    moved = np.zeros_like(values)
    if by >= 0:
        moved[: max(len(values) - by, 0)] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


@lru_cache(200_000)
def _stem_code(stem: str) -> int:
    return int.from_bytes(hashlib.blake2b(stem.encode(), digest_size=6).digest())


def phrase_code(phrase: str) -> int:
    """A number that is the same for phrases with the same stems, and is the sum of its words'."""
    return sum(map(_stem_code, phrase_key(fold(phrase))))


class Text:
    """Arrays have an item for each token, unless they say that they are by word."""

    def __init__(self, tagged: TaggedBook) -> None:
        self.tagged = tagged
        self.size = len(tagged.tags)
        numbers: dict[str, int] = {}
        self._spellings = list(map(unmarked, tagged.spellings))
        plain = (fold(word).removesuffix(".") or "." for word in self._spellings)
        ids = np.array([numbers.setdefault(word, len(numbers)) for word in plain], np.int64)
        self.vocabulary = list(numbers)
        """The distinct words, folded, without an abbreviation's full stop."""
        self._numbers = numbers
        self.word_ids: Ints = ids[tagged.spelling_ids]
        self.word_counts = np.bincount(self.word_ids, minlength=len(numbers))
        codes = np.array(list(map(phrase_code, self.vocabulary)), np.int64)
        self.codes: Ints = codes[self.word_ids]
        self.stem_ids: Ints = np.unique(self.codes, return_inverse=True)[1]

    def is_any(self, wanted: str | Collection[str]) -> Bools:
        """Which tokens are among the folded words, given as a set or with spaces between."""
        chosen = np.zeros(len(self.vocabulary), bool)
        names = wanted.split() if isinstance(wanted, str) else wanted
        chosen[[self._numbers[name] for name in names if name in self._numbers]] = True
        return chosen[self.word_ids]

    def spelled(self, test: Callable[[str], object]) -> Bools:
        return self.tagged.per_token(map(bool, map(test, self._spellings)))

    def share_by_word(self, flags: Bools, among: Bools | None = None) -> Floats:
        """For each token, how often the same word has the flag."""
        among = np.ones(self.size, bool) if among is None else among
        hits = np.bincount(self.word_ids, flags & among, len(self.vocabulary))
        uses = np.bincount(self.word_ids, among, len(self.vocabulary))
        return (hits / np.maximum(uses, 1)).astype(np.float32)[self.word_ids]

    @cached_property
    def in_heading(self) -> Bools:
        return self.tagged.in_kind(Kind.HEADING)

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
        like_one = (short & (open_ended & opens_well)[passages]) | self._in_run_in
        return self.in_heading | (like_one & ~self.in_caption)

    @cached_property
    def _in_run_in(self) -> Bools:
        """In a passage's opening words, if emphasis and a stop, or ".--", make a title of them."""
        marked = self.tagged.within(self.tagged.book.emphasis)
        stop, dash = self.spelled(lambda word: word[-1] in ".?"), self.is_any("-- -")
        closing = marked & ~shifted(marked, 1) & (stop | shifted(stop | dash, 1))
        tokens = np.arange(self.size)
        opening = np.maximum.accumulate(np.where(self.opens_passage, tokens, 0))
        wording = np.where(self.spelled(_NUMBERING.fullmatch), -1, tokens)
        numbering = np.maximum.accumulate(wording) < opening
        plain = np.maximum.accumulate(np.where(marked | numbering, -1, tokens))
        closing &= ~numbering
        ends = ((closing & (plain < opening)) | (stop & shifted(dash, 1))) & (tokens - opening < 12)
        titles = np.full(len(self.tagged.book.passages), -1)
        titles[self.tagged.passage_ids[ends]] = tokens[ends]
        return tokens <= titles[self.tagged.passage_ids]

    @cached_property
    def in_caption(self) -> Bools:
        """In the first sentences of a passage that opens "Fig. 3" or the like."""
        label = self.opens_passage & self.is_any("fig figs figure plate table diagram map")
        label &= (
            shifted(self.numeral, 1)
            | shifted(self.numeral, 2)
            | shifted(self.tagged.has_tag("CD"), 1)
        )
        tokens = np.arange(self.size)
        opening = np.maximum.accumulate(np.where(self.opens_passage, tokens, 0))
        return label[opening] & (tokens - opening < 20)

    @cached_property
    def title_ends(self) -> Ints:
        """The last token of the latest title, or 0."""
        return np.maximum.accumulate(np.where(self.in_title, np.arange(self.size), 0))

    @cached_property
    def pages(self) -> Ints:
        """Positions in `Book.pages`."""
        starts = [page.start for page in self.tagged.book.pages]
        return np.searchsorted(starts, self.tagged.starts, "right") - 1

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
        prose = self.tagged.in_kind(*(kind for kind in Kind if kind.yields_terms))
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
    def common_word(self) -> Bools:
        """Mostly in lower case where case shows, or never there and no name to WordNet."""
        senses = lexicon.by_column(self.senses)
        ordinary = ((senses["listed"] > 0) & (senses["capitalised"] == 0))[self.word_ids]
        unseen = self.share_by_word(self.shows_case) == 0
        return np.where(unseen, ordinary, self.share_by_word(~self.capital, self.shows_case) > 0.6)

    @cached_property
    def unseen_name(self) -> Bools:
        """Only where case does not show, as in the note "Walker, op. cit.", but like a name."""
        senses = {name: row[self.word_ids] for name, row in lexicon.by_column(self.senses).items()}
        like = (senses["listed"] == 0) | (senses["surname"] > 0) | (senses["capitalised"] > 0)
        like |= self.is_any(lexicon.census_names("surnames")) & shifted(self.is_any(", 's"), 1)
        return like & (self.share_by_word(~self.capital) == 0) & ~self.in_title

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

    @cached_property
    def topical_weight(self) -> Floats:
        return (self.noun * (self.rarity - 3).clip(0, 3)).astype(np.float32)

    def meaning_by(self, stretches: Ints) -> Floats:
        """The summed vectors of each stretch's nouns, given each token's stretch."""
        by_word, nouns = self.meanings[0], np.flatnonzero(self.topical_weight)
        sums = np.zeros((stretches[-1] + 1, by_word.shape[1]), np.float32)
        used, starts = np.unique(stretches[nouns], return_index=True)
        weighted = by_word[self.word_ids[nouns]] * self.topical_weight[nouns, None]
        sums[used] = np.add.reduceat(weighted, starts)
        return sums

    @cached_property
    def lemma_ids(self) -> Ints:
        """The same for the two numbers of a word."""
        keys = [number_key(word.replace("-", "")) for word in self.vocabulary]
        return np.unique(np.array(keys, object), return_inverse=True)[1][self.word_ids]
