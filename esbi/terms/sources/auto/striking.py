"""What an editor would strike from the shortlist, however well it scores."""

import re

import numpy as np

from esbi.core.words import ARTICLES, PREPOSITIONS
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto import lexicon
from esbi.terms.sources.auto.features import Described
from esbi.terms.sources.auto.text import phrase_code, shifted

_EVERYDAY = 3.8
"""The rarity of a word such as "power" or "history"."""
_PORTIONS = """amount amounts bit bits body book bunch concept couple deal details group groups half
    handful heap idea layer layers list lot lump lumps majority mass masses notion number numbers
    pair pairs part particle particles percentage piece pieces portion portions quantities quantity
    question rest row rows series set sets sheet sheets sort strip strips"""
"""What comes before "of" only to say how much, or to say nothing."""
_PASSING = """according actual affecting applicable appropriate above aforesaid called causing
    certain concerning concluding considering containing corresponding different entire following
    former further given having including involving latter mere necessary only particular possible
    preceding present previous proper regarding remaining respective resulting showing similar
    so-called subsequent suitable taking typical underlying using usual various well-known whole"""
"""What qualifies a noun only in its sentence."""
_APPARATUS = """acknowledgments appendix bibliography conclusion conclusions considerations examples
    exercises glossary introduction note notes observations outline preface questions references
    remarks review statement summary"""
_LABELS = "appendix chapter example exercise fig figure page part plate section table vol volume"
_PERIODICALS = """annalen annales annals archiv bulletin journal magazine proceedings quarterly
    review revue transactions zeitschrift"""
_MARKS = ("in_emphasis", "in_title", "named", "quoted", "in_caption", "literal")
_CAMEL_CASE = re.compile("[a-z]{2}[A-Z][a-z]")
_TAGS = """ad hoc, ad infinitum, ceteris paribus, de facto, in situ, in toto, inter alia,
    ipso facto, loc cit, mutatis mutandis, op cit, par excellence, pari passu, per se, posteriori,
    prima facie, priori, pro tanto, raison d'être, sine qua non, sui generis, vice versa"""


def unfit(described: Described) -> Bools:
    """For each candidate."""
    found, single = described.found, described.first == described.last
    struck = np.where(
        single, _poor_words(described), _poor_phrases(described) | _clauses(described)
    )
    struck |= _fragments(described) | np.isin(found.codes, list(map(phrase_code, _TAGS.split(","))))
    struck[list(found.persons)] = False
    return struck


def passing(described: Described) -> Bools:
    """What is mostly an example: a familiar thing that the book has once and does nothing to mark,
    or a name from a program, such as "ReadRows", that it has in one or two places."""
    found, text = described.found, described.found.text
    marked = np.any([described.cues[name] for name in _MARKS], axis=0)
    familiar = ~text.capital & (text.rarity < 6)
    once = (found.counts == 1) & familiar[described.last] & ~marked[found.starts]
    coined = (text.literal | text.spelled(_CAMEL_CASE.search)) & (text.rarity > 7.5)
    coined = coined[described.last] & (found.total(described.cues["in_title"]) == 0)
    coined[list(found.persons)] = False
    places = found.total(np.abs(np.diff(text.pages[found.firsts], prepend=-9)) > 2)
    return once | (coined & (places <= 2))


def _defined(described: Described) -> Bools:
    cues = described.cues
    return (
        described.found.total(cues["named"] | cues["only_emphasis_noun"] | cues["whole_title"]) > 0
    )


def _has(described: Described, flags: Bools) -> Bools:
    return described.found.over_tokens(flags)[described.typical] > 0


def _is_name(described: Described) -> Bools:
    text = described.found.text
    return text.proper[described.first] & (text.proper | text.numeral)[described.last]


def _poor_words(described: Described) -> Bools:
    defined = _defined(described)
    found, text, word = described.found, described.found.text, described.last
    senses = {
        name: row[text.word_ids[word]] for name, row in lexicon.by_column(text.senses).items()
    }
    nominal = text.tagged.has_tag("NN", "NNS", "NNP", "NNPS", "VBG", "FW") | text.literal
    same = text.lemma_ids[found.lasts] == text.lemma_ids[word[found.owners]]
    alone = found.total(found.free_right & same) / found.total(same)
    nouns = found.total(nominal[found.lasts] & found.free_right & same) / found.total(same)
    # Taggers take nouns that they do not know, such as "gluten", for adjectives.
    mistagged = (alone > 0.6) & text.tagged.has_tag("JJ")[word] & (text.rarity[word] > 5)
    mistagged &= (senses["category"] > 0) & ~text.spelled(lambda word: "-" in word)[word]
    no_noun = (senses["category"] == 0) & (senses["listed"] > 0) & ~text.proper[word]
    no_noun &= ~text.tagged.has_tag("VBG", "NNS")[word]
    letters = text.tagged.ends[word] - text.tagged.starts[word]
    acronym = text.spelled(str.isupper)[word] & (found.counts > 2) & (letters > 2)
    symbol = (letters < 3) | ((letters < 5) & (text.rarity[word] > 6.3) & (senses["listed"] == 0))
    # "Rise" and "effect" are the rise or the effect of something else.
    dependent = found.mean(shifted(text.is_any("of"), 1)[found.lasts]) > 0.5
    general = (text.rarity[word] < _EVERYDAY) | (dependent & (text.rarity[word] < 5))
    poor = (text.vague[word] | (general & ~defined)) & ~text.proper[word]
    poor |= (((nouns < 0.15) & ~mistagged) | no_noun | (symbol & ~acronym)) & ~text.literal[word]
    label = text.is_any(_LABELS) & shifted(text.tagged.has_tag("CD", ".") | text.numeral, 1)
    poor |= found.mean(label[found.lasts]) > 0.5
    # What is left of a surname when its bearers have their mentions.
    surnames = text.word_ids[word[list(found.persons)]]
    leftover = np.isin(text.word_ids[word], surnames) & text.proper[word]
    return (
        poor
        | (text.title | text.is_any(_APPARATUS))[word]
        | (leftover & (senses["category"] != lexicon.PLACE))
    )


def _poor_phrases(described: Described) -> Bools:
    found, text = described.found, described.found.text
    first, last, is_any = described.first, described.last, text.is_any
    linked = _has(described, is_any(PREPOSITIONS))
    # "Composition and yield" is two headings; "trial and error" is one.
    rarer = np.bincount(text.stem_ids)[text.stem_ids[[first, last]]].min(axis=0)
    poor = _has(described, is_any("and")) & ((found.counts < 3) | (5 * found.counts < rarer))
    # "Acidity in relation" goes on "to flavor".
    gerund = text.tagged.has_tag("VBG") & ~shifted(is_any(ARTICLES), 1)
    goes_on = found.mean(shifted(is_any("of to between") | gerund, 1)[found.lasts]) > 0.9
    poor |= goes_on & (linked | text.vague[last])
    passing = is_any(_PASSING)[first] | text.tagged.has_tag("JJR", "JJS")[first] & (
        found.counts < 3
    )
    passing |= _has(described, is_any(_PORTIONS) & shifted(is_any("of"), 1))
    poor |= passing & ~(_defined(described) & (found.counts > 2))
    poor |= _has(described, is_any(_APPARATUS) & shifted(is_any(PREPOSITIONS), 1))
    poor |= (is_any(_APPARATUS) | is_any("methods principles"))[last] & (text.rarity[first] < 4.6)
    poor &= ~_is_name(described)
    poor |= _has(described, is_any(_PERIODICALS) & text.proper) | (is_any(_LABELS)[last] & linked)
    numbered = text.numeral | text.spelled(lambda word: not word.strip("IVXL."))
    return poor | _has(described, is_any(_LABELS) & shifted(numbered, 1))


def _clauses(described: Described) -> Bools:
    """Phrases with a verb in them, which the tagger may have taken for a noun: "law regulates"."""
    found, text = described.found, described.found.text
    first, last, has_tag = described.first, described.last, text.tagged.has_tag
    senses = lexicon.by_column(text.senses)
    no_noun = ((senses["category"] == 0) & (senses["listed"] > 0))[text.word_ids]
    plain = text.content & ~text.proper & ~text.literal & ~has_tag("VBG")
    verb = plain & (text.share_by_word(has_tag("VB", "VBZ", "VBP", "VBD")) > 0.6)
    verb &= (text.word_counts[text.word_ids] > 2) | no_noun | ~text.noun
    ends_badly = plain & (no_noun | (text.share_by_word(has_tag("VBN", "VBD", "RB")) > 0.6))
    # "Factors causing variation", "cheeses ripened by bacteria".
    linking = shifted(text.is_any((PREPOSITIONS - {"of"}) | ARTICLES), 1)
    past = has_tag("VBN") | text.spelled(re.compile("[^e]ed$").search)
    inner = text.content & linking & (past | (has_tag("VBG") & shifted(text.noun, -1)))
    inner |= (text.is_any(_PASSING) & has_tag("VBG")) | (
        text.is_any("to") & shifted(has_tag("VB"), 1)
    )
    inside = found.over_tokens(inner)[described.typical] > inner[last]
    adverb = _has(described, has_tag("RB") & plain) & ((found.counts < 3) | ~has_tag("RB")[first])
    return (_has(described, verb) | ends_badly[last] | inside | adverb) & ~_is_name(described)


def _fragments(described: Described) -> Bools:
    """What the book has only inside longer phrases, and nearly always inside the same one."""
    found = described.found
    struck = found.total(found.free_right) == 0
    never_whole = found.total(described.cues["free"]) == 0
    for name, parts in described.nesting.items():
        rows = np.flatnonzero(parts >= 0)
        rows = rows[found.counts[rows] >= 0.75 * found.counts[parts[rows]]]
        if name in ("tail", "last_word"):
            # What follows an adjective stands well enough alone.
            rows = rows[~found.text.tagged.has_tag("JJ", "VBN", "VBG")[described.first[rows]]]
        struck[parts[rows]] |= never_whole[parts[rows]]
    return struck & ~described.cues["only_emphasis"][described.typical]
