"""Score the shipped wording model on the books in `labels/held-out`, whose authors it never met.

python -m experiments.natural_order.evaluate DATA_FOLDER CACHE_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from esbi.terms.sources.human.natural_order.rewriter import SURE_ENOUGH, Rewriter
from experiments.natural_order import books
from experiments.natural_order.labels import FOLDER, is_right, read_labels


def _row(name: str, outcomes: np.ndarray) -> str:
    right, offered, sure = outcomes.T
    shares = (
        right.mean(),
        offered.mean(),
        1 - sure.mean(),
        (sure & ~right).sum() / max(sure.sum(), 1),
    )
    return f"| {name} | {len(outcomes)} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    options = parser.parse_args()
    print("| Book | Entries | Right | Right or on offer | Flagged | Wrong among the unflagged |")
    print("|---|--:|--:|--:|--:|--:|")
    tables = []
    for file in sorted((FOLDER / "held-out").glob("*.tsv")):
        tagged = books.load(options.data, file.stem, options.cache)
        labels = read_labels(file, tagged.book.index)
        rewriter = Rewriter(tagged, tagged.book.index, [e.cited for e in books.entries(tagged)])
        outcomes = []
        for row, (choices, confidence, _) in zip(labels, rewriter.rewrite([*labels]), strict=True):
            right = [is_right(choice.text, choice.head, labels[row]) for choice in choices]
            outcomes.append((right[0], any(right), confidence >= SURE_ENOUGH))
        tables.append(np.array(outcomes, bool).reshape(-1, 3))
        print(_row(file.stem, tables[-1]), flush=True)
    print(_row("All", np.vstack(tables)))


if __name__ == "__main__":
    main()
