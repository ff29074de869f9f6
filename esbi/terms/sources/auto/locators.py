"""Tells the pages that discuss a phrase from those that only mention it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tokens import Bools, expand
from esbi.terms.sources.auto.features import Columns, Described
from esbi.terms.sources.auto.lexicon import Floats, unit
from esbi.terms.sources.auto.model import ENTRY, TOPIC, WORTH, expit

_CUE_WEIGHTS = {"named": 3, "only_emphasis": 2, "defined": 2, "topic": 1, "free": 1, "in_title": -9}
_SHARED_CUES = """free only_emphasis named topic subject in_title whole_title in_heading
    opens_section opens_passage in_caption defining_sentence""".split()
_COMPANY = """sentence_names sentence_numbers sentence_verbs sentence_length passage_length in_note
    in_brackets question free_left free_right after_pointer after_preposition before_of""".split()
FROM_HEADING = """count words single rarity keyness person given_name initials proper_share
    burstiness_500 last_is_place last_is_person last_is_act last_is_matter suffix_process with_of
    with_preposition with_gerund with_verb with_vague first_lift last_lift first_rarity
    free_share before_of phrase_lift last_aspect_lift first_aspect_lift
    subject share_of_last_word share_of_first_word absorbed_as_last_word absorbed_as_first_word
    its_last_word its_first_word all_with_last_word all_with_first_word only_emphasis_worth
    in_title_worth in_title_rarity only_emphasis_rarity""".split()
"""The features of a phrase that its pages are judged by too."""


@dataclass
class Visits:
    """A visit is a phrase's mentions on one page. They are ordered by phrase, then by page."""

    described: Described
    candidates: Ints
    """A phrase is a position in these."""

    @cached_property
    def mentions(self) -> Ints:
        found = self.described.found
        return expand(found.starts[self.candidates], found.counts[self.candidates])

    @cached_property
    def owners(self) -> Ints:
        """For each mention, its phrase."""
        counts = self.described.found.counts[self.candidates]
        return np.repeat(np.arange(len(counts)), counts)

    @cached_property
    def tokens(self) -> Ints:
        """Where each of `mentions` starts."""
        return self.described.found.firsts[self.mentions]

    @cached_property
    def _opens(self) -> Bools:
        pages = self.described.found.text.pages[self.tokens]
        return (np.diff(pages, prepend=-1) != 0) | (np.diff(self.owners, prepend=-1) != 0)

    @cached_property
    def starts(self) -> Ints:
        """Each visit's first position in `mentions`."""
        return np.flatnonzero(self._opens)

    @cached_property
    def ids(self) -> Ints:
        """For each mention, its visit."""
        return self._opens.cumsum() - 1

    @cached_property
    def phrases(self) -> Ints:
        return self.owners[self.starts]

    @cached_property
    def pages(self) -> Ints:
        return self.described.found.text.pages[self.tokens[self.starts]]

    @cached_property
    def best_tokens(self) -> Ints:
        """For each visit, where a reader should be taken: the most telling mention in prose."""
        cues = self.described.cues
        merit = sum(weight * cues[name][self.mentions] for name, weight in _CUE_WEIGHTS.items())
        merit = merit + 20 * self.same_words[self.mentions]
        return self.tokens[np.lexsort((-merit, self.ids))[self.starts]]

    @cached_property
    def same_words(self) -> Bools:
        """Of all candidates' mentions, those that are not mere kin: "general" of "generality"."""
        described, found = self.described, self.described.found
        lemmas = found.text.lemma_ids
        ends = lemmas[found.firsts], lemmas[found.lasts]
        first, last = lemmas[described.first[found.owners]], lemmas[described.last[found.owners]]
        return ((ends[0] == first) & (ends[1] == last)) | ((first != last) & (ends[0] == last))

    def total(self, per_mention: np.ndarray) -> Floats:
        return np.add.reduceat(per_mention[self.mentions], self.starts, dtype=np.float32)

    @cached_property
    def _firsts(self) -> Ints:
        return np.flatnonzero(np.diff(self.phrases, prepend=-1))

    def by_phrase(self, combine: np.ufunc, per_visit: np.ndarray) -> np.ndarray:
        """For each phrase, a sum or a maximum over its visits."""
        return combine.reduceat(per_visit, self._firsts)

    def of_phrase(self, combine: np.ufunc, per_visit: np.ndarray) -> np.ndarray:
        """The same for each visit."""
        return self.by_phrase(combine, per_visit)[self.phrases]


def page_features(visits: Visits, scores: Floats, heading_columns: Columns) -> Columns:
    """`scores` and `heading_columns` have a row for each phrase."""
    columns = {f"phrase_{name}": heading_columns[name][visits.phrases] for name in FROM_HEADING}
    columns["topic_score"], columns["entry_score"] = scores[visits.phrases].T
    for group in (_spread, _treatment, _page, _section):
        columns |= group(visits)
    return columns | _rivals(visits, expit(scores[:, TOPIC]))


def editor_features(
    visits: Visits, scores: Floats, page_scores: Floats, heading_columns: Columns
) -> Columns:
    """All that is known of each phrase once its pages are scored."""
    return heading_columns | {
        "final_topic_score": scores[:, TOPIC],
        "final_entry_score": scores[:, ENTRY],
        "best_page_score": visits.by_phrase(np.maximum, page_scores[:, WORTH]),
    }


def _spread(visits: Visits) -> Columns:
    """How the page stands among the others that have the phrase."""
    counts = np.bincount(visits.ids).astype(np.float32)
    total = visits.of_phrase(np.add, counts)
    pages = visits.of_phrase(np.add, np.ones(len(counts)))
    earlier = np.arange(len(counts)) - np.searchsorted(visits.phrases, visits.phrases)
    page_count = len(visits.described.found.text.tagged.book.pages)
    line = visits.phrases * (page_count + 100) + visits.pages
    running = np.concatenate([[0], counts.cumsum()])

    def between(first: int, last: int) -> np.ndarray:
        ends = np.searchsorted(line, line + last, "right")
        return running[ends] - running[np.searchsorted(line, line + first)]

    near, ahead = between(-2, 2), between(0, 3)
    columns: Columns = {
        "count": np.log(counts),
        "share": counts / total,
        "of_peak": counts / visits.of_phrase(np.maximum, counts),
        "near_peak": near / visits.of_phrase(np.maximum, near),
        "ahead_peak": ahead / visits.of_phrase(np.maximum, ahead),
        "near_share": near / total,
        "pages": np.log(pages),
        "ubiquity": pages / page_count,
        "debut": earlier == 0,
        "earlier": np.log1p(earlier),
        "progress": earlier / pages,
        "place": visits.pages / page_count,
        "front": visits.pages < 0.025 * page_count,
        "back": visits.pages > 0.96 * page_count,
    }
    for first, last in ((-1, -1), (1, 1), (-4, -2), (2, 4), (-20, -5), (5, 20)):
        columns[f"from_{first}_to_{last}"] = np.log1p(between(first, last))
    return columns


def _treatment(visits: Visits) -> Columns:
    """What the page does with the phrase: defines it, opens with it, or only lists it."""
    described, found = visits.described, visits.described.found
    counts = np.bincount(visits.ids)
    follows = (np.diff(visits.pages, prepend=-9) == 1) & (np.diff(visits.phrases, prepend=-1) == 0)
    columns: Columns = {}
    for name, flags in described.cues.items():
        here = visits.total(flags)
        columns[name] = np.log1p(here)
        if name in _SHARED_CUES:
            everywhere = visits.of_phrase(np.add, here)
            columns[f"{name}_share"] = here / everywhere.clip(min=1)
            columns[f"{name}_elsewhere"] = (everywhere > 0) & (here == 0)
        if name in ("in_title", "only_emphasis", "opens_section"):
            columns[f"{name}_page_before"] = follows & np.roll(here > 0, 1)
            columns[f"{name}_page_after"] = np.roll(follows & (here > 0), -1)
    columns |= {name: visits.total(described.weak_cues[name]) / counts for name in _COMPANY}
    same_noun = visits.same_words & found.text.noun[found.lasts]
    for name, flags in {"same_words": visits.same_words, "same_noun": same_noun}.items():
        columns[name] = np.log1p(visits.total(flags))
        columns[f"any_{name}"] = columns[name] > 0
    return columns


def _page(visits: Visits) -> Columns:
    """What kind of page it is, and how much of it is about the phrase."""
    described, text = visits.described, visits.described.found.text
    sizes = np.bincount(text.pages)
    starts = (sizes.cumsum() - sizes)[visits.pages]
    first, last = visits.tokens[visits.starts], np.maximum.reduceat(visits.tokens, visits.starts)
    columns: Columns = {
        "page_size": np.log(sizes[visits.pages] / np.median(sizes[sizes > 0])).clip(-2, 1),
        "book_page_size": np.full(len(first), np.log(np.median(sizes[sizes > 0]))).clip(5.5, 6.5),
        "first_on_page": (first - starts) / sizes[visits.pages],
        "last_on_page": (last - starts) / sizes[visits.pages],
    }
    for name, flags in {
        "questions": text.is_any("?"),
        "numbers": text.tagged.has_tag("CD"),
        "titles": text.in_title,
        "names": text.proper,
        "emphasis": text.emphasised,
    }.items():
        share = np.bincount(text.pages, flags) / (sizes + 20)
        columns[f"page_{name}"] = np.log1p(share / (share.mean() + 1e-4))[visits.pages]
    line = np.sort(text.stem_ids * 2 * text.size + np.arange(text.size))
    rows = visits.candidates[visits.phrases]
    for end, tokens in (("first", described.first), ("last", described.last)):
        here = text.stem_ids[tokens[rows]] * 2 * text.size + first
        at = np.searchsorted(line, here)
        for name, reach in (("before", -200), ("soon", 80), ("after", 400)):
            uses = np.searchsorted(line, here + np.clip(reach, -text.size, text.size)) - at
            columns[f"{end}_word_{name}"] = np.log1p(np.abs(uses))
    meanings = unit(text.meaning_by(text.pages))
    nearness = np.einsum("ij,ij->i", described.vectors[rows], meanings[visits.pages])
    columns["nearness"] = nearness
    columns["nearness_of_best"] = nearness - visits.of_phrase(np.maximum, nearness)
    return columns


def _section(visits: Visits) -> Columns:
    """Whether the title over the mentions has the phrase's words."""
    described, found = visits.described, visits.described.found
    text = found.text
    since = visits.tokens - text.title_ends[visits.tokens]
    columns: Columns = {"since_title": np.log1p(np.minimum.reduceat(since, visits.starts))}
    owners = found.owners[visits.mentions]
    for kind, flags in (("title", text.in_title), ("heading", text.in_heading)):
        titles = np.maximum.accumulate(np.where(flags, text.tagged.passage_ids, 0)) * text.size
        titled = (titles + text.stem_ids)[flags]
        for end, tokens in (("first", described.first), ("last", described.last)):
            has = np.isin(titles[visits.tokens] + text.stem_ids[tokens[owners]], titled)
            columns[f"{end}_word_in_{kind}"] = np.maximum.reduceat(has, visits.starts)
    return columns


def _rivals(visits: Visits, chances: Floats) -> Columns:
    """How the phrase stands among the others on its page."""
    found, counts = visits.described.found, np.bincount(visits.ids)
    claim = chances[visits.phrases] * counts / visits.of_phrase(np.add, counts) ** 0.7
    on_page = np.bincount(visits.pages, claim)
    order = np.lexsort((-claim, visits.pages))
    place = np.empty(len(order))
    place[order] = np.arange(len(order)) - np.searchsorted(visits.pages[order], visits.pages[order])
    own, lasts = chances[visits.owners], found.lasts[visits.mentions]
    inside = np.zeros(found.text.size, np.float32)
    for ends in (visits.tokens, lasts):
        np.maximum.at(inside, ends, own * (lasts > visits.tokens))
    overlapped = np.maximum(inside[visits.tokens], inside[lasts])
    overlapped[overlapped == own] = 0
    return {
        "claim": np.log(claim + 1e-4),
        "rivals": np.log((on_page[visits.pages] - claim) / on_page.mean() + 0.1),
        "place_on_page": np.log1p(place),
        "overlapped": np.add.reduceat(overlapped, visits.starts) / counts,
        "least_overlapped": np.minimum.reduceat(overlapped, visits.starts),
    }
