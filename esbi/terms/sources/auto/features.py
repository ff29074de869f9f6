"""The numbers that describe each candidate heading."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto import lexicon, variants
from esbi.terms.sources.auto.candidates import MAX_TOKENS, Candidates
from esbi.terms.sources.auto.cues import strong_cues, weak_cues
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.text import shifted

Columns = dict[str, np.ndarray]

_SUFFIXES = {
    "process": re.compile(r"(?:[ts]ion|ment|sis|ance|ence)s?$"),
    "quality": re.compile(r"(?:ity|ness|ism|ogy|cy|ship)$"),
    "ing": re.compile(r"ings?$"),
    "agent": re.compile(r"(?:er|or|ist)s?$"),
    "latin": re.compile(r"(?:us|um|ae|ia|a)$"),
}
_SHAPES = {
    "acronym": re.compile(r"^[A-Z][A-Z\d/]+s?$"),
    "camel": re.compile(r"[a-z][A-Z]"),
    "code": re.compile(r"\w[_.]\w"),
    "digit": re.compile(r"\d"),
    "hyphen": re.compile("-"),
}
# WordNet's lexicographer files, in groups.
_CATEGORIES = {
    "act": (4, 11, 22),
    "living": (5, 20),
    "artifact": (6,),
    "attribute": (7, 24, 26),
    "body": (8,),
    "thought": (9, 16),
    "message": (10,),
    "feeling": (12,),
    "matter": (13, 17, 19, 25, 27),
    "group": (14,),
    "place": (lexicon.PLACE,),
    "person": (lexicon.PERSON,),
    "measure": (21, 23, 28),
}
_AT_FIRST_MENTION = """free only_emphasis indefinite defining_sentence in_title named closes subject
    complement opens_passage""".split()
_WINDOWS = (100, 500, 2500)


@dataclass
class Described:
    """Candidates, with what several groups of features need."""

    found: Candidates

    @cached_property
    def cues(self) -> dict[str, Bools]:
        return strong_cues(self.found)

    @cached_property
    def weak_cues(self) -> Columns:
        return weak_cues(self.found)

    @cached_property
    def typical(self) -> Ints:
        """For each candidate, a mention in the wording that best stands for it."""
        found, text, cues = self.found, self.found.text, self.cues
        nominal = text.tagged.has_tag("NN", "NNS", "NNP", "NNPS")[found.lasts]
        marked = cues["only_emphasis"] | cues["named"] | cues["whole_title"]
        weight = 0.02 + nominal * (0.4 + cues["free"]) + marked * (0.5 + 2.5 * nominal)
        wording = found.owners
        for step in range(MAX_TOKENS):
            at = np.minimum(found.firsts + step, found.lasts)
            wording = wording * 1_000_003 + text.word_ids[at]
        wordings = np.unique(wording, return_inverse=True)[1]
        merit = np.bincount(wordings, weight)[wordings] + 0.002 * text.shows_case[found.firsts]
        # Among mentions in one wording, one with the phrase's usual capitals.
        capitals, shown = found.over_tokens(text.capital), text.shows_case[found.firsts]
        usual = found.total(capitals * shown) / found.total(shown).clip(min=1)
        merit -= 0.001 * np.abs(capitals - usual[found.owners] + 0.01) / MAX_TOKENS
        return np.lexsort((-merit, found.owners))[found.starts]

    @cached_property
    def first(self) -> Ints:
        """The first token of the typical mention."""
        return self.found.firsts[self.typical]

    @cached_property
    def last(self) -> Ints:
        return self.found.lasts[self.typical]

    @cached_property
    def grid(self) -> tuple[Ints, Bools]:
        """The typical mention's tokens as a row, and which of them are content words."""
        tokens = self.first[:, None] + np.arange(MAX_TOKENS)
        inside = tokens <= self.last[:, None]
        tokens = np.minimum(tokens, self.last[:, None])
        return tokens, inside & self.found.text.content[tokens]

    @cached_property
    def vectors(self) -> Floats:
        text, (tokens, content) = self.found.text, self.grid
        total = np.zeros((len(tokens), text.meanings[0].shape[1]), np.float32)
        for step in range(MAX_TOKENS):
            rows = np.flatnonzero(content[:, step])
            total[rows] += text.meanings[0][text.word_ids[tokens[rows, step]]]
        return lexicon.unit(total)

    @cached_property
    def nesting(self) -> dict[str, Ints]:
        """The candidates that each one's typical mention holds, or -1."""
        found, text = self.found, self.found.text
        front, back = text.codes[self.first], text.codes[self.last]
        parts = {
            "last_word": back,
            "first_word": front,
            "tail": found.codes - front,
            "stub": found.codes - back,
        }
        phrase = self.last > self.first
        return {name: np.where(phrase, found.find(codes), -1) for name, codes in parts.items()}


def heading_features(described: Described) -> Columns:
    found = described.found
    columns: Columns = {}
    for name, flags in described.cues.items():
        total = found.total(flags)
        columns[name] = np.log1p(total)
        columns[f"{name}_share"] = total / found.counts
    for name in _AT_FIRST_MENTION:
        columns[f"{name}_first"] = described.cues[name][found.starts]
    columns |= {name: found.mean(values) for name, values in described.weak_cues.items()}
    for group in (_spread, _spelling, _senses, _nesting, _meaning, _people, _debut, _aliases):
        columns |= group(described)
    columns["ever_only_emphasis"] = columns["only_emphasis"] > 0
    trust = _trust_in_emphasis(described)
    return columns | {name: trust * columns[name] for name in columns if "emphasis" in name}


def _spread(described: Described) -> Columns:
    """A topic is discussed in bursts; a word of the author's style is spread evenly."""
    found, text = described.found, described.found.text
    counts, positions = found.counts, found.firsts
    opens = np.diff(found.owners, prepend=-1) != 0
    columns: Columns = {
        "count": np.log(counts),
        "rate": np.log(counts / text.size),
        "once": counts == 1,
        "first_place": positions[found.starts] / text.size,
        "last_place": found.highest(positions) / text.size,
        "reach": np.log1p(found.highest(positions) - positions[found.starts]),
    }
    line = found.owners * 2 * (text.size + max(_WINDOWS)) + positions
    for window in _WINDOWS:
        bursts = found.total(opens | (np.diff(positions, prepend=0) > window))
        by_chance = 1 + (counts - 1) * np.exp(-counts * window / text.size)
        ahead = np.searchsorted(line, line + window) - np.arange(len(line))
        columns[f"bursts_{window}"] = np.log(bursts)
        columns[f"burstiness_{window}"] = np.log(by_chance / bursts)
        columns[f"peak_{window}"] = np.log(found.highest(ahead))
        columns[f"peak_excess_{window}"] = np.log(
            found.highest(ahead) / (1 + counts * window / text.size)
        )
        columns[f"opening_{window}"] = np.log(ahead[found.starts])
    passages = text.tagged.passage_ids[positions]
    columns["passages"] = np.log(found.total(opens | (np.diff(passages, prepend=0) != 0)))
    for side, neighbours in (
        ("left", shifted(text.word_ids, -1)[positions]),
        ("right", shifted(text.word_ids, 1)[found.lasts]),
    ):
        pairs, uses = np.unique(found.owners * text.size + neighbours, return_counts=True)
        columns[f"variety_{side}"] = np.bincount(pairs // text.size) / counts
        columns[f"habit_{side}"] = np.bincount(pairs // text.size, uses * (uses - 1)) / counts**2
    return columns


def _spelling(described: Described) -> Columns:
    found, text = described.found, described.found.text
    tokens, content = described.grid
    first, last = described.first, described.last
    size = content.sum(axis=1).clip(min=1)
    rarity = text.rarity[tokens]
    stem_counts = np.bincount(text.stem_ids)[text.stem_ids]
    keyness = text.rarity + np.log10(text.word_counts[text.word_ids] / text.size)
    mean_rarity = (rarity * content).sum(axis=1) / size
    columns: Columns = {
        "single": first == last,
        "pair": size == 2,
        "words": size,
        "letters": np.log(text.tagged.ends[last] - text.tagged.starts[first]),
        "rarity": mean_rarity,
        "rarest": rarity.max(axis=1),
        "commonest": np.where(content, rarity, 9).min(axis=1),
        "weighted_count": np.log1p(found.counts) * (mean_rarity - 3),
        "keyness": (keyness[tokens] * content).sum(axis=1) / size,
        "pieces": np.log1p((text.meanings[1][text.word_ids[tokens]] * content).sum(axis=1) / size),
    }
    capitalised = text.share_by_word(text.capital, text.shows_case)
    nominal = text.share_by_word(text.tagged.has_tag("NN", "NNS", "NNP", "NNPS"))
    for end, at in (("first", first), ("last", last)):
        columns[f"{end}_rarity"] = text.rarity[at]
        columns[f"{end}_keyness"] = keyness[at]
        columns[f"{end}_count"] = np.log(stem_counts[at])
        columns[f"{end}_loyalty"] = np.log(found.counts / stem_counts[at])
        columns[f"{end}_capitalised"] = capitalised[at]
        columns[f"{end}_nominal"] = nominal[at]
    columns["form_share"] = text.word_counts[text.word_ids[last]] / stem_counts[last]
    columns["vague_first"], columns["vague_last"] = text.vague[first], text.vague[last]
    for name, suffix in _SUFFIXES.items():
        columns[f"suffix_{name}"] = text.spelled(suffix.search)[last]
    for name, shape in _SHAPES.items():
        columns[f"shape_{name}"] = text.spelled(shape.search)[tokens].max(axis=1)
    return columns


def _senses(described: Described) -> Columns:
    text, first, last = described.found.text, described.first, described.last
    by_word = text.senses
    whole = by_word[text.word_ids[last]]
    phrases = np.flatnonzero(last > first)
    spans = zip(first[phrases].tolist(), (last[phrases] + 1).tolist(), strict=True)
    whole[phrases] = lexicon.senses(text.tagged.text(*span) for span in spans)
    # Counts of senses and uses are left out: the network learnt to know single words by them.
    columns: Columns = {}
    for part, table in (
        ("whole", whole),
        ("first", by_word[text.word_ids[first]]),
        ("last", by_word[text.word_ids[last]]),
    ):
        values = lexicon.by_column(table)
        category = values["category"]
        for name in ("capitalised", "given_name", "surname"):
            columns[f"{part}_listed_{name}"] = np.log1p(values[name], dtype=np.float32)
        for name, files in _CATEGORIES.items():
            if part == "last" or name in ("place", "person"):
                columns[f"{part}_is_{name}"] = np.isin(category, files)
    columns["dictionary_phrase"] = np.logical_and(last > first, whole.any(axis=1))
    return columns


def _nesting(described: Described) -> Columns:
    found = described.found
    columns: Columns = {}
    for name, parts in described.nesting.items():
        rows = np.flatnonzero(parts >= 0)
        largest = np.zeros(len(found))
        np.maximum.at(largest, parts[rows], found.counts[rows].astype(float))
        repeated = found.counts[rows] > 1
        columns[f"as_{name}"] = np.log1p(np.bincount(parts[rows], repeated, len(found)))
        columns[f"absorbed_as_{name}"] = np.minimum(largest / found.counts, 1)
        share = np.minimum(found.counts / found.counts[parts], 1)
        columns[f"share_of_{name}"] = np.where(parts >= 0, share, 0)
    return columns


def _meaning(described: Described) -> Columns:
    """How near the phrase is, in meaning, to the book's subject and to its own surroundings."""
    found, text, vectors = described.found, described.found.text, described.vectors
    by_word = text.meanings[0]
    totals = np.bincount(text.word_ids, text.topical_weight, len(by_word))
    subject = lexicon.unit(totals @ by_word)
    breadth = lexicon.unit(np.sqrt(totals) @ by_word)
    stretches = lexicon.unit(text.meaning_by(np.arange(text.size) // 300))
    nearness = np.einsum("ij,ij->i", vectors[found.owners], stretches[found.firsts // 300])
    return {
        "subject": vectors @ subject,
        "breadth": vectors @ breadth,
        "last_subject": (by_word @ subject)[text.word_ids[described.last]],
        "first_subject": (by_word @ subject)[text.word_ids[described.first]],
        "surroundings": found.mean(nearness),
        "best_surroundings": found.highest(nearness),
    }


def _people(described: Described) -> Columns:
    found = described.found
    table = np.zeros((len(found), 4), np.float32)
    for row, person in found.persons.items():
        spelled_out = any(len(name.rstrip(".")) > 1 and "." not in name for name in person.given)
        table[row] = 1, spelled_out, bool(person.given) and not spelled_out, bool(person.title)
    return dict(zip(("person", "given_name", "initials", "titled"), table.T, strict=True))


def _debut(described: Described) -> Columns:
    """How a phrase comes on: with new words, beside a title, and taken up at once or not."""
    found, text = described.found, described.found.text
    debut = found.firsts[found.starts]
    firsts = np.unique(text.stem_ids, return_index=True)[1][text.stem_ids]
    tokens, content = described.grid
    newest = np.where(content, firsts[tokens], 0).max(axis=1)
    since_title = np.log1p(found.firsts - text.title_ends[found.firsts])
    titled = np.bincount(text.stem_ids, text.in_title)[text.stem_ids] > 0
    unread = np.bincount(text.stem_ids, ~text.readable) / np.bincount(text.stem_ids)
    line = np.sort(text.stem_ids * 2 * text.size + np.arange(text.size))
    columns: Columns = {
        "word_age": np.log1p((debut - newest).clip(min=0)),
        "debut_since_title": since_title[found.starts],
        "nearest_title": -found.highest(-since_title),
        "words_in_titles": (titled[tokens] & content).sum(axis=1) / content.sum(axis=1).clip(min=1),
        "in_code": unread[text.stem_ids[described.last]],
    }
    for end, at in (("first", found.firsts), ("last", found.lasts)):
        here = text.stem_ids[at] * 2 * text.size + at
        echoes = np.searchsorted(line, here + min(150, text.size)) - np.searchsorted(line, here)
        columns[f"{end}_echo"] = np.log(found.highest(echoes))
        columns[f"{end}_debut_echo"] = np.log(echoes[found.starts])
    return columns


def _trust_in_emphasis(described: Described) -> float:
    """Some authors italicise a term as they define it; others whatever they would stress."""
    found, cues = described.found, described.cues
    early = np.arange(len(found.owners)) - found.starts[found.owners] < 2
    common = cues["only_emphasis"] & ~cues["proper"]
    defining = common & early & cues["named_emphasis"] & found.free_right
    return float(np.interp(defining.sum() / (common.sum() + 20), (0.18, 0.35), (0.15, 1)))


def _aliases(described: Described) -> Columns:
    found = described.found
    table = np.zeros((len(found), 4), np.float32)
    for short, long in variants.acronyms(found).items():
        table[short, 0] = table[long, 1] = 1
        table[[short, long], 2] = np.log1p(found.counts[[long, short]])
    for pair in variants.synonyms(found):
        table[list(pair), 3] = 1
    return dict(zip(("acronym", "long_form", "alias_count", "synonym"), table.T, strict=True))
