"""Train the indexer's model, and write it to resources/auto/model.npz.

python -m experiments.auto.train DATA_FOLDER CACHE_FOLDER
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from esbi.core.files import resource
from esbi.terms.sources.auto.locators import Visits, page_features
from esbi.terms.sources.auto.model import Model, Network, as_rows
from experiments.auto.books import Example, load_examples
from experiments.auto.networks import fit_network

NOT_SHIPPED = {
    "Downey": "Think Stats is for non-commercial use only",
    "Woodworth": "the Woodworth study sets AUTO against this book's index",
}
HEADING_ODDS = 4
PAGE_ODDS = 3


def fit(examples: Sequence[Example]) -> Model:
    return Model(fit_headings(examples), fit_pages(examples))


def _balanced(targets: np.ndarray, odds: float) -> np.ndarray:
    """Weights by which, in every book, what its indexer left outweighs what they took by the same
    odds. How much an index holds must not be learnt from what its book is like."""
    return np.where(targets > 0, 1 / targets.sum(), odds / (targets == 0).sum())


def fit_headings(examples: Sequence[Example]) -> Network:
    """Authors count alike, and so do plain text and the richer formats."""
    forms = Counter((example.title.author, example.plain) for example in examples)
    weights = [
        _balanced(e.targets, HEADING_ODDS) / forms[e.title.author, e.plain] for e in examples
    ]
    rows, targets = np.vstack([e.features for e in examples]), [e.targets for e in examples]
    return fit_network(rows, np.concatenate(targets), np.concatenate(weights), members=6)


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
        weights.append(_balanced(targets[-1], PAGE_ODDS))
    pool = np.vstack(rows), np.concatenate(targets), np.concatenate(weights)
    return fit_network(*pool, members=2, hidden=32, dropout=0.1, decay=0.5)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    books = load_examples(Path(sys.argv[1]), Path(sys.argv[2]))
    model = fit([example for example in books if example.title.author not in NOT_SHIPPED])
    model.save(resource("auto", "model.npz"))
