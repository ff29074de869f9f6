"""The learned part: small networks, and the precedents of other indexes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from esbi.core.files import replacing, resource
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.precedents import Precedents

LIMIT = 4
"""Standard deviations; an input beyond them is treated as if it lay there."""
TOPIC, ENTRY = range(2)
"""A candidate's scores: the log-odds that an index has it as a topic, and as any entry at all."""
WORTH, COVERED = range(2)
"""A page's scores: the log-odds that it earns a locator, and that some locator includes it."""
_ROWS_AT_ONCE = 4096


def expit(scores: np.ndarray) -> Floats:
    return (0.5 + 0.5 * np.tanh(scores / 2)).astype(np.float32)


def as_rows(columns: Mapping[str, np.ndarray]) -> Floats:
    return np.array(list(columns.values()), np.float32).T


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer of rectifiers. Several side by side are again one such network."""

    features: NDArray[np.str_]
    centre: Floats
    scale: Floats
    weights: Floats
    biases: Floats
    outputs: Floats

    def scores(self, columns: Mapping[str, np.ndarray]) -> Floats:
        """A row of log-odds for each item of the columns, which are matched by name."""
        names = self.features.tolist()
        if odd := columns.keys() ^ set(names):
            raise ValueError(f"The model must be trained again: it differs in {sorted(odd)}")
        return self.raw(as_rows({name: columns[name] for name in names}))

    def raw(self, rows: NDArray[np.floating]) -> Floats:
        scores = np.empty((len(rows), self.outputs.shape[1]), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            inputs = ((rows[part] - self.centre) / self.scale).clip(-LIMIT, LIMIT)
            scores[part] = np.maximum(inputs @ self.weights + self.biases, 0) @ self.outputs
        return scores

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], prefix: str) -> Self:
        return cls(*(arrays[f"{prefix}_{field.name}"] for field in fields(cls)))


@dataclass(frozen=True, eq=False)
class Model:
    precedents: Precedents
    first_look: Network
    """Scores every candidate by itself."""
    second_look: Network
    """Scores the shortlist again, knowing the first scores of the others."""
    pages: Network
    """Scores each page that mentions a shortlisted candidate."""
    editor: Network
    """Tells what an index merely lacks from what an editor would strike."""

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            f"{name}_{part}": values
            for name in _NETWORKS
            for part, values in vars(getattr(self, name)).items()
        }
        with replacing(path) as aside:
            np.savez_compressed(aside, **arrays, **self.precedents.to_arrays())

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            networks = (Network.from_arrays(arrays, name) for name in _NETWORKS)
            return cls(Precedents.from_arrays(arrays), *networks)


_NETWORKS = [field.name for field in fields(Model) if field.type is Network]


@cache
def shipped_model() -> Model:
    return Model.load(resource("auto", "model.npz"))
