"""From ranked candidates to an index: headings, sub-entries, locators and cross-references."""

from collections import defaultdict
from itertools import islice

import numpy as np

from esbi.core.book import Book
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto import lexicon, variants
from esbi.terms.sources.auto.citing import Citing
from esbi.terms.sources.auto.entry import Entry
from esbi.terms.sources.auto.features import Described
from esbi.terms.sources.auto.keys import phrase_key
from esbi.terms.sources.auto.locators import Visits, page_chances
from esbi.terms.sources.auto.model import Model
from esbi.terms.sources.auto.ranking import Ranking, heading_of, phrase_of
from esbi.terms.sources.auto.text import shifted

WORDS_PER_HEADING = 280
_FEWEST_HEADINGS = 15
_MOST_SEE_ALSO = 5
_EVERYDAY = 3.8
"""The rarity of a word such as "power" or "history"."""


def suitable_length(book: Book) -> int:
    words = sum(
        book.text.count(" ", p.start, p.end) + 1 for p in book.passages if p.kind.yields_terms
    )
    return max(_FEWEST_HEADINGS, round(words / WORDS_PER_HEADING))


def make_entries(
    ranking: Ranking, model: Model, length: int, literals: bool = True, selective: bool = False
) -> list[Entry]:
    """The best `length` headings, best first.

    Without `literals`, none that is set as code. If `selective`, with their main pages only.
    """
    if not len(ranking.order):
        return []
    chosen = _choose(ranking, length, literals)
    if not chosen:
        return []
    entries = [entry for entry, _ in chosen]
    visits = Visits.of(ranking.described, [candidates for _, candidates in chosen])
    Citing(ranking, entries, visits, page_chances(visits, model.pages)).cite(selective)
    _refer(entries)
    return entries


def _choose(ranking: Ranking, length: int, literals: bool) -> list[tuple[Entry, list[int]]]:
    """Each heading with the candidates that it joins."""
    described, found = ranking.described, ranking.described.found
    long_forms = variants.acronyms(found)
    main = _main_names(described, long_forms)
    others = defaultdict(list)
    for other, usual in main.items():
        others[usual].append(other)
    unfit = _unfit(ranking, length)
    if not literals:
        unfit |= found.mean(described.cues["literal"]) > 0.5
    analyse = found.text.tagged.wording.analyse

    chosen: dict[str, tuple[Entry, list[int]]] = {}
    taken: set[int] = set()
    for candidate, _ in islice(ranking.distinct(), 3 * length):
        candidate = main.get(candidate, candidate)
        if candidate in taken or unfit[candidate]:
            continue
        taken.add(candidate)
        text = heading_of(described, candidate)
        spelling = text if candidate in found.persons else variants.solid(analyse(text).key)
        if spelling not in chosen:
            if len(chosen) == length:
                continue
            person = found.persons.get(candidate)
            entry = Entry(
                text, phrase_of(described, candidate), surname=person.surname if person else ""
            )
            chosen[spelling] = entry, []
        entry, candidates = chosen[spelling]
        entry.spellings += [text] * (text != entry.text)
        candidates.append(candidate)
        for other in others[candidate]:
            alias, share = heading_of(described, other), 1.0
            if other in long_forms:
                long_form = phrase_of(described, long_forms[other])
                alias, share = variants.acronym_spelling(found, other, long_form)
                entry.acronym = alias
            entry.aliases.append(alias)
            candidates += [other] * (share > 0.5)
    return list(chosen.values())


def _main_names(described: Described, long_forms: dict[int, int]) -> dict[int, int]:
    """For each acronym and synonym, the candidate that it should send the reader to."""
    counts, main = described.found.counts, dict(long_forms)
    for pair in variants.synonyms(described.found):
        usual, other = sorted((main.get(c, c) for c in pair), key=lambda c: -counts[c])
        # "Process, also called task" must not send every task to "process".
        specific = counts[other] <= 3 or described.last[other] > described.first[other]
        usual_words, other_words = (phrase_key(phrase_of(described, c)) for c in (usual, other))
        # A phrase that holds the other is a kind of it; capitals alone may stand for anything.
        alike = (
            not usual_words <= other_words
            and not described.cues["proper"][described.typical[usual]]
        )
        if specific and alike and usual not in main and other not in main.values():
            main[other] = usual
    return main


def _unfit(ranking: Ranking, length: int) -> Bools:
    """What an editor would strike."""
    described, cues = ranking.described, ranking.described.cues
    found, text, word = described.found, described.found.text, described.last
    defined = found.total(cues["named"] | cues["only_emphasis"] | cues["whole_title"]) > 0
    begins_another = np.zeros(len(found) + 1, bool)
    begins_another[described.nesting["first_word"][ranking.order[: 2 * length]]] = True
    nominal = text.tagged.has_tag("NN", "NNS", "NNP", "NNPS", "VBG", "FW") | text.literal
    adjective = found.mean(nominal[found.lasts] & found.free_right) < 0.15
    symbol = text.spelled(lambda word: len(word) < 3 and word.islower()) & (text.rarity > 4.5)
    # "Rise" and "effect" are the rise or the effect of something else.
    dependent = found.mean(shifted(text.is_any("of"), 1)[found.lasts]) > 0.5
    everyday = text.rarity[word] < _EVERYDAY
    unfit = (text.vague | symbol)[word] | (adjective & begins_another[:-1])
    unfit |= (adjective | everyday | (dependent & (text.rarity[word] < 5))) & ~defined
    unfit &= ~text.proper[word]
    surnames = {text.word_ids[word[row]] for row in found.persons}
    # What is left of a surname when its bearers have their mentions.
    leftover = np.isin(text.word_ids[word], list(surnames)) & text.proper[word]
    leftover &= lexicon.by_column(text.senses)["category"][text.word_ids[word]] != lexicon.PLACE
    leftover[list(found.persons)] = False
    # "Temporal locality and spatial locality" is two headings; "trial and error" is one.
    pair = (found.mean(found.over_tokens(text.is_any("and"))) > 0.5) & (found.counts < 4)
    adverb = text.tagged.has_tag("RB")[described.first] & text.tagged.has_tag("RB", "VBN")[word]
    return ((unfit | leftover) & (described.first == word)) | (pair & ~text.proper[word]) | adverb


def _refer(entries: list[Entry]) -> None:
    """From "selection" to "natural selection", which is filed far from it."""
    by_key = {phrase_key(entry.text): entry for entry in entries if not entry.surname}
    for entry in by_key.values():
        words = entry.text.split()
        if "of" in words:
            continue
        for start in range(1, len(words)):
            broader = by_key.get(phrase_key(" ".join(words[start:])))
            same_word = broader and variants.solid(entry.text).endswith(
                variants.solid(broader.text)
            )
            if broader and same_word and broader is not entry:
                if len(broader.see_also) < _MOST_SEE_ALSO:
                    broader.see_also.append(entry.text)
                break
