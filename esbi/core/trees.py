"""Boosted trees as plain arrays: trained by scikit-learn, stored and applied without it.

No tree is walked. Each split that sends a row to the right rules out the leaves on its left, and
the row's leaf is the leftmost that remains (QuickScorer, Lucchese et al. 2015). With the leaves
as bits, one look-up per feature does that for every tree at once.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from esbi.core.errors import EsbiError

MAX_LEAVES = 64
_TRIAL_ROWS = 200
_CELLS_AT_ONCE = 50_000  # Rows times trees; this many stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Trees:
    """The first five arrays have an element for each split."""

    tree: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: NDArray[np.float64]
    missing_left: NDArray[np.bool_]
    left_leaves: NDArray[np.uint64]
    """A bit for each leaf under the split's left branch."""
    values: NDArray[np.float64]
    """Shaped (trees, leaves), the leaves from left to right; the first tree holds the baseline."""

    @classmethod
    def from_sklearn(cls, model: Any) -> "Trees":
        """From a fitted HistGradientBoosting regressor or two-class classifier.

        The trees are read from fields that scikit-learn may change, so the copy must prove
        itself on rows that fall on either side of its thresholds.
        """
        try:
            trees = cls._read(model)
            rows = trees._trial_rows(model.n_features_in_)
            expected = getattr(model, "decision_function", model.predict)(rows)
            agrees = np.allclose(trees.raw(rows), expected)
        except (AttributeError, IndexError, KeyError, TypeError):
            agrees = False
        if not agrees:
            problem = f"ESBI cannot read the trees of scikit-learn {version('scikit-learn')}."
            raise EsbiError(problem, "Upgrade ESBI, or install the version in constraints.txt.")
        return trees

    def _trial_rows(self, width: int) -> NDArray[np.float64]:
        random = np.random.default_rng(0)
        rows = random.normal(size=(_TRIAL_ROWS, width))
        for feature in np.unique(self.feature).tolist():
            cuts = self.threshold[(self.feature == feature) & np.isfinite(self.threshold)]
            choices = np.concatenate([cuts, np.nextafter(cuts, np.inf), [np.nan]])
            rows[:, feature] = random.choice(choices, _TRIAL_ROWS)
        return rows

    @classmethod
    def _read(cls, model: Any) -> "Trees":
        if model.n_trees_per_iteration_ != 1 or model.is_categorical_ is not None:
            raise ValueError("Only one output and numeric features are supported")
        width = max(predictor.get_n_leaf_nodes() for (predictor,) in model._predictors)
        if width > MAX_LEAVES:
            raise ValueError(f"A tree has over {MAX_LEAVES} leaves")
        values = np.zeros((len(model._predictors), width))
        splits: list[tuple[int, int, float, bool, int]] = []

        def number_leaves(tree: int, nodes: Any, at: int, first: int) -> int:
            node = nodes[at]
            if node["is_leaf"]:
                values[tree, first] = node["value"]
                return first + 1
            middle = number_leaves(tree, nodes, node["left"], first)
            test = node["feature_idx"], node["num_threshold"], node["missing_go_to_left"]
            splits.append((tree, *test, (1 << middle) - (1 << first)))
            return number_leaves(tree, nodes, node["right"], middle)

        for tree, (predictor,) in enumerate(model._predictors):
            number_leaves(tree, predictor.nodes, 0, 0)
        values[0] += model._baseline_prediction.item()
        table = np.array(splits, "i4,i4,f8,?,u8")
        return cls(table["f0"], table["f1"], table["f2"], table["f3"], table["f4"], values)

    def to_arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """For `numpy.savez`. A prefix lets several models share a file."""
        return {prefix + field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> "Trees":
        return cls(*(arrays[prefix + field.name] for field in fields(cls)))

    def raw(self, rows: ArrayLike) -> NDArray[np.float64]:
        """A classifier's log-odds, or a regressor's prediction before its link function."""
        rows = np.asarray(rows)
        trees, width = self.values.shape
        ranks = [(np.searchsorted(cuts, rows[:, f]), table) for f, cuts, table in self._tables]
        firsts = np.arange(trees) * width
        scores = np.empty(len(rows))
        step = max(1, _CELLS_AT_ONCE // trees)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            gone = np.zeros((len(scores[part]), trees), self._bits)
            for rank, table in ranks:
                gone |= table.take(rank[part], axis=0)
            leaves = np.bitwise_count(gone & ~(gone + 1))  # The run of ones at the low end.
            scores[part] = self.values.take(firsts + leaves).sum(axis=1)
        return scores

    def probability(self, rows: ArrayLike) -> NDArray[np.float64]:
        """A classifier's probability of its second class."""
        return np.exp(-np.logaddexp(0, -self.raw(rows)))

    @property
    def _bits(self) -> np.dtype[Any]:
        return np.min_scalar_type((1 << self.values.shape[1]) - 1)

    @cached_property
    def _tables(self) -> list[tuple[int, NDArray[np.float64], NDArray[Any]]]:
        """Per feature, its thresholds and the leaves ruled out by exceeding the first n of them."""
        tables = []
        for feature in np.unique(self.feature).tolist():
            here = self.feature == feature
            tree, leaves = self.tree[here], self.left_leaves[here].astype(self._bits)
            # Only NaN sorts after infinity, so the last row is that of a missing value.
            cuts = np.unique(np.append(self.threshold[here], np.inf))
            table = np.zeros((len(cuts) + 1, len(self.values)), self._bits)
            np.bitwise_or.at(table, (np.searchsorted(cuts, self.threshold[here]) + 1, tree), leaves)
            table = np.bitwise_or.accumulate(table)
            table[-1] = 0
            right = ~self.missing_left[here]
            np.bitwise_or.at(table[-1], tree[right], leaves[right])
            tables.append((feature, cuts, table))
        return tables
