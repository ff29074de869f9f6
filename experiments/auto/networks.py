"""Fits the indexer's small networks. scikit-learn's have no dropout, which matters here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.model import LIMIT, Network, expit

BATCH = 512
RATE = 0.003
LINEAR_FREEDOM = 0.005


class Lesson(NamedTuple):
    """What one book teaches one network."""

    features: list[str]
    rows: NDArray[np.float16]
    targets: Floats
    weights: NDArray[np.float64]


class Recipe(NamedTuple):
    hidden: int
    steps: int
    dropout: float
    decay: float
    members: int = 1
    """For each fold."""


class Trainer:
    """Each book has a bias of its own, which is then dropped: how much its index holds is the
    indexer's whim, and must not be learnt from what the book is like."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._random = np.random.default_rng(0)
        self._features = np.array(lessons[0].features)
        self._books = np.repeat(np.arange(len(lessons)), [len(one.rows) for one in lessons])
        self._targets = np.vstack([lesson.targets for lesson in lessons])
        self._weights = np.concatenate([lesson.weights for lesson in lessons], dtype=np.float64)
        self._inputs = inputs = np.vstack([lesson.rows for lesson in lessons], dtype=np.float32)
        sample = inputs[self._draw(self._weights, 20_000)]
        self._centre, self._scale = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.02)
        inputs -= self._centre
        inputs /= self._scale
        inputs.clip(-LIMIT, LIMIT, out=inputs)

    def _draw(self, weights: np.ndarray, shape: int | tuple[int, int]) -> np.ndarray:
        return self._random.choice(len(weights), shape, p=weights / weights.sum())

    def fit(self, used: Sequence[bool], recipe: Recipe) -> Network:
        """By AdamW, on rows of the `used` lessons drawn by their weights."""
        random, hidden = self._random, recipe.hidden
        width, outputs = len(self._features), self._targets.shape[1]
        first = random.standard_normal((width, hidden), np.float32) * 0.7 / width**0.5
        second = random.standard_normal((hidden, outputs), np.float32) * 0.7 / hidden**0.5
        biases, whims = np.zeros(hidden, np.float32), np.zeros((len(used), outputs), np.float32)
        usual = np.full(outputs, -2, np.float32)
        values = [first, biases, second, usual, whims]
        means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
        kept = random.random((16 * BATCH, width)) >= recipe.dropout
        masks = kept / np.float32(1 - recipe.dropout)
        batches = self._draw(self._weights * np.array(used)[self._books], (recipe.steps, BATCH))
        for step, batch in enumerate(batches, 1):
            offset, books = random.integers(len(masks) - BATCH), self._books[batch]
            seen = self._inputs[batch]
            seen *= masks[offset : offset + BATCH]
            active = np.maximum(seen @ first + biases, 0)
            error = (
                expit(active @ second + usual + 3 * whims[books]) - self._targets[batch]
            ) / BATCH
            back = (error @ second.T) * (active > 0)
            by_book = np.array([np.bincount(books, part, len(used)) for part in error.T]).T
            slopes = [seen.T @ back, back.sum(axis=0), active.T @ error, error.sum(axis=0), by_book]
            rate = RATE * min(step / 50, 1 - step / recipe.steps)
            for value, slope, mean, square in zip(values, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope - square)
                value -= rate * (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-8)
            first *= 1 - rate * recipe.decay
            second *= 1 - rate * recipe.decay
        # The outputs' bias is kept as one more unit, which is always on.
        return Network(
            self._features,
            self._centre,
            self._scale,
            np.pad(first, ((0, 0), (0, 1))),
            np.append(biases, np.float32(1)),
            np.vstack([second, usual + 3 * whims[list(used)].mean(axis=0)]),
        )


def fit_linear(features: Sequence[str], rows: Floats, targets: Sequence[bool]) -> Network:
    """For few labels: a logistic regression, held as two opposite rectifiers."""
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + np.float32(0.02)
    inputs = ((rows - centre) / scale).clip(-LIMIT, LIMIT)
    fitted = LogisticRegression(C=LINEAR_FREEDOM, max_iter=500).fit(inputs, targets)
    signs = np.array([[1, -1]], np.float32)
    weights, biases = (part.astype(np.float32) for part in (fitted.coef_.T, fitted.intercept_))
    return Network(np.array(features), centre, scale, weights @ signs, biases @ signs, signs.T)


def averaged(members: Sequence[Network]) -> Network:
    """Of networks from one trainer."""
    return replace(
        members[0],
        weights=np.hstack([member.weights for member in members]),
        biases=np.concatenate([member.biases for member in members]),
        outputs=np.vstack([member.outputs for member in members]) / len(members),
    )
