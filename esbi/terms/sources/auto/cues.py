"""Signs, at each mention of a phrase, that the author is treating it as a term or a name."""

import numpy as np

from esbi.core.book import Kind
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto.candidates import Candidates
from esbi.terms.sources.auto.text import REPORTING_VERBS, Text, shifted

_NAMING = "call calls called term terms termed named dubbed designated denoted define defined"
_DEFINING = _NAMING + " definition means meant known refer refers referred word name concept"
_NOTIONS = """idea ideas notion notions concept conception principle theory doctrine method law
    problem question case process technique definition nature importance kind kinds form use"""
_QUOTES = "\" ' `` '' `"


def naming_cue(text: Text) -> Bools:
    """Tokens that come straight after "is called", "known as a" and the like."""
    known_as = text.is_any("as") & (
        shifted(text.is_any("known to described"), -1) | shifted(text.is_any("referred refer"), -2)
    )
    cue = shifted(text.is_any(_NAMING) | known_as, -1)
    filler = text.is_any(f"a an the this it them these {_QUOTES}")
    for _ in range(3):
        cue |= shifted(cue & filler, -1)
    return cue


def in_sentence_with(text: Text, flags: Bools) -> np.ndarray:
    """For each token, how many tokens of its sentence have the flag."""
    return np.bincount(text.tagged.sentence_ids, flags)[text.tagged.sentence_ids]


def strong_cues(found: Candidates) -> dict[str, Bools]:
    """Those of which a single instance says much."""
    text, firsts, lasts = found.text, found.firsts, found.lasts
    tagged, is_any = text.tagged, text.is_any

    def before(flags: Bools, by: int = 1) -> Bools:
        return shifted(flags, -by)[firsts]

    def after(flags: Bools, by: int = 1) -> Bools:
        return shifted(flags, by)[lasts]

    free = found.free_left & found.free_right
    emphasised = text.emphasised[firsts] & text.emphasised[lasts]
    stressed_word = text.emphasised & text.content
    only_emphasis = emphasised & ~before(stressed_word) & ~after(stressed_word)
    only_emphasis &= ~(before(text.emphasised) & before(stressed_word, 2))
    only_emphasis &= ~(after(text.emphasised) & after(stressed_word, 2))
    quote, article = is_any(_QUOTES), is_any("a an the")
    opens = tagged.opens_sentence | shifted(tagged.opens_sentence & article, -1)
    lead = text.opens_passage | shifted(text.opens_passage & ~text.content, -1)
    lead |= shifted(lead & ~text.content, -1)
    copula = after(is_any("is are"))
    title_words = np.bincount(tagged.passage_ids, text.content & text.in_title)[tagged.passage_ids]
    acronym = text.spelled(lambda word: len(word) > 1 and word.removesuffix("s").isupper())
    named = naming_cue(text)[firsts] & found.free_right
    short = in_sentence_with(text, text.content) <= 5
    first_sentence = np.isin(tagged.sentence_ids, tagged.sentence_ids[text.opens_passage])
    run_in = in_sentence_with(text, is_any("-- -") & shifted(is_any("."), -1)) > 0
    defining = (in_sentence_with(text, is_any(_DEFINING)) > 0)[firsts]
    return {
        "free": free,
        "in_emphasis": emphasised,
        "only_emphasis": only_emphasis,
        "only_emphasis_noun": only_emphasis & free & text.noun[lasts] & ~text.proper[firsts],
        "quoted": before(quote) & (after(quote) | (after(is_any(", .")) & after(quote, 2))),
        "named": named,
        "named_emphasis": only_emphasis & (defining | before(article)),
        "defining_sentence": defining & free,
        "defined": free & copula & after(is_any("a an the one defined"), 2),
        "topic": opens[firsts] & found.free_right,
        "topic_is": opens[firsts] & (copula | after(is_any("means refers consists occurs"))),
        "predicate": free & before(article) & before(is_any("is are"), 2) & after(is_any(". , (")),
        "alias": free & before(is_any("or")) & before(is_any(", ("), 2),
        "has_alias": free & after(is_any(", (")) & after(is_any("or also"), 2),
        "example": free & (before(is_any("such"), 2) | before(is_any("including like namely"))),
        "notion": found.free_right & before(is_any("of")) & before(is_any(_NOTIONS), 2),
        "appositive": free & after(is_any(", ( -- :")) & after(is_any("which a an that i.e"), 2),
        "closes": free & after(is_any(". : ;")) & ~text.in_title[firsts],
        "announced": free
        & (before(is_any(": --")) | (before(article) & before(is_any(": -- ,"), 2))),
        "complement": free
        & (before(is_any("is are as")) | (before(article) & before(is_any("is are as"), 2))),
        "listed": free
        & (before(is_any(", and or")) | (before(article) & before(is_any(", and or"), 2)))
        & after(is_any(", and or .")),
        "coordinated": free & (after(is_any("and or")) | before(is_any("and or"))),
        "object_of": found.free_right & before(is_any("of")),
        "subject": free & after(tagged.has_tag("VBZ", "VBP", "VBD", "MD")),
        "bare_singular": free
        & tagged.has_tag("NN", "VBG")[lasts]
        & ~before(tagged.has_tag("DT", "PRP$", "POS", "CD")),
        "opens_passage": free & (first_sentence & ~text.in_title)[firsts],
        "in_title": text.in_title[firsts],
        "free_in_title": text.in_title[firsts] & free,
        "whole_title": text.in_title[firsts]
        & (found.over_tokens(text.content) >= title_words[firsts]),
        "run_in_title": free & (first_sentence & (short | run_in) & ~text.in_title)[firsts],
        "glossed": lead[firsts] & after(is_any(": . -- -")),
        "expands": after(is_any("(")) & after(acronym, 2) & found.free_left,
        "bracketed": before(is_any("(")) & after(is_any(")")),
        "after_title": before(text.title) | (before(is_any(".")) & before(text.title, 2)),
        "after_initial": before(text.initial),
        "reports": text.proper[lasts]
        & (
            after(is_any(REPORTING_VERBS))
            | (after(is_any("has have")) & after(is_any(REPORTING_VERBS), 2))
        ),
        "possessor": after(tagged.has_tag("POS")),
        "indefinite": before(is_any("a an")) & found.free_right,
        "proper": text.proper[firsts] & text.proper[lasts],
        "whole_name": text.proper[firsts]
        & text.proper[lasts]
        & ~before(text.proper & ~text.title)
        & ~after(text.proper),
        "literal": text.literal[firsts],
        "in_heading": text.in_heading[firsts] & free,
        "opens_title": text.in_title[firsts] & lead[firsts],
        "in_caption": text.in_caption[firsts] & free,
        "opens_section": free
        & ~text.in_title[firsts]
        & (tagged.sentence_ids - tagged.sentence_ids[text.title_ends] < 2)[firsts],
        "leads_passage": lead[firsts] & found.free_right & ~text.in_title[firsts],
    }


def weak_cues(found: Candidates) -> dict[str, np.ndarray]:
    """Those that tell only on average: the phrase's grammar and its company."""
    text, firsts, lasts = found.text, found.firsts, found.lasts
    has_tag, is_any = text.tagged.has_tag, text.is_any
    verb = has_tag("VB", "VBD", "VBP", "VBZ", "MD")
    neighbours = {
        "the": is_any("the"),
        "pointer": is_any("this these that those such each any"),
        "of": is_any("of"),
        "place": is_any("in at from"),
        "by": is_any("by"),
        "preposition": has_tag("IN", "TO"),
        "owner": has_tag("PRP$", "POS"),
        "number": has_tag("CD"),
        "comma": is_any(", ;"),
        "stop": is_any("."),
        "noun": text.noun,
        "and": is_any("and or"),
        "bracket": is_any("( ["),
        "verb": verb,
        "adjective": has_tag("JJ"),
        "name": text.proper,
        "relative": has_tag("WDT", "WP"),
    }
    cues: dict[str, np.ndarray] = {}
    for name, flags in neighbours.items():
        cues[f"after_{name}"] = shifted(flags, -1)[firsts]
        cues[f"before_{name}"] = shifted(flags, 1)[lasts]
    classes = {
        "singular": has_tag("NN"),
        "plural": has_tag("NNS", "NNPS"),
        "name": has_tag("NNP", "NNPS"),
        "adjective": has_tag("JJ", "JJS"),
        "gerund": has_tag("VBG"),
        "participle": has_tag("VBN"),
        "verb": verb,
        "capital": text.proper,
        "title": text.title,
    }
    for name, flags in classes.items():
        cues[f"first_{name}"], cues[f"last_{name}"] = flags[firsts], flags[lasts]
    length = in_sentence_with(text, np.ones(text.size, bool))
    for name, flags in {
        "numbers": has_tag("CD"),
        "names": text.proper,
        "symbols": ~text.spelled(str.isalpha),
        "verbs": verb,
        "speaker": is_any("i we you our your my"),
        "emphasis": text.emphasised,
    }.items():
        cues[f"sentence_{name}"] = (in_sentence_with(text, flags) / length)[firsts]
    opened = np.maximum.accumulate(np.where(is_any("( ["), np.arange(text.size), -1))
    closed = np.where(is_any(") ]") | text.opens_passage, np.arange(text.size), -1)
    return cues | {
        "free_left": found.free_left,
        "free_right": found.free_right,
        "in_note": text.tagged.in_kind(Kind.NOTE)[firsts],
        "in_brackets": (opened > np.maximum.accumulate(closed))[firsts],
        "sentence_length": np.log(length)[firsts],
        "question": (in_sentence_with(text, is_any("?")) > 0)[firsts],
        "with_initial": found.over_tokens(text.initial) > 0,
        "with_of": found.over_tokens(is_any("of")) > 0,
        "with_and": found.over_tokens(is_any("and")) > 0,
        "with_preposition": found.over_tokens(is_any("for in by on to")) > 0,
        "with_owner": found.over_tokens(has_tag("POS")) > 0,
        "with_article": found.over_tokens(is_any("the a an")) > 0,
        "with_verb": found.over_tokens(verb) > 0,
        "with_participle": found.over_tokens(has_tag("VBN")) > 0,
        "with_gerund": found.over_tokens(has_tag("VBG")) > 0,
        "with_vague": found.over_tokens(text.vague) > 0,
        "passage_length": np.log(np.bincount(text.tagged.passage_ids))[
            text.tagged.passage_ids[firsts]
        ],
        "with_number": found.over_tokens(text.numeral) > 0,
    }
