"""The default method's first stage: the codes worth considering, and what speaks for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from esbi.coding.arrays import Array, binary, cell_numbers, find, group_max, holds, ones_at
from esbi.coding.cues import Links
from esbi.coding.names import Names
from esbi.coding.negation import denied
from esbi.coding.scheme import Scheme
from esbi.coding.tokens import Kind, Tokens, kinds
from esbi.coding.topics import Topics

_LEAST_CUE_STRENGTH = 0.04
_LEAST_NAME_SHARE = 0.7
_LEAST_TOPIC_SCORE = 0.15
_NEGLIGIBLE_TOPIC_SCORE = 0.05
_COMPARED_WITH_RELATIVES = ("cues", "precision", "topic", "name share", "name fit")


class Candidates(NamedTuple):
    """A row for each pair of a document and a code. A candidate's ancestors are candidates."""

    document: Array
    code: Array
    features: Array
    rule: Array
    """A rough probability that takes no training beyond the first stage."""


@dataclass(frozen=True)
class Evidence:
    keys: Array
    links: Links
    topics: Topics
    examples: Array
    """How many training documents have each code, or one below it."""
    direct: Array
    """How many were given the code itself."""

    @classmethod
    def learn(
        cls, keys: Array, counts: csr_array, given: csr_array, names: csr_array, scheme: Scheme
    ) -> "Evidence":
        marked = scheme.closed(given)
        examples = marked.sum(axis=0)
        topical = np.flatnonzero(scheme.predicted & (examples > 0))
        topics = Topics.learn(counts, kinds(keys) <= Kind.PART, marked, topical)
        links = Links.learn(binary(counts), marked, names)
        return cls(keys, links, topics, examples, given.sum(axis=0))

    def candidates(self, texts: Sequence[str], names: Names, scheme: Scheme) -> Candidates:
        tokens, width = Tokens.of(texts), len(scheme.codes)
        counts = tokens.cues().over(self.keys)
        affirmed = counts - Tokens.of(list(map(denied, texts))).cues().over(self.keys)
        fired_in, link, times = self.links.fired(counts)
        fired = cell_numbers(fired_in, self.links.code[link], width)
        named_in, named_code, share, weight = names.matches(tokens)
        mentioned = cell_numbers(named_in, named_code, width)
        scores = self.topics.scores(counts)
        topical_in, column = np.nonzero(scores > _NEGLIGIBLE_TOPIC_SCORE)
        topical = cell_numbers(topical_in, self.topics.codes[column], width)
        score = scores[topical_in, column]

        cued, which = np.unique(fired, return_inverse=True)
        strong = cued[np.bincount(which, self.links.strength[link]) > _LEAST_CUE_STRENGTH]
        seeds = np.concatenate(
            [strong, mentioned[share > _LEAST_NAME_SHARE], topical[score > _LEAST_TOPIC_SCORE]]
        )
        marked = scheme.closed(ones_at(*np.divmod(seeds, width), (len(texts), width))).tocoo()
        cells = np.sort(cell_numbers(marked.row, marked.col, width))
        document, code = np.divmod(cells, width)

        found, row = find(cells, fired)
        is_affirmed = holds(affirmed, fired_in[found], self.links.cue[link[found]])
        features = self._from_cues(row, link[found], times[found], is_affirmed, len(cells))
        found, row = find(cells, mentioned)
        features |= _from_names(row, share[found], weight[found], len(cells))
        found, row = find(cells, topical)
        features["topic"] = group_max(row, score[found], len(cells))
        # Exact counts would let the trees recognise a code and the fold that it was held out of.
        features["examples"] = np.floor(1.5 * np.log2(1 + self.examples[code]))
        features["direct"] = np.round(self.direct[code] / (1 + self.examples[code]), 1)
        features["depth"] = scheme.depths[code]
        features["length"] = np.floor(2 * np.log2(1 + counts.sum(axis=1)))[document]
        features |= _from_relatives(features, cells, scheme)

        doubt = np.exp(-features["cues"]) * (1 - 0.5 * features["topic"].clip(0, 1))
        rule = 1 - doubt * (1 - 0.6 * features["name share"] ** 4)
        keep = scheme.predicted[code]
        table = np.column_stack([values[keep].astype(np.float32) for values in features.values()])
        return Candidates(document[keep], code[keep], table, rule[keep])

    def _from_cues(
        self, row: Array, link: Array, times: Array, is_affirmed: Array, rows: int
    ) -> dict[str, Array]:
        links = self.links
        strength, precision = links.strength[link], links.precision[link]
        recall, frequency, in_name = links.recall[link], links.frequency[link], links.in_name[link]
        best = np.flatnonzero(strength == group_max(row, strength, rows)[row])
        sums = {
            "cues": strength,
            "affirmed cues": strength * is_affirmed,
            "denied cues": strength * ~is_affirmed,
            "repeated cues": strength * times,
            "cases explained": strength * (frequency + 1) / (1 + self.examples[links.code[link]]),
            "named cues": strength * in_name,
            "cue count": np.ones(len(row)),
        }
        peaks = {
            "strength": strength,
            "precision": precision,
            "sure precision": precision * (frequency + 1) / (frequency + 4),
            "named precision": precision * in_name,
            "agreement": precision * recall,
        }
        credited = precision * (strength > 0.01)
        kind_of_cue = kinds(self.keys[links.cue[link]])
        peaks |= {kind.name: credited * (kind_of_cue == kind) for kind in Kind}
        of_best = {"best precision": precision, "best frequency": frequency, "best recall": recall}
        return (
            {name: np.bincount(row, values, rows) for name, values in sums.items()}
            | {name: group_max(row, values, rows) for name, values in peaks.items()}
            | {name: group_max(row[best], values[best], rows) for name, values in of_best.items()}
        )


def _from_names(row: Array, share: Array, weight: Array, rows: int) -> dict[str, Array]:
    return {
        "name share": group_max(row, share, rows),
        "name weight": group_max(row, weight, rows),
        "name fit": group_max(row, weight * share**2, rows),
        "name count": np.bincount(row[share > _LEAST_NAME_SHARE], minlength=rows),
    }


def _from_relatives(features: dict[str, Array], cells: Array, scheme: Scheme) -> dict[str, Array]:
    """The best evidence below a code, that of its parent, and how it fares among its siblings."""
    document, code = np.divmod(cells, len(scheme.codes))

    def related(relation: csr_array) -> tuple[Array, Array]:
        lower, upper = relation[code].tocoo().coords
        above = cell_numbers(document[lower], upper, len(scheme.codes))
        return lower, np.searchsorted(cells, above)

    (child, parent), (descendant, ancestor) = related(scheme.parents), related(scheme.lineage)
    relatives = {}
    for name in _COMPARED_WITH_RELATIVES:
        own = features[name]
        branch = group_max(ancestor, own[descendant], len(cells))
        below = group_max(parent, branch[child], len(cells))
        relatives[f"{name} below"] = below
        relatives[f"{name} above"] = group_max(child, own[parent], len(cells))
        relatives[f"{name} lead"] = branch - group_max(child, below[parent], len(cells))
    return relatives
