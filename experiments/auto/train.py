"""Train the indexer's model, and write it to resources/auto/model.npz.

python -m experiments.auto.train DATA_FOLDER CACHE_FOLDER
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from esbi.core.files import resource
from esbi.core.trees import Trees
from esbi.terms.auto.lexicon import Floats
from esbi.terms.auto.locators import Visits, page_features
from esbi.terms.auto.model import Model, Network, Ranker, as_rows
from esbi.terms.auto.ranking import second_look
from experiments.auto.books import Example, load_examples
from experiments.auto.networks import fit_network

NOT_SHIPPED = {
    "Downey": "Think Stats is for non-commercial use only",
    "Woodworth": "the Woodworth study sets AUTO against this book's index",
}
TREE_ROWS = 60_000


def fit(examples: Sequence[Example]) -> Model:
    return Model(fit_ranker(examples), fit_pages(examples))


def fit_ranker(examples: Sequence[Example]) -> Ranker:
    owns, targets = [e.own for e in examples], [e.targets for e in examples]
    first = fit_network(*_pooled(examples, owns, targets, 4), members=2)
    looks = [second_look(e.described, e.own, first) for e in examples]
    shortlisted = [e.targets[rows] for e, (_, rows, _) in zip(examples, looks, strict=True)]
    pool = _pooled(examples, [features for _, _, features in looks], shortlisted, 3)
    return Ranker(first, fit_network(*pool, members=2, decay=2), _fit_trees(*pool))


def _pooled(
    examples: Sequence[Example], rows: list[Floats], targets: list[Floats], odds: float
) -> tuple[Floats, Floats, np.ndarray]:
    """Weighted so that authors count alike, and in each book the rest outweigh the headings
    by the same `odds`: how long an index is must not be learnt from what its book is like."""
    forms = Counter(example.title.author for example in examples)
    weights = [
        np.where(target > 0, 1 / target.sum(), odds / (target == 0).sum()) / forms[e.title.author]
        for e, target in zip(examples, targets, strict=True)
    ]
    return np.vstack(rows), np.concatenate(targets), np.concatenate(weights)


def _fit_trees(rows: Floats, targets: Floats, weights: np.ndarray) -> Trees:
    """On a sample drawn by weight, which scikit-learn fits far faster than weighted rows."""
    drawn = np.searchsorted(weights.cumsum() / weights.sum(), np.arange(TREE_ROWS) / TREE_ROWS)
    labels = np.random.default_rng(0).random(TREE_ROWS) < targets[drawn]
    trees = HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.05,
        max_leaf_nodes=12,
        min_samples_leaf=40,
        max_features=0.1,
        l2_regularization=10,
        max_bins=32,
        early_stopping=False,
        random_state=0,
    )
    return Trees.from_sklearn(trees.fit(rows[drawn], labels))


def fit_pages(examples: Sequence[Example]) -> Network:
    rows, targets, weights = [], [], []
    for example in examples:
        shared = {row: key for row, key in example.keys.items() if key in example.cited}
        if not shared:
            continue
        visits = Visits.of(example.described, [[row] for row in shared])
        cited = [example.cited[key] for key in shared.values()]
        pairs = zip(visits.headings.tolist(), visits.pages.tolist(), strict=True)
        targets.append(np.array([page in cited[at] for at, page in pairs], np.float32))
        rows.append(as_rows(page_features(visits)))
        weights.append(np.full(len(targets[-1]), 1 / targets[-1].sum()))
    pool = np.vstack(rows), np.concatenate(targets), np.concatenate(weights)
    return fit_network(*pool, members=2, hidden=32, dropout=0.1, decay=0.5)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    books = load_examples(Path(sys.argv[1]), Path(sys.argv[2]))
    model = fit([example for example in books if example.title.author not in NOT_SHIPPED])
    model.save(resource("auto", "model.npz"))
