"""The default method: boosted trees weigh the evidence of cues, names, topics and the hierarchy.

The trees learn from evidence gathered by cross-validation, so that it is as unreliable as it will
be on new texts. Cross-validation also sets the threshold, and decides whether the trees beat a
fixed rule, which on a few documents they do not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack
from threadpoolctl import threadpool_limits

from esbi.coding.arrays import Array, binary, cell_numbers, group_max, holds, members, ones_at
from esbi.coding.evidence import Candidates, Evidence
from esbi.coding.names import Names, names_of
from esbi.coding.scheme import Scheme
from esbi.coding.tokens import Kind, Tokens, kinds
from esbi.core.progress import Progress
from esbi.core.trees import Trees
from esbi.vocabulary import Concept

_FOLDS = 8
_TREE_FOLDS = 3
_ENOUGH_HELD_OUT = 2000
_FEWEST_TO_TUNE = 50
_UNTUNED_THRESHOLD = 0.2
_TEXTS_AT_ONCE = 500


@dataclass(frozen=True)
class Boosted:
    names: Names
    evidence: Evidence
    trees: Trees | None
    threshold: float
    expected_f: float | None
    """Micro F in cross-validation; None if there was too little to measure."""

    @classmethod
    def learn(
        cls,
        texts: Sequence[str],
        given: csr_array,
        scheme: Scheme,
        concepts: Sequence[Concept],
        progress: Progress,
    ) -> "Boosted":
        progress("Reading the texts", 0)
        name_tokens, code_of_name = names_of(concepts)
        names, name_cues = Names.of(name_tokens, code_of_name), name_tokens.cues()
        keys, counts = _usable_cues(texts, name_cues.keys)
        # A code's own names speak for it, and so do those of the codes in use below it.
        own = members(code_of_name, len(concepts)) @ name_cues.over(keys)

        def evidence_of(documents: Array) -> Evidence:
            used = np.flatnonzero(given[documents].sum(axis=0))
            in_names = binary(own + scheme.lineage[used].T @ own[used])
            return Evidence.learn(keys, counts[documents], given[documents], in_names, scheme)

        parts, held_out = [], np.zeros(len(texts), bool)
        for held, rest in _folds(len(texts)):
            progress("Cross-validating", held_out.mean())
            part = evidence_of(rest).candidates([texts[at] for at in held], names, scheme)
            parts.append(part._replace(document=held[part.document]))
            held_out[held] = True
        progress("Weighing the evidence", 0)
        gold = scheme.closed(given)
        wanted = int(gold[np.flatnonzero(held_out)].sum(axis=0)[scheme.predicted].sum())
        candidates = Candidates(*map(np.concatenate, zip(*parts, strict=True)))
        tuned = _tune(candidates, gold, wanted, scheme)
        progress("Learning from all documents", 0)
        return cls(names, evidence_of(np.arange(len(texts))), *tuned)

    def predict(self, texts: Sequence[str], scheme: Scheme) -> csr_array:
        found = self.evidence.candidates(texts, self.names, scheme)
        scores = self.trees.probability(found.features) if self.trees else found.rule
        chosen = scores >= self.threshold
        return ones_at(found.document[chosen], found.code[chosen], (len(texts), len(scheme.codes)))


def _usable_cues(texts: Sequence[str], in_names: Array) -> tuple[Array, csr_array]:
    """The keys and counts of all words, and of the other cues that recur or are in a name."""
    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    bags = [Tokens.of(texts[start : start + _TEXTS_AT_ONCE]).cues() for start in starts]
    sightings = np.concatenate([bag.keys[bag.counts.indices] for bag in bags])
    keys, documents = np.unique(sightings, return_counts=True)
    keys = keys[(documents > 1) | (kinds(keys) == Kind.WORD) | np.isin(keys, in_names)]
    return keys, vstack([bag.over(keys) for bag in bags], format="csr")


def _folds(documents: int) -> Iterator[tuple[Array, Array]]:
    """Documents to hold out, and the rest. Of a large set only the first folds are needed."""
    order = np.random.default_rng(0).permutation(documents)
    done = 0
    for held in np.array_split(order, min(_FOLDS, documents)):
        if done < _ENOUGH_HELD_OUT:
            yield held, np.setdiff1d(order, held)
        done += len(held)


def _tune(
    found: Candidates, gold: csr_array, wanted: int, scheme: Scheme
) -> tuple[Trees | None, float, float | None]:
    """The trees if they help, the best threshold, and the F that it gave."""
    right = holds(gold, found.document, found.code)
    if len(np.unique(found.document[right])) < _FEWEST_TO_TUNE:
        return None, _UNTUNED_THRESHOLD, None
    by_rule = _best_threshold(_raised(found.rule, found, scheme), right, wanted)
    fold = found.document % _TREE_FOLDS
    if any(len(np.unique(right[fold != number])) < 2 for number in range(_TREE_FOLDS)):
        return None, *by_rule
    scores = np.zeros(len(right))
    for held in (fold == number for number in range(_TREE_FOLDS)):
        scores[held] = _grow(found.features[~held], right[~held]).probability(found.features[held])
    by_trees = _best_threshold(_raised(scores, found, scheme), right, wanted)
    if by_trees[1] <= by_rule[1]:
        return None, *by_rule
    return _grow(found.features, right), *by_trees


def _grow(features: Array, right: Array) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(
        max_iter=120,
        learning_rate=0.08,
        max_leaf_nodes=16,
        min_samples_leaf=40,
        l2_regularization=5,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )
    # Trees this small gain little from threads, and on a busy machine lose a great deal.
    with threadpool_limits(1):
        return Trees.from_sklearn(model.fit(features, right))


def _raised(scores: Array, found: Candidates, scheme: Scheme) -> Array:
    """Each score raised to that of its best descendant, which would bring the code along."""
    cells = cell_numbers(found.document, found.code, len(scheme.codes))
    order = np.argsort(cells)
    lower, upper = scheme.lineage[found.code].tocoo().coords
    above = cell_numbers(found.document[lower], upper, len(scheme.codes))
    return group_max(order[np.searchsorted(cells[order], above)], scores[lower], len(scores))


def _best_threshold(scores: Array, right: Array, wanted: int) -> tuple[float, float]:
    """The threshold with the best micro F, the middle one if several tie, and that F."""
    thresholds = np.linspace(0.05, 0.95, 46)
    chosen = scores >= thresholds[:, None]
    f = 2 * (chosen & right).sum(axis=1) / (wanted + chosen.sum(axis=1))
    best = np.flatnonzero(f == f.max())
    return float(thresholds[best[(len(best) - 1) // 2]]), float(f.max())
