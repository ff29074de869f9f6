"""Fits the indexer's small networks. scikit-learn's have no dropout, which matters here."""

import numpy as np

from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.model import LIMIT, Network

BATCH = 256
RATE = 0.003


def fit_network(
    rows: Floats,
    targets: Floats,
    weights: Floats,
    members: int = 1,
    hidden: int = 64,
    steps: int = 1500,
    dropout: float = 0.25,
    decay: float = 1,
) -> Network:
    """The mean of `members` networks, each fitted by AdamW on rows drawn by their weights."""
    random = np.random.default_rng(0)
    chances = weights / weights.sum(dtype=np.float64)
    sample = rows[random.choice(len(rows), 20_000, p=chances)]
    centre, scale = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.02)
    inputs = ((rows - centre) / scale).clip(-LIMIT, LIMIT)
    fitted = []
    for _ in range(members):
        batches = random.choice(len(rows), (steps, BATCH), p=chances)
        fitted.append(_fit_one(inputs, targets, batches, hidden, dropout, decay, random))
    first, biases, outputs = (np.concatenate(part, axis=-1) for part in zip(*fitted, strict=True))
    return Network(centre, scale, first, biases, outputs / members)


def _fit_one(
    inputs: Floats,
    targets: Floats,
    batches: np.ndarray,
    hidden: int,
    dropout: float,
    decay: float,
    random: np.random.Generator,
) -> list[Floats]:
    width = inputs.shape[1]
    first = random.standard_normal((width, hidden), np.float32) * 0.5 / width**0.5
    outputs = random.standard_normal(hidden, np.float32) / hidden**0.5
    values = [first, np.zeros(hidden, np.float32), outputs, np.full(1, -1, np.float32)]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    masks = (random.random((16 * BATCH, width)) >= dropout) / np.float32(1 - dropout)
    for step, batch in enumerate(batches, 1):
        offset = random.integers(len(masks) - BATCH)
        seen = inputs[batch] * masks[offset : offset + BATCH]
        active = np.maximum(seen @ first + values[1], 0)
        error = (0.5 + 0.5 * np.tanh((active @ outputs + values[3]) / 2) - targets[batch]) / BATCH
        back = np.outer(error, outputs) * (active > 0)
        slopes = [seen.T @ back, back.sum(axis=0), error @ active, error.sum(keepdims=True)]
        rate = RATE * min(step / 50, 1 - step / len(batches))
        for value, slope, mean, square in zip(values, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            value -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        first *= 1 - rate * decay
        outputs *= 1 - rate * decay
    # The output's bias is kept as one more unit, which is always on.
    always = np.ones(1, np.float32)
    return [
        np.pad(first, ((0, 0), (0, 1))),
        np.append(values[1], always),
        np.concatenate(values[2:]),
    ]
